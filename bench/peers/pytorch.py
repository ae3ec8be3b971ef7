"""What the peers that stand on PyTorch share: its quickest way with a picture, and its workers."""

from collections.abc import Iterable
from typing import Any

import torch
from torch.utils.data import DataLoader, Dataset
from torchvision.io import ImageReadMode, decode_jpeg
from torchvision.transforms import v2

from peers import BATCH, SIDE, Batches

# On bytes, v2 resizes with SIMD code. The older transforms go by way of floats.
_crop = v2.RandomResizedCrop(SIDE, antialias=True)
_flip = v2.RandomHorizontalFlip()


def augmented(jpeg: bytes) -> torch.Tensor:
    picture = decode_jpeg(torch.frombuffer(jpeg, dtype=torch.uint8), mode=ImageReadMode.RGB)
    # Channels are last in memory until here. Flipping and stacking are quicker with them first.
    flipped: torch.Tensor = _flip(_crop(picture).contiguous())
    return flipped


def workers(threads: int) -> dict[str, Any]:
    """For one core, no worker is cheapest: nothing is then copied between processes."""
    return {"num_workers": threads, "persistent_workers": True} if threads > 1 else {}


def endlessly(loader: Iterable[Any]) -> Batches:
    while True:
        yield from loader


def data_loader(dataset: Dataset[Any], threads: int, shuffle: bool = False) -> Batches:
    options = {"batch_size": BATCH, "shuffle": shuffle, "drop_last": True, **workers(threads)}
    return endlessly(DataLoader(dataset, **options))

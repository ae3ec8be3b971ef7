"""DataLoader and ImageFolder, with torchvision's own decoder and its transforms for tensors."""

from pathlib import Path

from torchvision.datasets import ImageFolder

from peers import Batches
from peers.pytorch import augmented, data_loader


def batches(data: Path, threads: int) -> Batches:
    pictures = ImageFolder(data, augmented, loader=lambda path: Path(path).read_bytes())
    return data_loader(pictures, threads, shuffle=True)

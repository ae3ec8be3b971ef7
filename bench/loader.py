"""CPU time per image: Tuppence's loader against DataLoader + ImageFolder + Pillow.

Both shuffle, decode, take RandomResizedCrop(224), flip, and give uint8 batches of 64 from the same
files, in turns within one run. CPU time is that of the whole process, all threads included. The
DataLoader runs with no workers, which is its cheapest setting: it then copies nothing between
processes.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import torch
from PIL import Image
from torchvision import datasets, transforms

import tuppence.torch

BATCH = 64

Epoch = Callable[[], Iterable[torch.Tensor]]


def write_imagenet_mix(photos: Path, folder: Path) -> None:
    """Copy class folders, recoding a fifth as 4:2:0 and a fiftieth as grey, as in ImageNet."""
    for index, path in enumerate(sorted(photos.glob("*/*"))):
        copy = folder / path.relative_to(photos)
        copy.parent.mkdir(parents=True, exist_ok=True)
        with Image.open(path) as picture:
            tables = getattr(picture, "quantization", None)
            if index % 5 == 0:
                picture.save(copy, qtables=tables, subsampling="4:2:0")
            elif index % 50 == 1:
                picture.convert("L").save(copy, qtables=tables)
            else:
                copy.write_bytes(path.read_bytes())


def pillow_epoch(folder: Path) -> Epoch:
    steps = [
        transforms.RandomResizedCrop(224),
        transforms.RandomHorizontalFlip(),
        transforms.PILToTensor(),
    ]
    pictures = datasets.ImageFolder(folder, transforms.Compose(steps))
    loader = torch.utils.data.DataLoader(pictures, batch_size=BATCH, shuffle=True)
    return lambda: (images for images, _ in loader)


def tuppence_epoch(uri: str) -> Epoch:
    steps = [tuppence.transforms.RandomResizedCrop(224), tuppence.transforms.RandomHorizontalFlip()]
    loader = tuppence.torch.Loader(uri, batch_size=BATCH, image=steps, shuffle=True, threads=1)
    return lambda: (batch["image"] for batch in loader)


def cpu_ms_per_image(epoch: Epoch, least_images: int) -> float:
    """`epoch` must be of a new loader, so that it has not worked ahead off the clock."""
    images = 0
    began = time.process_time()
    while images < least_images:
        images += sum(len(batch) for batch in epoch())
    return (time.process_time() - began) * 1000 / images


def compare(title: str, folder: Path, dataset: Path, rounds: int, images: int) -> None:
    packed = subprocess.check_output(["tuppence", "data", "pack", folder, dataset, "--json"])
    uri = json.loads(packed)["uri"]
    pillow, ours = [], []
    for _ in range(rounds):
        pillow.append(cpu_ms_per_image(pillow_epoch(folder), images))
        ours.append(cpu_ms_per_image(tuppence_epoch(uri), images))
    shares = [our / their for our, their in zip(ours, pillow, strict=True)]
    print(
        f"{title}: Pillow {statistics.median(pillow):.2f} ms, "
        f"Tuppence {statistics.median(ours):.2f} ms, "
        f"{statistics.median(shares):.1%} (rounds: {min(shares):.1%} to {max(shares):.1%})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="class folders of real JPEG photographs")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--images", type=int, default=2400, help="for each loader in each round")
    args = parser.parse_args()
    if not args.photos.is_dir():
        parser.error(f"{args.photos} is not a folder, so there is nothing to measure")

    torch.set_num_threads(1)  # Or OpenMP's idle spinning would be charged to the DataLoader.
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_imagenet_mix(args.photos, scratch / "mix")
        compare("As given", args.photos, scratch / "a", args.rounds, args.images)
        compare("ImageNet's mix", scratch / "mix", scratch / "b", args.rounds, args.images)


if __name__ == "__main__":
    main()

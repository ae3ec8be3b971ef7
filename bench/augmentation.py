"""CPU time per image of common training recipes: Tuppence against torchvision on Pillow.

Both make uint8 batches of 64 from the same files, on one thread, in turns within one run.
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
from types import ModuleType
from typing import Any

import torch
import torchvision
from torchvision.transforms import InterpolationMode

import tuppence

BATCH = 64

Steps = list[Any]  # Transforms of either library.


def plain(t: ModuleType, size: int = 224, scale: tuple[float, float] = (0.08, 1)) -> Steps:
    return [t.RandomResizedCrop(size, scale), t.RandomHorizontalFlip()]


def distortions(t: ModuleType) -> Steps:
    return [
        t.RandomApply([t.ColorJitter(0.4, 0.4, 0.2, 0.1)], p=0.8),
        t.RandomGrayscale(0.2),
        t.RandomApply([t.GaussianBlur(23)], p=0.5),
    ]


# Each gives the steps of its views.
RECIPES: dict[str, Callable[[ModuleType], list[Steps]]] = {
    "Crop and flip": lambda t: [plain(t)],
    "+ ColorJitter": lambda t: [[*plain(t), t.ColorJitter(0.4, 0.4, 0.4, 0.1)]],
    "+ RandAugment": lambda t: [[*plain(t), t.RandAugment()]],
    "+ TrivialAugmentWide, bilinear": lambda t: [
        [*plain(t), t.TrivialAugmentWide(interpolation=InterpolationMode.BILINEAR)]
    ],
    "Two views": lambda t: [plain(t) + distortions(t)] * 2,
    "Ten views": lambda t: (
        [plain(t, 224, (0.4, 1)) + distortions(t)] * 2
        + [plain(t, 96, (0.05, 0.4)) + distortions(t)] * 8
    ),
}


def torchvision_loader(folder: Path, views: list[Steps]) -> Iterable[object]:
    t = torchvision.transforms
    composed = [t.Compose([*steps, t.PILToTensor()]) for steps in views]
    pictures = torchvision.datasets.ImageFolder(folder, lambda one: [f(one) for f in composed])
    return torch.utils.data.DataLoader(pictures, batch_size=BATCH, shuffle=True)


def cpu_ms_per_image(loader: Iterable[object], images: int, epochs: int) -> float:
    """The loader must be new, so that it has not worked ahead off the clock."""
    began = time.process_time()
    for _ in range(epochs):
        for _batch in loader:
            pass
    return (time.process_time() - began) * 1000 / (images * epochs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="class folders of real JPEG photographs")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if not args.photos.is_dir():
        parser.error(f"{args.photos} is not a folder, so there is nothing to measure")

    torch.set_num_threads(1)  # Or OpenMP's idle spinning would be charged to torchvision.
    with tempfile.TemporaryDirectory() as scratch:
        command = ["tuppence", "data", "pack", args.photos, f"{scratch}/packed", "--json"]
        dataset = tuppence.Dataset(json.loads(subprocess.check_output(command))["uri"])
        for name, recipe in RECIPES.items():
            theirs, ours = [], []
            for _ in range(args.rounds):
                peer = torchvision_loader(args.photos, recipe(torchvision.transforms))
                theirs.append(cpu_ms_per_image(peer, len(dataset), epochs=1))
                views = recipe(tuppence.transforms)
                loader = tuppence.Loader(dataset, BATCH, image=views, shuffle=True, threads=1)
                ours.append(cpu_ms_per_image(loader, len(dataset), epochs=3))
                del loader  # Or it would work ahead on torchvision's clock.
            their, our = statistics.median(theirs), statistics.median(ours)
            print(f"{name}: torchvision {their:.2f} ms, Tuppence {our:.2f} ms, {their / our:.1f}x")


if __name__ == "__main__":
    main()

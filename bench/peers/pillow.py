"""DataLoader and ImageFolder as most scripts have them, with Pillow."""

from pathlib import Path

from torchvision import datasets, transforms

from peers import SIDE, Batches
from peers.pytorch import data_loader


def batches(data: Path, threads: int) -> Batches:
    steps = [
        transforms.RandomResizedCrop(SIDE),
        transforms.RandomHorizontalFlip(),
        transforms.PILToTensor(),
    ]
    return data_loader(datasets.ImageFolder(data, transforms.Compose(steps)), threads, shuffle=True)

"""Writes Fashion-MNIST as class folders of PNG files, the form in which most people have pictures.

The dataset is Zalando Research's (Xiao, Rasul and Vollgraf, 2017; MIT licence), as Debian ships it.

Usage: fashion_mnist.py FOLDER
"""

from __future__ import annotations

import gzip
import sys
from pathlib import Path

from PIL import Image

SOURCE = Path("/usr/share/datasets/fashion-mnist")
SIDE = 28
CLASSES = (
    "t-shirt",
    "trouser",
    "pullover",
    "dress",
    "coat",
    "sandal",
    "shirt",
    "sneaker",
    "bag",
    "ankle-boot",
)


def write_class_folders(folder: Path) -> None:
    """Make FOLDER/train and FOLDER/test."""
    if not SOURCE.is_dir():
        raise SystemExit(f"{SOURCE} is missing. Install the package dataset-fashion-mnist.")
    for split, prefix in (("train", "train"), ("test", "t10k")):
        # The headers only repeat the counts and the size.
        labels = gzip.decompress((SOURCE / f"{prefix}-labels-idx1-ubyte.gz").read_bytes())[8:]
        pixels = gzip.decompress((SOURCE / f"{prefix}-images-idx3-ubyte.gz").read_bytes())[16:]
        for name in CLASSES:
            (folder / split / name).mkdir(parents=True, exist_ok=True)
        for index, label in enumerate(labels):
            picture = pixels[index * SIDE**2 : (index + 1) * SIDE**2]
            path = folder / split / CLASSES[label] / f"{index:05}.png"
            Image.frombytes("L", (SIDE, SIDE), picture).save(path)


if __name__ == "__main__":
    write_class_folders(Path(sys.argv[1]))

"""How well shuffle=True mixes data that is packed class by class, against a full shuffle.

It counts the classes in batches of a dataset shaped like a part of ImageNet, and trains a linear
classifier for one epoch on Fashion-MNIST, sorted by class.
"""

from __future__ import annotations

import argparse
import gzip
import tempfile
from pathlib import Path
from statistics import mean, stdev
from typing import Any, Literal

import numpy as np
import numpy.typing as npt

import tuppence

FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")
Shuffle = bool | Literal["full"]
SHUFFLES: tuple[Shuffle, ...] = ("full", True, False)


def count_classes(dataset: Path, samples: int, classes: int, batch: int) -> None:
    with tuppence.Writer(dataset) as writer:
        for n in range(samples):
            writer.add(label=n * classes // samples, padding=bytes(110_000))
    for shuffle in SHUFFLES:
        loader = tuppence.Loader(dataset, batch, shuffle=shuffle, fields=["label"], drop_last=True)
        labels = np.stack([step["label"] for step in loader])
        views = {
            "a batch": labels,
            "a quarter of one": labels.reshape(-1, batch // 4),
            "four in a row": labels[: len(labels) // 4 * 4].reshape(-1, batch * 4),
        }
        counts = (
            f"{mean(len(set(row)) for row in rows):.1f} in {name}" for name, rows in views.items()
        )
        print(f"shuffle={shuffle!r}: classes: {', '.join(counts)}")


def read_fashion_mnist(part: str) -> tuple[npt.NDArray[Any], npt.NDArray[Any]]:
    images, labels = (
        np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8)
        for path in sorted(FASHION_MNIST.glob(f"{part}-*.gz"))
    )
    return images[16:].reshape(-1, 784), labels[8:]


def accuracy(loader: tuppence.Loader, images: npt.NDArray[Any], labels: npt.NDArray[Any]) -> float:
    weights = velocity = np.zeros((784, 10))
    for step, batch in enumerate(loader):
        inputs = batch["pixels"] / 255 - 0.3
        odds = np.exp(inputs @ weights)
        errors = odds / odds.sum(axis=1, keepdims=True) - np.eye(10)[batch["label"]]
        velocity = 0.9 * velocity + inputs.T @ errors / len(inputs)
        weights = weights - 0.02 * (1 - step / len(loader)) * velocity
    return float(np.mean(((images / 255 - 0.3) @ weights).argmax(axis=1) == labels))


def train(dataset: Path, seeds: int) -> None:
    images, labels = read_fashion_mnist("train")
    with tuppence.Writer(dataset) as writer:
        for n in np.argsort(labels, kind="stable"):
            writer.add(pixels=images[n], label=labels[n])
    test = read_fashion_mnist("t10k")
    for shuffle in SHUFFLES:
        loaders = (tuppence.Loader(dataset, 64, shuffle=shuffle, seed=n) for n in range(seeds))
        scores = [accuracy(loader, *test) for loader in loaders]
        print(f"shuffle={shuffle!r}: accuracy {mean(scores):.2%}, deviation {stdev(scores):.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=8)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        count_classes(Path(name) / "padded", samples=30_000, classes=200, batch=256)
        train(Path(name) / "fashion", args.seeds)


if __name__ == "__main__":
    main()

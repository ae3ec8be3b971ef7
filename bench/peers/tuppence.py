"""Tuppence, packed without loss."""

import subprocess
import sys
from pathlib import Path

from peers import BATCH, SIDE, Batches
from tuppence import transforms
from tuppence.torch import Loader


def convert(folder: Path, data: Path) -> None:
    program = Path(sys.executable).with_name("tuppence")
    subprocess.run([program, "data", "pack", folder, data], check=True)


def batches(data: Path, threads: int) -> Batches:
    steps = [transforms.RandomResizedCrop(SIDE), transforms.RandomHorizontalFlip()]
    loader = Loader(data, batch_size=BATCH, image=steps, shuffle=True, threads=threads)
    while True:
        for batch in loader:
            yield batch["image"], batch["label"]

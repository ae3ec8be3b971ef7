"""The loaders that bench/loader.py compares, each in a file, and each run in its own environment.

A file has `batches(data, threads)`, which goes on from epoch to epoch for ever. One whose loader
needs a format of its own also has `convert(folder, data)`; the others get the class folders.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BATCH = 64
SIDE = 224

Batch = tuple[Any, Any]  # Pictures and labels, as tensors or arrays.
Batches = Iterator[Batch]


def shuffled_files(folder: Path) -> list[tuple[Path, int]]:
    """Each with its label. Formats that are read in order need writing in a random one."""
    classes = sorted(folder.iterdir())
    files = [(path, label) for label, own in enumerate(classes) for path in sorted(own.iterdir())]
    random.Random(0).shuffle(files)
    return files

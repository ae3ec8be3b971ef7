"""SPDL's threads, with torchvision's decoder, which is quicker than its own way through FFmpeg."""

import random
from collections.abc import Iterator
from pathlib import Path

from spdl.pipeline import PipelineBuilder
from torch.utils.data import default_collate

from peers import BATCH, Batches, shuffled_files
from peers.pytorch import augmented


def epochs(data: Path) -> Iterator[tuple[Path, int]]:
    files = shuffled_files(data)
    while True:
        yield from random.sample(files, len(files))


def batches(data: Path, threads: int) -> Batches:
    pipeline = (
        PipelineBuilder()
        .add_source(epochs(data))
        .aggregate(BATCH)  # First, so that the event loop has a task a batch and not one a picture.
        .pipe(
            lambda files: default_collate(
                [(augmented(path.read_bytes()), label) for path, label in files]
            ),
            concurrency=threads,
        )
        .add_sink()
        .build(num_threads=threads, max_failures=0)
    )
    with pipeline.auto_stop():
        yield from pipeline

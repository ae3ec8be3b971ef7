"""Measures one loader once. The process must be new, and have done nothing but its imports."""

from __future__ import annotations

import time
from dataclasses import dataclass

import numpy as np

from contest import usage
from peers import BATCH, SIDE, Batch, Batches

WARM_UP_SECONDS = 0.5
WARM_UP_SHARE = (
    0.25  # Of the time to the first batch, after which other workers may still be starting.
)
FILLING_SECONDS = 0.4


@dataclass
class Measurement:
    cpu_ms: float  # For an image.
    rate: float  # Images a second.
    first_batch_ms: float
    peak_megabytes: float
    added_megabytes: float  # Of the peak, over what the imports took.


def check_shape(batch: Batch) -> None:
    """Channels may come first or last, as the loader has them without another copy."""
    pictures, labels = batch
    shapes = ((BATCH, 3, SIDE, SIDE), (BATCH, SIDE, SIDE, 3))
    if tuple(pictures.shape) not in shapes or not str(pictures.dtype).endswith("uint8"):
        raise ValueError(f"a batch is {pictures.dtype} in the shape {tuple(pictures.shape)}")
    if len(labels) != BATCH:
        raise ValueError(f"a batch has {len(labels)} labels")


def check_content(batch: Batch) -> None:
    pictures, labels = map(np.asarray, batch)
    if len({picture.tobytes() for picture in pictures}) < BATCH // 2:
        raise ValueError("a batch repeats its pictures, or they are blank")
    if len(np.unique(labels)) == 1:
        raise ValueError("a batch is all of one class, so it has not been shuffled")


def consume(batches: Batches, seconds: float, threads: int) -> int:
    """Give the number of images. Workers finish together, so it takes as many batches from each."""
    images, deadline = 0, time.perf_counter() + seconds
    while time.perf_counter() < deadline:
        for _ in range(threads):
            check_shape(next(batches))
            images += BATCH
    return images


def measure(batches: Batches, threads: int, seconds: float) -> Measurement:
    """`batches` must not have begun, so that making its loader is on the clock."""
    imported = usage.megabytes()
    began = time.perf_counter()
    next(batches)
    first_batch = time.perf_counter() - began
    memory = [usage.megabytes()]

    # Batches are taken as fast as they come, which empties the queues. So when the clock starts,
    # no more has been done ahead than when it stops.
    consume(batches, max(WARM_UP_SECONDS, first_batch * WARM_UP_SHARE), threads)
    cpu_began, began = usage.cpu_seconds(), time.perf_counter()
    images = consume(batches, seconds, threads)
    elapsed, cpu = time.perf_counter() - began, usage.cpu_seconds() - cpu_began

    # Reading the memory is slow, so it is done off the clock: in full flow, and with full queues.
    memory.append(usage.megabytes())
    time.sleep(FILLING_SECONDS)
    memory.append(usage.megabytes())
    check_content(next(batches))
    return Measurement(
        cpu * 1000 / images,
        images / elapsed,
        first_batch * 1000,
        max(memory),
        max(memory) - imported,
    )

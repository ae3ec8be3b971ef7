"""Opening, resuming and memory for many small samples, from a local disk and from MinIO.

Every request to the store waits 50 ms more. Writing the samples takes most of the time.
"""

from __future__ import annotations

import argparse
import io
import os
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

import tuppence
from epoch import Task, time_epoch
from remote import remote_store

CLASSES = 1000


def write(dataset: Path, count: int) -> None:
    pictures = []
    for pixels in np.random.default_rng(0).integers(0, 256, (997, 4, 4, 3), np.uint8):
        file = io.BytesIO()
        Image.fromarray(pixels).save(file, "BMP")
        pictures.append(file.getvalue())
    with tuppence.Writer(dataset) as writer:
        for n in range(count):
            writer.add(image=pictures[n % len(pictures)], label=n * CLASSES // count)


def measure(title: str, task: Task) -> None:
    whole = time_epoch(task)
    resumed = time_epoch(replace(task, cache=task.cache + "-resumed", start_share=0.99))
    print(
        f"{title}: opened in {whole.opened:.3f} s, first batch at {whole.first_batch:.3f} s, "
        f"resumed batch at {resumed.first_batch:.3f} s, "
        f"{whole.peak_megabytes:.0f} MB over an epoch at {whole.rate:.0f} samples/s",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--millions", type=float, nargs="+", default=[2, 20])
    parser.add_argument("--keep", type=Path, help="a folder in which the datasets outlast the run")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name, remote_store(Path(name) / "store") as remote:
        os.environ["TUPPENCE_CACHE_SIZE"] = "100GB"
        remote.counts(delay=0.05)
        for millions in args.millions:
            dataset = (args.keep or Path(name)) / f"{millions:g}m"
            if not (dataset / "versions").exists():
                write(dataset, round(millions * 1e6))
            task = Task(str(dataset), f"{name}/cache-{millions}", crop=4, batch=256)
            measure(f"{millions:g} million, local", task)
            measure(f"{millions:g} million, cold", replace(task, uri=remote.upload(dataset)))


if __name__ == "__main__":
    main()

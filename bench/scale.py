"""Opening, resuming and memory for many small samples, from a local disk and from MinIO.

Every request to the store waits 50 ms more. Writing the samples takes most of the time.
"""

from __future__ import annotations

import argparse
import hashlib
import io
import json
import os
import shutil
import tempfile
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from PIL import Image

import tuppence
from epoch import Task, time_epoch
from remote import remote_store

CLASSES = 1000
SHARDS_IN_2_TB = 42_000


def write(dataset: Path, count: int) -> None:
    pictures = []
    for pixels in np.random.default_rng(0).integers(0, 256, (997, 4, 4, 3), np.uint8):
        file = io.BytesIO()
        Image.fromarray(pixels).save(file, "BMP")
        pictures.append(file.getvalue())
    with tuppence.Writer(dataset) as writer:
        for n in range(count):
            writer.add(image=pictures[n % len(pictures)], label=n * CLASSES // count)


def lengthen(dataset: Path, longer: Path) -> None:
    """Make a dataset whose manifest lists the same shards until it has as many as 2 TB would."""
    shutil.copytree(dataset, longer)
    record = longer / "versions/00000001"
    version = json.loads(record.read_text())
    digest = version["manifest"]["digest"]
    manifest = json.loads((longer / "objects" / digest[:2] / digest[2:]).read_text())
    manifest["shards"] = list(islice(cycle(manifest["shards"]), SHARDS_IN_2_TB))
    text = json.dumps(manifest, separators=(",", ":")).encode()
    digest = hashlib.sha256(text).hexdigest()
    (longer / "objects" / digest[:2]).mkdir(exist_ok=True)
    (longer / "objects" / digest[:2] / digest[2:]).write_bytes(text)
    record.write_text(json.dumps({**version, "manifest": {"digest": digest, "bytes": len(text)}}))


def measure_resume(title: str, task: Task) -> None:
    """A batch needs a request for each of its samples, so its size matters to the first."""
    for batch in (64, 256):
        cache = f"{task.cache}-{batch}"
        timing = time_epoch(
            replace(task, cache=cache, batch=batch, start_share=0.5, most_batches=1)
        )
        shutil.rmtree(cache, ignore_errors=True)
        print(
            f"{title}: opened in {timing.opened:.2f} s, and a resumed batch of {batch} "
            f"{timing.first_batch - timing.opened:.2f} s later, in {timing.peak_megabytes:.0f} MB"
        )


def measure_epoch(title: str, task: Task) -> None:
    timing = time_epoch(task)
    print(f"{title}: {timing.peak_megabytes:.0f} MB over an epoch at {timing.rate:.0f} samples/s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--millions", type=float, nargs="+", default=[2, 20])
    parser.add_argument("--keep", type=Path, help="a folder in which the datasets outlast the run")
    parser.add_argument("--no-epochs", action="store_true", help="only open and resume")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name, remote_store(Path(name) / "store") as remote:
        os.environ["TUPPENCE_CACHE_SIZE"] = "100GB"
        remote.counts(delay=0.05)
        for millions in args.millions:
            dataset = (args.keep or Path(name)) / f"{millions:g}m"
            if not (dataset / "versions").exists():
                write(dataset, round(millions * 1e6))
            task = Task(str(dataset), f"{name}/cache-{millions}", crop=4, batch=256)
            for place, uri in (("local", task.uri), ("cold", remote.upload(dataset))):
                title = f"{millions:g} million, {place}"
                measure_resume(title, replace(task, uri=uri))
                if not args.no_epochs:
                    measure_epoch(title, replace(task, uri=uri))

        longer = Path(name) / "longer"
        lengthen((args.keep or Path(name)) / f"{args.millions[0]:g}m", longer)
        task = Task(str(longer), f"{name}/cache", crop=4, batch=256)
        measure_resume("A manifest of 2 TB, local", task)
        measure_resume("A manifest of 2 TB, cold", replace(task, uri=remote.upload(longer)))


if __name__ == "__main__":
    main()

"""Photographs from MinIO against the same dataset on a local disk: speed, traffic and faults.

The job is that of loader.py, on one decoding thread. Every request to the store waits 50 ms more.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

import tuppence
from epoch import Task, Timing, time_epoch
from remote import Remote, remote_store

DELAY = 0.05


def pack_copies(photos: Path, count: int, dataset: Path) -> None:
    """Repeat the photographs under names of their own, in a hundred classes."""
    files = sorted(photos.resolve().glob("*/*"))
    rows = (f"{n},{files[n % len(files)]},c{n * 100 // count:02}\n" for n in range(count))
    manifest = dataset.with_suffix(".csv")
    manifest.write_text("key,path,label\n" + "".join(rows))
    subprocess.run(["tuppence", "data", "pack", manifest, dataset], check=True)


def cold(task: Task) -> Timing:
    shutil.rmtree(task.cache, ignore_errors=True)
    os.sync()  # Or the round before would still be writing.
    return time_epoch(task)


def compare_speed(title: str, local: Task, streamed: Task, rounds: int) -> None:
    pairs = [(cold(replace(local, cache=streamed.cache)), cold(streamed)) for _ in range(rounds)]
    shares = [far.rate / near.rate for near, far in pairs]
    print(f"{title}: {median(shares):.0%} (rounds: {min(shares):.0%} to {max(shares):.0%})")
    for name, timings in zip(("local", "cold"), zip(*pairs, strict=True), strict=True):
        print(
            f"  {name}: {median(t.rate for t in timings):.0f} images/s, "
            f"{median(t.cpu_seconds / t.samples for t in timings) * 1000:.2f} CPU ms each, "
            f"first batch {max(t.first_batch for t in timings):.2f} s at worst, "
            f"{max(t.peak_megabytes for t in timings):.0f} MB"
        )


def count_traffic(remote: Remote, streamed: Task, size: int) -> None:
    remote.counts()
    cold(streamed)
    counts = remote.counts()
    print(f"One node: {counts['bytes_down'] / counts['requests'] / 1e6:.2f} MB a request")
    time_epoch(replace(streamed, options={"seed": 1}))
    counts = remote.counts()
    print(f"Another epoch: {counts['bytes_down']} bytes in {counts['requests']} requests")
    for rank in range(4):
        cold(replace(streamed, options={"rank": rank, "world_size": 4}))
    print(f"Four nodes: {remote.counts()['bytes_down'] / size:.3f} times the dataset")


def try_faults(remote: Remote, local: Task, streamed: Task) -> None:
    expected = time_epoch(replace(local, checksum=True))
    remote.counts(fail=0.05, cut=0.05)
    faulty = cold(replace(streamed, checksum=True))
    chance = random.Random(0)
    for path in Path(streamed.cache).glob("*/*"):
        with path.open("r+b") as file:
            for _ in range(20):
                file.seek(chance.randrange(path.stat().st_size))
                file.write(b"?")
    damaged = time_epoch(replace(streamed, checksum=True))
    remote.counts(fail=0, cut=0)
    for title, timing in (("A tenth of requests broken", faulty), ("And the cache too", damaged)):
        same = "identical" if timing.checksum == expected.checksum else "DIFFERENT"
        print(f"{title}: {same} batches, at {timing.rate / expected.rate:.0%} of the local speed")


def count_relabel(remote: Remote, uri: str, size: int, fixes: Path) -> None:
    dataset, chance = tuppence.Dataset(uri), random.Random(0)
    keys = chance.sample(range(len(dataset)), len(dataset) // 10)
    fixes.write_text(
        "key,label\n" + "".join(f"{k},{chance.choice(dataset.classes)}\n" for k in keys)
    )
    remote.counts()
    reply = subprocess.check_output(["tuppence", "data", "edit", uri, "--relabel", fixes, "--json"])
    written = remote.counts()["bytes_up"]
    print(f"Relabelling {json.loads(reply)['relabelled']}: {written} bytes, {written / size:.4%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="class folders of real JPEG photographs")
    parser.add_argument("--images", type=int, default=40_000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if not args.photos.is_dir():
        parser.error(f"{args.photos} is not a folder, so there is nothing to measure")

    with tempfile.TemporaryDirectory() as name, remote_store(Path(name) / "store") as remote:
        scratch = Path(name)
        os.environ["TUPPENCE_CACHE_SIZE"] = "100GB"
        os.environ["TUPPENCE_CACHE_DIR"] = cache = str(scratch / "cache")
        pack_copies(args.photos, args.images, scratch / "photos")
        local, streamed = (
            Task(str(scratch / "photos")),
            Task(remote.upload(scratch / "photos"), cache),
        )
        size = sum(remote.bucket.sizes().values())
        remote.counts(delay=DELAY)

        own, *others = sorted(os.sched_getaffinity(0))
        remote.pin(set(others))
        compare_speed("The store on other cores", local, streamed, args.rounds)
        near, far = (replace(task, cpus=[own]) for task in (local, streamed))
        compare_speed("And fetching on the decoder's core", near, far, args.rounds)
        count_traffic(remote, streamed, size)
        try_faults(remote, local, streamed)
        count_relabel(remote, streamed.uri, size, scratch / "fixes.csv")


if __name__ == "__main__":
    main()

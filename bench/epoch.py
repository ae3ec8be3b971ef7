"""Times a loader in a process of its own, so that it begins with no connection and no memory."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
import zlib
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any


@dataclass
class Task:
    uri: str
    cache: str = ""
    crop: int = 224
    batch: int = 64
    options: dict[str, Any] = field(default_factory=dict)
    cpus: list[int] | None = None
    start_share: float = 0  # Of the epoch, at which a saved state resumes.
    most_batches: int | None = None
    checksum: bool = False


@dataclass
class Timing:
    """Seconds are from before the dataset is opened."""

    opened: float
    first_batch: float
    seconds: float
    cpu_seconds: float
    samples: int
    peak_megabytes: float  # Of the whole process, Python and NumPy included.
    checksum: int

    @property
    def rate(self) -> float:
        return self.samples / self.seconds


def time_epoch(task: Task) -> Timing:
    env = {**os.environ, "TUPPENCE_CACHE_DIR": task.cache, "OMP_NUM_THREADS": "1"}
    command = [sys.executable, __file__, json.dumps(asdict(task))]
    return Timing(**json.loads(subprocess.check_output(command, env=env)))


def peak_megabytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def run(task: Task) -> Timing:
    if task.cpus:
        os.sched_setaffinity(0, task.cpus)
    from tuppence import Loader, transforms

    steps = [transforms.RandomResizedCrop(task.crop), transforms.RandomHorizontalFlip()]
    began, cpu_began = time.perf_counter(), time.process_time()
    options = {"shuffle": True, "threads": 1, **task.options}
    loader = Loader(task.uri, global_batch_size=task.batch, image=steps, **options)
    opened = time.perf_counter() - began
    if task.start_share:
        state = loader.state_dict()
        state["position"]["offset"] = int(len(loader) * task.start_share) * task.batch
        loader.load_state_dict(state)

    first_batch, samples, checksum = 0.0, 0, 0
    for batch in islice(loader, task.most_batches):
        first_batch = first_batch or time.perf_counter() - began
        samples += len(batch["index"])
        for values in batch.values() if task.checksum else ():
            checksum = zlib.crc32(values, checksum)
    seconds, cpu_seconds = time.perf_counter() - began, time.process_time() - cpu_began
    return Timing(opened, first_batch, seconds, cpu_seconds, samples, peak_megabytes(), checksum)


if __name__ == "__main__":
    print(json.dumps(asdict(run(Task(**json.loads(sys.argv[1]))))))

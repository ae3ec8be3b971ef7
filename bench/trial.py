"""One step of bench/loader.py for one loader, run by the Python of that loader's environment.

trial.py NAME convert FOLDER DATA
trial.py NAME measure DATA THREADS SECONDS ANSWER
"""

from __future__ import annotations

import gc
import json
import os
import sys
from dataclasses import asdict
from importlib import import_module, metadata
from pathlib import Path

from contest.roster import ROSTER


def version_of(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:  # It was not installed by pip.
        return str(import_module(package).__version__)


def measure_pinned(name: str, data: Path, threads: int, seconds: float, answer: Path) -> None:
    # Before the imports, since libraries count the cores and start threads as they load.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-threads:])
    from contest.measure import measure

    import_module("torch")  # A script that trains has it, whatever its loader.
    batches = import_module(f"peers.{name}").batches(data, threads)
    measurement = asdict(measure(batches, threads, seconds))
    batches.close()
    versions = {package: version_of(package) for package in ROSTER[name].packages}
    answer.write_text(json.dumps([measurement, versions]))


def main() -> None:
    sys.path.append(sys.path.pop(0))  # Or streaming.py here would hide MosaicML's package.
    match sys.argv[1:]:
        case [name, "convert", folder, data]:
            import_module(f"peers.{name}").convert(Path(folder), Path(data))
        case [name, "measure", data, threads, seconds, answer]:
            measure_pinned(name, Path(data), int(threads), float(seconds), Path(answer))
        case _:
            sys.exit(__doc__)
    gc.freeze()  # Or leaving takes a second, to collect PyTorch's objects.


if __name__ == "__main__":
    main()

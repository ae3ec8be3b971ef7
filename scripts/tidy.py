"""Runs clang-tidy on every source file, but for those that have passed with the same content.

A file's fingerprint covers its command, the settings, the tool and every header that it includes,
and not where the checkout is. So a new clone reuses the results of another.

Usage: tidy.py BUILD_FOLDER CACHE_FOLDER
"""

from __future__ import annotations

import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent

# The commands are GCC's.
EXTRA = ("--extra-arg=-Wno-unknown-warning-option",)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@functools.cache
def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def inputs_by_source(build: Path) -> dict[Path, list[Path]]:
    """What the compiler read for each object, as Ninja has recorded it: the source comes first."""
    inputs = {}
    for record in output_of("ninja", "-C", build, "-t", "deps").split("\n\n"):
        paths = [(build / line.strip()).resolve() for line in record.splitlines()[1:]]
        if paths:
            inputs[paths[0]] = paths
    return inputs


def fingerprint(settings: str, command: str, inputs: list[Path]) -> str:
    text = "\n".join([settings, command, *map(digest_of, inputs)])
    return hashlib.sha256(text.replace(str(ROOT), "").encode()).hexdigest()


def check(build: Path, source: Path, receipt: Path) -> bool:
    result = subprocess.run(
        [TIDY, "--quiet", "-p", build, *EXTRA, source], capture_output=True, text=True, check=False
    )
    if result.returncode == 0:
        receipt.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main(build: Path, cache: Path) -> int:
    cache.mkdir(parents=True, exist_ok=True)
    settings = output_of(TIDY, "--version") + digest_of(ROOT / ".clang-tidy") + repr(EXTRA)
    inputs = inputs_by_source(build)
    receipts = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if source.is_relative_to(ROOT / "src"):
            receipts[source] = cache / fingerprint(settings, entry["command"], inputs[source])

    changed = [source for source, receipt in receipts.items() if not receipt.exists()]
    print(f"Checking {len(changed)} of {len(receipts)} files", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda source: check(build, source, receipts[source]), changed))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2])))

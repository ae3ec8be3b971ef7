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
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tidy_batches import Batch, batches_of

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent

# The commands are GCC's.
EXTRA = ("--extra-arg=-Wno-unknown-warning-option",)
NOT_IN_BATCHES = "--checks=-readability-duplicate-include,-readability-redundant-declaration"


def tidy(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *EXTRA, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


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


def flags_of(command: str) -> list[str]:
    return re.findall(r" (-(?:[DIW]|std=)\S+)", command)


class Checker:
    def __init__(self, build: Path, cache: Path) -> None:
        self.build = build
        self.commands: dict[Path, str] = {}
        self.receipts: dict[Path, Path] = {}
        settings = output_of(TIDY, "--version") + digest_of(ROOT / ".clang-tidy") + repr(EXTRA)
        inputs = inputs_by_source(build)
        for entry in json.loads((build / "compile_commands.json").read_text()):
            source, command = Path(entry["file"]).resolve(), entry["command"]
            if source.is_relative_to(ROOT / "src"):
                self.commands[source] = command
                self.receipts[source] = cache / fingerprint(settings, command, inputs[source])

    def check_alone(self, source: Path) -> bool:
        result = tidy("-p", self.build, source)
        if result.returncode == 0:
            self.receipts[source].touch()
        else:
            print(result.stdout or result.stderr, flush=True)
        return result.returncode == 0

    def check(self, batch: Batch) -> bool:
        """A file is only failed for what it shows alone, so its neighbours cannot fail it."""
        if len(batch.sources) == 1:
            return self.check_alone(batch.sources[0])
        command = " ".join(self.commands[source] for source in batch.sources)
        with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
            print(batch.text(), file=joined, flush=True)
            flags = shlex.split(" ".join(dict.fromkeys(flags_of(command))))
            result = tidy(NOT_IN_BATCHES, joined.name, "--", *flags)

        places = re.findall(r"^(\S+):(\d+):\d+: error: ", result.stdout, re.MULTILINE)
        if result.returncode != 0 and (not places or "[clang-diagnostic-error]" in result.stdout):
            return all(list(map(self.check, batch.halves())))
        if any(path != joined.name for path, _ in places):  # A header is at fault.
            return all(map(self.check_alone, batch.sources))
        suspects = {batch.source_at(int(line)) for _, line in places}
        for source in set(batch.sources) - suspects:
            self.receipts[source].touch()
        return all(list(map(self.check_alone, suspects)))


def main(build: Path, cache: Path) -> int:
    cache.mkdir(parents=True, exist_ok=True)
    checker = Checker(build, cache)
    changed = [source for source, receipt in checker.receipts.items() if not receipt.exists()]
    print(f"Checking {len(changed)} of {len(checker.receipts)} files", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(checker.check, batches_of(changed)))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2])))

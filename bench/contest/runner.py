"""Installs a loader, and runs each of its steps in a new process that has no route out."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from contest.measure import Measurement
from contest.results import Result
from contest.roster import ROSTER

ROOT = Path(__file__).resolve().parents[2]
PATIENCE_SECONDS = 300

SETTINGS = {
    # Or OpenMP's idle spinning would be charged to the peers.
    "OMP_NUM_THREADS": "1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "LITDATA_DISABLE_VERSION_CHECK": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
}


class TrialError(Exception):
    """A loader cannot be measured. The others still can."""


def last_error(output: str) -> str:
    lines = [line.strip() for line in output.splitlines() if line.strip()] or ["it said nothing"]
    return next((line for line in reversed(lines) if "error" in line.lower()), lines[-1])[:300]


def install(name: str) -> str:
    """Give the Python that can import it."""
    if not ROSTER[name].installs:
        return sys.executable
    done = subprocess.run([ROOT / "scripts/install-peer", name], capture_output=True, text=True)
    if done.returncode != 0:
        raise TrialError(f"it does not install: {last_error(done.stderr)}")
    return done.stdout.strip()


class Runner:
    """Making one installs the loader, and converts the class folders if it needs that."""

    def __init__(self, name: str, folder: Path, scratch: Path) -> None:
        self._name, self._scratch, self._data = name, scratch, folder
        self._python = install(name)
        if ROSTER[name].converts:
            self._data = scratch / f"{name}-data"
            self._run("convert", [folder, self._data], PATIENCE_SECONDS)

    def measure(self, threads: int, seconds: float, result: Result) -> None:
        answer = self._scratch / "answer.json"
        answer.unlink(missing_ok=True)
        try:
            self._run("measure", [self._data, threads, seconds, answer], PATIENCE_SECONDS + seconds)
        except TrialError:
            if not answer.exists():  # FFCV can crash as it exits, with its thread still decoding.
                raise
        measurement, result.versions = json.loads(answer.read_text())
        result.rounds[threads].append(Measurement(**measurement))

    def _run(self, step: str, arguments: Sequence[object], limit: float) -> None:
        trial = [self._python, ROOT / "bench/trial.py", self._name, step, *arguments]
        log = self._scratch / "log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [ROOT / "scripts/offline", *map(str, trial)],
                env={**os.environ, **SETTINGS, "TMPDIR": str(self._scratch)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            if process.wait(limit) != 0:
                raise TrialError(
                    f"it fails to {step}: {last_error(log.read_text(errors='replace'))}"
                )
        except subprocess.TimeoutExpired:
            raise TrialError(f"it does not {step} within {limit:.0f} s") from None
        finally:
            with suppress(ProcessLookupError):  # What it leaves running would slow the next.
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

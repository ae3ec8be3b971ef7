"""Holds a job at a point of its script, even on a machine that shares no files with the test."""

import os
import secrets
import signal
from pathlib import Path

from harness import eventually


def command_lines(proc=Path("/proc")):
    """The words of each process, by its id."""
    found = {}
    for process in proc.glob("[0-9]*"):
        try:
            words = (process / "cmdline").read_text(errors="replace")
        except OSError:
            continue
        found[int(process.name)] = words.split("\0")[:-1]
    return found


class Pause:
    """Formats as a shell command that waits for `release`. It sleeps for a time of its own, by
    which the test finds it in whatever namespace it is."""

    def __init__(self):
        self._words = ["/bin/sleep", str(10**9 + secrets.randbelow(10**9))]

    def __str__(self):
        return f"({' '.join(self._words)}; true) 2>/dev/null"

    def pids(self):
        return [pid for pid, words in command_lines().items() if words == self._words]

    def until_reached(self, times=1):
        eventually(lambda: len(self.pids()) >= times, "the job to reach a pause")

    def until_gone(self):
        eventually(lambda: not self.pids(), "the job's processes to end")

    def release(self, times=1):
        self.until_reached(times)
        for pid in self.pids():
            os.kill(pid, signal.SIGKILL)

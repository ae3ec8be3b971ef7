"""Lets a script that asks for notices outlive a scheduler that sends every process SIGTERM."""

from __future__ import annotations

import functools
import os
import signal
import threading
import time
from pathlib import Path

# The agent gets its SIGTERM at the same moment, and then makes the file of the notice.
_WAIT_FOR_AGENT_SECONDS = 2


def _die_unless_notice(*_: object) -> None:
    notice = Path(os.environ["TUPPENCE_AGENT_SOCKET"]).with_name("notice")
    limit = time.monotonic() + _WAIT_FOR_AGENT_SECONDS
    while not notice.exists():
        if time.monotonic() > limit:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            signal.raise_signal(signal.SIGTERM)
        time.sleep(0.01)


@functools.cache
def outlive_notice() -> None:
    """A script that has its own use for SIGTERM keeps it."""
    if (
        os.environ.get("TUPPENCE_SIGTERM_HITS_ALL")
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    ):
        signal.signal(signal.SIGTERM, _die_unless_notice)

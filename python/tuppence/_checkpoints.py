"""Saving a job's state, and finding it again after a preemption."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tuppence import _agent, _sigterm


def should_checkpoint() -> bool:
    """Whether a preemption notice has come, or it is time for a checkpoint.

    It stays true until one is published. Ranks get the same answer at the same call, so every rank
    must call it equally often. Outside a job it is always false.
    """
    agent = _agent.shared()
    if agent is None:
        return False
    _sigterm.outlive_notice()
    return bool(agent.ask("due")["due"])


@contextmanager
def checkpoint() -> Iterator[Path]:
    """Give an empty folder, and publish what is written there whole, or not at all.

    Every rank must enter. Those of one node get the same folder, and the nodes' folders are merged.
    Leaving the block waits for the others and for the disk. If any rank raises or dies inside it,
    nothing is published. After a preemption notice, the attempt ends as the block is left. Outside
    a job the folder is thrown away.
    """
    agent = _agent.connect()
    if agent is None:
        with tempfile.TemporaryDirectory(prefix="tuppence-") as folder:
            yield Path(folder)
        return
    with closing(agent):  # Hanging up without a commit abandons the checkpoint.
        yield Path(agent.ask("begin")["folder"])
        ranks = agent.place.world_size
        reminder = f"checkpoint() is still waiting for other ranks: all {ranks} must enter it"
        agent.ask("commit", if_slow=reminder if ranks > 1 else "")


def restore() -> Path | None:
    """The folder of the job's newest whole checkpoint, or None. Do not change what is in it."""
    agent = _agent.connect()
    if agent is None:
        return None
    with closing(agent):
        folder = agent.ask("restore")["folder"]
    return None if folder is None else Path(folder)

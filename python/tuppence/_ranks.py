"""This process's place among the processes that train together."""

from __future__ import annotations

import os
import sys
from typing import NamedTuple


class Place(NamedTuple):
    rank: int
    world_size: int


def current_place() -> Place:
    """Ask torch.distributed if it is in use, and otherwise the variables that torchrun sets."""
    distributed = sys.modules.get("torch.distributed")
    if distributed is not None and distributed.is_available() and distributed.is_initialized():
        return Place(distributed.get_rank(), distributed.get_world_size())
    return Place(int(os.environ.get("RANK") or 0), int(os.environ.get("WORLD_SIZE") or 1))


def ranks_on_node() -> int:
    return int(os.environ.get("LOCAL_WORLD_SIZE") or 1)

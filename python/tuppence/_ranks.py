"""This process's place among the processes that train together."""

from __future__ import annotations

import os
import sys
from typing import NamedTuple


class Place(NamedTuple):
    rank: int
    world_size: int


def current_place() -> Place:
    """Ask torch.distributed if it is in use, or else torchrun. With neither, a node is a rank."""
    distributed = sys.modules.get("torch.distributed")
    if distributed is not None and distributed.is_available() and distributed.is_initialized():
        return Place(distributed.get_rank(), distributed.get_world_size())
    has_launcher = os.environ.get("RANK") or os.environ.get("WORLD_SIZE")
    rank, size = (
        ("RANK", "WORLD_SIZE") if has_launcher else ("TUPPENCE_NODE_RANK", "TUPPENCE_NODES")
    )
    return Place(int(os.environ.get(rank) or 0), int(os.environ.get(size) or 1))


def local_rank() -> int:
    """Its number among those on this node, as torchrun, Open MPI or Slurm has it."""
    names = ("LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID")
    return next((int(os.environ[name]) for name in names if os.environ.get(name)), 0)

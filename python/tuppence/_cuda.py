"""Pinned memory, and copies to a GPU beside the work on it.

Pinned memory comes from torch's own allocator, and is lent to the native threads for one batch
each. That allocator reuses a block only when every copy from it has ended, on whichever stream,
which memory registered by us could not know of.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch

from tuppence import _ranks
from tuppence._batch import Batch
from tuppence._delivery import Parcel
from tuppence._feed import Feed


def map_tensors(function: Callable[[torch.Tensor], object], value: Any) -> Any:  # noqa: ANN401
    if isinstance(value, torch.Tensor):
        return function(value)
    if type(value) is dict:
        return {name: map_tensors(function, item) for name, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map_tensors(function, item) for item in value)
    return value


def own_gpu() -> int:
    """The one that the script has chosen, or else its local rank's. This makes no context.

    A script that has chosen none is on GPU 0, where every rank would make a context for nothing.
    """
    chosen = torch.cuda.current_device() if torch.cuda.is_initialized() else 0
    return chosen or _ranks.local_rank() % torch.cuda.device_count()


def adopt(pictures: torch.Tensor, feed: Feed, view: int) -> torch.Tensor:
    """Give the pictures in torch's own storage, if they were written to a loan, and lend anew.

    The first few are not, since their size is known only now. They are pinned by a copy.
    """
    size = pictures.numel() * pictures.element_size()
    loan: torch.Tensor | None = feed.recall(view, pictures.data_ptr())
    # Pictures of many sizes could miss for ever.
    if len(feed.loans[view]) < 2 * (feed.description["prefetch"] + 1):
        fresh = torch.empty(size if loan is None else len(loan), dtype=torch.uint8, pin_memory=True)
        feed.lend(view, fresh, fresh.data_ptr(), len(fresh))
    if loan is None:
        return pictures
    return loan[:size].view(pictures.dtype).as_strided(pictures.shape, pictures.stride())


def pin(batch: Batch) -> Batch:
    pinned: Batch = map_tensors(lambda one: one.pin_memory() if one.is_cpu else one, batch)
    return pinned


def copy_aside(batch: Batch, stream: torch.cuda.Stream) -> Parcel:
    """Start the copy. The consumer's stream waits for it, and the consumer's thread does not."""
    gpu = stream.device
    with torch.cuda.stream(stream):
        copy: Batch = map_tensors(lambda one: one.to(gpu, non_blocking=True), batch)
    copied = stream.record_event()

    def receive() -> Batch:
        consumer = torch.cuda.current_stream(gpu)
        consumer.wait_event(copied)
        # Or the memory could go to the next copy while the consumer's kernels still read it.
        map_tensors(lambda one: one.record_stream(consumer), copy)
        return copy

    return receive

"""NumPy arrays over the memory of a native batch."""

from __future__ import annotations

from typing import Any

import numpy as np
import numpy.typing as npt

from tuppence import _native

Arrays = dict[str, npt.NDArray[Any]]


class _Memory:
    """The base of an array, which keeps the batch from being reused while any view of it lives."""

    def __init__(self, owner: object, address: int, shape: tuple[int, ...], typestr: str) -> None:
        self._owner = owner
        self.__array_interface__ = {
            "version": 3,
            "data": (address, False),
            "shape": shape,
            "typestr": typestr,
        }


def arrays_of(handle: _native.Handle, *, normalized: bool) -> Arrays:
    batch = _native.Batch.from_address(handle.pointer.value or 0)
    shape = (batch.samples, 3, batch.height, batch.width)
    return {
        "image": np.asarray(_Memory(handle, batch.pictures, shape, "<f4" if normalized else "|u1")),
        # Copies, since people collect these over an epoch and would keep all its pictures too.
        "label": np.array(_Memory(handle, batch.labels, shape[:1], "<i8")),
        "index": np.array(_Memory(handle, batch.indices, shape[:1], "<i8")),
    }

"""NumPy arrays over the memory of a native batch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tuppence import _native
from tuppence._fields import Field

Arrays = dict[str, Any]  # Lists, for the fields that do not stack.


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


@dataclass(frozen=True)
class Contents:
    """What each batch holds, beside its indices."""

    has_pictures: bool
    is_normalized: bool
    has_labels: bool
    fields: Sequence[Field]

    def arrays_of(self, handle: _native.Handle) -> Arrays:
        batch = _native.Batch.from_address(handle.pointer.value or 0)
        count = batch.samples
        arrays: Arrays = {}
        if self.has_pictures:
            shape = (count, 3, batch.height, batch.width)
            typestr = "<f4" if self.is_normalized else "|u1"
            arrays["image"] = np.asarray(_Memory(handle, batch.pictures, shape, typestr))
        # Copies, since people collect these over an epoch and would keep all its pictures too.
        if self.has_labels:
            arrays["label"] = np.array(_Memory(handle, batch.labels, (count,), "<i8"))
        arrays["index"] = np.array(_Memory(handle, batch.indices, (count,), "<i8"))
        values = batch.values.copy()
        for place, field in enumerate(self.fields):
            arrays[field.name] = field.collate(values[place * count : (place + 1) * count])
        return arrays

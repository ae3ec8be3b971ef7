"""Random access to the samples of a dataset version."""

from __future__ import annotations

import json
import operator
import os
from ctypes import c_int64
from typing import SupportsIndex, TypedDict

from tuppence import _names, _native


class Sample(TypedDict):
    key: str
    image: bytes
    label: int


def open_handle(uri: str) -> _native.Handle:
    handle = _native.Handle(_native.dataset_free)
    _native.dataset_open(os.fsencode(uri), handle.pointer)
    return handle


class Dataset:
    """One version of a dataset, by its URI or by its name in the job file.

    Attributes:
        uri: Names this very version, whatever is packed there later.
        classes: The names of the labels, in order.
    """

    def __init__(self, dataset: str | os.PathLike[str]) -> None:
        self._handle = open_handle(_names.resolve(dataset))
        text = _native.Bytes()
        _native.dataset_describe(self._handle.pointer, text.pointer)
        description = json.loads(text.copy())
        self.uri: str = description["uri"]
        self.classes: list[str] = description["classes"]
        self._samples: int = description["samples"]

    def __len__(self) -> int:
        return self._samples

    def __getitem__(self, index: SupportsIndex) -> Sample:
        """The sample that a batch's "index" names, with the bytes of its original file."""
        position = operator.index(index)
        if not -self._samples <= position < self._samples:
            raise IndexError(f"there is no sample {position} among {self._samples}")
        if self._handle.is_inherited():
            self._handle = open_handle(self.uri)
        key, image, label = _native.Bytes(), _native.Bytes(), c_int64()
        _native.dataset_sample(
            self._handle.pointer, position % self._samples, key.pointer, image.pointer, label
        )
        return {"key": os.fsdecode(key.copy()), "image": image.copy(), "label": label.value}

    def __reduce__(self) -> tuple[type[Dataset], tuple[str]]:
        return type(self), (self.uri,)

    def __repr__(self) -> str:
        return f"Dataset({self.uri!r})"

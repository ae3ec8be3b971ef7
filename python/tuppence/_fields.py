"""A dataset's values in Python, and as they are stored."""

from __future__ import annotations

import functools
import io
import json
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

IMAGE = "image"

_NPY_FIRST_VERSION = b"\x93NUMPY\x01"


@functools.lru_cache(maxsize=1024)
def _layout(head: bytes) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """Reading a header costs far more than copying a small array, and most are alike."""
    return np.lib.format.read_array_header_1_0(io.BytesIO(head))


def array_over(file: bytes | memoryview) -> npt.NDArray[Any]:
    """Over the memory of an .npy file of the first version."""
    start = 10 + int.from_bytes(file[8:10], "little")
    shape, is_fortran, dtype = _layout(bytes(file[8:start]))
    return np.ndarray(shape, dtype, file, start, order="F" if is_fortran else "C")


def own_copy(array: npt.NDArray[Any]) -> npt.NDArray[Any]:
    return array.astype(array.dtype.newbyteorder("="), order="C")


def _decode_array(stored: bytes) -> npt.NDArray[Any]:
    if stored.startswith(_NPY_FIRST_VERSION):
        return own_copy(array_over(stored))
    return own_copy(np.load(io.BytesIO(stored), allow_pickle=False))


_DECODERS: dict[str, Callable[[bytes], object]] = {
    "image": bytes,
    "int": int,
    "float": float,
    "text": bytes.decode,
    "array": _decode_array,
    "json": json.loads,
    "bytes": bytes,
}


@dataclass(frozen=True)
class Field:
    """As in src/dataset/format/fields.h."""

    name: str
    type: str
    is_sparse: bool
    array_header: str | None

    @property
    def is_main_image(self) -> bool:
        return self.name == IMAGE and self.type == IMAGE

    def decode(self, stored: bytes | None) -> object:
        return None if stored is None else _DECODERS[self.type](stored)

    def collate(self, stored: Sequence[bytes | None]) -> object:
        """An array or a list. Which it is depends on the dataset, and never on the batch."""
        values: list[Any] = [self.decode(value) for value in stored]
        if self.is_sparse:
            return values
        if self.type in ("int", "float"):
            return np.array(values, np.int64 if self.type == "int" else np.float64)
        return values if self.array_header is None else np.stack(values)


def _encode_picture(picture: Any) -> bytes:  # noqa: ANN401
    file = io.BytesIO()
    picture.save(file, "TIFF" if picture.mode == "CMYK" else "PNG", exif=picture.getexif())
    return file.getvalue()


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be stored")


def encode(name: str, value: object) -> tuple[str, bytes]:
    """Give the value's type, and its bytes."""
    pillow = sys.modules.get("PIL.Image")
    if pillow is not None and isinstance(value, pillow.Image) and value.mode not in ("I", "F"):
        return IMAGE, _encode_picture(value)
    if isinstance(value, os.PathLike) or (name == IMAGE and isinstance(value, str)):
        value = Path(value).read_bytes()
    if isinstance(value, bytes | bytearray | memoryview):
        return IMAGE if name == IMAGE else "bytes", bytes(value)
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str):
        return "text", value.encode()
    if isinstance(value, int):
        if not -(2**63) <= value < 2**63:
            raise OverflowError(f"{value} does not fit in 64 bits")
        return "int", b"%d" % value
    if isinstance(value, float):
        return "float", repr(value).encode()
    if hasattr(value, "__array__"):
        file = io.BytesIO()
        np.save(file, np.asarray(value), allow_pickle=False)
        return "array", file.getvalue()
    return "json", json.dumps(value, default=_plain, allow_nan=False).encode()

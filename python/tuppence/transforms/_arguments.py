"""Reads the arguments of transforms, which torchvision takes in several shapes."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any

from tuppence._errors import InputError

Size = int | Sequence[int]
Fill = float | Sequence[float]
Interpolation = str | int | Enum  # A name, a constant of Pillow, or an InterpolationMode.

_FILTERS: dict[object, str] = {
    "bilinear": "bilinear",
    "bicubic": "bicubic",
    "nearest": "nearest",
    "nearest-exact": "nearest",  # On Pillow's pictures, torchvision makes no difference.
    0: "nearest",
    2: "bilinear",
    3: "bicubic",
}


def items_of(value: Any) -> list[Any]:  # noqa: ANN401 (a number, or any kind of array of them)
    try:
        return list(value)
    except TypeError:
        return [value]


def spread(name: str, value: object, count: int) -> list[Any]:
    """`count` values, from that many or from one."""
    items = items_of(value)
    if len(items) not in (1, count):
        raise InputError(f"{name} must be one number or {count}, not {value!r}")
    return items * (count // len(items))


def floats(name: str, value: object, count: int) -> list[float]:
    return [float(item) for item in spread(name, value, count)]


def size_settings(size: Size) -> dict[str, int]:
    height, width = map(operator.index, spread("size", size, 2))
    return {"height": height, "width": width}


def colour(fill: Fill | None) -> list[int]:
    if isinstance(fill, Mapping):
        raise InputError("fill must be one number or 3; a mask's is set by masks={name: fill}")
    levels = [int(level) for level in spread("fill", 0 if fill is None else fill, 3)]
    if not all(0 <= level <= 255 for level in levels):
        raise InputError(f"fill must be from 0 to 255, not {fill!r}")
    return levels


def filter_name(interpolation: Interpolation) -> str:
    name = _FILTERS.get(interpolation.value if isinstance(interpolation, Enum) else interpolation)
    if name is None:
        raise InputError(
            f"interpolation must be 'bilinear', 'bicubic' or 'nearest', not {interpolation!r}"
        )
    return name

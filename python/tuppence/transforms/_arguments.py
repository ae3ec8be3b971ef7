"""Reads the arguments of transforms, which torchvision takes in several shapes."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

from tuppence._errors import InputError

Size = int | Sequence[int]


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

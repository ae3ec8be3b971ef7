"""Crops, resizes, padding and flips."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tuppence._errors import InputError
from tuppence.transforms._arguments import (
    Fill,
    Interpolation,
    Size,
    colour,
    filter_name,
    floats,
    items_of,
    size_settings,
)
from tuppence.transforms._transform import Transform

_PADDING_MODES = ("constant", "edge", "reflect", "symmetric")


def _resampling(interpolation: Interpolation, antialias: bool | None) -> dict[str, str]:
    if antialias is False:
        raise InputError("antialias cannot be False: as in Pillow, resizing is always antialiased")
    return {"interpolation": filter_name(interpolation)}


def _padding(padding: Size, fill: Fill, mode: str) -> dict[str, Any]:
    margins = [operator.index(margin) for margin in items_of(padding)]
    if len(margins) not in (1, 2, 4):
        raise InputError(f"padding must be one number, 2 or 4, not {padding!r}")
    if mode not in _PADDING_MODES:
        raise InputError(f"padding_mode must be one of {', '.join(_PADDING_MODES)}, not {mode!r}")
    sides = dict(zip(("left", "top", "right", "bottom"), margins * 4, strict=False))
    return {**sides, "border": {"mode": mode, "fill": colour(fill)}}


@dataclass(frozen=True)
class RandomResizedCrop(Transform):
    """Crop a random share of the area (`scale`) in a random shape (`ratio`), and resize that."""

    size: Size
    scale: Sequence[float] = (0.08, 1.0)
    ratio: Sequence[float] = (3 / 4, 4 / 3)
    interpolation: Interpolation = "bilinear"
    antialias: bool | None = True

    def settings(self) -> dict[str, Any]:
        return {
            "size": size_settings(self.size),
            "scale": floats("scale", self.scale, 2),
            "ratio": floats("ratio", self.ratio, 2),
            **_resampling(self.interpolation, self.antialias),
        }


@dataclass(frozen=True)
class RandomHorizontalFlip(Transform):
    """Mirror the picture with probability `p`."""

    p: float = 0.5

    def settings(self) -> dict[str, Any]:
        return {"p": float(self.p)}


@dataclass(frozen=True)
class RandomVerticalFlip(Transform):
    """Swap top and bottom with probability `p`."""

    p: float = 0.5

    def settings(self) -> dict[str, Any]:
        return {"is_vertical": True, "p": float(self.p)}


@dataclass(frozen=True)
class Resize(Transform):
    """One number sets the shorter side and keeps the shape; `max_size` then caps the longer.

    With no `size`, `max_size` sets the longer side.
    """

    size: Size | None
    interpolation: Interpolation = "bilinear"
    max_size: int | None = None
    antialias: bool | None = True

    def settings(self) -> dict[str, Any]:
        max_size = None if self.max_size is None else operator.index(self.max_size)
        rest = {"max_size": max_size, **_resampling(self.interpolation, self.antialias)}
        if self.size is None:
            if max_size is None:
                raise InputError("give size, max_size or both")
            return rest
        size = size_settings(self.size)
        if len(items_of(self.size)) == 1:
            return {"short_side": size["width"], **rest}
        return {"size": size, **rest}


@dataclass(frozen=True)
class CenterCrop(Transform):
    """Keep the middle. A smaller picture is padded with black."""

    size: Size

    def settings(self) -> dict[str, Any]:
        return {"size": size_settings(self.size)}


@dataclass(frozen=True)
class Pad(Transform):
    """`padding` is for all sides, (across, down), or (left, top, right, bottom)."""

    padding: Size
    fill: Fill = 0
    padding_mode: str = "constant"

    def settings(self) -> dict[str, Any]:
        return _padding(self.padding, self.fill, self.padding_mode)


@dataclass(frozen=True)
class RandomCrop(Transform):
    """Pad as Pad does, and then crop at a random place."""

    size: Size
    padding: Size | None = None
    pad_if_needed: bool = False
    fill: Fill = 0
    padding_mode: str = "constant"

    def settings(self) -> dict[str, Any]:
        margins = 0 if self.padding is None else self.padding
        return {
            "size": size_settings(self.size),
            "padding": _padding(margins, self.fill, self.padding_mode),
            "pad_if_needed": bool(self.pad_if_needed),
        }

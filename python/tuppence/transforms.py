"""What a loader does to each picture. Each means what its namesake in torchvision means.

These only describe the work; the loader's native threads do it. A size is one number or
`(height, width)`, and resizing is bilinear and antialiased.
"""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from tuppence._errors import InputError

__all__ = [
    "CenterCrop",
    "Normalize",
    "RandomHorizontalFlip",
    "RandomResizedCrop",
    "Resize",
    "Transform",
]

Size = int | Sequence[int]


def _items(value: Any) -> list[Any]:  # noqa: ANN401 (a number, or any kind of array of them)
    try:
        return list(value)
    except TypeError:
        return [value]


def _spread(name: str, value: object, count: int) -> list[Any]:
    """`count` values, from that many or from one."""
    items = _items(value)
    if len(items) not in (1, count):
        raise InputError(f"{name} must be one number or {count}, not {value!r}")
    return items * (count // len(items))


def _floats(name: str, value: object, count: int) -> list[float]:
    return [float(item) for item in _spread(name, value, count)]


def _size(size: Size) -> dict[str, int]:
    height, width = map(operator.index, _spread("size", size, 2))
    return {"height": height, "width": width}


class Transform(ABC):
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """The fields of the struct of this name in src/image/transforms.h."""


@dataclass(frozen=True)
class RandomResizedCrop(Transform):
    """Crop a random share of the area (`scale`) in a random shape (`ratio`), and resize that."""

    size: Size
    scale: Sequence[float] = (0.08, 1.0)
    ratio: Sequence[float] = (3 / 4, 4 / 3)

    def settings(self) -> dict[str, Any]:
        return {
            "size": _size(self.size),
            "scale": _floats("scale", self.scale, 2),
            "ratio": _floats("ratio", self.ratio, 2),
        }


@dataclass(frozen=True)
class RandomHorizontalFlip(Transform):
    """Mirror the picture with probability `p`."""

    p: float = 0.5

    def settings(self) -> dict[str, Any]:
        return {"p": float(self.p)}


@dataclass(frozen=True)
class Resize(Transform):
    """One number sets the shorter side and keeps the shape; `max_size` then caps the longer."""

    size: Size
    _: KW_ONLY
    max_size: int | None = None

    def settings(self) -> dict[str, Any]:
        size = _size(self.size)
        if len(_items(self.size)) == 1:
            return {"short_side": size["width"], "max_size": self.max_size}
        return {"size": size, "max_size": self.max_size}


@dataclass(frozen=True)
class CenterCrop(Transform):
    """Keep the middle. A smaller picture is padded with black."""

    size: Size

    def settings(self) -> dict[str, Any]:
        return {"size": _size(self.size)}


@dataclass(frozen=True)
class Normalize(Transform):
    """Give float32 `(pixel / 255 - mean) / std`, like ToTensor and Normalize. It comes last."""

    mean: float | Sequence[float]
    std: float | Sequence[float]

    def settings(self) -> dict[str, Any]:
        return {"mean": _floats("mean", self.mean, 3), "std": _floats("std", self.std, 3)}


def describe(transform: Transform) -> dict[str, Any]:
    if not isinstance(transform, Transform):
        raise TypeError(f"image= takes transforms from tuppence.transforms, not {transform!r}")
    return {"transform": type(transform).__name__, **transform.settings()}

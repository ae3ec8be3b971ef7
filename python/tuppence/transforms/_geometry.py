"""Crops, resizes and flips."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from tuppence.transforms._arguments import Size, floats, items_of, size_settings
from tuppence.transforms._transform import Transform


@dataclass(frozen=True)
class RandomResizedCrop(Transform):
    """Crop a random share of the area (`scale`) in a random shape (`ratio`), and resize that."""

    size: Size
    scale: Sequence[float] = (0.08, 1.0)
    ratio: Sequence[float] = (3 / 4, 4 / 3)

    def settings(self) -> dict[str, Any]:
        return {
            "size": size_settings(self.size),
            "scale": floats("scale", self.scale, 2),
            "ratio": floats("ratio", self.ratio, 2),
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
        size = size_settings(self.size)
        if len(items_of(self.size)) == 1:
            return {"short_side": size["width"], "max_size": self.max_size}
        return {"size": size, "max_size": self.max_size}


@dataclass(frozen=True)
class CenterCrop(Transform):
    """Keep the middle. A smaller picture is padded with black."""

    size: Size

    def settings(self) -> dict[str, Any]:
        return {"size": size_settings(self.size)}

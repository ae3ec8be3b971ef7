"""Hiding a part of each picture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from tuppence._errors import InputError
from tuppence.transforms._arguments import floats
from tuppence.transforms._transform import Transform


@dataclass(frozen=True)
class RandomErasing(Transform):
    """With probability `p`, fill a box of a random share of the area and a random shape.

    Before Normalize, `value` is in levels from 0 to 255, and "random" draws any level. After it,
    `value` is written as it is, and "random" draws from the standard normal.
    """

    p: float = 0.5
    scale: Sequence[float] = (0.02, 0.33)
    ratio: Sequence[float] = (0.3, 3.3)
    value: float | Sequence[float] | Literal["random"] = 0
    inplace: bool = False  # Changes nothing here.

    def settings(self) -> dict[str, Any]:
        is_text = isinstance(self.value, str)
        if is_text and self.value != "random":
            raise InputError(f"value must be one number, three or 'random', not {self.value!r}")
        return {
            "p": float(self.p),
            "scale": floats("scale", self.scale, 2),
            "ratio": floats("ratio", self.ratio, 2),
            "value": None if is_text else floats("value", self.value, 3),
        }

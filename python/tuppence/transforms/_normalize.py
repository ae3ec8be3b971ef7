"""From bytes to floats."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tuppence.transforms._arguments import floats
from tuppence.transforms._transform import Transform


@dataclass(frozen=True)
class Normalize(Transform):
    """Give `(pixel / 255 - mean) / std`, like ToTensor and Normalize, in the loader's `dtype`.

    Only RandomErasing, MixUp and CutMix may follow it.
    """

    mean: float | Sequence[float]
    std: float | Sequence[float]
    inplace: bool = False  # Changes nothing here.

    def settings(self) -> dict[str, Any]:
        return {"mean": floats("mean", self.mean, 3), "std": floats("std", self.std, 3)}

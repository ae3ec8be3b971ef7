"""Mixing each sample of a batch with the one before it. "label" becomes float32 (N, classes)."""

from __future__ import annotations

import operator
from dataclasses import KW_ONLY, dataclass
from typing import Any

from tuppence.transforms._transform import Transform


@dataclass(frozen=True)
class _Mixer(Transform):
    alpha: float = 1.0
    _: KW_ONLY
    p: float = 1.0
    num_classes: int | None = None

    def settings(self) -> dict[str, Any]:
        classes = None if self.num_classes is None else operator.index(self.num_classes)
        return {"alpha": float(self.alpha), "p": float(self.p), "num_classes": classes}


class MixUp(_Mixer):
    """With probability `p`, blend a batch's pictures and labels by a share from Beta(alpha, alpha).

    `num_classes` is by default the dataset's.
    """


class CutMix(_Mixer):
    """As MixUp, but paste in a box of the other picture, and mix the labels by its area."""

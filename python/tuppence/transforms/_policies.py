"""Transforms that choose among others."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tuppence.transforms._arguments import Fill, Interpolation, colour, filter_name, items_of
from tuppence.transforms._transform import Transform, describe


def _shared_settings(policy: RandAugment | TrivialAugmentWide) -> dict[str, Any]:
    return {
        "num_magnitude_bins": operator.index(policy.num_magnitude_bins),
        "interpolation": filter_name(policy.interpolation),
        "fill": colour(policy.fill),
    }


@dataclass(frozen=True)
class RandAugment(Transform):
    """Draw `num_ops` times from 14 operations, all at the same `magnitude`."""

    num_ops: int = 2
    magnitude: int = 9
    num_magnitude_bins: int = 31
    interpolation: Interpolation = "nearest"
    fill: Fill | None = None

    def settings(self) -> dict[str, Any]:
        return {
            "num_ops": operator.index(self.num_ops),
            "magnitude": operator.index(self.magnitude),
            "settings": _shared_settings(self),
        }


@dataclass(frozen=True)
class TrivialAugmentWide(Transform):
    """Draw one of the same 14 operations, and its magnitude, from wider ranges."""

    num_magnitude_bins: int = 31
    interpolation: Interpolation = "nearest"
    fill: Fill | None = None

    def settings(self) -> dict[str, Any]:
        return {"settings": _shared_settings(self)}


@dataclass(frozen=True)
class Compose(Transform):
    """Apply all of `transforms` in turn. A loader takes a plain list too."""

    transforms: Sequence[Transform]

    def settings(self) -> dict[str, Any]:
        return describe(RandomApply(self.transforms, p=1))


def flattened(transforms: Iterable[Transform]) -> Iterator[Transform]:
    for transform in transforms:
        if isinstance(transform, Compose):
            yield from flattened(items_of(transform.transforms))
        else:
            yield transform


@dataclass(frozen=True)
class RandomApply(Transform):
    """Apply all of `transforms` with probability `p`, and otherwise none."""

    transforms: Sequence[Transform]
    p: float = 0.5

    def settings(self) -> dict[str, Any]:
        return {"transforms": [*map(describe, items_of(self.transforms))], "p": float(self.p)}


@dataclass(frozen=True)
class RandomChoice(Transform):
    """Apply one of `transforms`. `p` gives each a weight; by default they are equal."""

    transforms: Sequence[Transform]
    p: Sequence[float] | None = None

    def settings(self) -> dict[str, Any]:
        weights = None if self.p is None else [*map(float, items_of(self.p))]
        return {"transforms": [*map(describe, items_of(self.transforms))], "p": weights}

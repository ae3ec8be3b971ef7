"""Changes of colour and sharpness. They leave masks and boxes alone."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tuppence._errors import InputError
from tuppence.transforms._arguments import Size, floats, items_of, spread
from tuppence.transforms._transform import Transform

Jitter = float | Sequence[float] | None


def _jitter(name: str, given: Jitter, neutral: float) -> list[float] | None:
    """(least, most), or None where that would change nothing."""
    if given is None:
        return None
    least, most = floats(name, given, 2)
    if len(items_of(given)) == 1:
        if most < 0:
            raise InputError(f"{name} must not be negative")
        least, most = neutral - most, neutral + most
        if name != "hue":
            least = max(least, 0)
    return None if least == most == neutral else [least, most]


def _adjust(adjustment: str, p: float, amount: float = 0) -> dict[str, Any]:
    return {"adjust": {"adjustment": adjustment, "amount": float(amount)}, "p": float(p)}


@dataclass(frozen=True)
class ColorJitter(Transform):
    """Four random changes in a random order. Each is a greatest change, or (least, most)."""

    brightness: Jitter = 0
    contrast: Jitter = 0
    saturation: Jitter = 0
    hue: Jitter = 0

    def settings(self) -> dict[str, Any]:
        return {
            "brightness": _jitter("brightness", self.brightness, 1),
            "contrast": _jitter("contrast", self.contrast, 1),
            "saturation": _jitter("saturation", self.saturation, 1),
            "hue": _jitter("hue", self.hue, 0),
        }


@dataclass(frozen=True)
class Grayscale(Transform):
    """Make all three channels grey. Unlike torchvision's, it cannot give just one."""

    num_output_channels: int = 3

    def settings(self) -> dict[str, Any]:
        if self.num_output_channels != 3:
            raise InputError(
                "num_output_channels must be 3, as batches always have three channels; "
                "batch['image'][:, :1] gives one without a copy"
            )
        return _adjust("saturation", p=1, amount=0)


@dataclass(frozen=True)
class RandomGrayscale(Transform):
    """Make all three channels grey with probability `p`."""

    p: float = 0.1

    def settings(self) -> dict[str, Any]:
        return _adjust("saturation", self.p, amount=0)


@dataclass(frozen=True)
class GaussianBlur(Transform):
    """Blur by a random `sigma`. As in torchvision, a pair of sizes is (width, height)."""

    kernel_size: Size
    sigma: float | Sequence[float] = (0.1, 2.0)

    def settings(self) -> dict[str, Any]:
        width, height = map(operator.index, spread("kernel_size", self.kernel_size, 2))
        return {
            "kernel_size": {"width": width, "height": height},
            "sigma": floats("sigma", self.sigma, 2),
        }


@dataclass(frozen=True)
class RandomSolarize(Transform):
    """Invert the levels from `threshold` (0 to 255) up, with probability `p`."""

    threshold: float
    p: float = 0.5

    def settings(self) -> dict[str, Any]:
        return _adjust("solarize", self.p, self.threshold)


@dataclass(frozen=True)
class RandomInvert(Transform):
    """Invert every level with probability `p`."""

    p: float = 0.5

    def settings(self) -> dict[str, Any]:
        return _adjust("solarize", self.p, amount=0)


@dataclass(frozen=True)
class RandomPosterize(Transform):
    """Keep only the highest `bits` of each level, with probability `p`."""

    bits: int
    p: float = 0.5

    def settings(self) -> dict[str, Any]:
        return _adjust("posterize", self.p, operator.index(self.bits))


@dataclass(frozen=True)
class RandomAdjustSharpness(Transform):
    """Smooth (below 1) or sharpen (above 1) with probability `p`."""

    sharpness_factor: float
    p: float = 0.5

    def settings(self) -> dict[str, Any]:
        return _adjust("sharpness", self.p, self.sharpness_factor)


@dataclass(frozen=True)
class RandomAutocontrast(Transform):
    """Stretch each channel to the full range with probability `p`."""

    p: float = 0.5

    def settings(self) -> dict[str, Any]:
        return _adjust("autocontrast", self.p)


@dataclass(frozen=True)
class RandomEqualize(Transform):
    """Flatten each channel's histogram with probability `p`."""

    p: float = 0.5

    def settings(self) -> dict[str, Any]:
        return _adjust("equalize", self.p)

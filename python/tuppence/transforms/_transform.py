"""What all transforms share: each describes itself to the native loader."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import Any

from tuppence._errors import InputError


class Transform(ABC):
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """The fields of the struct of this name in the native loader."""


def describe(transform: Transform) -> dict[str, Any]:
    if not isinstance(transform, Transform):
        remedy = " Group them with Compose." if isinstance(transform, list | tuple) else ""
        raise TypeError(
            f"image= takes transforms from tuppence.transforms, not {transform!r}.{remedy}"
        )
    name = type(transform).__name__
    try:
        settings = transform.settings()
        _check_numbers(settings)
    except (TypeError, OverflowError) as error:
        raise TypeError(f"{transform!r}: {error}") from None
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None
    return {"transform": name, **settings}


def _check_numbers(settings: object) -> None:
    """The native loader's integers have 32 bits, and JSON has neither NaN nor infinity."""
    if isinstance(settings, dict | list):
        for value in settings.values() if isinstance(settings, dict) else settings:
            _check_numbers(value)
    elif isinstance(settings, int) and abs(settings) >= 2**31:
        raise InputError(f"{settings} is too large")
    elif isinstance(settings, float) and not math.isfinite(settings):
        raise InputError(f"{settings} is not a finite number")

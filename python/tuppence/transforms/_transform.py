"""What all transforms share: each describes itself to the native loader."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any


class Transform(ABC):
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """The fields of the struct of this name in the native loader."""


def describe(transform: Transform) -> dict[str, Any]:
    if not isinstance(transform, Transform):
        raise TypeError(f"image= takes transforms from tuppence.transforms, not {transform!r}")
    return {"transform": type(transform).__name__, **transform.settings()}

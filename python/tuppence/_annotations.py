"""Masks and boxes: the fields that follow the geometry of their picture."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import numpy.typing as npt

from tuppence._errors import InputError
from tuppence._fields import Field, array_over, own_copy

Masks = Iterable[str] | Mapping[str, int]
Boxes = Iterable[str] | Mapping[str, str]

_BOX_FORMATS = ("xyxy", "xywh", "cxcywh")

Setting = TypeVar("Setting")


@dataclass(frozen=True)
class Annotation:
    """As in src/loader/annotations/annotation.h."""

    field: Field
    box_format: str | None = None
    fill: int = 0

    def settings(self) -> dict[str, Any]:
        return {"field": self.field.name, "box_format": self.box_format, "fill": self.fill}

    def collate(self, files: Sequence[npt.NDArray[np.uint8] | None]) -> object:
        """Copies. Whether they stack depends on the dataset, and never on the batch."""
        arrays: list[Any] = [None if file is None else array_over(file.data) for file in files]
        if not self.field.is_sparse:
            is_one_layer = self.box_format is None and all(array.ndim == 2 for array in arrays)
            if is_one_layer or self.field.array_header is not None:
                return np.stack(arrays)
        return [None if array is None else own_copy(array) for array in arrays]


def _by_name(given: Iterable[str] | Mapping[str, Setting], default: Setting) -> dict[str, Setting]:
    if isinstance(given, Mapping):
        return dict(given)
    return dict.fromkeys([given] if isinstance(given, str) else given, default)


def _check_type(argument: str, field: Field, types: tuple[str, str]) -> None:
    if field.is_main_image:
        raise InputError(f"{argument}= takes other fields: {field.name!r} is the picture itself")
    if field.type not in types:
        raise InputError(
            f"{argument}= takes fields of type {' or '.join(types)}, "
            f"but {field.name!r} is {field.type}"
        )


def _mask(field: Field, fill: int) -> Annotation:
    _check_type("masks", field, ("image", "array"))
    if not -(2**63) <= operator.index(fill) < 2**63:
        raise InputError(f"the fill of {field.name!r} does not fit in 64 bits")
    return Annotation(field, fill=operator.index(fill))


def _boxes(field: Field, box_format: str) -> Annotation:
    _check_type("boxes", field, ("array", "json"))
    name = str(getattr(box_format, "value", box_format)).lower()  # Takes a BoundingBoxFormat too.
    if name not in _BOX_FORMATS:
        raise InputError(
            f"the format of {field.name!r} must be one of {', '.join(_BOX_FORMATS)}, "
            f"not {box_format!r}"
        )
    return Annotation(field, name)


def annotations_of(fields: Sequence[Field], masks: Masks, boxes: Boxes) -> list[Annotation]:
    """`fields` are those that the loader loads."""
    fills, formats = _by_name(masks, 0), _by_name(boxes, "xyxy")
    by_name = {field.name: field for field in fields}
    for name in [*fills, *formats]:
        if name in fills and name in formats:
            raise InputError(f"{name!r} is in both masks= and boxes=")
        if name not in by_name:
            raise InputError(f"there is no field {name!r} among those loaded: {', '.join(by_name)}")
    return [
        *(_mask(by_name[name], fill) for name, fill in fills.items()),
        *(_boxes(by_name[name], box_format) for name, box_format in formats.items()),
    ]

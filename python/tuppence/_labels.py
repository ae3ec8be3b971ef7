"""The labels of a batch that MixUp or CutMix has mixed."""

from __future__ import annotations

from typing import Any

import numpy as np
import numpy.typing as npt

from tuppence._errors import InputError


def _one_hot(labels: npt.NDArray[Any], classes: int) -> npt.NDArray[np.float32]:
    """A sample without a label, whose number is negative, gets a row of zeros."""
    if labels.ndim != 1 or labels.dtype.kind not in "iu":
        raise InputError("labels to mix must be whole numbers (N), or shares (N, classes)")
    if labels.max() >= classes:
        raise InputError(f"there is a label {labels.max()}, but num_classes is {classes}")
    rows = np.zeros((len(labels), classes), np.float32)
    (known,) = np.nonzero(labels >= 0)
    rows[known, labels[known]] = 1
    return rows


def mix_labels(labels: npt.NDArray[Any], own_share: float, classes: int) -> npt.NDArray[np.float32]:
    rows = labels.astype(np.float32) if labels.ndim == 2 else _one_hot(labels, classes)
    others = np.roll(rows, 1, axis=0)
    others *= np.float32(1 - own_share)
    rows *= np.float32(own_share)
    rows += others
    return rows

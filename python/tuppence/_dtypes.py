"""The types that a batch's pictures may have."""

from __future__ import annotations

import contextlib
from typing import Any

import numpy as np

from tuppence._errors import InputError

# In the order of ValueType. NumPy has no bfloat16 of its own, so that is held as its bits.
TYPESTRS = {"uint8": "|u1", "float32": "<f4", "float16": "<f2", "bfloat16": "<i2"}


def name_of(dtype: Any) -> str:  # noqa: ANN401 (a name, or a type of NumPy's or torch's)
    name = str(dtype).removeprefix("torch.")
    if name not in TYPESTRS:
        with contextlib.suppress(TypeError):
            name = np.dtype(dtype).name
    if name not in TYPESTRS:
        raise InputError(f"dtype must be one of {', '.join(TYPESTRS)}, not {dtype!r}")
    return name


def numpy_bfloat16() -> np.dtype[Any]:
    try:
        import ml_dtypes
    except ImportError:
        raise InputError(
            "NumPy has no bfloat16\nInstall ml_dtypes, or use tuppence.torch.Loader."
        ) from None
    dtype: np.dtype[Any] = np.dtype(ml_dtypes.bfloat16)
    return dtype

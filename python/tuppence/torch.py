"""The loader for PyTorch."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch

from tuppence._batch import Arrays
from tuppence._loader import BaseLoader

__all__ = ["Loader"]


def _as_tensor(value: object) -> object:
    is_numbers = isinstance(value, np.ndarray) and value.dtype.kind in "biufc"
    return torch.from_numpy(value) if is_numbers else value


class Loader(BaseLoader[dict[str, Any]]):
    """Takes the arguments of `tuppence.Loader`, and gives tensors over the same memory."""

    def _convert(self, arrays: Arrays) -> dict[str, Any]:
        return {
            name: [*map(_as_tensor, value)] if isinstance(value, list) else _as_tensor(value)
            for name, value in arrays.items()
        }

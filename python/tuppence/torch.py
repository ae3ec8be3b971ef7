"""The loader for PyTorch."""

from __future__ import annotations

import torch

from tuppence._batch import Arrays
from tuppence._loader import BaseLoader

__all__ = ["Loader"]


class Loader(BaseLoader[dict[str, torch.Tensor]]):
    """Takes the arguments of `tuppence.Loader`, and gives tensors over the same memory."""

    def _convert(self, arrays: Arrays) -> dict[str, torch.Tensor]:
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

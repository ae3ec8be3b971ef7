"""What a loader does to each picture. Each means what its namesake in torchvision means.

These only describe the work; the loader's native threads do it. A size is one number or
`(height, width)`, and resizing is bilinear and antialiased.
"""

from tuppence.transforms._geometry import (
    CenterCrop,
    RandomHorizontalFlip,
    RandomResizedCrop,
    Resize,
)
from tuppence.transforms._normalize import Normalize
from tuppence.transforms._transform import Transform

__all__ = [
    "CenterCrop",
    "Normalize",
    "RandomHorizontalFlip",
    "RandomResizedCrop",
    "Resize",
    "Transform",
]

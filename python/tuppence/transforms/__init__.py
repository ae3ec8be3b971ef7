"""What a loader does to each picture. Each means what its namesake in torchvision means.

These only describe the work; the loader's native threads do it. A size is one number or
`(height, width)`.
"""

from typing import TYPE_CHECKING

from tuppence.transforms._colour import (
    ColorJitter,
    GaussianBlur,
    Grayscale,
    RandomAdjustSharpness,
    RandomAutocontrast,
    RandomEqualize,
    RandomGrayscale,
    RandomInvert,
    RandomPosterize,
    RandomSolarize,
)
from tuppence.transforms._erasing import RandomErasing
from tuppence.transforms._geometry import (
    CenterCrop,
    Pad,
    RandomCrop,
    RandomHorizontalFlip,
    RandomResizedCrop,
    RandomVerticalFlip,
    Resize,
)
from tuppence.transforms._mixing import CutMix, MixUp
from tuppence.transforms._normalize import Normalize
from tuppence.transforms._policies import (
    Compose,
    RandAugment,
    RandomApply,
    RandomChoice,
    TrivialAugmentWide,
)
from tuppence.transforms._transform import Transform

__all__ = [
    "CenterCrop",
    "ColorJitter",
    "Compose",
    "CutMix",
    "GaussianBlur",
    "Grayscale",
    "MixUp",
    "Normalize",
    "Pad",
    "RandAugment",
    "RandomAdjustSharpness",
    "RandomApply",
    "RandomAutocontrast",
    "RandomChoice",
    "RandomCrop",
    "RandomEqualize",
    "RandomErasing",
    "RandomGrayscale",
    "RandomHorizontalFlip",
    "RandomInvert",
    "RandomPosterize",
    "RandomResizedCrop",
    "RandomSolarize",
    "RandomVerticalFlip",
    "Resize",
    "Transform",
    "TrivialAugmentWide",
]

if not TYPE_CHECKING:  # Or a type checker would accept any name.

    def __getattr__(name: str) -> object:
        remedy = ""
        if name in ("ToTensor", "PILToTensor", "ToImage", "ToDtype", "ConvertImageDtype"):
            remedy = ". Leave it out: Normalize, or the loader's dtype=, gives floats"
        raise AttributeError(f"tuppence.transforms has no {name}{remedy}")

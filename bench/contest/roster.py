"""Who takes part. Those nearest to Tuppence come first, so that they run nearest to it in time."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entrant:
    title: str
    packages: tuple[str, ...]  # Whose versions are reported.
    installs: bool = False  # By scripts/install-peer. The others come with `scripts/setup test`.
    converts: bool = False  # To a format of its own.
    runs_once: bool = False  # However many rounds there are, as it takes so long to start.


OURS = "tuppence"
_TORCH = ("torch", "torchvision")

# By the name of each one's file in peers/.
ROSTER = {
    OURS: Entrant("Tuppence", (), converts=True),
    "dali": Entrant("DALI on CPU", ("nvidia.dali",), installs=True),
    "torchvision": Entrant("DataLoader, decode_jpeg", _TORCH),
    "spdl": Entrant("SPDL", ("spdl",), installs=True),
    "litdata": Entrant("LitData", ("litdata",), installs=True, converts=True),
    "mosaic": Entrant("MosaicML Streaming", ("mosaicml-streaming",), installs=True, converts=True),
    "ffcv": Entrant("FFCV", ("ffcv", "numba", "cv2"), installs=True, converts=True),
    "webdataset": Entrant("WebDataset", ("webdataset",), converts=True),
    "pillow": Entrant("DataLoader, Pillow", ("pillow",)),
    "ray": Entrant("Ray Data", ("ray",), installs=True, runs_once=True),
}

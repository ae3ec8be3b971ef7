"""LitData, from local chunks.

Pictures are stored as plain bytes, since its own types take Pillow's slower way for any JPEG that
has EXIF data.
"""

from pathlib import Path

import litdata

from peers import BATCH, Batches, shuffled_files
from peers.pytorch import augmented, endlessly, workers


def sample_of(file: tuple[Path, int]) -> tuple[bytes, int]:
    return file[0].read_bytes(), file[1]


def convert(folder: Path, data: Path) -> None:
    litdata.optimize(
        sample_of,
        shuffled_files(folder),
        str(data),
        chunk_bytes="64MB",
        num_workers=1,
        reorder_files=False,
    )


def batches(data: Path, threads: int) -> Batches:
    dataset = litdata.StreamingDataset(
        str(data), shuffle=True, drop_last=True, transform=lambda s: (augmented(s[0]), s[1])
    )
    return endlessly(litdata.StreamingDataLoader(dataset, batch_size=BATCH, **workers(threads)))

"""WebDataset, which shuffles shards, and samples while they are still JPEGs."""

from pathlib import Path

import webdataset
from torch.utils.data import default_collate

from peers import BATCH, Batches, shuffled_files
from peers.pytorch import augmented, endlessly, workers

SHARD = 500
BUFFER = 1000  # Filled at once, or filling it would be charged to the steady state.


def convert(folder: Path, data: Path) -> None:
    data.mkdir()
    with webdataset.ShardWriter(str(data / "%04d.tar"), maxcount=SHARD) as writer:
        for index, (path, label) in enumerate(shuffled_files(folder)):
            writer.write({"__key__": str(index), "jpg": path.read_bytes(), "cls": label})


def batches(data: Path, threads: int) -> Batches:
    shards = sorted(map(str, data.iterdir()))
    dataset = (
        webdataset.WebDataset(shards, resampled=True, shardshuffle=False)
        .shuffle(BUFFER, initial=BUFFER)
        .to_tuple("jpg", "cls")
        .map_tuple(augmented, int)
        .batched(BATCH, collation_fn=default_collate, partial=False)
    )
    return endlessly(webdataset.WebLoader(dataset, batch_size=None, **workers(threads)))

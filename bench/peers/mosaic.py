"""MosaicML Streaming, from local shards that are not compressed."""

from pathlib import Path

import torch
from streaming.base import MDSWriter, StreamingDataset

from peers import BATCH, Batches, shuffled_files
from peers.pytorch import augmented, data_loader


class Pictures(StreamingDataset):  # type: ignore[misc]
    def __getitem__(self, index: int) -> tuple[torch.Tensor, int]:
        sample = super().__getitem__(index)
        return augmented(sample["image"]), sample["label"]


def convert(folder: Path, data: Path) -> None:
    with MDSWriter(out=str(data), columns={"image": "bytes", "label": "int"}) as writer:
        for path, label in shuffled_files(folder):
            writer.write({"image": path.read_bytes(), "label": label})


def batches(data: Path, threads: int) -> Batches:
    return data_loader(Pictures(local=str(data), shuffle=True, batch_size=BATCH), threads)

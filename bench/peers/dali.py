"""NVIDIA DALI without a GPU. Its decoder takes the crop, and so skips some of the picture."""

from pathlib import Path
from typing import Any

import numpy as np
from nvidia.dali import fn, pipeline_def

from peers import BATCH, SIDE, Batches


def graph(data: Path) -> tuple[Any, Any]:
    jpegs, labels = fn.readers.file(file_root=str(data), shuffle_after_epoch=True)
    crops = fn.decoders.image_random_crop(
        jpegs, device="cpu", random_area=(0.08, 1), random_aspect_ratio=(3 / 4, 4 / 3)
    )
    pictures = fn.resize(crops, size=(SIDE, SIDE), antialias=True)
    return fn.flip(pictures, horizontal=fn.random.coin_flip()), labels


def batches(data: Path, threads: int) -> Batches:
    pipeline = pipeline_def(graph, batch_size=BATCH, num_threads=threads, device_id=None)(data)
    while True:
        pictures, labels = pipeline.run()
        yield np.asarray(pictures.as_tensor()), labels.as_array()

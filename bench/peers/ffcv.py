"""FFCV, from one mapped file, with its pipeline compiled by Numba."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ffcv import DatasetWriter, Loader, fields, transforms
from ffcv.fields import decoders, rgb_image
from ffcv.loader import OrderOption
from PIL import Image

from peers import BATCH, SIDE, Batches, shuffled_files


class OriginalJpeg(fields.RGBImageField):  # type: ignore[misc]
    """FFCV's own field recodes each picture, as 4:2:0, which would be another job."""

    def encode(self, entry: np.void, path: Path, allocate: Callable[[int], Any]) -> None:
        with Image.open(path) as picture:
            entry["width"], entry["height"] = picture.size
        entry["mode"] = rgb_image.IMAGE_MODES["jpg"]
        entry["data_ptr"], space = allocate(path.stat().st_size)
        space[:] = np.fromfile(path, np.uint8)


def convert(folder: Path, data: Path) -> None:
    columns = {"image": OriginalJpeg(), "label": fields.IntField()}
    DatasetWriter(str(data), columns, num_workers=1).from_indexed_dataset(shuffled_files(folder))


def batches(data: Path, threads: int) -> Batches:
    crop = decoders.RandomResizedCropRGBImageDecoder((SIDE, SIDE))
    loader = Loader(
        str(data),
        batch_size=BATCH,
        num_workers=threads,
        order=OrderOption.RANDOM,
        os_cache=True,
        custom_fields={"image": fields.RGBImageField},
        pipelines={
            "image": [crop, transforms.RandomHorizontalFlip(), transforms.ToTensor()],
            "label": [decoders.IntDecoder(), transforms.ToTensor()],
        },
    )
    while True:
        yield from loader

"""Writes sound inputs from which the fuzzers begin. Usage: fuzz_seeds.py FOLDER"""

from __future__ import annotations

import io
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

import tuppence

ORIENTATION = 0x0112


def pictures() -> Iterator[bytes]:
    """Each format in several modes. The fuzzer makes JPEGs with entry points itself."""
    noise = np.random.default_rng(0).integers(0, 256, (11, 19, 4), np.uint8)
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    modes = {
        "JPEG": ["L", "RGB", "CMYK"],
        "PNG": ["1", "P", "LA", "RGB"],
        "BMP": ["1", "P", "RGB", "RGBA"],
        "TIFF": ["L", "P", "RGBA", "CMYK"],
        "WEBP": ["RGB", "RGBA"],
    }
    for name, choices in modes.items():
        for mode in choices:
            file = io.BytesIO()
            Image.fromarray(noise).convert(mode).save(
                file, name, exif=exif, progressive=mode == "L"
            )
            yield file.getvalue()


def dataset_files() -> Iterator[bytes]:
    array = io.BytesIO()
    np.save(array, np.zeros((2, 3), np.int16))
    yield array.getvalue()
    with tempfile.TemporaryDirectory() as folder:
        with tuppence.Writer(folder) as writer:
            writer.add(key="a", label="cat", image=next(pictures()), size=np.arange(2))
        for path in Path(folder).rglob("*"):
            if path.is_file():
                yield path.read_bytes()
                yield path.read_bytes()[8:]  # A shard's first record, without its checksum.


def write(folder: Path, inputs: Iterator[bytes]) -> None:
    folder.mkdir(parents=True)
    for number, content in enumerate(inputs):
        (folder / str(number)).write_bytes(content)


if __name__ == "__main__":
    write(Path(sys.argv[1], "image"), (b"\0\0" + file for file in pictures()))
    write(Path(sys.argv[1], "dataset"), dataset_files())

"""Packs the Parquet files of a Hugging Face image dataset. Needs: pip install pyarrow

python from_parquet.py s3://lab/food101 data/train-*.parquet
"""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow.parquet as parquet

import tuppence


def class_names(file: Path, column: str) -> list[str] | None:
    """Hugging Face stores labels as numbers, and their names in the file's metadata."""
    metadata = json.loads((parquet.read_schema(file).metadata or {}).get(b"huggingface", "{}"))
    names: list[str] | None = (
        metadata.get("info", {}).get("features", {}).get(column, {}).get("names")
    )
    return names


def samples(file: Path, image: str, label: str) -> Iterator[dict[str, Any]]:
    batches = parquet.ParquetFile(file).iter_batches(batch_size=256)
    for number, row in enumerate(row for batch in batches for row in batch.to_pylist()):
        picture = row.pop(image)
        key = picture["path"] or f"{file.stem}/{number}"
        yield {"label": row.pop(label, None), **row, "key": key, "image": picture["bytes"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("uri", help="the dataset to write")
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--image", default="image", help="the column of pictures")
    parser.add_argument("--label", default="label", help="the column of labels")
    args = parser.parse_args()

    with tuppence.Writer(args.uri, classes=class_names(args.files[0], args.label)) as writer:
        for file in args.files:
            for sample in samples(file, args.image, args.label):
                try:
                    writer.add(sample)
                except tuppence.InputError as error:
                    print(f"skipped {error}", file=sys.stderr)
    print(writer.uri)


if __name__ == "__main__":
    main()

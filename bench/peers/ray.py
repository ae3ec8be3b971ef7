"""Ray Data. Files are read as bytes, so that only the crops pass through its object store."""

from pathlib import Path
from typing import Any

import numpy as np
import ray

from peers import BATCH, Batches, shuffled_files
from peers.pytorch import augmented

PASSES = 3  # Over the files in one epoch, so that planning the next is not on the clock.


def batches(data: Path, threads: int) -> Batches:
    ray.init(
        address="local", num_cpus=threads, include_dashboard=False, _node_ip_address="127.0.0.1"
    )
    ray.data.DataContext.get_current().enable_progress_bars = False
    labels = {str(path): label for path, label in shuffled_files(data)}

    def augment(files: dict[str, Any]) -> dict[str, Any]:
        return {
            "image": np.stack([augmented(jpeg).numpy() for jpeg in files["bytes"]]),
            "label": np.array([labels[path] for path in files["path"]]),
        }

    # A task for each batch. With a batch size, Ray would not fuse reading and mapping into one.
    dataset = ray.data.read_binary_files(
        [str(data)] * PASSES,
        include_paths=True,
        shuffle="files",
        override_num_blocks=PASSES * len(labels) // BATCH,
    ).map_batches(augment, batch_size=None)
    while True:
        for batch in dataset.iter_batches(batch_size=BATCH, drop_last=True):
            yield batch["image"], batch["label"]

"""Turns each native batch into the consumer's, by way of `map_batches`."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from tuppence import _native
from tuppence._batch import Batch, Contents, pictures_of
from tuppence._delivery import Delivery, Parcel
from tuppence._errors import InputError
from tuppence._feed import Feed
from tuppence._labels import mix_labels

MapBatches = Callable[[Batch], Mapping[str, Any]]


@dataclass
class Maker:
    feed: Feed
    contents: Contents
    delivery: Delivery
    map_batches: MapBatches | None
    classes: int
    seconds_mapping: float = 0.0

    def next(self, between_waits: Callable[[], None] = lambda: None) -> Parcel | None:
        """See Feed.take."""
        native = self.feed.take(between_waits)
        if native is None:
            return None
        with self.delivery.setting():
            batch = self._unpack(native)
            if self.map_batches is not None:
                batch = self._map(self.map_batches, batch)
                for view, is_deferred in enumerate(self.feed.description["is_deferred"]):
                    if is_deferred:
                        self._finish(batch, native, view)
            return self.delivery.send(batch)

    def _unpack(self, native: _native.BatchHandle) -> Batch:
        batch: Batch = {}
        for view, name in enumerate(self.contents.views):
            pictures = pictures_of(native, view, native.contents.samples)
            batch[name] = self.delivery.pictures(pictures, self.feed, view)
        for name, value in self.contents.all_but_pictures(native).items():
            batch[name] = self.delivery.value(value)
        self._mix_labels(batch, native)
        return batch

    def _map(self, function: MapBatches, batch: Batch) -> Batch:
        started = time.perf_counter()
        mapped = function(batch)
        self.seconds_mapping += time.perf_counter() - started
        if not isinstance(mapped, Mapping):
            raise InputError(f"map_batches must return a dict, not {type(mapped).__name__}")
        return dict(mapped)

    def _finish(self, batch: Batch, native: _native.BatchHandle, view: int) -> None:
        name = self.contents.views[view]
        mapped = np.ascontiguousarray(batch.get(name, ()))
        if mapped.dtype != np.uint8 or mapped.ndim != 4 or mapped.shape[1] != 3 or not mapped.size:
            found = f"{mapped.dtype} {mapped.shape}" if name in batch else "nothing"
            raise InputError(
                f"map_batches must return {name!r} as uint8 (N, 3, H, W), not {found}\n"
                "Normalize, dtype and channels_last come after it. Without them it may be anything."
            )
        finished = self.feed.finish(native, view, mapped)
        batch[name] = self.delivery.pictures(pictures_of(finished, 0, len(mapped)), self.feed, view)
        self._mix_labels(batch, finished)

    def _mix_labels(self, batch: Batch, native: _native.BatchHandle) -> None:
        if native.contents.is_mixed and "label" in batch:
            mixed = mix_labels(np.asarray(batch["label"]), native.contents.own_share, self.classes)
            batch["label"] = self.delivery.value(mixed)

"""Turns each native batch into the consumer's, by way of `map_batches`."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from tuppence import _native
from tuppence._batch import Batch, Contents, pictures_of
from tuppence._delivery import Delivery, Parcel
from tuppence._errors import InputError
from tuppence._feed import Feed
from tuppence._fields import IMAGE
from tuppence._labels import mix_labels
from tuppence._views import Views

MapBatches = Callable[[Batch], Mapping[str, Any]]


def _as_levels(entry: object) -> npt.NDArray[np.uint8]:
    mapped: npt.NDArray[Any] = np.ascontiguousarray(entry)
    if mapped.dtype != np.uint8 or mapped.ndim != 4 or mapped.shape[1] != 3 or not mapped.size:
        found = "nothing" if entry is None else f"{mapped.dtype} {mapped.shape}"
        raise InputError(
            f"map_batches must return {IMAGE!r} as uint8 (N, 3, H, W), not {found}\n"
            "Normalize, dtype and channels_last come after it. Without them it may be anything."
        )
    return mapped


@dataclass
class Maker:
    feed: Feed
    contents: Contents
    views: Views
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
                if any(self.feed.description["is_deferred"]):
                    self._finish(batch, native)
            return self.delivery.send(batch)

    def _unpack(self, native: _native.BatchHandle) -> Batch:
        batch: Batch = {}
        views = range(len(self.views.transforms))
        if self.contents.has_pictures:
            count = native.contents.samples
            found = [pictures_of(native, view, count) for view in views]
            batch[IMAGE] = self.views.join(
                [self.delivery.pictures(found[view], self.feed, view) for view in views]
            )
        for name, value in self.contents.unchanged(native).items():
            batch[name] = self.delivery.value(value)
        for name, values in self.contents.annotated(native, len(views)).items():
            batch[name] = self.views.join([*map(self.delivery.value, values)])
        self._mix_labels(batch, native)
        return batch

    def _map(self, function: MapBatches, batch: Batch) -> Batch:
        started = time.perf_counter()
        mapped = function(batch)
        self.seconds_mapping += time.perf_counter() - started
        if not isinstance(mapped, Mapping):
            raise InputError(f"map_batches must return a dict, not {type(mapped).__name__}")
        return dict(mapped)

    def _finish(self, batch: Batch, native: _native.BatchHandle) -> None:
        entries = self.views.split(batch.get(IMAGE))
        for view, is_deferred in enumerate(self.feed.description["is_deferred"]):
            if is_deferred:
                mapped = _as_levels(entries[view])
                finished = self.feed.finish(native, view, mapped)
                pictures = pictures_of(finished, 0, len(mapped))
                entries[view] = self.delivery.pictures(pictures, self.feed, view)
                self._check_labels(batch, finished, len(mapped))
                self._mix_labels(batch, finished)
        batch[IMAGE] = self.views.join(entries)

    def _check_labels(self, batch: Batch, native: _native.BatchHandle, pictures: int) -> None:
        if not (native.contents.is_mixed and self.contents.has_labels):
            return
        if "label" not in batch or np.shape(batch["label"])[:1] != (pictures,):
            raise InputError(
                f"map_batches must return 'label' with a row for each of its {pictures} pictures\n"
                "MixUp and CutMix come after it when they follow Normalize, and mix both."
            )

    def _mix_labels(self, batch: Batch, native: _native.BatchHandle) -> None:
        if native.contents.is_mixed and "label" in batch:
            mixed = mix_labels(np.asarray(batch["label"]), native.contents.own_share, self.classes)
            batch["label"] = self.delivery.value(mixed)

"""Batches of decoded, augmented pictures, made by native threads."""

from __future__ import annotations

import json
import operator
import os
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from ctypes import c_bool
from typing import Any, Generic, Literal, TypeVar

from tuppence import _native, _ranks, _reporting
from tuppence._batch import Arrays, Contents
from tuppence._dataset import Dataset
from tuppence._errors import InputError
from tuppence.transforms import Normalize, Transform
from tuppence.transforms._transform import describe

BatchT = TypeVar("BatchT")

_RESTORE = object()


def _whole(name: str, value: int, least: int) -> int:
    number = operator.index(value)
    if not least <= number < 2**31:
        raise InputError(f"{name} must be from {least} to {2**31 - 1}, not {number}")
    return number


def _global_batch(batch_size: int | None, global_batch_size: int | None, world_size: int) -> int:
    if batch_size is not None and global_batch_size is None:
        return _whole("batch_size", batch_size, 1) * world_size
    if global_batch_size is not None and batch_size is None:
        return _whole("global_batch_size", global_batch_size, 1)
    raise InputError("give either batch_size or global_batch_size")


def _shuffle_name(shuffle: object) -> str:
    if not isinstance(shuffle, str):
        return "streams" if shuffle else "none"
    if shuffle != "full":
        raise InputError(f"shuffle must be True, False or 'full', not {shuffle!r}")
    return shuffle


def _contents(dataset: Dataset, names: Iterable[str] | None, steps: list[Transform]) -> Contents:
    known = [*dataset.fields, *(["label"] if dataset.classes else []), "index"]
    if isinstance(names, str):
        names = [names]
    wanted = known if names is None else list(names)
    for name in wanted:
        if name not in known:
            raise InputError(f"there is no field {name!r}; the dataset has {', '.join(known)}")
    fields = [field for field in dataset._fields if field.name in wanted]
    has_pictures = any(field.is_main_image for field in fields)
    if steps and not has_pictures:
        raise InputError("there are transforms, but no field 'image' of pictures to apply them to")
    return Contents(
        has_pictures=has_pictures,
        is_normalized=any(isinstance(step, Normalize) for step in steps),
        has_labels=bool(dataset.classes) and "label" in wanted,
        fields=[field for field in fields if not field.is_main_image],
    )


class BaseLoader(ABC, Generic[BatchT]):
    """Gives dicts of "image" (N, 3, H, W), "label" (N), "index" (N), and any other fields.

    Which samples form a global batch, and how each is augmented, depends only on the dataset
    version, the seed, the epoch and the global batch size. A batch is yours for as long as you
    hold it; its memory is reused once you let go.

    Args:
        dataset: A URI, a name from the job file, or a Dataset.
        batch_size: Samples for each rank at each step.
        global_batch_size: Samples for all ranks together; it holds when their number changes.
        image: Transforms from `tuppence.transforms`. With none, pictures come whole.
        exif_rotation: Whether pictures are first turned as their EXIF orientation says.
        fields: The names of those to load. By default, all.
        shuffle: Whether each epoch has an order of its own. "full" makes every order equally
            likely, and costs a remote store a request for each sample.
        balance: Whether every class is drawn equally often. An epoch keeps its length.
        seed: Decides the order and the augmentation.
        drop_last: Whether to leave out a last step that is not full.
        threads: By default, this rank's share of the node's CPUs.
        prefetch: How many batches are made ahead.
        rank: By default, that of torch.distributed or torchrun.
        world_size: Likewise.
    """

    def __init__(
        self,
        dataset: str | os.PathLike[str] | Dataset,
        batch_size: int | None = None,
        *,
        global_batch_size: int | None = None,
        image: Iterable[Transform] = (),
        exif_rotation: bool = True,
        fields: Iterable[str] | None = None,
        shuffle: bool | Literal["full"] = False,
        balance: bool = False,
        seed: int = 0,
        drop_last: bool = False,
        threads: int | None = None,
        prefetch: int = 3,
        rank: int | None = None,
        world_size: int | None = None,
    ) -> None:
        place = _ranks.current_place()
        world_size = _whole("world_size", place.world_size if world_size is None else world_size, 1)
        if rank is None:
            rank = place.rank if world_size > 1 else 0
        transforms = list(image)

        self.dataset = dataset if isinstance(dataset, Dataset) else Dataset(dataset)
        self.global_batch_size = _global_batch(batch_size, global_batch_size, world_size)
        self._contents = _contents(self.dataset, fields, transforms)
        self._options = {
            "order": {
                "global_batch_size": self.global_batch_size,
                "shuffle": _shuffle_name(shuffle),
                "drop_last": bool(drop_last),
                "seed": operator.index(seed) % 2**64,
                "rank": _whole("rank", rank, 0),
                "world_size": world_size,
            },
            "balance": bool(balance),
            "wants_pictures": self._contents.has_pictures,
            "image": [describe(transform) for transform in transforms],
            "exif_rotation": bool(exif_rotation),
            "fields": [field.name for field in self._contents.fields],
            "threads": None if threads is None else _whole("threads", threads, 1),
            "prefetch": _whole("prefetch", prefetch, 1),
            "ranks_on_node": _ranks.ranks_on_node(),
        }
        self._moved_by: object = None  # The loop that last set the position, or _RESTORE.
        self._open()

    @abstractmethod
    def _convert(self, arrays: Arrays) -> BatchT: ...

    def __len__(self) -> int:
        """The steps in an epoch, which are the same on every rank."""
        return _native.loader_steps_per_epoch(self._handle.pointer)

    def __iter__(self) -> Iterator[BatchT]:
        """Give the rest of this epoch. At its end, `epoch` goes up."""
        _reporting.report({"op": "batch", "global_batch_size": self.global_batch_size})
        self._moved_by = this_loop = object()
        while (arrays := self._next()) is not None:
            try:
                yield self._convert(arrays)
            except GeneratorExit:
                # zip() and a counted loop take the last batch, and never ask for one more.
                if self._moved_by is this_loop and self._is_end_of_epoch():
                    self._next()
                raise

    @property
    def epoch(self) -> int:
        """The epoch under way, from 0."""
        return int(self.state_dict()["position"]["epoch"])

    def set_epoch(self, epoch: int) -> None:
        """Go to the start of an epoch. The epoch that has just been restored keeps its place."""
        state = self.state_dict()
        if state["position"]["epoch"] == epoch and self._moved_by is _RESTORE:
            return
        position = {"epoch": _whole("epoch", epoch, 0), "offset": 0, "width": 0}
        if position != state["position"]:
            self.load_state_dict({**state, "position": position})

    def state_dict(self) -> dict[str, Any]:
        """Plain JSON, equal on all ranks, that counts the batches handed over so far."""
        self._recover_from_fork()
        with self._lock:
            return self._read_state()

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Go on from a state of the same dataset version, with its seed, on any number of ranks."""
        self._recover_from_fork()
        with self._lock:
            _native.loader_restore(self._handle.pointer, json.dumps(dict(state)).encode())
        self._moved_by = _RESTORE
        if state["global_batch_size"] != self.global_batch_size:
            warnings.warn(
                f"the global batch was {state['global_batch_size']} and is now "
                f"{self.global_batch_size}; pass global_batch_size= to keep it fixed",
                stacklevel=2,
            )

    def _open(self) -> None:
        self._lock = threading.RLock()
        self._handle = _native.Handle(_native.loader_free)
        dataset = self.dataset._own_handle()
        options = json.dumps(self._options).encode()
        _native.loader_open(dataset.pointer, options, self._handle.pointer)

    def _read_state(self) -> dict[str, Any]:
        text = _native.Bytes()
        _native.loader_state(self._handle.pointer, text.pointer)
        state: dict[str, Any] = json.loads(text.copy())
        return state

    def _recover_from_fork(self) -> None:
        """Threads do not survive a fork, so a child starts its own from the same position."""
        if self._handle.is_inherited():
            state = self._read_state()
            self._open()
            _native.loader_restore(self._handle.pointer, json.dumps(state).encode())

    def _is_end_of_epoch(self) -> bool:
        handle = self._handle
        return not handle.is_inherited() and bool(_native.loader_is_end_of_epoch(handle.pointer))

    def _next(self) -> Arrays | None:
        self._recover_from_fork()
        batch, ready = _native.Handle(_native.batch_free), c_bool()
        with self._lock:
            while not ready:
                _native.loader_wait(self._handle.pointer, ready)
            _native.loader_next(self._handle.pointer, batch.pointer)
        return self._contents.arrays_of(batch) if batch.pointer else None


class Loader(BaseLoader[Arrays]):
    """A loader that gives NumPy arrays. See BaseLoader for the arguments."""

    def _convert(self, arrays: Arrays) -> Arrays:
        return arrays

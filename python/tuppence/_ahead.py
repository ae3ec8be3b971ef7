"""Makes batches a step ahead of the consumer, and keeps the consumer's own position."""

from __future__ import annotations

import copy
import functools
import threading
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tuppence._delivery import Parcel
from tuppence._feed import State
from tuppence._maker import Maker
from tuppence._worker import Worker


class _Made(NamedTuple):
    parcel: Parcel | None
    state_after: State


def _make(maker: Maker, check: Callable[[], None]) -> _Made:
    return _Made(maker.next(check), maker.feed.state())


class Ahead:
    """It stays within the consumer's epoch, since a script may change things between two."""

    def __init__(self, maker: Maker) -> None:
        self._maker = maker
        self._lock = threading.RLock()
        self._worker: Worker[_Made] | None = None
        self._follow_feed()

    def state(self) -> State:
        """Never waits, so `map_batches` may call it."""
        return copy.deepcopy(self._state)

    def steps_left(self) -> int:
        return self._steps_left

    def restore(self, state: Mapping[str, Any]) -> None:
        with self._lock:
            self._rewind()  # In case the state is refused.
            self._maker.feed.restore(state)
            self._follow_feed()

    def next(self) -> Parcel | None:
        with self._lock:
            if self._steps_left == 0:
                self._maker.next()
                self._follow_feed()
                return None
            if self._worker is None or self._worker.is_cancelled():
                self._rewind()
                self._worker = Worker()
            try:
                return self._hand_over(self._worker)
            except BaseException:
                # Ctrl-C may strike between any two lines, so nothing made ahead is trusted now.
                self._worker.cancel()
                raise

    def _hand_over(self, worker: Worker[_Made]) -> Parcel | None:
        while self._submitted < min(2, self._steps_left):
            worker.submit(functools.partial(_make, self._maker))
            self._submitted += 1
        parcel, self._state = worker.result()
        self._steps_left -= 1
        self._submitted -= 1
        return parcel

    def _rewind(self) -> None:
        """Drop what has been made ahead."""
        if self._worker is not None:
            self._worker.stop()
            self._maker.feed.restore(self._state)
            self._worker = None
            self._follow_feed()

    def _follow_feed(self) -> None:
        self._state = self._maker.feed.state()
        self._steps_left: int = self._maker.feed.steps_left()
        self._submitted: int = 0

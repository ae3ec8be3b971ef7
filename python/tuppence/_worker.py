"""A background thread that does tasks in order.

The standard executor would not do: at exit it finishes every task, however long a store keeps one
waiting.
"""

from __future__ import annotations

import queue
import threading
import weakref
from collections.abc import Callable
from typing import Generic, NoReturn, TypeVar

from tuppence._errors import Error

T = TypeVar("T")

# A task is given a function to call now and then, which raises once the worker has been stopped.
Task = Callable[[Callable[[], None]], T]

# A thread that is cut off inside torch can abort the process, but a task may also never end.
_SECONDS_OF_GRACE = 5

# A Ctrl-C that comes just before a wait, or to another thread, is heard only when the wait ends.
_SECONDS_BETWEEN_LOOKS = 0.1


class _Thread(threading.Thread, Generic[T]):
    def __init__(self) -> None:
        super().__init__(name="tuppence-ahead", daemon=True)
        self.tasks: queue.SimpleQueue[Task[T]] = queue.SimpleQueue()
        self.outcomes: queue.SimpleQueue[T | BaseException] = queue.SimpleQueue()
        self.is_cancelled = False

    def run(self) -> None:
        try:
            while True:
                # No name holds the task, so an idle thread keeps nothing of its owner's alive.
                self.outcomes.put(self.tasks.get()(self._check))
        except BaseException as error:
            self.outcomes.put(error)

    def cancel(self, seconds: float | None) -> None:
        self.is_cancelled = True
        self.tasks.put(_give_up)
        if self is not threading.current_thread():
            self.join(seconds)

    def _check(self) -> None:
        if self.is_cancelled:
            _give_up()


def _give_up(*_: object) -> NoReturn:
    raise Error("the loader has stopped")


class Worker(Generic[T]):
    """It ends at the first task that fails, when it is let go, and when the interpreter exits."""

    def __init__(self) -> None:
        self._thread = _Thread[T]()
        self._thread.start()
        weakref.finalize(self, self._thread.cancel, _SECONDS_OF_GRACE)

    def submit(self, task: Task[T]) -> None:
        self._thread.tasks.put(task)

    def result(self) -> T:
        """Wait for that of the oldest task, or raise its exception."""
        while True:
            try:
                outcome = self._thread.outcomes.get(timeout=_SECONDS_BETWEEN_LOOKS)
            except queue.Empty:
                continue
            if isinstance(outcome, BaseException):
                try:
                    raise outcome
                finally:
                    del outcome  # Its traceback holds this frame, and with it the loader.
            return outcome

    def is_cancelled(self) -> bool:
        return self._thread.is_cancelled

    def cancel(self) -> None:
        """Have it end, without waiting for that."""
        self._thread.cancel(0)

    def stop(self) -> None:
        """Have it end, and wait for the task under way."""
        self._thread.cancel(None)

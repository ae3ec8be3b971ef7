"""The node's end of the shells that the server opens. ../ray_shell.h describes the protocol."""

import json
import os
import select
import subprocess
import time
from pathlib import Path

from tuppence_ray import gcs

# The server does not say when it has left a shell, so a new one ends the oldest.
MOST_SHELLS = 4
MOST_UNREAD = 4 << 20
COUNT_DIGITS = 20

# Seconds between two looks for a message. They double while none comes.
SHORTEST_PAUSE, LONGEST_PAUSE = 0.004, 0.1
DOZE_AFTER, DOZING_PAUSE = 30, 0.3


def publish(file: Path, content: bytes) -> None:
    draft = file.with_suffix(".new")
    draft.write_bytes(content)
    draft.replace(file)


def wait_for(events: dict[int, int], seconds: float) -> bool:
    poll = select.poll()
    for descriptor, event in events.items():
        poll.register(descriptor, event)
    return bool(poll.poll(seconds * 1000))


class Shell:
    def __init__(self, script: bytes, environment: dict[str, str], file: Path) -> None:
        self._process = subprocess.Popen(
            ["sh", "-c", script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=Path.home(),
            env=environment,
        )
        pipes = self._process.stdin, self._process.stdout, self._process.stderr
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in pipes if pipe)
        for descriptor in self._stdin, self._stdout, self._stderr:
            os.set_blocking(descriptor, False)
        self._file = file
        self.taken = 1
        self.input = b""
        self._output = bytearray()
        self._offset = 0
        self._errors = b""
        self._is_over = False
        self._publish()

    def take(self, received: int, data: bytes) -> None:
        self.taken += 1
        self.input = data
        del self._output[: received - self._offset]
        self._offset = received
        self._publish()

    def awaited(self) -> dict[int, int]:
        events = {self._stdin: select.POLLOUT} if self.input else {}
        if self._wants_output():
            events[self._stdout] = select.POLLIN
        return events

    def pump(self) -> None:
        try:
            while self.input:
                self.input = self.input[os.write(self._stdin, self.input) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self.input = b""
        # A short wait after each part makes it likely that the server finds a reply whole.
        has_news = False
        while self._wants_output() and wait_for({self._stdout: select.POLLIN}, has_news * 0.002):
            data = os.read(self._stdout, MOST_UNREAD)
            self._output += data
            self._is_over = not data
            has_news = True
        if wait_for({self._stderr: select.POLLIN}, 0):
            self._errors = (self._errors + os.read(self._stderr, 1 << 16))[-1000:]
        if has_news:
            self._publish()

    def close(self) -> None:
        with self._process:
            self._process.kill()
        self._file.unlink()

    def _wants_output(self) -> bool:
        return not self._is_over and len(self._output) < MOST_UNREAD

    def _publish(self) -> None:
        ending = self._errors.decode(errors="replace") if self._is_over else None
        head = {"taken": self.taken, "offset": self._offset, "ending": ending}
        publish(self._file, json.dumps(head).encode() + b"\n" + self._output)


class Relay:
    def __init__(self, folder: Path, environment: dict[str, str]) -> None:
        """`folder` is in Ray's log folder, and has the name of this node's mailbox."""
        self._folder = folder
        self._environment = environment
        self._shells: dict[str, Shell] = {}
        folder.mkdir(mode=0o700, parents=True)
        self._list_shells()

    def serve(self) -> None:
        pause, last_message = SHORTEST_PAUSE, time.monotonic()
        while True:
            if self._take_messages():
                pause, last_message = SHORTEST_PAUSE, time.monotonic()
            awaited: dict[int, int] = {}
            for shell in self._shells.values():
                shell.pump()
                awaited |= shell.awaited()
            if not wait_for(awaited, pause):
                is_dozing = time.monotonic() - last_message > DOZE_AFTER
                pause = DOZING_PAUSE if is_dozing else min(2 * pause, LONGEST_PAUSE)

    def _take_messages(self) -> bool:
        names = sorted(gcs.packages(f"{self._folder.name}."))
        return sum(self._take(name) for name in names) > 0

    def _take(self, name: str) -> bool:
        *_, shell_name, number = name.split(".")
        shell = self._shells.get(shell_name)
        expected = shell.taken if shell else 0
        if shell and int(number) >= expected and (shell.input or int(number) > expected):
            return False
        message = gcs.take_package(name)
        if not message or int(number) != expected:  # It came twice, or its shell has been closed.
            return False
        received, data = int(message[:COUNT_DIGITS]), message[COUNT_DIGITS:]
        if shell:
            shell.take(received, data)
        else:
            self._open(shell_name, script=data)
        return True

    def _open(self, name: str, script: bytes) -> None:
        if len(self._shells) == MOST_SHELLS:
            self._shells.pop(next(iter(self._shells))).close()
        self._shells[name] = Shell(script, self._environment, self._folder / name)
        self._list_shells()

    def _list_shells(self) -> None:
        publish(self._folder / "shells", " ".join(self._shells).encode() + b"\n")

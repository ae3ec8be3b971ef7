"""Stands between a client and an HTTP server: adds delay and faults, and counts what passes.

As a process of its own, `python proxy.py UPSTREAM --delay 0.05` prints its address. A GET of
`/_proxy` there gives the counts as JSON; `/_proxy?fail=0.1&reset=1` then also changes them.
"""

import argparse
import contextlib
import fcntl
import json
import os
import random
import socket
import struct
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from urllib.parse import parse_qsl, urlsplit

SETTINGS = ("delay", "fail", "cut", "stall")
PIPE_BYTES = 1 << 20


@dataclass
class Head:
    """The first line and the headers of a request or a response."""

    raw: bytes
    words: list[str]
    headers: dict[str, str]

    @property
    def method(self) -> str:
        return self.words[0]

    @property
    def target(self) -> str:
        return self.words[1]

    @property
    def length(self) -> int:
        return int(self.headers.get("content-length", 0))


@dataclass
class Reply:
    """An answer from the proxy itself. The server never sees the request."""

    status: int
    body: str = ""
    headers: dict[str, str] = field(default_factory=dict)

    def __bytes__(self) -> bytes:
        body = self.body.encode()
        headers = {**self.headers, "content-length": str(len(body))}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"HTTP/1.1 {self.status} -\r\n{lines}\r\n".encode() + body


def s3_error(status: int, code: str, headers: dict[str, str] | None = None) -> Reply:
    body = f"<Error><Code>{code}</Code><Message>As asked.</Message></Error>"
    return Reply(status, body, headers or {})


class Fault(Enum):
    RESET = "reset the connection before the server sees the request"
    LOSE = "let the server act, then reset the connection in place of its answer"
    CUT = "close the connection half way through the answer's body"
    STALL = "fall silent half way through the answer's body"


Outcome = Reply | Fault | None
FAILURES: list[Outcome] = [
    s3_error(503, "SlowDown"),
    s3_error(500, "InternalError"),
    Fault.RESET,
    Fault.LOSE,
]


def receive_until(source: socket.socket, end: bytes) -> bytes:
    """Take no byte past `end`, so that what follows can be spliced."""
    taken = b""
    while not taken.endswith(end):
        seen = taken + source.recv(4096, socket.MSG_PEEK)
        if seen == taken:
            raise ConnectionError("closed")
        found = seen.find(end)
        taken += source.recv((len(seen) if found < 0 else found + len(end)) - len(taken))
    return taken


def receive_head(source: socket.socket) -> Head:
    raw = receive_until(source, b"\r\n\r\n")
    first, *lines = raw.decode("latin-1").rstrip().split("\r\n")
    pairs = (line.partition(":") for line in lines)
    return Head(raw, first.split(), {name.lower(): value.strip() for name, _, value in pairs})


def discard(source: socket.socket, count: int) -> None:
    while count > 0 and (taken := source.recv(min(count, PIPE_BYTES))):
        count -= len(taken)


class Relay:
    """Moves bodies from one socket to another inside the kernel, which costs little CPU."""

    def __init__(self) -> None:
        self._out, self._in = os.pipe()
        with contextlib.suppress(PermissionError):
            fcntl.fcntl(self._in, fcntl.F_SETPIPE_SZ, PIPE_BYTES)

    def close(self) -> None:
        os.close(self._out)
        os.close(self._in)

    def move(self, source: socket.socket, sink: socket.socket, count: int) -> None:
        while count > 0:
            held = os.splice(source.fileno(), self._in, min(count, PIPE_BYTES))
            if held == 0:
                raise ConnectionError("closed")
            count -= held
            while held > 0:
                held -= os.splice(self._out, sink.fileno(), held)

    def move_chunks(self, source: socket.socket, sink: socket.socket) -> int:
        total, size = 0, None
        while size != 0:
            line = receive_until(source, b"\r\n")
            size = int(line, 16)
            sink.sendall(line)
            self.move(source, sink, size + 2)
            total += size
        return total


class Proxy:
    """A context manager. Its settings are attributes, and may be changed while it runs.

    `delay` is seconds added to each request. `fail`, `cut` and `stall` are shares of the requests.
    `intercept`, if set, sees each request first, and may choose its outcome. `bytes_down` and
    `bytes_up` count the bodies that pass.
    """

    def __init__(
        self,
        upstream_url: str,
        delay: float = 0.0,
        fail: float = 0.0,
        cut: float = 0.0,
        stall: float = 0.0,
        seed: int = 0,
    ) -> None:
        self.delay, self.fail, self.cut, self.stall = delay, fail, cut, stall
        self.intercept: Callable[[Head], Outcome] | None = None
        self.requests = self.bytes_down = self.bytes_up = 0
        upstream = urlsplit(upstream_url)
        self._upstream = (upstream.hostname, upstream.port or 80)
        self._random = random.Random(seed)
        self._lock = threading.Lock()
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self._clients: set[socket.socket] = set()
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"

    def __enter__(self) -> "Proxy":
        self._acceptor.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._acceptor.join()
        self._listener.close()
        self.hang_up()

    def reset(self) -> None:
        """Set the counts to zero."""
        with self._lock:
            self.requests = self.bytes_down = self.bytes_up = 0

    def hang_up(self) -> None:
        """End the connections that are open."""
        with self._lock:
            for client in self._clients:
                with contextlib.suppress(OSError):
                    client.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                with self._lock:
                    self._clients.add(client)
                threading.Thread(target=self._serve, args=(client,), daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        with (
            contextlib.suppress(OSError),
            socket.create_connection(self._upstream) as server,
            contextlib.closing(Relay()) as relay,
        ):
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while self._exchange(client, server, relay):
                pass
        with self._lock:
            self._clients.remove(client)
            client.close()

    def _exchange(self, client: socket.socket, server: socket.socket, relay: Relay) -> bool:
        """Serve one request, and say whether the connection stays open."""
        request = receive_head(client)
        outcome = self._choose(request)
        time.sleep(self.delay)
        if isinstance(outcome, Reply):
            discard(client, request.length)
            answer = bytes(outcome)
            has_body = request.method != "HEAD"
            client.sendall(answer if has_body else answer.removesuffix(outcome.body.encode()))
            return True
        if outcome is not Fault.RESET:
            server.sendall(request.raw)
            self._count(up=request.length)
            relay.move(client, server, request.length)
            while (response := receive_head(server)).words[1] == "100":
                pass
            if outcome is not Fault.LOSE:
                client.sendall(response.raw)
                stays_open = response.headers.get("connection") != "close"
                if request.method == "HEAD":
                    return stays_open
                return self._pass_body(response, outcome, server, client, relay) and stays_open
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        return False

    def _pass_body(
        self,
        response: Head,
        fault: Fault | None,
        server: socket.socket,
        client: socket.socket,
        relay: Relay,
    ) -> bool:
        """Say whether all of it was passed."""
        is_chunked = response.headers.get("transfer-encoding") == "chunked"
        if is_chunked and not fault:
            self._count(down=relay.move_chunks(server, client))
            return True
        count = response.length // 2 if fault else response.length
        self._count(down=count)  # Beforehand, so that the client never sees an older count.
        relay.move(server, client, count)
        is_whole = count == response.length and not is_chunked
        if fault is Fault.STALL and not is_whole:
            client.recv(1)  # Until the client gives up.
        return is_whole

    def _choose(self, request: Head) -> Outcome:
        if request.target.startswith("/_proxy"):
            return self._control(dict(parse_qsl(urlsplit(request.target).query)))
        with self._lock:
            self.requests += 1
            draw, failure = self._random.random(), self._random.choice(FAILURES)
        if self.intercept and (chosen := self.intercept(request)):
            return chosen
        if draw < self.fail:
            return failure
        if draw < self.fail + self.cut:
            return Fault.CUT
        return Fault.STALL if draw < self.fail + self.cut + self.stall else None

    def _control(self, query: dict[str, str]) -> Reply:
        counts = {name: getattr(self, name) for name in ("requests", "bytes_down", "bytes_up")}
        for name in query.keys() & SETTINGS:
            setattr(self, name, float(query[name]))
        if "reset" in query:
            self.reset()
        return Reply(200, json.dumps(counts))

    def _count(self, down: int = 0, up: int = 0) -> None:
        with self._lock:
            self.bytes_down += down
            self.bytes_up += up


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("upstream_url")
    parser.add_argument("--seed", type=int, default=0)
    for name in SETTINGS:
        parser.add_argument(f"--{name}", type=float, default=0.0)
    with Proxy(**vars(parser.parse_args())) as proxy, contextlib.suppress(KeyboardInterrupt):
        print(proxy.url, flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()

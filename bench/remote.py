"""A MinIO behind a proxy, each a process of its own, for the benchmarks of streaming."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parent.parent / "tests"
sys.path.append(str(TESTS))

from s3 import Bucket, Minio, hide_aws  # noqa: E402


@dataclass
class Remote:
    bucket: Any
    proxy_url: str
    process_ids: list[int]

    def upload(self, folder: Path) -> str:
        """Copy a local dataset as it is, and give its address."""
        files = [path for path in folder.rglob("*") if path.is_file()]
        keys = [str(path.relative_to(folder.parent)) for path in files]
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda key, path: self.bucket.put(key, path.read_bytes()), keys, files))
        return f"{self.bucket.uri}/{folder.name}"

    def counts(self, **settings: float) -> dict[str, int]:
        """Give what has passed since the last call, and change the proxy's settings."""
        query = "&".join(f"{name}={value}" for name, value in {**settings, "reset": 1}.items())
        with urllib.request.urlopen(f"{self.proxy_url}/_proxy?{query}") as response:
            counted: dict[str, int] = json.load(response)
        return counted

    def pin(self, cpus: set[int]) -> None:
        for process_id in self.process_ids:
            for thread in Path(f"/proc/{process_id}/task").iterdir():
                with suppress(
                    ProcessLookupError
                ):  # The proxy's threads end with their connections.
                    os.sched_setaffinity(int(thread.name), cpus)


@contextmanager
def remote_store(folder: Path) -> Iterator[Remote]:
    """Within it, this process and its children reach the store through the proxy."""
    hide_aws()
    folder.mkdir()
    with Minio(folder) as minio:
        command = [sys.executable, str(TESTS / "proxy.py"), minio.url]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as proxy:
            try:
                assert proxy.stdout is not None
                url = proxy.stdout.readline().strip()
                os.environ.update(minio.env, AWS_ENDPOINT_URL=url)
                yield Remote(Bucket(minio), url, [minio.process.pid, proxy.pid])
            finally:
                proxy.kill()

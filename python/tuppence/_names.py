"""Turns the name that a job file gives a dataset into its URI."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

from tuppence._errors import InputError, NotFoundError

_JOB_FILE = Path("job.yaml")


def _datasets_in(job_file: Path) -> dict[str, str]:
    """The command reads the file, so that there is one parser and one set of messages."""
    command = shutil.which("tuppence", path=sysconfig.get_path("scripts")) or "tuppence"
    reply = subprocess.run([command, "check", "--json", job_file], capture_output=True, check=False)
    if reply.returncode != 0:
        raise InputError(reply.stderr.decode(errors="replace").strip())
    datasets: dict[str, str] = json.loads(reply.stdout)["data"]
    return datasets


def resolve(dataset: str | os.PathLike[str]) -> str:
    """A name from the job file wins over a folder of that name, for which write "./NAME"."""
    if not isinstance(dataset, str) or not re.fullmatch(r"[A-Za-z_][\w-]*", dataset, re.ASCII):
        return os.fspath(dataset)
    if pinned := os.environ.get("TUPPENCE_DATA_" + dataset.upper().replace("-", "_")):
        return pinned
    is_beside_job_file = "TUPPENCE_JOB_ID" not in os.environ and _JOB_FILE.is_file()
    if is_beside_job_file and (listed := _datasets_in(_JOB_FILE).get(dataset)):
        return listed
    if not os.path.exists(dataset):
        raise NotFoundError(
            f"there is no dataset called {dataset!r}\n"
            "Give a path, or list it under 'data' in the job file and use: tuppence run job.yaml"
        )
    return dataset

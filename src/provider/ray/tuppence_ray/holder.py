"""The actor that holds one node's share of an attempt. Nothing of the attempt outlives it."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import ray

from tuppence_ray import gcs
from tuppence_ray.relay import Relay, publish

# Removes its arguments once its input is closed, and again in case a last request was under way.
# It leaves the actor's family, since Ray kills an actor's children and its process group.
GUARD = 'exec 3<&0; (read -r _ <&3; rm -rf "$@"; sleep 2; rm -rf "$@") &'


def leave_guard(*folders: Path) -> None:
    """Have the folders removed when this process ends in any way. That ends the agent."""
    readable, _kept_open = os.pipe()
    subprocess.run(
        ["sh", "-c", GUARD, "tuppence-guard", *folders],
        stdin=readable,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        start_new_session=True,
        check=True,
    )
    os.close(readable)


def sweep_beside(folder: Path) -> None:
    """Remove what the same owner's past attempts left when a node lost its power."""
    owner = folder.name.partition("-")[0]
    for other in folder.parent.glob(f"{owner}-*"):
        if not gcs.job_record("tuppence-" + other.name.rpartition("-")[0]):
            shutil.rmtree(other, ignore_errors=True)


def shell_environment() -> dict[str, str]:
    environment = dict(os.environ)
    environment["PATH"] = f"{Path(sys.executable).parent}:{os.environ.get('PATH', os.defpath)}"
    # Not every Ray hides the GPUs from an actor that has asked for none.
    environment["CUDA_VISIBLE_DEVICES"] = ",".join(map(str, ray.get_gpu_ids()))
    ours = str(Path(__file__).parent.parent)
    paths = environment.pop("PYTHONPATH", "").split(":")
    if others := [path for path in paths if path not in ("", ours)]:
        environment["PYTHONPATH"] = ":".join(others)
    return environment


class Holder:
    def __init__(self, mailbox: str, attempt_folder: str) -> None:
        self._folder = Path.home() / attempt_folder
        logs = Path(ray._private.worker.global_worker.node.get_logs_dir_path())
        replies = logs / "tuppence" / mailbox
        leave_guard(self._folder, replies)
        sweep_beside(self._folder)
        self._relay = Relay(replies, shell_environment())

    def node_id(self) -> str:
        return str(ray.get_runtime_context().get_node_id())

    def serve(self) -> None:
        self._relay.serve()

    def give_notice(self, seconds: int) -> None:
        with contextlib.suppress(FileNotFoundError):
            publish(self._folder / "notice", str(seconds).encode())

"""The whole path through Tuppence: pack, profile, plan, run, preempt half way, resume.

It runs the same commands that you would type, on a copy of examples/classifier.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import fashion_mnist

EXAMPLE = Path(__file__).resolve().parent / "classifier"
HELD_OUT = 0.15

# For photographs: settings that take a few minutes on two cores, however many there are.
PHOTO_SETTINGS = {"size": 64, "least_crop": 0.3, "batch_size": 32, "lr": 0.002}
PHOTO_SAMPLES = 40_000


def announce(text: str) -> None:
    print(f"\n==> {text}", flush=True)


def show(*arguments: str, may_fail: bool = False) -> str:
    """Run a command in full view, and give what it printed."""
    print("$", shlex.join(["tuppence", *arguments]), flush=True)
    result = subprocess.run(
        ["tuppence", *arguments], stdout=subprocess.PIPE, text=True, check=False
    )
    print(result.stdout, end="", flush=True)
    if result.returncode != 0 and not may_fail:
        raise SystemExit(result.returncode)
    return result.stdout.strip()


def ask(*arguments: str) -> Any:  # noqa: ANN401
    return json.loads(subprocess.check_output(["tuppence", *arguments, "--json"]))


def hold_out(pictures: Path, links: Path) -> None:
    """Split class folders into LINKS/train and LINKS/test, without copying."""
    for folder in sorted(path for path in pictures.iterdir() if path.is_dir()):
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        random.Random(0).shuffle(files)
        for split in ("train", "test"):
            (links / split / folder.name).mkdir(parents=True)
        for index, file in enumerate(files):
            split = "test" if 0 < index <= math.ceil(HELD_OUT * len(files)) else "train"
            link = links / split / file.relative_to(pictures)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(file)


def find_splits(pictures: Path | None, scratch: Path) -> tuple[Path, Path]:
    if pictures is None:
        announce("Writing Fashion-MNIST as PNG files")
        fashion_mnist.write_class_folders(scratch)
        return scratch / "train", scratch / "test"
    for name in ("test", "val", "valid", "validation"):
        if (pictures / "train").is_dir() and (pictures / name).is_dir():
            return pictures / "train", pictures / name
    announce(f"Holding out {HELD_OUT:.0%} of each class for testing")
    hold_out(pictures, scratch)
    if not (scratch / "train").is_dir():
        raise SystemExit(f"{pictures} has no class folders. Sort the pictures into one for each.")
    return scratch / "train", scratch / "test"


def run_through_a_preemption(job: str) -> None:
    follower = subprocess.Popen(["tuppence", "logs", "--follow", job])
    while follower.poll() is None:
        now = ask("show", job)
        progress = now["progress"]
        if now["state"] == "running" and progress and 2 * progress["step"] >= progress["total"]:
            announce("Half way. Taking the machine away, as a cloud would")
            show("preempt", job, may_fail=True)  # A tiny job may have ended by now.
            break
        time.sleep(0.2)
    follower.wait()


def demonstrate(pictures: Path | None, extra_settings: list[str]) -> None:
    with tempfile.TemporaryDirectory(prefix="tuppence-pictures-") as scratch:
        train, test = find_splits(pictures, Path(scratch))
        announce("Packing the pictures")
        show("data", "pack", str(train), "data/train")
        show("data", "pack", str(test), "data/test")

    job_file = ["job.yaml", "--name", "fashion-mnist" if pictures is None else pictures.name]
    settings = extra_settings
    if pictures is not None:
        epochs = min(60, math.ceil(PHOTO_SAMPLES / ask("data", "show", "data/train")["samples"]))
        settings = [f"{k}={v}" for k, v in {**PHOTO_SETTINGS, "epochs": epochs}.items()] + settings
    job_file += [f"--set={setting}" for setting in settings]

    announce("Timing the script, and planning")
    show("profile", *job_file, "--seconds=10")
    show("plan", *job_file)

    announce("Training")
    job = show("run", "--detach", *job_file)
    address = ask("console", job, "--no-open")["url"]
    print(f"Watch it at {address}", flush=True)
    run_through_a_preemption(job)

    announce("The result")
    show("show", job)
    show("wait", job)
    show("fetch", job, "result")
    print(f"\nTest accuracy: {ask('show', job)['latest']['test_accuracy']:.2%}")
    print(f"Console:       {address}")
    print(f"Project:       {Path.cwd()}")


def main() -> None:
    cache = Path(os.environ.get("TUPPENCE_CACHE") or Path.home() / ".cache/tuppence")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "pictures", nargs="?", type=Path, help="class folders (default: Fashion-MNIST)"
    )
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="a parameter of job.yaml"
    )
    parser.add_argument("--project", type=Path, default=cache / "demo", help="where to work")
    args = parser.parse_args()
    if args.pictures and not args.pictures.is_dir():
        parser.error(f"{args.pictures} is not a folder")
    pictures = args.pictures and args.pictures.resolve()

    # The command, and the `python` of the job file, are those of this environment.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    shutil.copytree(EXAMPLE, args.project, dirs_exist_ok=True)
    os.chdir(args.project)
    demonstrate(pictures, args.set)


if __name__ == "__main__":
    main()

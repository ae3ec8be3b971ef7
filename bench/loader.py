"""Tuppence's loader against its peers, in turns, on the same files.

Each shuffles, decodes, takes RandomResizedCrop(224), flips, and gives uint8 batches of 64, on one
core and then on two. bench/peers/ has how each is set up. Peers that are missing are installed in
Tuppence's cache folder, which takes some minutes and about 4 GB the first time.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import sys
import tempfile
from dataclasses import asdict
from itertools import product
from pathlib import Path

from contest import chart, report
from contest.mix import write_mix
from contest.results import THREADS, Result
from contest.roster import OURS, ROSTER
from contest.runner import Runner, TrialError

FILES = 4096


def parse_arguments() -> argparse.Namespace:
    peers = [name for name in ROSTER if name != OURS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="class folders of real 4:4:4 JPEG photographs")
    parser.add_argument("--peers", nargs="*", choices=peers, default=peers, help="default: all")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=2, help="on the clock in each turn")
    parser.add_argument("--json", type=Path, help="write every measurement to this file")
    parser.add_argument("--chart", type=Path, help="write a chart of CPU time to this SVG file")
    args = parser.parse_args()

    found = (path for path in args.photos.glob("*/*") if path.suffix.lower() in (".jpg", ".jpeg"))
    args.photos = sorted(found)
    random.Random(0).shuffle(args.photos)  # So that all classes are among the first.
    del args.photos[FILES:]
    if len({path.parent for path in args.photos}) < 2:
        parser.error("photos must be a folder with two or more class folders of JPEG files")
    if args.rounds < 1 or args.seconds <= 0:
        parser.error("--rounds and --seconds must be above 0")
    if len(os.sched_getaffinity(0)) < max(THREADS):
        parser.error(f"this needs {max(THREADS)} cores")
    for path in filter(None, (args.json, args.chart)):
        if not path.parent.is_dir():
            parser.error(f"{path.parent} is not a folder")
    return args


def say(text: str) -> None:
    print(text, file=sys.stderr)


def compete(results: dict[str, Result], folder: Path, rounds: int, seconds: float) -> None:
    runners = {}
    for name, result in results.items():
        say(f"Preparing {result.title}")
        try:
            runners[name] = Runner(name, folder, scratch=folder.parent)
        except TrialError as error:
            result.failure = str(error)
    os.sync()  # Or the disk would be written while the first are timed.

    for number, name, threads in product(range(rounds), runners, THREADS):
        result = results[name]
        if result.failure or (number > 0 and ROSTER[name].runs_once):
            continue
        say(f"Round {number + 1} of {rounds}: {result.title}, threads={threads}")
        try:
            runners[name].measure(threads, seconds, result)
        except TrialError as error:
            result.failure = str(error)


def main() -> None:
    args = parse_arguments()
    results = {name: Result(ROSTER[name].title) for name in ROSTER if name in (OURS, *args.peers)}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "mix"
        bits = write_mix(args.photos, folder, FILES)
        compete(results, folder, args.rounds, args.seconds)

    print(f"{FILES:,} files from {len(args.photos):,} photographs, at {bits:.2f} bits a pixel.\n")
    print(report.markdown(results))
    if args.json:
        loaders = {name: asdict(result) for name, result in results.items()}
        record = {"files": FILES, "bits_a_pixel": bits, "seconds": args.seconds, "loaders": loaders}
        args.json.write_text(json.dumps(record, indent=1) + "\n")
    if args.chart:
        args.chart.write_text(chart.svg(results))
    if results[OURS].failure:
        sys.exit(1)


if __name__ == "__main__":
    main()

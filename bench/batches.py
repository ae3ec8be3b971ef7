"""CPU time per image of what follows cropping: the loader's own steps against torch's.

Each case is timed in the loader, and as the same work by torch and torchvision on the loader's
uint8 batches. Both are given beyond the cost of those batches, in turns within one run, on one
thread. CPU time is that of the whole process.
"""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torchvision.transforms import v2

import tuppence.torch
from tuppence import transforms

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
NORMALIZE = transforms.Normalize(MEAN, STD)
CLASSES = 1000

Step = Callable[[torch.Tensor, torch.Tensor], object]


@dataclass
class Case:
    name: str
    steps: list[transforms.Transform]
    options: dict[str, Any]
    in_torch: Step


def cases() -> list[Case]:
    normalize = v2.Compose([v2.ToDtype(torch.float32, scale=True), v2.Normalize(MEAN, STD, True)])
    erase = v2.RandomErasing(0.25, value="random", inplace=True)
    mix = v2.RandomChoice([v2.MixUp(num_classes=CLASSES), v2.CutMix(num_classes=CLASSES)])
    own_mix = [transforms.MixUp(num_classes=CLASSES), transforms.CutMix(num_classes=CLASSES)]
    for_gpu = {"dtype": "bfloat16", "channels_last": True}

    def convert(images: torch.Tensor) -> torch.Tensor:
        return images.to(torch.bfloat16, memory_format=torch.channels_last)

    def recipe(images: torch.Tensor, labels: torch.Tensor) -> object:
        floats = normalize(images)
        for picture in floats:
            erase(picture)
        return convert(mix(floats, labels)[0])

    return [
        Case(
            "channels_last",
            [],
            {"channels_last": True},
            lambda images, _: images.contiguous(memory_format=torch.channels_last),
        ),
        Case("Normalize", [NORMALIZE], {}, lambda images, _: normalize(images)),
        Case(
            "Normalize, float16",
            [NORMALIZE],
            {"dtype": "float16"},
            lambda images, _: normalize(images).half(),
        ),
        Case(
            "Normalize, bfloat16, channels_last",
            [NORMALIZE],
            for_gpu,
            lambda images, _: convert(normalize(images)),
        ),
        Case(
            "The same, with erasing and MixUp or CutMix",
            [
                NORMALIZE,
                transforms.RandomErasing(0.25, value="random"),
                transforms.RandomChoice(own_mix),
            ],
            for_gpu,
            recipe,
        ),
    ]


def milliseconds(
    uri: str, images: int, steps: list[transforms.Transform], after: Step, options: dict[str, Any]
) -> float:
    crop = [transforms.RandomResizedCrop(224), transforms.RandomHorizontalFlip()]
    loader = tuppence.torch.Loader(
        uri, 64, image=[*crop, *steps], shuffle=True, drop_last=True, threads=1, **options
    )

    def run_until(count: int) -> tuple[float, int]:
        while loader.stats()["samples"] < count:
            for batch in loader:
                after(batch["image"], batch["label"])
                if loader.stats()["samples"] >= count:
                    break
        return time.process_time(), loader.stats()["samples"]

    started, warmed = run_until(8 * 64)  # By then it reuses its memory.
    ended, made = run_until(warmed + images)
    return 1000 * (ended - started) / (made - warmed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("uri", help="a dataset of photographs, in up to 1,000 classes")
    parser.add_argument("--images", type=int, default=1000, help="in each turn")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    uri, images = arguments.uri, arguments.images

    def nothing(*_: object) -> None:
        pass

    print(
        "| Added ms an image | uint8 batches | The loader | torch | Ratio |\n|---|---|---|---|---|"
    )
    for case in cases():
        rounds = []
        for _ in range(arguments.rounds):
            plain = milliseconds(uri, images, [], nothing, {})
            ours = milliseconds(uri, images, case.steps, nothing, case.options)
            theirs = milliseconds(uri, images, [], case.in_torch, {})
            rounds.append((plain, ours - plain, theirs - plain))
        plain, ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        print(f"| {case.name} | {plain:.3f} | {ours:.3f} | {theirs:.3f} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()

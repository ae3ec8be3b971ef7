"""Transforms that choose among others give torchvision's pictures, as often as it does."""

import itertools

import numpy as np
import pytest
from PIL import ImageOps
from torchvision import transforms as reference
from torchvision.transforms import InterpolationMode
from torchvision.transforms.autoaugment import _apply_op

from pictures import noisy_picture
from recipes import assert_drawn_from, draws
from tuppence import transforms

PICTURE = noisy_picture(45, 38, 0)
FILL = (10, 120, 250)


def outcomes_of(picture, space, bins, interpolation=InterpolationMode.NEAREST):
    """All that one of torchvision's operations can make of the picture, each equally likely."""
    for (name, (magnitudes, is_signed)), index in itertools.product(space.items(), bins):
        magnitude = float(magnitudes[index]) if magnitudes.ndim else 0.0
        for sign in (1, -1 if is_signed else 1):
            yield _apply_op(picture, name, sign * magnitude, interpolation, FILL)


@pytest.mark.parametrize("magnitude", [0, 9, 30])
def test_rand_augment(tmp_path, magnitude):
    space = reference.RandAugment()._augmentation_space(31, (PICTURE.height, PICTURE.width))
    outcomes = [
        second
        for first in outcomes_of(PICTURE, space, [magnitude])
        for second in outcomes_of(first, space, [magnitude])
    ]
    policy = transforms.RandAugment(magnitude=magnitude, fill=FILL)
    assert_drawn_from(draws(tmp_path / "d", PICTURE, [policy], 8000), outcomes)


def test_trivial_augment_wide(tmp_path):
    space = reference.TrivialAugmentWide()._augmentation_space(31)
    found = draws(tmp_path / "d", PICTURE, [transforms.TrivialAugmentWide(fill=FILL)], 8000)
    assert_drawn_from(found, [*outcomes_of(PICTURE, space, range(31))])


@pytest.mark.parametrize("interpolation", [InterpolationMode.BILINEAR, InterpolationMode.BICUBIC])
def test_interpolated_warps_differ_only_in_rounding(tmp_path, interpolation):
    space = reference.TrivialAugmentWide()._augmentation_space(7)
    outcomes = np.array([*outcomes_of(PICTURE, space, range(7), interpolation)], np.int16)
    policy = transforms.TrivialAugmentWide(7, interpolation, FILL)
    for ours in draws(tmp_path / "d", PICTURE, [policy], 300):
        gaps = np.abs(outcomes - ours).reshape(len(outcomes), -1)
        nearest = gaps[gaps.sum(axis=1).argmin()]
        assert nearest.max() <= 1
        assert nearest.mean() < 0.01


def test_random_apply_and_random_choice(tmp_path):
    both = [transforms.RandomInvert(1), transforms.RandomVerticalFlip(1)]
    choices = [
        transforms.RandomApply(both, p=0.2),
        transforms.RandomChoice(both),
        transforms.Pad(1),
    ]
    found = draws(tmp_path / "d", PICTURE, [transforms.RandomChoice(choices, [3, 1, 0])], 2000)
    inverted = ImageOps.invert(PICTURE)
    outcomes = [ImageOps.flip(inverted), PICTURE, inverted, ImageOps.flip(PICTURE)]
    assert_drawn_from(found, outcomes, [0.15, 0.6, 0.125, 0.125])

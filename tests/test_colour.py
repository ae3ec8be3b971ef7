"""Changes of colour and sharpness, against torchvision on Pillow."""

import itertools

import numpy as np
import pytest
from PIL import Image
from torchvision.transforms import functional

from pictures import noisy_picture
from recipes import assert_drawn_from, differences, draws, step, written
from tuppence import transforms


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    """Ordinary ones, tiny ones, a flat one, a dim one, and one of random colours."""
    colours = np.random.default_rng(0).integers(0, 256, (500, 500, 3), np.uint8)
    found = [
        *(noisy_picture(*size, seed=0) for size in [(131, 67), (64, 64), (1, 1), (2, 9), (9, 3)]),
        Image.new("RGB", (40, 30), (200, 7, 7)),
        noisy_picture(50, 41, seed=1).point(lambda level: 30 + level // 3),
        Image.fromarray(colours),
    ]
    return written(tmp_path_factory.mktemp("colour") / "d", [{"image": one} for one in found])


@pytest.mark.parametrize(
    "transform",
    [
        *(
            step("ColorJitter", **{name: (factor, factor)})
            for name in ("brightness", "contrast", "saturation")
            for factor in (0, 0.6, 1.37)
        ),
        *(step("ColorJitter", hue=(turns, turns)) for turns in (-0.5, -0.1, 0.001, 0.23)),
        *(step("RandomAdjustSharpness", factor, p=1) for factor in (0, 0.3, 1.9)),
        *(step("RandomSolarize", threshold, p=1) for threshold in (0, 127.5, 255, 256)),
        *(step("RandomPosterize", bits, p=1) for bits in (1, 5, 8)),
        step("Grayscale", 3),
        step("RandomGrayscale", p=1),
        step("RandomInvert", p=1),
        step("RandomAutocontrast", p=1),
        step("RandomEqualize", p=1),
        step("RandomEqualize", p=0),
    ],
    ids=str,
)
def test_adjustments_are_exact(pictures, transform):
    assert differences(pictures, [transform]).max() == 0


@pytest.mark.parametrize(("kernel", "sigma"), [(23, 0.1), (23, 2), (3, 5), ((9, 1), 1.3)])
def test_gaussian_blur_differs_only_in_rounding(tmp_path, kernel, sigma):
    sizes = [(131, 67), (64, 64), (12, 13)]
    dataset = written(tmp_path / "d", [{"image": noisy_picture(*size, 0)} for size in sizes])
    found = differences(dataset, [step("GaussianBlur", kernel, sigma)])
    assert found.max() <= 1
    assert found.mean() < 0.001


def test_color_jitter_takes_every_order_equally_often(tmp_path):
    picture = noisy_picture(12, 9, 0)
    amounts = {"brightness": 1.4, "contrast": 0.7, "saturation": 1.6, "hue": 0.1}
    outcomes = []
    for order in itertools.permutations(amounts):
        outcome = picture
        for name in order:
            outcome = getattr(functional, f"adjust_{name}")(outcome, amounts[name])
        outcomes.append(outcome)
    jitter = transforms.ColorJitter(**{name: (amount, amount) for name, amount in amounts.items()})
    assert_drawn_from(draws(tmp_path / "d", picture, [jitter], 2000), outcomes)


@pytest.mark.parametrize(("brightness", "least", "most"), [(0.4, 60, 140), (1.5, 0, 250)])
def test_one_number_gives_an_even_range_around_no_change(tmp_path, brightness, least, most):
    grey = Image.new("RGB", (1, 1), (100, 100, 100))
    found = draws(tmp_path / "d", grey, [transforms.ColorJitter(brightness)], 5000)
    assert_drawn_from(found, [np.full(3, level, np.uint8) for level in range(least, most)])

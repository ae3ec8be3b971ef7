"""The loader's pixels, against torchvision on Pillow."""

import io

import numpy as np
import pytest
import torch
from PIL import Image
from torchvision import transforms as reference

import tuppence
from pictures import noisy_picture
from tuppence import transforms


def pictures_of(dataset, image):
    """Each of the loader's pictures as (height, width, 3), with Pillow's decode of its file."""
    loader = tuppence.Loader(dataset, batch_size=1, image=image)
    for batch in loader:
        encoded = loader.dataset[batch["index"][0]]["image"]
        yield batch["image"][0].transpose(1, 2, 0), Image.open(io.BytesIO(encoded)).convert("RGB")


def test_with_no_transforms_a_picture_comes_whole(dataset):
    for ours, original in pictures_of(dataset, []):
        np.testing.assert_array_equal(ours, original)


FLIP = ("RandomHorizontalFlip", {"p": 1})


def resize(size, **more):
    return "Resize", {"size": size, **more}


def crop(size):
    return "CenterCrop", {"size": size}


@pytest.mark.parametrize(
    "steps",
    [
        [resize(64), crop(56)],
        [resize((31, 200))],
        [resize(5)],
        [resize(40, max_size=50)],
        [crop(33)],
        [crop((170, 20))],
        [FLIP, crop(65)],
        [crop(75), FLIP],
        [crop(16), crop(40)],
        [crop(90), resize(32)],
        [resize(80), FLIP, crop(51), resize(20)],
        [("RandomResizedCrop", {"size": 48, "scale": (2, 3), "ratio": (0.9, 1.1)})],
    ],
    ids=str,
)
def test_geometry_matches_torchvision(dataset, steps):
    expected = reference.Compose([getattr(reference, name)(**given) for name, given in steps])
    image = [getattr(transforms, name)(**given) for name, given in steps]
    differences = []
    for ours, original in pictures_of(dataset, image):
        theirs = np.asarray(expected(original))
        assert ours.shape == theirs.shape
        differences.append(np.abs(ours.astype(int) - theirs).ravel())
    assert np.concatenate(differences).max() <= 2
    # Recent Pillows resize down before across when that is cheaper, which rounds differently.
    assert np.concatenate(differences).mean() < 0.25


def test_normalize_gives_torchvisions_floats(dataset):
    mean, std = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
    expected = reference.Compose([reference.ToTensor(), reference.Normalize(mean, std)])
    for ours, original in pictures_of(dataset, [transforms.Normalize(mean, std)]):
        assert ours.dtype == np.float32
        np.testing.assert_array_equal(ours, expected(original).permute(1, 2, 0))


def test_random_crops_and_flips_follow_torchvisions_distribution(cli, pack):
    # Red is x and green is y, so a crop's corners tell where it was taken.
    y, x = np.mgrid[:150, :250]
    ruler = Image.fromarray(np.stack([x, y, 0 * x], axis=-1).astype(np.uint8))
    (cli.project / "ruler/a").mkdir(parents=True)
    for index in range(100):
        ruler.save(cli.project / f"ruler/a/{index}.png")
    image = [transforms.RandomResizedCrop(256), transforms.RandomHorizontalFlip(0.25)]
    loader = tuppence.Loader(pack(cli.project / "ruler"), batch_size=100, image=image)
    corners = [b["image"][:, :2, ::255, ::255].astype(int) for _ in range(30) for b in loader]
    xs, ys = np.concatenate(corners).reshape(-1, 2, 4).transpose(1, 0, 2)
    ours = np.stack([ys.min(1), xs.min(1), np.ptp(ys, axis=1) + 1, np.ptp(xs, axis=1) + 1])

    torch.manual_seed(0)
    draw = reference.RandomResizedCrop.get_params
    theirs = np.array([draw(ruler, (0.08, 1), (3 / 4, 4 / 3)) for _ in range(3000)]).T
    for our_values, their_values in zip(ours, theirs, strict=True):
        gaps = [abs((our_values <= v).mean() - (their_values <= v).mean()) for v in range(251)]
        assert max(gaps) < 0.05  # The Kolmogorov-Smirnov bound for p = 0.001.
    assert (xs[:, 0] > xs[:, 1]).mean() == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(
    ("mode", "name", "options"),
    [
        ("L", "a.jpg", {}),
        ("CMYK", "a.jpg", {}),
        ("RGB", "a.jpg", {"progressive": True}),
        ("RGB", "png.jpg", {"format": "PNG"}),
        *((mode, "a.png", {}) for mode in ("1", "L", "LA", "P", "RGBA")),
    ],
)
def test_other_kinds_of_picture_decode_as_in_pillow(cli, pack, mode, name, options):
    (cli.project / "odd/a").mkdir(parents=True)
    noisy_picture(37, 21, 0).convert(mode).save(cli.project / "odd/a" / name, **options)
    [(ours, original)] = pictures_of(pack(cli.project / "odd"), [])
    np.testing.assert_allclose(ours, original, atol=1 if mode == "CMYK" else 0)

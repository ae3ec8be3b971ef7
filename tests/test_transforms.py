"""The loader's geometry, against torchvision on Pillow."""

import itertools

import numpy as np
import pytest
import torch
from PIL import Image
from torchvision import transforms as reference
from torchvision.transforms import InterpolationMode

import tuppence
from pictures import noisy_picture
from recipes import assert_drawn_from, differences, draws, pictures_of, step, written
from tuppence import transforms


def test_with_no_transforms_a_picture_comes_whole(dataset):
    for ours, original in pictures_of(dataset, []):
        np.testing.assert_array_equal(ours, original)


FLIP = step("RandomHorizontalFlip", p=1)
UPEND = step("RandomVerticalFlip", p=1)
MODES = ["constant", "edge", "reflect", "symmetric"]


def resize(*args, **kwargs):
    return step("Resize", *args, **kwargs)


def crop(size):
    return step("CenterCrop", size)


def pad(*args, **kwargs):
    return step("Pad", *args, **kwargs)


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
        [step("RandomResizedCrop", 48, scale=(2, 3), ratio=(0.9, 1.1))],
        [UPEND, resize(40), pad(5, padding_mode="reflect"), crop(45)],
        [pad(9, fill=200), resize((30, 30)), UPEND],
    ],
    ids=str,
)
def test_geometry_matches_torchvision(dataset, steps):
    found = differences(dataset, steps)
    assert found.max() <= 2
    # Recent Pillows resize down before across when that is cheaper, which rounds differently.
    assert found.mean() < 0.25


@pytest.mark.parametrize(
    "steps",
    [
        [resize(64, InterpolationMode.BICUBIC, antialias=True), crop(56), FLIP],
        [resize((31, 200), Image.BICUBIC), UPEND],
        [step("RandomResizedCrop", 48, (2, 3), (0.9, 1.1), Image.Resampling.BICUBIC)],
    ],
    ids=str,
)
def test_bicubic_resizing_matches_torchvision(dataset, steps):
    found = differences(dataset, steps)
    assert found.mean() < 0.25
    assert np.quantile(found, 0.999) <= 2


@pytest.mark.skipif(int(Image.__version__.split(".")[0]) < 13, reason="it always goes across first")
@pytest.mark.parametrize("size", [(40, 62), (62, 40), (40, 150), (150, 40), (150, 150)], ids=str)
def test_bicubic_overshoot_is_clipped_between_the_passes_as_pillow_clips_it(tmp_path, size):
    levels = np.random.default_rng(0).integers(0, 2, (70, 70, 3), np.uint8) * 255
    uri = written(tmp_path, [{"image": Image.fromarray(levels)}])
    assert differences(uri, [resize(size, Image.BICUBIC), FLIP, UPEND]).max() <= 1


def test_torchvisions_ways_of_writing_a_recipe_are_taken(dataset):
    def first(image):
        return next(iter(tuppence.Loader(dataset, batch_size=1, image=image)))["image"]

    shrink, invert = transforms.Resize((8, 8)), transforms.RandomInvert(1)
    normalize = transforms.Normalize(0.5, 0.5, inplace=True)
    expected = first([shrink, invert, normalize])
    both = transforms.Compose([shrink, invert])
    assert np.array_equal(first(transforms.Compose([both, normalize])), expected)
    assert np.array_equal(first([transforms.RandomChoice([both]), normalize]), expected)
    assert np.array_equal(first(shrink), first([shrink]))
    assert np.array_equal(first(None), first([]))
    assert max(first(transforms.Resize(None, max_size=np.int64(400))).shape) == 400
    with pytest.raises(AttributeError, match="Leave it out"):
        transforms.ToTensor()
    with pytest.raises(TypeError, match=r"Resize\(size=256.0"):
        first(transforms.Resize(224 / 0.875))
    with pytest.raises(ValueError, match="Pad: 4294967297 is too large"):
        first(transforms.Pad(2**32 + 1))
    with pytest.raises(ValueError, match="nan is not a finite number"):
        first(transforms.RandomInvert(float("nan")))


@pytest.mark.parametrize(
    "steps",
    [
        [resize(64, InterpolationMode.NEAREST), crop(56), FLIP, UPEND],
        [crop(16), FLIP, UPEND, resize(8, Image.NEAREST)],
        [resize((300, 7), InterpolationMode.NEAREST_EXACT)],
        [crop(75), UPEND],
        [pad((1, 2), fill=(9, 99, 199))],
        [pad((-3, 7, 20, -2), padding_mode="reflect")],
        [crop(1), pad(3, padding_mode="reflect")],
        *([crop((5, 9)), FLIP, pad((1, 20, 30, 4), 7, mode), UPEND] for mode in MODES),
    ],
    ids=str,
)
def test_what_only_moves_pixels_is_exact(dataset, steps):
    assert differences(dataset, steps).max() == 0


def test_transforms_fold_in_any_order_without_changing_a_byte(tmp_path):
    random = np.random.default_rng(0)

    def some(least, most, count=2):
        return tuple(random.integers(least, most, count).tolist())

    makers = [
        lambda: FLIP,
        lambda: UPEND,
        lambda: crop(some(3, 40)),
        lambda: resize(some(3, 40), Image.NEAREST),
        lambda: pad(some(0, 12, 4), some(0, 2, 1), str(random.choice(MODES))),
        lambda: step("RandomSolarize", 100, p=1),
        lambda: step("RandomAutocontrast", p=1),
        lambda: step("RandomAdjustSharpness", 2, p=1),
    ]
    dataset = written(tmp_path / "one", [{"image": noisy_picture(31, 22, 0)}])
    for _ in range(500):
        steps = [makers[index]() for index in some(0, len(makers), 6)]
        assert differences(dataset, steps).max() == 0, steps


@pytest.mark.parametrize("mode", MODES)
def test_random_crop_takes_every_place_equally_often(tmp_path, mode):
    picture = noisy_picture(9, 4, 0)
    ours = transforms.RandomCrop((8, 7), (2, 1), pad_if_needed=True, fill=50, padding_mode=mode)
    padded = reference.Pad((0, 2), 50, mode)(reference.Pad((2, 1), 50, mode)(picture))
    places = itertools.product(range(padded.width - 6), range(padded.height - 7))
    outcomes = [padded.crop((x, y, x + 7, y + 8)) for x, y in places]
    assert_drawn_from(draws(tmp_path / "d", picture, [ours], 2000), outcomes)

    torch.manual_seed(0)
    theirs = reference.RandomCrop(**vars(ours))
    assert_drawn_from([np.asarray(theirs(picture)) for _ in range(500)], outcomes)


def test_a_picture_too_small_for_random_crop_is_an_error(dataset):
    with pytest.raises(ValueError, match=r"cannot take 300x300 from a picture(.|\n)*pad_if_needed"):
        next(iter(tuppence.Loader(dataset, 1, image=[transforms.RandomCrop(300)])))


@pytest.mark.parametrize(
    ("transform", "message"),
    [
        (transforms.Resize(8, InterpolationMode.LANCZOS), "interpolation must be"),
        (transforms.Resize(8, antialias=False), "always antialiased"),
        (transforms.Pad((1, 2, 3)), "padding must be one number, 2 or 4"),
        (transforms.Pad(10**7), "at most a million"),
        (transforms.Pad(1, fill=256), "fill must be from 0 to 255"),
        (transforms.RandomCrop(8, padding_mode="wrap"), "padding_mode must be one of"),
        (transforms.ColorJitter(hue=0.6), "ColorJitter: hue must be"),
        (transforms.ColorJitter(contrast=-1), "contrast must not be negative"),
        (transforms.Grayscale(1), "num_output_channels must be 3"),
        (transforms.GaussianBlur(4), "kernel_size must be odd"),
        (transforms.GaussianBlur(3, 0), "sigma must be"),
        (transforms.RandomPosterize(9), "bits must be from 1 to 8"),
        (transforms.RandAugment(magnitude=31), "magnitude must be from 0 to 30"),
        (transforms.RandomApply([transforms.RandomInvert(2)]), "RandomApply: RandomInvert: p must"),
        (transforms.RandomApply([transforms.Normalize(0, 1)]), "it cannot hold Normalize"),
        (transforms.RandomChoice([]), "no transforms to choose from"),
        (transforms.RandomChoice([transforms.Pad(1)], [1, 2]), "2 weights for 1 transforms"),
    ],
)
def test_bad_arguments_are_refused_at_once(dataset, transform, message):
    with pytest.raises(ValueError, match=message):
        tuppence.Loader(dataset, 1, image=[transform])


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

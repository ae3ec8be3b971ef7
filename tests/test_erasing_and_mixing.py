"""RandomErasing, MixUp and CutMix, against torchvision's."""

from itertools import islice

import numpy as np
import pytest
import torch
from PIL import Image
from torchvision.transforms import v2

import tuppence
import tuppence.torch
from tuppence import transforms
from tuppence.transforms import CutMix, MixUp, RandomErasing

CROP = transforms.RandomResizedCrop((40, 56))
NORMALIZE = transforms.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
DRAWS = 3000


def load(dataset, *steps, **options):
    size = {} if "global_batch_size" in options else {"batch_size": 8}
    return tuppence.torch.Loader(dataset, image=[CROP, *steps], **{**size, **options})


def epochs(loader, count):
    return [batch for _ in range(count) for batch in loader]


def assert_same_distribution(ours, theirs):
    """Kolmogorov and Smirnov's test, at a level of 0.001."""
    ours, theirs = np.sort(ours), np.sort(theirs)
    points = np.concatenate([ours, theirs])
    below = [np.searchsorted(side, points, "right") / len(side) for side in (ours, theirs)]
    assert np.abs(below[0] - below[1]).max() < 1.95 * np.sqrt(1 / len(ours) + 1 / len(theirs))


def box_of(mask):
    """Left, top, width and height of what is set, which must be a whole box."""
    rows, columns = np.nonzero(np.asarray(mask))
    if len(rows) == 0:
        return (0, 0, 0, 0)
    box = (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)
    assert box[2] * box[3] == len(rows)
    return box


def assert_same_boxes(ours, theirs):
    for side in range(4):
        assert_same_distribution([box[side] for box in ours], [box[side] for box in theirs])


@pytest.fixture(scope="module")
def flat(tmp_path_factory):
    """Pictures of one level each: 100 in class 0, and 200 in class 1, in turn."""
    with tuppence.Writer(tmp_path_factory.mktemp("flat")) as writer:
        for n in range(100):
            writer.add(image=Image.new("RGB", (8, 8), (100 + n % 2 * 100,) * 3), label=n % 2)
    return writer.uri


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("settings", [{}, {"p": 0.9, "scale": (0.3, 0.9), "ratio": (0.5, 6)}])
def test_erased_boxes_follow_torchvisions_distribution(flat, settings):
    batches = epochs(load(flat, RandomErasing(**settings)), DRAWS // 100)
    ours = [box_of(picture[0] == 0) for batch in batches for picture in batch["image"]]
    erase = v2.RandomErasing(**settings)
    assert_same_boxes(ours, [box_of(erase(torch.ones(1, 40, 56))[0] == 0) for _ in ours])


@pytest.mark.parametrize("value", [7, (1, 2, 3)])
def test_the_value_is_a_level_before_normalize_and_itself_after(flat, value):
    def first(*steps):
        return next(iter(load(flat, *steps)))["image"]

    erasing, fill = RandomErasing(1, value=value), torch.tensor(value).reshape(-1, 1, 1)
    levels = first(erasing)
    assert torch.equal(levels, torch.where(levels < 100, fill, first()))
    assert (levels < 100).flatten(1).any(1).all()
    expected = v2.functional.normalize(levels / 255, NORMALIZE.mean, NORMALIZE.std)
    assert torch.equal(first(erasing, NORMALIZE), expected)

    plain, after = first(NORMALIZE), first(NORMALIZE, erasing)
    assert torch.equal(after, torch.where(after != plain, fill, plain))
    assert (after != plain).flatten(1).any(1).all()


def test_random_values_are_normal_after_normalize_and_any_level_before(flat):
    erasing = RandomErasing(1, value="random")
    after = next(iter(load(flat, transforms.Normalize(-10, 1), erasing)))["image"]
    noise = after[after < 10]
    assert_same_distribution(noise, torch.randn(len(noise)))
    assert abs(np.corrcoef(noise[1:], noise[:-1])[0, 1]) < 0.05
    before = next(iter(load(flat, erasing)))["image"]
    assert len(before.unique()) == 256


def test_erasing_does_not_depend_on_ranks_or_threads(dataset):
    def pictures(**options):
        steps = RandomErasing(value="random"), NORMALIZE, RandomErasing(value="random")
        return next(iter(load(dataset, *steps, global_batch_size=12, **options)))["image"]

    parts = [pictures(rank=rank, world_size=3, threads=3) for rank in range(3)]
    assert torch.equal(torch.cat(parts), pictures(threads=1))


def own_share(mixed, plain):
    """The first two samples of the datasets here differ in label."""
    assert plain["label"][1] != plain["label"][0]
    return mixed["label"][1, plain["label"][1]].item()


@pytest.fixture(scope="module")
def varied(source, tmp_path_factory):
    with tuppence.Writer(tmp_path_factory.mktemp("varied")) as writer:
        for n, path in enumerate(sorted(source.glob("*/*"))):
            writer.add(image=path, label=n % 5)
    return writer.uri


def test_mixup_after_erasing_gives_torchvisions_floats(varied):
    before = NORMALIZE, RandomErasing(value="random")
    for ours, plain in zip(load(varied, *before, MixUp()), load(varied, *before), strict=True):
        reference = v2.MixUp(num_classes=5)
        share = own_share(ours, plain)
        reference.make_params = lambda _, share=share: {"lam": share}
        image, label = reference(plain["image"], plain["label"])
        torch.testing.assert_close((ours["image"], ours["label"]), (image, label), rtol=0, atol=0)


def test_mixup_before_normalize_rounds_to_a_level(varied):
    for ours, plain in zip(load(varied, MixUp(num_classes=9)), load(varied), strict=True):
        share = own_share(ours, plain)
        blend = plain["image"].roll(1, 0) * (1 - share) + plain["image"] * share
        assert torch.equal(ours["image"], blend.round().to(torch.uint8))
        assert ours["label"].shape == (len(blend), 9)


@pytest.mark.parametrize("before", [(), (RandomErasing(value="random"), NORMALIZE)])
def test_cutmix_gives_torchvisions_pictures_and_labels(varied, before):
    for ours, plain in zip(load(varied, *before, CutMix()), load(varied, *before), strict=True):
        x, y, width, height = box_of((ours["image"] != plain["image"]).any(0).any(0))
        reference = v2.CutMix(num_classes=5)
        box, share = (x, y, x + width, y + height), 1 - width * height / (40 * 56)
        reference.make_params = lambda _, box=box, share=share: {"box": box, "lam_adjusted": share}
        image, label = reference(plain["image"], plain["label"])
        torch.testing.assert_close((ours["image"], ours["label"]), (image, label), rtol=0, atol=0)


@pytest.mark.parametrize("alpha", [0.2, 1.0, 8.0])
def test_shares_and_boxes_follow_torchvisions_distributions(flat, alpha):
    blended = epochs(load(flat, MixUp(alpha), batch_size=2), DRAWS // 50)
    shares = torch.stack([batch["label"][0, 0] for batch in blended])
    theirs = torch.distributions.Beta(alpha, alpha).sample([DRAWS])
    assert_same_distribution(shares.round(decimals=3), theirs.round(decimals=3))

    cut = epochs(load(flat, CutMix(alpha), batch_size=2), DRAWS // 50)
    reference, pair = v2.CutMix(alpha=alpha, num_classes=2), torch.arange(2)
    pictures = pair.reshape(2, 1, 1, 1).expand(2, 1, 40, 56)
    assert_same_boxes(
        [box_of(batch["image"][0, 0] == 200) for batch in cut],
        [box_of(reference(pictures, pair)[0][0, 0]) for _ in cut],
    )


def test_p_is_the_share_of_batches_and_labels_keep_their_shape(flat):
    labels = torch.stack(
        [b["label"] for b in epochs(load(flat, MixUp(8, p=0.3), batch_size=2), 20)]
    )
    assert (labels.dtype, labels.shape) == (torch.float32, (1000, 2, 2))
    assert (labels[:, 0, 0] < 1).float().mean() == pytest.approx(0.3, abs=0.05)


def test_a_choice_takes_one_for_each_batch_by_its_weight(flat):
    choice = transforms.RandomChoice([MixUp(50), CutMix(50)], p=(1, 3))
    pictures = [batch["image"][0] for batch in epochs(load(flat, choice, batch_size=2), 20)]
    is_cut = [set(picture.unique().tolist()) == {100, 200} for picture in pictures]
    is_blended = [100 < picture.min() == picture.max() < 200 for picture in pictures]
    assert sum(is_cut) + sum(is_blended) == 1000
    assert np.mean(is_cut) == pytest.approx(0.75, abs=0.05)


def test_mixing_repeats_after_a_resume_and_differs_by_rank(varied):
    def make(**options):
        return load(varied, NORMALIZE, MixUp(), shuffle=True, **options)

    loader, resumed = make(threads=1), make(threads=5)
    list(islice(loader, 3))
    resumed.load_state_dict(loader.state_dict())
    torch.testing.assert_close(epochs(resumed, 2), epochs(loader, 2), rtol=0, atol=0)

    ranks = [load(varied, MixUp(), rank=rank, world_size=2) for rank in range(2)]
    shares = [batch["label"][1].max().item() for rank in ranks for batch in islice(rank, 3)]
    assert len(set(shares)) == 6


@pytest.mark.parametrize("mixer", [MixUp(), CutMix()])
def test_a_filler_or_a_batch_of_one_is_left_as_it_is(varied, mixer):
    place = {"global_batch_size": 7, "world_size": 7, "rank": 3}
    batches = list(load(varied, NORMALIZE, mixer, **place))
    assert batches[-1]["index"].tolist() == [-1]
    for ours, plain in zip(batches, load(varied, NORMALIZE, **place), strict=True):
        assert torch.equal(ours["image"], plain["image"])
        assert torch.equal(ours["label"], torch.eye(5)[plain["label"]])


@pytest.mark.filterwarnings("ignore:some samples are without a label")
def test_an_unlabelled_sample_adds_to_no_class(tmp_path):
    with tuppence.Writer(tmp_path) as writer:
        for label in (0, None, None):
            writer.add(image=Image.new("RGB", (8, 8)), label=label)
    (batch,) = load(writer.uri, MixUp(8))
    own, next_one, last = batch["label"][:, 0].tolist()
    assert (0 < own < 1, own + next_one, last) == (True, 1, 0)
    assert list(next(iter(load(writer.uri, MixUp(), fields=["image"])))) == ["image", "index"]


def test_an_error_in_a_batch_that_is_mixed_reaches_the_consumer(dataset):
    with pytest.raises(ValueError, match="another picture in the batch"):
        list(tuppence.Loader(dataset, 8, image=[MixUp()]))


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([RandomErasing(value=0.5)], "whole levels from 0 to 255"),
        ([RandomErasing(value="noise")], "one number, three or 'random'"),
        ([RandomErasing(scale=(0.5, 2))], "RandomErasing: scale must be"),
        ([RandomErasing(), CROP], "RandomResizedCrop: it comes after"),
        ([NORMALIZE, NORMALIZE], "it is there twice"),
        ([MixUp(0)], "MixUp: alpha must be above 0"),
        ([CutMix(p=2)], "CutMix: p must be from 0 to 1"),
        ([MixUp(num_classes=2)], "num_classes is 2, but the dataset has 3"),
        ([MixUp(), CutMix()], "use RandomChoice"),
        ([transforms.RandomChoice([MixUp(), CROP])], "go only with each other"),
        ([transforms.RandomChoice([MixUp(), CutMix()], p=[1])], "1 weights for 2"),
        ([transforms.RandomApply([RandomErasing()])], "RandomApply: it cannot hold"),
    ],
)
def test_bad_arguments_name_the_cause(dataset, steps, message):
    with pytest.raises(ValueError, match=message):
        load(dataset, *steps)

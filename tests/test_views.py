"""Several views of each sample."""

import numpy as np
import pytest
import torch

import tuppence
import tuppence.torch
from tuppence import transforms

LARGE = [transforms.RandomResizedCrop(48), transforms.ColorJitter(0.4, 0.4, 0.2, 0.1)]
SMALL = [transforms.RandomResizedCrop(16, (0.05, 0.1)), transforms.RandomHorizontalFlip()]


def pictures(dataset, image, **options):
    return next(iter(tuppence.Loader(dataset, 50, image=image, **options)))["image"]


def test_each_view_has_its_own_size_and_random_stream(dataset):
    views = pictures(dataset, [LARGE, LARGE, SMALL])
    assert [view.shape for view in views] == [(50, 3, 48, 48), (50, 3, 48, 48), (50, 3, 16, 16)]
    assert (views[0] != views[1]).any(axis=(1, 2, 3)).all()


def test_a_list_of_one_view_gives_a_list(dataset):
    [view] = pictures(dataset, [LARGE])
    np.testing.assert_array_equal(view, pictures(dataset, LARGE))


def test_a_view_does_not_depend_on_the_others_or_on_how_it_was_decoded(dataset):
    # Two small crops are mostly decoded one by one, and ten crops always together.
    few = pictures(dataset, [SMALL, SMALL], threads=1)
    many = pictures(dataset, [SMALL, SMALL, *[LARGE] * 8], threads=3)
    np.testing.assert_array_equal(few, many[:2])
    np.testing.assert_array_equal(few[0], pictures(dataset, SMALL))
    np.testing.assert_array_equal(few[1], pictures(dataset, [LARGE, SMALL])[1])


@pytest.mark.parametrize("mode", ["constant", "reflect"])
def test_views_that_pad_or_show_only_padding(dataset, mode):
    crops = [transforms.RandomCrop(9, padding=padding, padding_mode=mode) for padding in (30, 900)]
    for first in crops:
        together = pictures(dataset, [[first], [crops[1]]])
        np.testing.assert_array_equal(together[0], pictures(dataset, [first]))


def test_each_view_is_finished_in_its_own_way(dataset):
    crop = transforms.CenterCrop(16)
    erased = [crop, transforms.Normalize(0, 1), transforms.RandomErasing(p=1, value=-1)]
    loader = tuppence.torch.Loader(dataset, 50, image=[[crop], erased, erased])
    plain, first, second = next(iter(loader))["image"]
    assert (plain.dtype, first.dtype) == (torch.uint8, torch.float32)
    assert torch.equal(first[first >= 0], plain[first >= 0] / 255)
    assert not torch.equal(first < 0, second < 0)


def test_map_batches_gets_and_gives_the_list_before_normalize(dataset):
    crop = transforms.CenterCrop(16)
    image = [[crop], [crop, transforms.Normalize(0, 1)]]

    def invert(batch):
        return {"image": [255 - view for view in batch["image"]]}

    plain, normalized = pictures(dataset, image, map_batches=invert)
    np.testing.assert_array_equal(plain, 255 - pictures(dataset, [crop]))
    np.testing.assert_allclose(normalized, plain / 255, atol=1e-6)
    with pytest.raises(ValueError, match="as a list of 2 views"):
        pictures(dataset, image, map_batches=lambda batch: {"image": batch["image"][0]})


def test_what_makes_no_sense_is_refused(dataset):
    with pytest.raises(ValueError, match="MixUp and CutMix cannot"):
        pictures(dataset, [LARGE, [*LARGE, transforms.CutMix()]])
    with pytest.raises(TypeError, match="either transforms, or a list of them for each view"):
        pictures(dataset, [transforms.Resize(8), LARGE])

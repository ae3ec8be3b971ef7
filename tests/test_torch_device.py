"""Pinned memory and device=. CUDA here is a stand-in: none of this has met a GPU."""

from itertools import islice

import pytest
import torch

import tuppence.torch
from fake_cuda import FakeCuda
from harness import eventually
from tuppence import transforms


@pytest.fixture
def make(dataset):
    crop = [transforms.RandomResizedCrop(24)]
    return lambda **options: tuppence.torch.Loader(dataset, 5, image=crop, shuffle=True, **options)


@pytest.fixture
def cuda(monkeypatch):
    monkeypatch.setenv("LOCAL_RANK", "2")
    return FakeCuda(monkeypatch)


def epochs(loader, count=4):
    return [batch for _ in range(count) for batch in loader]


def assert_same(ours, expected):
    torch.testing.assert_close(ours, expected, rtol=0, atol=0, check_stride=True)


def test_other_devices_need_no_cuda(make):
    assert_same(list(make(device="cpu")), list(make()))
    assert all(value.is_meta for value in next(iter(make(device="meta"))).values())


def test_without_a_gpu_cuda_is_refused_and_pinning_ignored(make, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    with pytest.raises(ValueError, match="device is cuda, but torch sees 0 GPUs"):
        make(device="cuda")
    with pytest.raises(ValueError, match="device: "):
        make(device="gpu")
    with pytest.warns(UserWarning, match="pin_memory is ignored"):
        assert_same(list(make(pin_memory=True)), list(make()))


def test_a_script_that_does_not_use_cuda_is_not_made_to(make, cuda):
    assert not any(batch["image"].is_pinned() for batch in make())
    cuda.is_initialized = True
    for options in ({"pin_memory": False}, {"device": "cpu"}):
        assert not any(batch["image"].is_pinned() for batch in make(**options))
    assert cuda.contexts == set()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"dtype": "bfloat16", "channels_last": True},
        {"map_batches": dict},
        {"map_batches": dict, "dtype": "float32"},
    ],
)
def test_pictures_are_written_straight_into_pinned_memory(make, cuda, options):
    expected = epochs(make(**options))
    loader = make(**options)
    cuda.is_initialized = True
    batches = epochs(loader)
    assert all(value.is_pinned() for batch in batches for value in batch.values())
    assert_same(batches, expected)
    assert 1 <= cuda.pinned_by_copy.count((5, 3, 24, 24)) <= 8 < len(batches)
    assert cuda.contexts == {2}


def test_pinned_batches_survive_a_new_position_and_the_loader(make, cuda):
    loader, plain = make(pin_memory=True), make(pin_memory=False)
    ours, expected = [], []
    for epoch in (3, 1, 4):
        for one, batches in ((loader, ours), (plain, expected)):
            one.set_epoch(epoch)
            batches += islice(one, 8)
    del loader
    assert_same(ours, expected)


@pytest.mark.parametrize(
    ("device", "chosen", "gpu"), [("cuda", None, 2), ("cuda", 3, 3), ("cuda:1", 3, 1), (0, None, 0)]
)
def test_copies_go_aside_to_one_gpu_only(make, cuda, device, chosen, gpu):
    expected = epochs(make())
    loader = make(device=device)
    assert cuda.contexts == set()
    if chosen is not None:
        cuda.is_initialized, cuda.place.gpu = True, chosen
    batches = epochs(loader)
    assert_same(batches, expected)
    assert {value.used_on.index for batch in batches for value in batch.values()} == {gpu}
    assert (cuda.contexts, set(cuda.copies)) == ({gpu}, {(True, True)})


def test_the_copy_is_one_batch_ahead_of_the_position(make, cuda):
    loader = make(device="cuda", pin_memory=False)
    batch = next(iter(loader))
    eventually(lambda: len(cuda.copies) == 2 * len(batch))
    assert loader.state_dict()["position"]["offset"] == 5
    assert set(cuda.copies) == {(False, True)}

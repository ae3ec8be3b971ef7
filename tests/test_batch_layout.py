"""dtype and channels_last, against torch's own conversions."""

import sys

import ml_dtypes
import numpy as np
import pytest
import torch

import tuppence
import tuppence.torch
from tuppence import transforms

CROP = transforms.RandomResizedCrop((37, 45))
NORMALIZE = transforms.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))


def first(dataset, *steps, kind=tuppence.torch.Loader, batch_size=8, **options):
    return next(iter(kind(dataset, batch_size, image=[CROP, *steps], **options)))["image"]


@pytest.mark.parametrize("channels_last", [False, True])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_values_are_torchs_conversion_of_the_float32_result(dataset, dtype, channels_last):
    scaled = first(dataset) / 255
    normalized = first(dataset, NORMALIZE)
    # These reach float16's subnormals and its infinity.
    extreme = transforms.Normalize(0.5, (1e4, 1e-6, -3))
    cases = [((), scaled), ((NORMALIZE,), normalized), ((extreme,), first(dataset, extreme))]
    for steps, expected in cases:
        ours = first(dataset, *steps, dtype=dtype, channels_last=channels_last)
        torch.testing.assert_close(ours, expected.to(dtype), rtol=0, atol=0)


@pytest.mark.parametrize("batch_size", [1, 8])
@pytest.mark.parametrize("dtype", [None, "bfloat16"])
def test_channels_last_has_torchs_strides(dataset, dtype, batch_size):
    plain = first(dataset, dtype=dtype, batch_size=batch_size)
    ours = first(dataset, dtype=dtype, batch_size=batch_size, channels_last=True)
    assert ours.stride() == torch.empty(plain.shape, memory_format=torch.channels_last).stride()
    assert plain.is_contiguous()
    assert torch.equal(ours, plain)


@pytest.mark.parametrize(
    "dtype", ["float16", np.float16, np.dtype("float32"), torch.float16, ml_dtypes.bfloat16]
)
def test_the_numpy_loader_gives_the_same(dataset, dtype):
    array = first(dataset, NORMALIZE, kind=tuppence.Loader, dtype=dtype, channels_last=True)
    tensor = first(dataset, NORMALIZE, dtype=dtype)
    assert f"torch.{array.dtype}" == str(tensor.dtype)
    np.testing.assert_array_equal(array.astype(np.float32), tensor.float())


def test_only_numpys_bfloat16_needs_ml_dtypes(dataset, monkeypatch):
    monkeypatch.setitem(sys.modules, "ml_dtypes", None)
    assert first(dataset, dtype="bfloat16").dtype == torch.bfloat16
    with pytest.raises(ValueError, match="Install ml_dtypes"):
        tuppence.Loader(dataset, 8, dtype="bfloat16")


@pytest.mark.parametrize(
    ("dtype", "message"),
    [
        ("float64", "dtype must be one of uint8, float32"),
        (torch.int8, "dtype must be one of"),
        ("uint8", "Normalize gives floats"),
    ],
)
def test_a_bad_dtype_is_refused(dataset, dtype, message):
    with pytest.raises(ValueError, match=message):
        first(dataset, NORMALIZE, dtype=dtype)

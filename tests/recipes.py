"""Runs the same transforms in the loader and in torchvision."""

import io

import numpy as np
from PIL import Image
from torchvision import transforms as reference

import tuppence
from tuppence import transforms


def step(name, *args, **kwargs):
    return name, args, kwargs


def made_by(module, steps):
    return [getattr(module, name)(*args, **kwargs) for name, args, kwargs in steps]


def written(path, samples):
    """The URI of a new dataset of these dicts."""
    with tuppence.Writer(path) as writer:
        for sample in samples:
            writer.add(sample)
    return writer.uri


def pictures_of(dataset, image):
    """Each of the loader's pictures as (height, width, 3), with Pillow's decode of its file."""
    loader = tuppence.Loader(dataset, batch_size=1, image=image)
    for batch in loader:
        encoded = loader.dataset[batch["index"][0]]["image"]
        yield batch["image"][0].transpose(1, 2, 0), Image.open(io.BytesIO(encoded)).convert("RGB")


def differences(dataset, steps):
    """Between the loader's values and torchvision's, for steps that leave nothing to chance."""
    expected = reference.Compose(made_by(reference, steps))
    found = []
    for ours, original in pictures_of(dataset, made_by(transforms, steps)):
        theirs = np.asarray(expected(original))
        assert ours.shape == theirs.shape
        found.append(np.abs(ours.astype(int) - theirs).ravel())
    return np.concatenate(found)


def draws(path, picture, image, count):
    """What the transforms make of one picture, `count` times, as (count, height, width, 3)."""
    dataset = written(path, [{"image": picture}] * 100)
    loader = tuppence.Loader(dataset, batch_size=100, image=image)
    batches = [batch["image"] for _ in range(count // 100) for batch in loader]
    return np.concatenate(batches).transpose(0, 2, 3, 1)


def assert_drawn_from(found, outcomes, chances=None):
    """Each picture is exactly one of `outcomes`, and they come as often as they should."""
    if chances is None:
        chances = [1 / len(outcomes)] * len(outcomes)
    expected, seen = {}, {}
    for outcome, chance in zip(outcomes, chances, strict=True):
        key = np.asarray(outcome).tobytes()
        expected[key] = expected.get(key, 0) + chance * len(found)
    for picture in found:
        key = picture.tobytes()
        seen[key] = seen.get(key, 0) + 1
    assert len(seen.keys() - expected.keys()) == 0
    chi_square = sum((seen.get(key, 0) - due) ** 2 / due for key, due in expected.items())
    assert chi_square < len(expected) + 4 * (2 * len(expected)) ** 0.5

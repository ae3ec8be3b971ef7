"""Writing from Python, fields, splits and balanced sampling."""

import io
import json
import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.parquet as parquet
import pytest
import torch
from PIL import Image

import tuppence
import tuppence.torch
from harness import ROOT
from samples import by_key, jpeg
from tuppence import transforms


def detection(n):
    return {
        "key": f"street/{n}",
        "image": jpeg(n),
        "label": ["dog", "cat"][n % 2],
        "boxes": np.full((n, 4), n, np.float32),
        "tokens": np.arange(6, dtype=">i2").reshape(2, 3).T * n,
        "caption": f"é{n}",
        "meta": {"ids": [n, None]},
        "blob": bytes([0, n]),
        "count": n,
        "score": n / 2 if n else 0,
    }


@pytest.fixture
def detections(tmp_path):
    with tuppence.Writer(tmp_path / "packed") as writer:
        for n in range(4):
            writer.add(detection(n))
    return writer.uri


def test_every_type_of_value_comes_back(detections):
    dataset = tuppence.Dataset(detections)
    assert (dataset.classes, dataset.fields["score"]) == (["cat", "dog"], "float")
    for n, sample in enumerate(dataset):
        np.testing.assert_equal(sample, {**detection(n), "label": 1 - n % 2})


def test_a_batch_stacks_only_what_always_has_one_shape(detections):
    (batch,) = tuppence.torch.Loader(detections, batch_size=4)
    assert (batch["tokens"].shape, batch["tokens"].dtype) == ((4, 3, 2), torch.int16)
    assert [tuple(boxes.shape) for boxes in batch["boxes"]] == [(n, 4) for n in range(4)]
    assert (batch["count"].dtype, batch["score"].tolist()) == (torch.int64, [0, 0.5, 1, 1.5])
    assert (batch["caption"][1], batch["meta"][1], batch["blob"][1]) == (
        "é1",
        {"ids": [1, None]},
        b"\0\1",
    )
    assert isinstance(next(iter(tuppence.Loader(detections, batch_size=1)))["boxes"], list)


def test_fields_can_be_chosen(detections):
    assert set(next(iter(tuppence.Loader(detections, 2, fields=["count"])))) == {"count", "index"}
    with pytest.raises(ValueError, match="there is no field 'box'; the dataset has image, boxes"):
        tuppence.Loader(detections, 2, fields=["box"])


def test_a_pillow_image_is_stored_without_loss(tmp_path):
    mask = Image.fromarray(np.arange(12, dtype=np.uint8).reshape(3, 4))
    with tuppence.Writer(tmp_path / "packed") as writer:
        writer.add(image=mask.convert("RGB"), mask=mask, label=0.25)
    (batch,) = tuppence.Loader(writer.uri, batch_size=1)
    np.testing.assert_array_equal(batch["image"][0, 0], mask)
    np.testing.assert_array_equal(Image.open(io.BytesIO(batch["mask"][0])), mask)
    assert batch["label"].tolist() == [0.25]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"image": jpeg(1)[:400]}, "damaged JPEG"),
        ({"label": "cow"}, "'cow' is not among the 2 classes"),
        ({"label": 2}, "the label 2 is too high"),
        ({"count": "many"}, "'count' holds text here, but int in earlier samples"),
        ({"label": 0.5}, "its label is a value, and not a class"),
        ({"image": jpeg(1)}, "there is a picture here, unlike in earlier samples"),
        ({"index": 1}, "a field cannot be called 'index'"),
        ({"thing": object()}, "thing: a object cannot be stored"),
        ({"things": np.array([{}])}, "Object arrays cannot be saved"),
    ],
)
def test_a_refused_sample_changes_nothing(tmp_path, values, message):
    with tuppence.Writer(tmp_path / "packed", classes=["dog", "cat"]) as writer:
        writer.add(label="cat", count=1)
        with pytest.raises(ValueError, match=f"bad: .*{message}"):
            writer.add({"key": "bad", "label": 0, "count": 1, **values})
        writer.add(label=np.int64(0), count=2)
    (batch,) = tuppence.Loader(writer.uri, batch_size=9)
    assert (batch["label"].tolist(), batch["count"].tolist()) == ([1, 0], [1, 2])


def test_a_block_that_raises_publishes_nothing(tmp_path):
    def write():
        with tuppence.Writer(tmp_path / "packed") as writer:
            writer.add(count=1)
            raise KeyError

    with pytest.raises(KeyError):
        write()
    with pytest.raises(FileNotFoundError):
        tuppence.Dataset(tmp_path / "packed")


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_threads_may_share_a_writer_and_a_forked_child_is_told_why_not(tmp_path):
    def in_child():
        with pytest.raises(tuppence.Error, match="forked child"):
            writer.add(count=0)

    with tuppence.Writer(tmp_path / "packed") as writer, ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: writer.add(count=n), range(20_000)))
        child = multiprocessing.get_context("fork").Process(target=in_child)
        child.start()
        child.join()
    (batch,) = tuppence.Loader(writer.uri, batch_size=20_000)
    assert (child.exitcode, sorted(batch["count"])) == (0, list(range(20_000)))


def test_the_parquet_example(tmp_path):
    info = {"info": {"features": {"label": {"names": ["tulip", "daisy"], "_type": "ClassLabel"}}}}
    images = [{"bytes": jpeg(0), "path": "a.jpg"}, {"bytes": jpeg(1), "path": None}]
    table = pa.table({"image": images, "label": [1, 0]}, metadata={"huggingface": json.dumps(info)})
    parquet.write_table(table, tmp_path / "train.parquet")
    command = [sys.executable, ROOT / "examples/from_parquet.py", "packed", "train.parquet"]
    uri = subprocess.check_output(command, cwd=tmp_path, text=True).strip()
    assert by_key(uri) == {"a.jpg": (jpeg(0), "daisy"), "train/1": (jpeg(1), "tulip")}


@pytest.fixture
def skewed(tmp_path):
    with tuppence.Writer(tmp_path / "skewed") as writer:
        for label in [0] * 900 + [1] * 80 + [2] * 20:
            writer.add(image=jpeg(0), label=label)
    return tuppence.Dataset(writer.uri)


def test_a_split_is_seeded_and_gives_each_class_its_share(skewed):
    train, val = skewed.split(0.1, seed=3)
    keys = [[sample["key"] for sample in part] for part in (train, val, skewed)]
    assert sorted(keys[0] + keys[1]) == keys[2]
    assert np.bincount(val.labels()).tolist() == [90, 8, 2]
    assert list(tuppence.Dataset(f"{skewed.uri}#val=0.1,seed=3")) == list(val)
    assert list(skewed.split(0.1, seed=4)[1]) != list(val)
    with pytest.raises(ValueError, match=r"#val=0\.1,seed=3, but this loader reads"):
        tuppence.Loader(train, 1).load_state_dict(tuppence.Loader(val, 1).state_dict())


def test_balanced_sampling_draws_classes_equally_and_resumes(skewed):
    def make(**options):
        crop = [transforms.RandomResizedCrop(8)]
        return tuppence.Loader(skewed, 100, image=crop, shuffle=True, balance=True, **options)

    batches = list(make())
    labels, images = (
        np.concatenate([batch[key] for batch in batches]) for key in ("label", "image")
    )
    assert np.bincount(labels).tolist() == [334, 333, 333]
    assert len({image.tobytes() for image in images[labels == 2]}) > 100  # Of 20 samples.

    first, resumed = make(), make(threads=3)
    next(iter(first))
    resumed.load_state_dict(first.state_dict())
    np.testing.assert_equal(list(resumed), batches[1:])

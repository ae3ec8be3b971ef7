import json
import multiprocessing
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
import torch
from torchvision import transforms as torchvision_transforms

import tuppence
import tuppence.torch
from pictures import write_class_folders
from tuppence import transforms

AUGMENT = (transforms.RandomResizedCrop(24), transforms.RandomHorizontalFlip())


@pytest.fixture
def make(dataset):
    def make(kind=tuppence.Loader, **options):
        size = {} if "global_batch_size" in options else {"batch_size": 8}
        return kind(dataset, **{"image": AUGMENT, "shuffle": True, **size, **options})

    return make


def contents(batches):
    return [(batch["index"].tolist(), batch["image"].tobytes()) for batch in batches]


def test_an_epoch_gives_every_sample_once_with_its_label(make):
    loader = make()
    batches = list(loader)
    assert (len(batches), len(loader), loader.epoch) == (7, 7, 1)
    assert (batches[0]["image"].shape, batches[0]["image"].dtype) == ((8, 3, 24, 24), np.uint8)
    indices = np.concatenate([batch["index"] for batch in batches])
    labels = np.concatenate([batch["label"] for batch in batches])
    assert sorted(indices) == list(range(50))
    assert labels.tolist() == [loader.dataset[index]["label"] for index in indices]


def test_drop_last_leaves_out_the_short_step(make):
    loader = make(drop_last=True)
    assert [len(batch["index"]) for batch in loader] == [8] * len(loader) == [8] * 6


def test_batches_depend_on_seed_and_epoch_but_not_on_threads(make):
    loader = make(threads=1)
    first, second = contents(loader), contents(loader)
    assert contents(make(threads=7, prefetch=1)) == first != second
    assert contents(make(seed=1)) != first
    loader.set_epoch(1)
    assert contents(loader) == second


@pytest.mark.parametrize("world_size", [2, 3, 5])
def test_ranks_share_out_the_same_global_batches(make, world_size):
    ranks = [make(global_batch_size=12, rank=r, world_size=world_size) for r in range(world_size)]
    for whole, *parts in zip(make(global_batch_size=12), *ranks, strict=True):
        assert all(len(part["index"]) > 0 for part in parts)
        for key in ("index", "image"):
            real = [part[key][part["index"] >= 0] for part in parts]
            np.testing.assert_array_equal(np.concatenate(real), whole[key])
    assert all(rank.state_dict() == ranks[0].state_dict() for rank in ranks)


@pytest.mark.parametrize("taken", [0, 3, 7])
def test_a_state_resumes_exactly(make, taken):
    loader = make(seed=5)
    list(loader)
    batches = iter(loader)
    list(islice(batches, taken))
    resumed = make()
    resumed.load_state_dict(json.loads(json.dumps(loader.state_dict())))
    assert resumed.epoch == 1
    assert [contents(resumed), contents(resumed)] == [contents(loader), contents(loader)]


def test_a_loop_that_stops_at_the_last_batch_has_finished_the_epoch(make):
    loader = make()
    for epoch in range(3):
        assert (loader.epoch, len(list(islice(loader, len(loader))))) == (epoch, 7)


def test_set_epoch_keeps_a_place_that_has_just_been_restored(make):
    loader, resumed = make(), make()
    list(islice(loader, 2))
    resumed.load_state_dict(loader.state_dict())
    for epoch, steps in enumerate([5, 7]):
        resumed.set_epoch(epoch)
        assert len(list(resumed)) == steps


def test_a_changed_global_batch_is_not_silent_and_loses_no_sample(make):
    loader, resumed = make(), make(batch_size=5)
    seen = [next(iter(loader))]
    with pytest.warns(UserWarning, match="global batch was 8 and is now 5"):
        resumed.load_state_dict(loader.state_dict())
    assert sorted(np.concatenate([batch["index"] for batch in [*seen, *resumed]])) == [*range(50)]


def test_a_state_of_other_data_is_refused(make, cli, pack):
    other = tuppence.Loader(pack(write_class_folders(cli.project / "other", 3)), batch_size=1)
    with pytest.raises(ValueError, match="the state is of dataset version"):
        make().load_state_dict(other.state_dict())


@pytest.mark.parametrize("kind", [tuppence.Loader, tuppence.torch.Loader])
def test_what_python_holds_is_never_overwritten(make, kind):
    loader = make(kind)
    held = [(view := batch["image"][1:, 0], np.asarray(view).copy()) for batch in loader]
    for _ in range(3):
        list(loader)
    del loader
    assert all(np.array_equal(view, copy) for view, copy in held)


def test_buffers_that_are_let_go_are_reused(make):
    loader = make(prefetch=2)
    addresses = {batch["image"].ctypes.data for _ in range(20) for batch in loader}
    assert len(addresses) <= 6


def test_the_torch_loader_gives_the_same_as_tensors(make):
    for arrays, tensors in zip(make(), make(tuppence.torch.Loader), strict=True):
        assert tensors["label"].dtype == torch.int64
        assert all(np.array_equal(arrays[key], tensors[key].numpy()) for key in arrays)


@pytest.mark.filterwarnings("ignore:.*fork.*")
@pytest.mark.parametrize("options", [{}, {"map_batches": dict, "dtype": "float16"}])
def test_a_forked_child_goes_on_from_the_same_place(make, options):
    loader = make(**options)
    next(iter(loader))
    context = multiprocessing.get_context("fork")
    queue = context.Queue()
    child = context.Process(target=lambda: queue.put(contents(loader)))
    child.start()
    assert queue.get(timeout=120) == contents(loader)
    child.join()


def test_a_damaged_shard_names_the_sample(cli, pack):
    uri = pack(write_class_folders(cli.project / "source", 6))
    files = (cli.project / "source-packed/objects").glob("*/*")
    shard = max(files, key=lambda path: path.stat().st_size)
    shard.write_bytes(b"\0" + shard.read_bytes()[1:])
    loader = tuppence.Loader(uri, batch_size=2, image=AUGMENT)
    with pytest.raises(tuppence.Error, match=r"class0/0000\.jpg: .* is damaged"):
        list(loader)
    assert loader.state_dict()["position"]["offset"] == 0


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"batch_size": 0}, ValueError, "batch_size must be from 1"),
        ({"batch_size": 4, "global_batch_size": 4}, ValueError, "either"),
        ({"batch_size": 51, "drop_last": True}, ValueError, "do not fill one batch"),
        ({"rank": 2, "world_size": 2}, ValueError, "rank 2 is not below"),
        ({"image": []}, ValueError, "another picture in the batch"),
        ({"image": [transforms.Resize(0)]}, ValueError, "Resize: size must be at least 1"),
        ({"image": [transforms.Normalize(0, 1), *AUGMENT]}, ValueError, "Put Normalize last"),
        ({"image": [torchvision_transforms.Resize(8)]}, TypeError, "from tuppence.transforms"),
    ],
)
def test_bad_arguments_name_the_cause(make, options, error, message):
    with pytest.raises(error, match=message):
        list(make(**options))


def test_outside_a_job_a_name_is_looked_up_in_job_yaml(cli, dataset):
    cli.write_job("true", data={"train": dataset})
    script = "import tuppence; print(tuppence.Loader('train', batch_size=1).dataset.uri)"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=cli.project, text=True)
    assert printed.strip() == dataset

import gc
import signal
import subprocess
import sys
import textwrap
import threading
import weakref
from itertools import islice

import numpy as np
import pytest
import torch

import tuppence
import tuppence.torch
from harness import eventually
from tuppence import transforms

CROP = transforms.RandomResizedCrop(24)
NORMALIZE = transforms.Normalize(0.4, 0.2)


@pytest.fixture
def make(dataset):
    def make(function=None, *steps, kind=tuppence.Loader, **options):
        return kind(dataset, 8, image=[CROP, *steps], shuffle=True, map_batches=function, **options)

    return make


def same(batch):
    return batch


def contents(batches):
    return [{key: np.asarray(value).tobytes() for key, value in batch.items()} for batch in batches]


def workers():
    return {thread for thread in threading.enumerate() if thread.name == "tuppence-ahead"}


@pytest.mark.parametrize("kind", [tuppence.Loader, tuppence.torch.Loader])
@pytest.mark.parametrize(
    ("steps", "options"),
    [
        ((), {}),
        ((transforms.MixUp(),), {"dtype": "float16"}),
        ((transforms.RandomErasing(),), {"channels_last": True}),
        ((NORMALIZE, transforms.RandomErasing(value="random"), transforms.CutMix()), {}),
    ],
)
def test_it_sees_bytes_and_the_identity_changes_nothing(make, kind, steps, options):
    def look(batch):
        assert isinstance(batch["image"], np.ndarray if kind is tuppence.Loader else torch.Tensor)
        assert str(batch["image"].dtype).endswith("uint8")
        assert threading.current_thread() is not threading.main_thread()
        return batch

    mapped, plain = (make(function, *steps, kind=kind, **options) for function in (look, None))
    for _ in range(2):
        assert contents(mapped) == contents(plain)


@pytest.mark.parametrize("rows", [slice(0, None, 2), [0, 1, 1] * 4])
def test_normalize_and_mixing_take_whatever_it_gives(make, rows):
    def change(batch):
        image = 255 - batch["image"][rows, :, ::2, 3:]
        return {"image": image, "label": np.full(len(image), 6), "note": "mine"}

    after = NORMALIZE, transforms.RandomErasing(p=0), transforms.MixUp(p=0, num_classes=7)
    for ours, plain in zip(make(change, *after), make(), strict=True):
        levels = change(plain)["image"].astype(np.float32)
        np.testing.assert_array_equal(ours["image"], (levels / 255 - 0.4) / np.float32(0.2))
        assert ours["label"].tolist() == [[0] * 6 + [1]] * len(levels)
        assert ours["note"] == "mine"


def test_it_runs_ahead_but_the_state_counts_what_was_handed_over(make):
    seen = []
    loader = make(lambda batch: seen.append(loader.epoch) or batch)
    plain = make()
    next(iter(loader))
    next(iter(plain))
    eventually(lambda: len(seen) == 2)
    assert loader.state_dict() == plain.state_dict()
    # The first loop was left, and the last stops at the last batch. Each batch is mapped once.
    assert contents(loader) == contents(plain)
    assert contents(islice(loader, 7)) == contents(plain)
    assert (seen, loader.epoch) == ([0] * 7 + [1] * 7, 2)


def test_a_new_position_drops_what_was_made_ahead(make):
    loader, plain = make(same), make()
    states = []
    for one in (loader, plain):
        list(islice(one, 2))
        states.append(one.state_dict())
        one.set_epoch(5)
    assert contents(islice(loader, 3)) == contents(islice(plain, 3))
    with pytest.raises(ValueError, match="the state is of dataset version"):
        loader.load_state_dict({**states[0], "split": "val=0.5"})
    assert contents(islice(loader, 2)) == contents(islice(plain, 2))
    for one in (loader, plain):
        one.load_state_dict(states[0])
    assert contents(loader) == contents(plain)


@pytest.mark.parametrize("error", [KeyError("mine"), SystemExit(3)])
def test_its_exception_comes_in_turn_and_leaves_the_position(make, error):
    calls = []

    def fail_once(batch):
        calls.append(None)
        if len(calls) == 3:
            raise error
        return batch

    loader, batches = make(fail_once), []
    with pytest.raises(type(error)) as caught:
        batches.extend(loader)
    assert (caught.value, loader.state_dict()["position"]["offset"]) == (error, 16)
    assert contents([*batches, *loader]) == contents(make())


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda batch: None, "must return a dict, not NoneType"),
        (lambda batch: {}, "not nothing"),
        (lambda batch: {"image": batch["image"] / 255}, r"as uint8 .*not float64 \(8, 3, 24, 24\)"),
        (lambda batch: {**batch, "label": batch["label"] + 3}, "but num_classes is 3"),
    ],
)
def test_a_result_that_cannot_be_used_is_named(make, function, message):
    with pytest.raises(ValueError, match=message):
        list(make(function, NORMALIZE, transforms.MixUp()))


@pytest.mark.parametrize(
    "function", [lambda b: {"image": b["image"]}, lambda b: {**b, "image": b["image"][1:]}]
)
def test_labels_that_can_no_longer_be_mixed_are_refused(dataset, function):
    steps = [transforms.CenterCrop(8), transforms.Normalize(0, 1), transforms.MixUp()]
    with pytest.raises(ValueError, match="'label' with a row for each"):
        next(iter(tuppence.Loader(dataset, batch_size=4, image=steps, map_batches=function)))


def test_a_loader_that_is_let_go_ends_its_thread_even_in_a_cycle(make):
    class Trainer:
        def __init__(self):
            self.loader = make(self.change)

        def change(self, batch):
            return batch

    before, trainer = workers(), Trainer()
    next(iter(trainer.loader))
    (thread,) = workers() - before
    loader = weakref.ref(trainer.loader)
    del trainer
    eventually(lambda: gc.collect() is not None and loader() is None and not thread.is_alive())


def start(dataset, script):
    opening = f"""
        import functools, threading, time, tuppence
        make = functools.partial(tuppence.Loader, {dataset!r}, 1)
    """
    command = [sys.executable, "-c", textwrap.dedent(opening) + textwrap.dedent(script)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_ctrl_c_is_heard_and_loses_no_batch(dataset):
    script = """
        heard = threading.Event()
        def slow(batch):
            if not heard.is_set():
                print("mapping", flush=True)
            heard.wait()
            return batch
        loader = make(map_batches=slow)
        try:
            list(loader)
        except KeyboardInterrupt:
            heard.set()
        print([int(batch["index"][0]) for batch in loader] == list(range(50)))
    """
    with start(dataset, script) as process:
        assert process.stdout.readline() == "mapping\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=120) == ("True\n", None)


@pytest.mark.parametrize(("seconds", "printed"), [(0.2, "ended\n"), (1000, "")])
def test_the_interpreter_waits_for_it_at_exit_but_not_for_ever(dataset, seconds, printed):
    script = f"""
        begun = threading.Event()
        def slow(batch):
            if batch["index"][0] == 1:
                begun.set()
                time.sleep({seconds})
                print("ended")
            return batch
        loader = make(map_batches=slow)
        next(iter(loader))
        begun.wait()
    """
    with start(dataset, script) as process:
        assert (process.communicate(timeout=120)[0], process.returncode) == (printed, 0)

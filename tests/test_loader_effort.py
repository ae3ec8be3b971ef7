"""A loader's threads, and its account of their time."""

import os
import subprocess
import sys
import time

import pytest

import tuppence
from harness import eventually
from tuppence import transforms

CROP = transforms.RandomResizedCrop(24)


def test_stats_count_what_was_made_and_each_kind_of_time(dataset, source):
    def slow(batch):
        time.sleep(0.01)
        return batch

    loader = tuppence.Loader(dataset, 10, image=[CROP], dtype="float16", map_batches=slow)
    assert set(loader.stats().values()) == {0}
    list(loader)
    eventually(lambda: loader.stats()["samples"] == 50 + 3 * 10)
    stats = loader.stats()
    assert stats["bytes"] > sum(path.stat().st_size for path in source.glob("*/*"))
    assert 0 < stats["with_entry_points"] < stats["samples"]
    assert min(stats[name] for name in ("fetch_s", "decode_s", "augment_s", "waiting_s")) > 0
    assert stats["map_batches_s"] >= 0.05
    eventually(lambda: loader.stats()["idle_s"] > stats["idle_s"])
    loader.set_epoch(7)
    assert loader.stats()["samples"] == stats["samples"]


def test_plain_bytes_take_no_pass_after_rendering(dataset):
    loader = tuppence.Loader(dataset, 10, image=[CROP, transforms.RandomHorizontalFlip()])
    list(loader)
    assert loader.stats()["augment_s"] == 0


def test_small_batches_are_made_far_enough_ahead_for_all_the_threads(dataset):
    loader = tuppence.Loader(dataset, 2, image=[CROP], threads=16)
    next(iter(loader))
    assert loader.threads == 16
    eventually(lambda: loader.stats()["samples"] >= 2 + 2 * 16)


@pytest.mark.parametrize(
    "variable", ["LOCAL_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE", "SLURM_STEP_TASKS_PER_NODE"]
)
def test_the_ranks_on_a_node_share_its_cpus(dataset, monkeypatch, variable):
    monkeypatch.setenv(variable, str(os.cpu_count()))
    assert tuppence.Loader(dataset, 1).threads == 1


def test_the_default_keeps_to_the_affinity_mask(dataset):
    script = f"""if True:
        import os, tuppence
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        print(tuppence.Loader({dataset!r}, 1).threads)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1\n"

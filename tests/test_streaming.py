"""Loading from MinIO, through a proxy that counts and breaks things."""

import multiprocessing
import random
import signal
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest

import tuppence
from harness import eventually
from proxy import s3_error
from samples import jpeg
from tuppence import transforms

SAMPLES = 6000


def write(uri):
    pictures = [jpeg(n, (40, 30)) for n in range(50)]
    with tuppence.Writer(uri) as writer:
        for n in range(SAMPLES):
            writer.add(image=pictures[n % 50], label=n // 300, number=n)
    return writer.uri


def loader(uri, **options):
    crop = [transforms.RandomResizedCrop(8)]
    return tuppence.Loader(
        uri, **{"global_batch_size": 96, "image": crop, "shuffle": True, **options}
    )


def contents(batches):
    return [{name: values.tobytes() for name, values in batch.items()} for batch in batches]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    """Two epochs of the same samples from a local disk."""
    local = loader(write(tmp_path_factory.mktemp("local")))
    return contents(local), contents(local)


@pytest.fixture
def cache(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("TUPPENCE_CACHE_DIR", str(tmp_path / "cache"))
    cli.env["TUPPENCE_CACHE_DIR"] = str(tmp_path / "cache")
    return tmp_path / "cache/v1"


@pytest.fixture
def remote(bucket, proxy, cache):
    uri = write(f"{bucket.uri}/data")
    proxy.reset()
    return uri


def test_batches_are_those_of_a_local_disk_and_a_second_epoch_fetches_nothing(
    remote, proxy, expected
):
    assert contents(loader(remote)) == expected[0]
    assert proxy.requests < SAMPLES / 20

    again = loader(remote)
    again.set_epoch(1)
    proxy.reset()
    assert contents(again) == expected[1]
    assert proxy.requests == 0


@pytest.mark.parametrize("nodes", [4, 5])
def test_nodes_together_fetch_the_dataset_about_once(
    remote, bucket, proxy, cache, monkeypatch, nodes
):
    for rank in range(nodes):
        monkeypatch.setenv("TUPPENCE_CACHE_DIR", f"{cache}-{rank}")
        list(loader(remote, rank=rank, world_size=nodes))
    assert proxy.bytes_down < 1.1 * sum(bucket.sizes().values())


def test_a_job_resumes_in_mid_epoch_on_another_number_of_machines(remote, expected):
    first = loader(remote, rank=1, world_size=4)
    list(islice(first, 20))
    ranks = [loader(remote, rank=rank, world_size=3) for rank in range(3)]
    for rank in ranks:
        rank.load_state_dict(first.state_dict())
    joined = (
        {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        for parts in zip(*ranks, strict=True)
    )
    assert contents(joined) == expected[0][20:]


def test_failing_requests_and_a_damaged_cache_change_no_batch(remote, proxy, cache, expected):
    proxy.fail = proxy.cut = 0.1
    assert contents(loader(remote)) == expected[0]

    chance = random.Random(0)
    files = sorted(cache.iterdir(), key=lambda path: path.stat().st_size)
    for path in files:
        content = bytearray(path.read_bytes())
        for _ in range(50):
            content[chance.randrange(len(content))] ^= 1
        path.write_bytes(content[: len(content) * 9 // 10])
    files[-2].write_bytes(files[-1].read_bytes())  # Sound blocks, but of another shard.
    assert contents(loader(remote)) == expected[0]

    mended = loader(remote)
    proxy.reset()
    assert (contents(mended), proxy.requests) == (expected[0], 0)


@pytest.mark.parametrize("limit", ["0", "5MB"])
def test_a_small_cache_keeps_to_its_limit(remote, cache, expected, monkeypatch, limit):
    monkeypatch.setenv("TUPPENCE_CACHE_SIZE", limit)
    small = loader(remote)
    assert (contents(small), contents(small)) == expected
    assert sum(path.stat().st_size for path in cache.glob("*")) <= (5e6 if limit == "5MB" else 0)


def test_a_cache_that_cannot_be_written_is_only_slower(remote, cache, expected):
    cache.parent.write_text("a file")
    assert contents(loader(remote)) == expected[0]


def test_stage_fills_the_cache_and_kill_9_leaves_it_usable(cli, remote, proxy, cache, expected):
    proxy.delay = 0.2
    script = f"import tuppence; [*tuppence.Loader({remote!r}, 96, shuffle='full')]"
    with subprocess.Popen([sys.executable, "-c", script]) as reader:
        eventually(lambda: proxy.bytes_down > 500_000)
        reader.kill()
    proxy.delay = 0
    assert not cli.json("data", "stage", remote, env={"TUPPENCE_CACHE_SIZE": "0"})["is_complete"]
    assert cli.json("data", "stage", remote)["is_complete"]
    assert cli.json("data", "stage", remote)["fetched_bytes"] == 0

    staged = loader(remote)
    proxy.reset()
    assert (contents(staged), proxy.requests) == (expected[0], 0)


def test_a_refusal_is_raised_and_the_loader_can_go_on_afterwards(remote, proxy, expected):
    refused = loader(remote)
    proxy.intercept = lambda _: s3_error(403, "AccessDenied")
    with pytest.raises(tuppence.Error, match=r"AccessDenied|denied"):
        list(refused)
    proxy.intercept = None
    assert contents(refused) == expected[0]


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_a_forked_child_has_connections_of_its_own(remote, expected):
    parent = loader(remote)
    next(iter(parent))
    context = multiprocessing.get_context("fork")
    queue = context.Queue()
    child = context.Process(target=lambda: queue.put(contents(parent)))
    child.start()
    assert contents(parent) == queue.get(timeout=120) == expected[0][1:]
    child.join()


def test_ctrl_c_reaches_a_script_that_waits_for_a_failing_store(remote, proxy):
    script = f"import tuppence; d = tuppence.Dataset({remote!r}); print(flush=True); input(); d[0]"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script], text=True, **pipes) as reader:
        reader.stdout.readline()
        proxy.intercept = lambda _: s3_error(503, "SlowDown")
        proxy.reset()
        print(file=reader.stdin, flush=True)
        eventually(lambda: proxy.requests > 4)
        reader.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in reader.communicate(timeout=120)[1]

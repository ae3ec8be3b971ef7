"""`data bench`. Times are checked only against each other, and against delays that a test adds."""

import pytest

import tuppence
from samples import jpeg

QUICK = ("--seconds", 0.2, "--size", 32, "--batch-size", 8)


def write(uri):
    with tuppence.Writer(uri) as writer:
        for n in range(64):
            writer.add(image=jpeg(n, (40, 30)))
    return writer.uri


def test_its_figures_agree_with_each_other_and_with_the_dataset(cli, dataset):
    found = cli.json("data", "bench", dataset, *QUICK, "--threads", 3)
    assert [found[key] for key in ("uri", "threads", "batch_size", "size")] == [dataset, 3, 8, 32]
    assert found["seconds"] >= 0.2
    assert found["images_per_s"] == pytest.approx(found["images"] / found["seconds"])
    assert found["images"] == pytest.approx(50 * found["epochs"], abs=4 * 8)
    assert sum(found["time"].values()) == pytest.approx(1)
    assert min(found["cpu_ms_per_image"], found["first_batch_s"], found["time"]["decode"]) > 0
    assert 0 < found["with_entry_points"] < 1  # A quarter are PNG.


def test_the_standard_job_stays_within_its_memory(cli, tmp_path):
    found = cli.json("data", "bench", write(tmp_path / "data"), "--seconds", 0.5, "--threads", 8)
    assert (found["batch_size"], found["size"]) == (64, 224)
    assert 64 * 3 * 224 * 224 < found["peak_memory_bytes"] < 150e6


def test_it_tells_people_what_limits_it(cli, dataset):
    text = cli("data", "bench", dataset, *QUICK).stdout
    for words in ("images a second", "ms an image", "First batch", "% decode", "limits it"):
        assert words in text


def test_a_slow_store_is_named_as_the_limit(cli, bucket, proxy):
    uri = write(f"{bucket.uri}/data")
    proxy.delay = 0.3
    cli.env["TUPPENCE_CACHE_SIZE"] = "0"
    found = cli.json("data", "bench", uri, "--size", 32, "--batch-size", 8, "--seconds", 1)
    assert found["first_batch_s"] > 0.3
    assert found["limit"] == "fetch", found
    assert "wait for the store" in found["verdict"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--threads", 5000), "threads must be from 1 to 1024"),
        (("--batch-size", 0), "--batch-size"),
        (("--size", 100_000), "pixels"),
        (("--seconds", "soon"), "--seconds"),
    ],
)
def test_bad_flags_are_named(cli, dataset, flags, message):
    assert message in cli("data", "bench", dataset, *flags, status=2).stderr


def test_a_dataset_without_pictures_is_refused(cli, tmp_path):
    with tuppence.Writer(tmp_path / "numbers") as writer:
        writer.add(number=1)
    assert "has no field 'image'" in cli("data", "bench", writer.uri, status=2).stderr

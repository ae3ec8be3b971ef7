"""A job's datasets: pinned from a store, and staged as plain files."""

import hashlib
import json
import threading
from pathlib import Path

import pytest
from torchvision.datasets import ImageFolder

import tuppence
from harness import eventually, outcomes

READ_FOLDER = """
    import hashlib, json, os
    from pathlib import Path
    from torchvision.datasets import ImageFolder

    folder = os.environ["TUPPENCE_DATA_TRAIN"]
    data = ImageFolder(folder)
    samples = [[hashlib.sha256(Path(p).read_bytes()).hexdigest(), n] for p, n in data.samples]
    Path("seen.json").write_text(json.dumps([folder, data.classes, samples]))
    os.symlink(folder, "data")
    os.symlink(data.samples[0][0], "first.jpg")
"""


@pytest.fixture
def remote(cli, bucket, source):
    """The URI of `source`, packed into the bucket."""
    cli.env["TUPPENCE_CACHE_DIR"] = str(cli.shared / "cache")
    cli("data", "pack", source, f"{bucket.uri}/pictures")
    return f"{bucket.uri}/pictures"


def test_a_staged_dataset_is_what_image_folder_saw_before_packing(cli, source, remote):
    job = cli.submit_python(
        READ_FOLDER,
        setup='test -d "$TUPPENCE_DATA_TRAIN/class0" && [[ $TUPPENCE_DATA_PACKED == s3://* ]]',
        data={"train": {"uri": remote, "as": "folder"}, "packed": remote},
        outputs=["*.json", "*.jpg", "data"],
    )
    cli.wait(job)
    assert cli.json("fetch", job, cli.shared / "out")["files"] == ["seen.json"]
    folder, classes, samples = json.loads((cli.shared / "out/seen.json").read_text())
    original = ImageFolder(source)
    assert classes == original.classes
    assert samples == [
        [hashlib.sha256(Path(p).read_bytes()).hexdigest(), n] for p, n in original.samples
    ]
    assert not Path(folder).exists()


def test_a_tag_and_a_split_are_pinned_and_the_job_reads_them_from_s3(cli, remote):
    cli("data", "tag", remote, "prod")
    job = cli.submit(
        """python -c 'import tuppence; print(len(tuppence.Dataset("train")))'
        find "$TUPPENCE_DATA_VAL" -type f | wc -l""",
        data={
            "train": f"{remote}@prod#train=0.8,seed=2",
            "val": {"uri": f"{remote}@prod#val=0.2,seed=2", "as": "folder"},
        },
    )
    pinned = cli.wait(job)["data"]["val"]
    assert pinned == cli.json("data", "show", remote)["uri"] + "#val=0.2,seed=2"
    train, val = map(int, cli.log(job).splitlines()[-2:])
    assert (train + val, val) == (50, len(tuppence.Dataset(pinned)))
    assert 0 < val < train


def test_check_gives_names_and_uris(cli):
    cli.write_job(
        "true", data={"a": {"uri": "packed@prod#val=0.1", "as": "folder"}, "b": "s3://b/c"}
    )
    assert cli.json("check")["data"] == {"a": f"{cli.project}/packed@prod#val=0.1", "b": "s3://b/c"}
    cli.write_job("true", data={"a": {"uri": "packed", "as": "files"}})
    assert "data.a.as: a dataset cannot be given as 'files'" in cli("check", status=2).stderr


def test_a_failure_to_stage_is_the_attempts_reason(cli, source):
    uri = cli.json("data", "pack", source, cli.shared / "packed")["uri"]
    files = [path for path in (cli.shared / "packed").rglob("*") if path.is_file()]
    largest = max(files, key=lambda path: path.stat().st_size)
    largest.unlink()
    job = cli.submit("echo ran", data={"train": {"uri": uri, "as": "folder"}})
    reason = cli.wait(job, status=1)["reason"]
    assert reason.startswith("cannot stage the dataset train: ")
    assert largest.name in reason
    assert "ran\n" not in cli.log(job)


def test_preempt_and_cancel_stop_the_staging(cli, remote, proxy):
    blocker = cli.submit("sleep 1000", resources={"cpus": cli.get("fleets")[0]["machine"]["cpus"]})
    job = cli.submit("echo ran", data={"train": {"uri": remote, "as": "folder"}})
    released = threading.Event()
    proxy.intercept = lambda _: released.wait(120) and None
    cli("cancel", blocker)

    cli.until_logged(job, "staging the dataset train")
    cli("preempt", job)
    cli.until_logged(job, "staging the dataset train", times=2)
    assert outcomes(cli.json("cancel", job)) == ["preempted", "cancelled"]
    released.set()
    assert "ran\n" not in cli.log(job)
    eventually(lambda: not list((cli.home / "attempts").iterdir()))

"""Editing, tags, diff, verify, gc and export, in a folder and in S3."""

import json
import os
import signal
import tarfile
from pathlib import Path

import numpy as np
import pytest
import webdataset
from torchvision.datasets import ImageFolder

import tuppence
from harness import eventually
from pictures import noisy_picture
from samples import by_key, files_in, jpeg, npy, write_files

FILES = {f"{name}/{n}.jpg": jpeg(n + len(name)) for name in ("cat", "horse") for n in range(5)}


@pytest.fixture(params=["folder", "s3"])
def place(request, cli):
    """The address of a dataset of FILES."""
    is_local = request.param == "folder"
    uri = f"{cli.project if is_local else request.getfixturevalue('bucket').uri}/pets"
    cli("data", "pack", write_files(cli.project / "source", FILES), uri)
    return uri


@pytest.fixture
def local(cli):
    cli("data", "pack", write_files(cli.project / "source", FILES), "pets")
    return cli.project / "pets"


def test_an_edit_makes_a_version_and_leaves_the_one_before(cli, place):
    before = by_key(place)
    (cli.project / "fix.csv").write_text(
        "Label;KEY\r\nhorse;cat/0.jpg\r\nant;cat/1.jpg\r\n", "utf-16"
    )
    cli.write("gone.txt", "cat/2.jpg\n\n./horse/0.jpg\n")
    more = {"cat/0.jpg": FILES["cat/0.jpg"], "cat/3.jpg": jpeg(30), "bee/1.jpg": jpeg(31)}
    write_files(cli.project / "more", more)
    options = ("--relabel", "fix.csv", "--remove", "gone.txt", "--add", "more")
    edited = cli.json("data", "edit", place, *options)

    expected = {key: before[key] for key in before.keys() - {"cat/2.jpg", "horse/0.jpg"}}
    expected["cat/0.jpg"] = (FILES["cat/0.jpg"], "horse")
    expected["cat/1.jpg"] = (FILES["cat/1.jpg"], "ant")
    expected |= {"cat/3.jpg": (jpeg(30), "cat"), "bee/1.jpg": (jpeg(31), "bee")}
    assert by_key(edited["uri"]) == by_key(place) == expected
    assert edited["classes"] == ["cat", "horse", "ant", "bee"]
    assert by_key(f"{place}@v1") == before

    diff = cli.json("data", "diff", f"{place}@v1", "@v2")
    assert (diff["added"], diff["changed"]) == (["bee/1.jpg"], ["cat/3.jpg"])
    assert diff["removed"] == ["cat/2.jpg", "horse/0.jpg"]
    assert [change["to"] for change in diff["relabelled"]] == ["horse", "ant"]
    listed = cli.json("data", "ls", place)
    assert listed[1]["change"] == "v1 with 2 relabelled, 2 removed, 1 added, 1 replaced"


def test_relabelling_and_removing_write_under_a_hundredth(cli):
    with tuppence.Writer(cli.project / "packed") as writer:
        for n in range(2000):
            writer.add(key=f"{n}", label=f"c{n // 100}", blob=n.to_bytes(4, "big") * 150)
    before = files_in(cli.project / "packed")
    cli.write("fix.csv", "key,label\n" + "".join(f"{n},c{n % 7}\n" for n in range(0, 2000, 10)))
    cli.write("gone.txt", "".join(f"{n}\n" for n in range(5, 2000, 10)))
    cli("data", "edit", "packed", "--relabel", "fix.csv", "--remove", "gone.txt")
    after = files_in(cli.project / "packed")
    assert before.items() <= after.items()
    assert sum(map(len, after.values())) < 1.01 * sum(map(len, before.values()))


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        (
            "--relabel",
            "key,label\ncat/0.jpg,horse\n9.jpg,cat\n",
            "list:3: no sample has the key '9.jpg'",
        ),
        ("--relabel", "key,label\ncat/0.jpg,Horse\n", "Did you mean 'horse'?"),
        ("--relabel", "key,label\ncat/0.jpg,1\n", "the label 1 is a number"),
        ("--relabel", "key,label\ncat/0.jpg,a\ncat/0.jpg,b\n", "gets 'b' here, and 'a' at list:2"),
        ("--remove", "cat/0.jpg\ncat/9.jpg\n", "list:2: no sample has the key"),
        ("--remove", "\n".join(FILES), "would remove every sample"),
    ],
    ids=range(6),
)
def test_a_bad_edit_changes_nothing(cli, local, option, text, message):
    before = files_in(local)
    cli.write("list", text)
    assert message in cli("data", "edit", local, option, "list", status=2).stderr
    assert files_in(local) == before


def test_writers_at_once_keep_each_others_work(cli, place):
    edits = []
    for n in range(4):
        cli.write(f"{n}.csv", f"key,label\ncat/{n}.jpg,horse\n")
        write_files(cli.project / f"more{n}", {f"new{n}/1.jpg": jpeg(n)})
        edits.append(cli.start("data", "edit", place, "--relabel", f"{n}.csv", "--add", f"more{n}"))
    for edit in edits:
        errors = edit.communicate()[1]
        assert edit.returncode == 0, errors
    samples = by_key(place)
    assert [samples[f"cat/{n}.jpg"][1] for n in range(5)] == ["horse"] * 4 + ["cat"]
    assert [samples[f"new{n}/1.jpg"] for n in range(4)] == [(jpeg(n), f"new{n}") for n in range(4)]


def test_an_edit_of_an_old_version_does_not_hide_newer_work(cli, local):
    cli("data", "edit", local, "--remove", cli.write("a", "cat/0.jpg"))
    aside = cli.json("data", "edit", f"{local}@v1", "--remove", cli.write("b", "cat/1.jpg"))
    assert "v3 is kept aside" in aside["warnings"][0]
    assert FILES.keys() - by_key(aside["uri"]).keys() == {"cat/1.jpg"}
    assert FILES.keys() - by_key(local).keys() == {"cat/0.jpg"}


def test_a_tag_moves_and_a_job_keeps_the_version_that_it_was_given(cli, place):
    cli("data", "tag", place, "prod")
    script = (
        'until [ -e "$SHARED/go" ]; do sleep 0.05; done; tuppence data show --json $TUPPENCE_DATA_D'
    )
    job = cli.submit(script, data={"d": f"{place}@prod"})
    cli("data", "edit", place, "--remove", cli.write("a", "cat/0.jpg"))
    assert len(tuppence.Dataset(f"{place}@prod")) == 10
    cli("data", "tag", f"{place}@v2", "prod")
    assert len(tuppence.Dataset(f"{place}@prod")) == 9

    (cli.shared / "go").touch()
    cli.wait(job)
    assert json.loads(cli.log(job))["version"] == 1
    assert "has no tag test" in cli("data", "show", f"{place}@test", status=2).stderr
    assert "cannot be a tag" in cli("data", "tag", place, "v7", status=2).stderr


def test_gc_frees_only_what_removed_versions_alone_needed(cli, place):
    write_files(cli.project / "source", {"cat/9.jpg": jpeg(9)})
    cli("data", "tag", place, "prod")
    cli("data", "pack", "source", place)
    assert cli.json("data", "gc", place)["objects"] == 0
    assert "has the tag 'prod'" in cli("data", "rm", f"{place}@v1", status=1).stderr
    assert "is the latest" in cli("data", "rm", place, status=1).stderr

    cli("data", "tag", "--remove", place, "prod")
    cli("data", "rm", f"{place}@v1")
    assert cli.json("data", "gc", place, "--dry-run") == cli.json("data", "gc", place) | {
        "objects": 3
    }
    assert cli.json("data", "gc", place)["objects"] == 0
    assert cli.json("data", "verify", place)["ok"]
    assert [version["version"] for version in cli.json("data", "ls", place)] == [2]


def test_a_pack_survives_gc_and_resumes_after_kill_9(cli, bucket):
    source = cli.project / "source/a"
    source.mkdir(parents=True)
    noisy_picture(600, 600, 0).save(cli.project / "one.bmp")
    for n in range(500):
        os.link(cli.project / "one.bmp", source / f"{n}.bmp")
    uri = f"{bucket.uri}/big"
    with cli.start("data", "pack", "source", uri, "--threads", 1) as pack:
        eventually(lambda: bucket.sizes("big/packs"), "a first shard")
        pack.send_signal(signal.SIGSTOP)
        assert cli.json("data", "gc", uri, "--keep-unfinished", 0)["is_busy"]
        pack.kill()
    assert "there is no dataset" in cli("data", "show", uri, status=2).stderr

    resumed = cli.json("data", "pack", "source", uri)
    assert resumed["samples"] == 500 > resumed["resumed"] > 0
    assert cli.json("data", "verify", uri)["ok"]
    assert not bucket.sizes("big/packs")


def test_verify_names_what_is_damaged_and_gc_will_not_guess(cli, local):
    manifest, data = sorted(local.glob("objects/*/*"), key=lambda path: path.stat().st_size)[-2:]
    data.write_bytes(b"x" + data.read_bytes()[1:])
    (problem,) = cli.json("data", "verify", local, status=1)["problems"]
    assert (problem["problem"], problem["samples"]) == ("it is damaged", ["cat/0.jpg"])

    data.unlink()
    assert "it is missing" in cli("data", "verify", local, status=1).stdout
    cli("data", "pack", "source", local)
    cli("data", "verify", local)

    manifest.write_text("{}")
    assert "Nothing has been removed" in cli("data", "gc", local, status=1).stderr
    assert data.exists()


def test_export_gives_back_the_files_in_the_folders_of_their_classes(cli, place):
    cli("data", "export", place, "out")
    assert files_in(cli.project / "out") == FILES
    assert "is not an empty folder" in cli("data", "export", place, "out", status=2).stderr

    cli("data", "edit", place, "--relabel", cli.write("a.csv", "key,label\ncat/0.jpg,horse\n"))
    cli("data", "export", place, "edited", "--format", "folder")
    folder = ImageFolder(cli.project / "edited", loader=lambda path: Path(path).read_bytes())
    assert sorted(folder) == sorted((s["image"], s["label"]) for s in tuppence.Dataset(place))


def test_no_key_leads_export_out_of_its_folder(cli):
    keys = ["../../up.jpg", f"{cli.shared}/root.jpg", "same", "same", ".."]
    writer = tuppence.Writer(cli.project / "packed")
    for n, key in enumerate(keys):
        writer.add(key=key, image=jpeg(n), label="../odd")
    with pytest.warns(UserWarning, match="1 sample has the key of an earlier one"):
        writer.close()
    cli("data", "export", "packed", "deep/er/out")
    cli("data", "export", "packed", "tars", "--format", "webdataset")
    assert sorted(files_in(cli.project / "deep/er/out").values()) == sorted(map(jpeg, range(5)))
    with tarfile.open(cli.project / "tars/shard-000000.tar") as tar:
        assert not any(name.startswith("/") or ".." in name.split("/") for name in tar.getnames())


def test_webdataset_reads_an_export_and_packing_it_gives_the_same(cli, bucket):
    keys = ["b/x.1.JPG", "b/x.2.JPG", "a/猫.jpg", "a/猫.png"]
    with tuppence.Writer(cli.project / "packed", classes=["10", "2"]) as writer:
        for n, key in enumerate(keys):
            writer.add(key=key, image=jpeg(n), label=n % 2, txt=f"é{n}", boxes=np.eye(n))
    cli("data", "export", "packed", "out", "--format", "webdataset")
    read = list(
        webdataset.WebDataset(str(cli.project / "out/shard-000000.tar"), shardshuffle=False)
    )
    assert [sample.get("jpg") or sample["png"] for sample in read] == [jpeg(n) for n in range(4)]
    assert (read[3]["cls"], read[3]["txt"], read[3]["boxes.npy"]) == (
        b"1",
        "é3".encode(),
        npy(np.eye(3)),
    )

    cli("data", "export", "packed", f"{bucket.uri}/out", "--format", "webdataset")
    again = cli.json("data", "pack", f"{bucket.uri}/out", "again")
    assert (by_key(again["uri"]), again["classes"]) == (by_key(writer.uri), ["10", "2"])


def test_adding_lines_without_keys_replaces_none_and_may_bring_a_higher_label(cli):
    cli("data", "pack", cli.write("a.jsonl", '{"text": "a", "label": 0}'), "packed")
    cli("data", "edit", "packed", "--add", cli.write("a.jsonl", '{"text": "b", "label": 1}'))
    samples = tuppence.Dataset(cli.project / "packed")
    assert [(sample["text"], sample["label"]) for sample in samples] == [("a", 0), ("b", 1)]


def test_samples_without_pictures_cannot_join_those_with(cli, local):
    lines = cli.write("a.jsonl", '{"text": "a", "label": "cat"}')
    assert "there is no picture" in cli("data", "edit", local, "--add", lines, status=2).stderr


def test_a_repair_keeps_the_edits_and_a_pack_says_that_it_does_not(cli, local):
    edited = cli.json("data", "edit", local, "--remove", cli.write("a", "cat/0.jpg"))
    max(local.glob("objects/*/*"), key=lambda path: path.stat().st_size).unlink()
    cli("data", "pack", "--repair", "source", local)
    assert cli.json("data", "verify", local)["uri"] == edited["uri"]
    assert "v2 was an edit" in cli.json("data", "pack", "source", local)["warnings"][0]


def test_image_folder_gives_an_export_the_same_numbers_or_export_says_so(cli):
    with tuppence.Writer(cli.project / "packed") as writer:
        for n in range(12):
            writer.add(key=f".hidden/{n}", image=jpeg(n), label=n)
    assert cli.json("data", "export", "packed", "out")["warnings"] == []
    assert ImageFolder(cli.project / "out").targets == list(range(12))
    assert cli.json("data", "pack", "out", "again")["samples"] == 12

    with tuppence.Writer(cli.project / "packed", classes=["b", "a"]) as writer:
        writer.add(image=jpeg(0), label="a")
    assert len(cli.json("data", "export", "packed", "unsorted")["warnings"]) == 2

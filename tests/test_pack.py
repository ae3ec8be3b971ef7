import os
import pickle
import pty
import subprocess

import pytest
from torchvision.datasets import ImageFolder

import tuppence
from pictures import noisy_picture, write_class_folders


def test_samples_and_labels_match_image_folder(cli, pack):
    source = write_class_folders(cli.project / "source", 6)
    for name in ("Zebra/b.JPG", "Zebra/a/z.png", "Zebra/a-b/y.png", "Zebra/a/b/x.png", "猫/é.jpeg"):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        noisy_picture(9, 9, 0).save(source / name)

    packed, expected = tuppence.Dataset(pack(source)), ImageFolder(source)
    assert packed.classes == expected.classes
    assert [(str(source / s["key"]), s["label"]) for s in packed] == expected.samples
    assert all(s["image"] == (source / s["key"]).read_bytes() for s in packed)


def test_a_change_makes_a_new_version_and_leaves_the_old(cli):
    source = write_class_folders(cli.project / "source", 6)
    first = cli.json("data", "pack", source, "packed")
    assert cli.json("data", "pack", source, "packed") == first

    next(source.glob("*/*")).unlink()
    second = cli.json("data", "pack", source, "packed")
    assert (first["version"], second["version"]) == (1, 2)
    assert len(tuppence.Dataset(first["uri"])) == 6
    assert cli.json("data", "show", "packed@v1")["uri"] == first["uri"]
    assert cli.json("data", "show", "packed")["uri"] == second["uri"]
    assert "Its newest is v2" in cli("data", "show", "packed@v3", status=2).stderr


@pytest.fixture
def damaged(cli):
    source = write_class_folders(cli.project / "source", 6)
    (source / "class0/cut.jpg").write_bytes((source / "class0/0000.jpg").read_bytes()[:900])
    (source / "class0/cut.png").write_bytes((source / "class0/0003.png").read_bytes()[:900])
    (source / "class1/empty.jpg").touch()
    (source / "class1/page.jpg").write_text("<html>Not found</html>")
    (source / "class1/.DS_Store").write_text("litter")
    (source / "class2/loop").symlink_to(source)
    (source / "README").write_text("loose")
    return source


def test_each_damaged_file_is_skipped_and_named(cli, damaged):
    result = cli.json("data", "pack", damaged, "packed")
    assert result["samples"] == 6
    assert {entry["path"]: entry["reason"] for entry in result["skipped"]} == {
        "README": "not in a class folder",
        "class0/cut.jpg": "damaged JPEG (Premature end of JPEG file)",
        "class0/cut.png": "damaged PNG (the file is cut short)",
        "class1/empty.jpg": "the file is empty",
        "class1/page.jpg": "not a JPEG, PNG, WebP, TIFF or BMP picture",
        "class2/loop": "a link to a folder that it is in",
    }


def test_strict_stops_and_publishes_nothing(cli, damaged):
    message = cli("data", "pack", damaged, "packed", "--strict", status=2).stderr
    assert "class0/cut.jpg: damaged JPEG" in message
    assert "without --strict" in message
    assert not (cli.project / "packed").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("missing", "packed"), "missing does not exist"),
        (("empty", "packed"), "has no pictures to pack"),
        (("empty", "empty"), "is the source itself"),
        (("empty", "packed@v1"), "versions never change"),
        (("empty", "ftp://host/packed"), "cannot reach ftp://host/packed"),
    ],
)
def test_bad_arguments_write_nothing(cli, arguments, message):
    (cli.project / "empty").mkdir()
    assert message in cli.json("data", "pack", *arguments, status=2)["error"]["message"]
    assert [path.name for path in cli.project.rglob("*")] == ["empty"]


def test_a_dataset_inside_its_source_is_not_packed_into_itself(cli):
    source = write_class_folders(cli.project / "source", 6)
    first = cli.json("data", "pack", source, source / "packed")
    assert cli.json("data", "pack", source, source / "packed") == first


def test_a_terminal_gets_a_progress_bar(cli, source):
    screen, terminal = pty.openpty()
    command = ["tuppence", "data", "pack", source, cli.project / "packed"]
    subprocess.run(command, env=cli.env, stderr=terminal, check=True)
    assert "100% 50/50" in os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)


def test_a_dataset_is_a_sequence_that_pickles(dataset):
    samples = pickle.loads(pickle.dumps(tuppence.Dataset(dataset)))
    assert samples[-1] == samples[49]
    with pytest.raises(IndexError):
        samples[50]


def test_a_missing_dataset_is_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="there is no dataset at"):
        tuppence.Dataset(tmp_path / "nothing")

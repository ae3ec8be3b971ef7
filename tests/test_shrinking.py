"""`--max-side`, against Pillow."""

import io
import os

import numpy as np
import pytest
from PIL import Image, ImageOps

import tuppence
from pictures import noisy_picture
from samples import by_key, files_in, jpeg, write_files

LOSSY = {"max_side": 64, "quality": 90}


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def opened(content):
    return Image.open(io.BytesIO(content))


def turned(number):
    exif = Image.Exif()
    exif[0x0112] = number
    return saved(noisy_picture(200, 120, number), "JPEG", exif=exif)


def translucent():
    picture = noisy_picture(200, 120, 0)
    picture.putalpha(Image.linear_gradient("L").resize(picture.size))
    return saved(picture, "PNG")


# Each with the size and mode that it must get.
LARGE = {
    "a/wide.JPEG": (jpeg(0, (301, 150)), (64, 32), "RGB"),
    "a/just-over.jpg": (jpeg(1, (64, 65)), (63, 64), "RGB"),
    "a/progressive.jpg": (
        saved(noisy_picture(90, 500, 2), "JPEG", progressive=True),
        (12, 64),
        "RGB",
    ),
    "a/thread.bmp": (saved(noisy_picture(900, 2, 3), "BMP"), (64, 1), "RGB"),
    "b/grey.png": (saved(noisy_picture(128, 128, 4).convert("L"), "PNG"), (64, 64), "L"),
    "b/alpha.png": (translucent(), (64, 38), "RGB"),
    "b/mirrored.jpg": (turned(2), (64, 38), "RGB"),
    "b/sideways.jpg": (turned(6), (38, 64), "RGB"),
}
SMALL = {"a/at-limit.jpg": jpeg(5, (64, 64)), "b/small.png": saved(noisy_picture(9, 9, 6), "PNG")}


@pytest.fixture
def photos(cli):
    large = {key: content for key, (content, _, _) in LARGE.items()}
    return write_files(cli.project / "photos", large | SMALL)


def pictures_in(uri):
    return {key: content for key, (content, _) in by_key(uri).items()}


def as_pillow_shrinks(content, size, mode, quality):
    shown = ImageOps.exif_transpose(opened(content)).convert("RGBA")
    opaque = Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown).convert(mode)
    shrunk = opaque.resize(size, Image.Resampling.BICUBIC)
    subsampling = "4:4:4" if quality >= 90 or mode == "L" else "4:2:0"
    return opened(saved(shrunk, "JPEG", quality=quality, subsampling=subsampling))


@pytest.mark.parametrize("quality", [100, 60])
def test_large_pictures_shrink_as_in_pillow_and_small_ones_keep_their_bytes(cli, photos, quality):
    packed = cli.json("data", "pack", photos, "set", "--max-side", 64, "--quality", quality)
    stored = pictures_in(packed["uri"])
    assert {key: stored[key] for key in SMALL} == SMALL
    for key, (content, size, mode) in LARGE.items():
        ours, theirs = opened(stored[key]), as_pillow_shrinks(content, size, mode, quality)
        assert (ours.format, ours.size, ours.mode) == ("JPEG", size, mode), key
        assert ours.quantization == theirs.quantization
        assert "progressive" not in ours.info
        assert not ours.getexif()
        assert np.abs(np.asarray(ours, int) - np.asarray(theirs, int)).mean() < 1, key
    assert opened(stored["b/sideways.jpg"]).info["comment"] == b"Shrunk by Tuppence from 120x200"


def test_a_shrunk_png_gets_entry_points_and_loads_as_pillow_decodes_it(cli):
    write_files(cli.project / "source", {"a.png": saved(noisy_picture(900, 600, 0), "PNG")})
    packed = cli.json("data", "pack", "source", "set", "--max-side", 450)
    content = tuppence.Dataset(packed["uri"])[0]["image"]
    assert 1.01 < packed["bytes"] / len(content) < 1.05
    (batch,) = tuppence.Loader(packed["uri"], batch_size=1)
    assert np.array_equal(batch["image"][0].transpose(1, 2, 0), opened(content))


def test_a_version_says_that_it_is_lossy(cli, photos):
    said = "8 pictures shrunk to 64 pixels at quality 90"
    assert f"lossy: {said}" in cli("data", "pack", photos, "set", "--max-side", 64).stderr
    assert said in cli("data", "show", "set").stdout
    assert cli.json("data", "show", "set")["shrunk"] == [LOSSY | {"pictures": 8}]

    cli("data", "edit", "set", "--remove", cli.write("list", "b/grey.png"))
    assert f"up to {said}" in cli("data", "show", "set").stdout


def test_each_limit_makes_its_own_version_and_one_that_shrinks_nothing_is_lossless(cli, photos):
    def pack(*options):
        return cli.json("data", "pack", photos, "set", *options)

    lossless = pack()
    assert lossless["shrunk"] == []
    assert pack("--max-side", 900) == lossless
    assert "Lossy" not in cli("data", "show", "set").stdout
    assert pack("--max-side", 64, "--threads", 1) == pack("--max-side", 64, "--threads", 3)
    assert pack("--max-side", 65)["version"] == 3
    assert pack("--max-side", 65, "--quality", 91)["version"] == 4


def test_a_pack_goes_on_only_from_one_with_the_same_limit(cli):
    source = write_files(cli.project / "source", {"0.jpg": jpeg(0, (30, 30)), "z.jpg": b"damaged"})
    (cli.project / "small.jpg").write_bytes(jpeg(1) + bytes(1_000_000))
    for n in range(165):  # Over the most that a shard holds.
        os.link(cli.project / "small.jpg", source / f"a{n}.jpg")
    cli("data", "pack", source, "set", "--max-side", 20, "--strict", status=2)

    for options, side, resumes in [
        ([], 30, False),
        (["--max-side", 21], 21, False),
        (["--max-side", 20], 20, True),
    ]:
        packed = cli.json("data", "pack", source, "set", *options)
        assert (packed["resumed"] > 0) == resumes
        assert opened(tuppence.Dataset(packed["uri"])[0]["image"]).size == (side, side)
    assert packed["shrunk"] == [{"max_side": 20, "quality": 90, "pictures": 1}]


def test_an_edit_shrinks_what_it_adds(cli, photos):
    cli("data", "pack", photos, "set", "--max-side", 64)
    assert cli.json("data", "edit", "set", "--add", photos, "--max-side", 64)["replaced"] == 0

    more = write_files(cli.project / "more", {"a/new.jpg": jpeg(0, (100, 100))})
    edited = cli.json("data", "edit", "set", "--add", more, "--max-side", 32)
    assert edited["shrunk"] == [LOSSY | {"pictures": 8}, LOSSY | {"max_side": 32, "pictures": 1}]
    assert opened(pictures_in(edited["uri"])["a/new.jpg"]).size == (32, 32)

    edited = cli.json("data", "edit", "set", "--add", more)
    assert (edited["replaced"], edited["shrunk"]) == (1, [LOSSY | {"pictures": 8}])
    assert "added at their full size" in edited["warnings"][0]
    refused = cli("data", "edit", "set", "--remove", "list", "--max-side", 32, status=2)
    assert "only to the pictures of --add" in refused.stderr


def test_export_names_shrunk_pictures_as_jpegs(cli, photos):
    stored = pictures_in(cli.json("data", "pack", photos, "set", "--max-side", 64)["uri"])
    cli("data", "export", "set", "out")
    renamed = {key: key[:-3] + "jpg" for key in ("a/thread.bmp", "b/grey.png", "b/alpha.png")}
    assert files_in(cli.project / "out") == {renamed.get(key, key): stored[key] for key in stored}

    cli("data", "export", "set", "shards", "--format", "webdataset")
    assert pictures_in(cli.json("data", "pack", "shards", "again")["uri"]) == stored


def test_a_damaged_large_picture_is_skipped(cli, photos):
    write_files(photos, {"a/cut.jpg": jpeg(0, (200, 200))[:-2000]})
    (skipped,) = cli.json("data", "pack", photos, "set", "--max-side", 64)["skipped"]
    assert skipped["path"] == "a/cut.jpg"
    assert "damaged JPEG" in skipped["reason"]


def test_masks_are_refused_and_other_fields_are_warned_of(cli, photos):
    cli.write("masks.csv", "path,mask\nphotos/b/sideways.jpg,photos/b/alpha.png\n")
    refused = cli("data", "pack", "masks.csv", "set", "--max-side", 64, status=1)
    assert "'mask' has the size of the picture" in refused.stderr
    assert not cli.json("data", "pack", "masks.csv", "set", "--max-side", 200)["warnings"]

    cli.write("boxes.csv", "path,left,top\nphotos/b/sideways.jpg,3,4\n")
    (warning,) = cli.json("data", "pack", "boxes.csv", "set", "--max-side", 64)["warnings"]
    assert "in 'left', 'top' no longer fit" in warning


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--max-side", "0"], "from 1 to 65500, not '0'"),
        (["--max-side", "65501"], "from 1 to 65500"),
        (["--max-side", "64x64"], "not '64x64'"),
        (["--max-side", "64", "--quality", "0.9"], "the quality must be a whole number"),
        (["--quality", "90"], "no maximum side"),
    ],
)
def test_bad_options_are_refused(cli, photos, options, said):
    assert said in cli("data", "pack", photos, "set", *options, status=2).stderr
    assert not (cli.project / "set").exists()


def test_a_writer_shrinks_as_pack_does(cli, photos):
    packed = cli.json("data", "pack", photos, "set", "--max-side", 64, "--quality", 80)
    writer = tuppence.Writer(cli.project / "written", max_side=np.int64(64), quality=80)
    for key in LARGE | SMALL:
        writer.add(key=key, image=photos / key, label=key[0], boxes=np.zeros((1, 4)))
    with pytest.raises(tuppence.Error, match="'mask' has the size of the picture"):
        writer.add(image=noisy_picture(99, 70, 0), mask=Image.new("L", (99, 70)))
    with pytest.warns(UserWarning, match="in 'boxes' no longer fit"):
        writer.close()
    assert by_key(writer.uri) == by_key(packed["uri"])
    assert cli.json("data", "show", writer.uri)["shrunk"] == packed["shrunk"]

    for bad in (0, 2**32 + 64, 64.5, True):
        with pytest.raises(tuppence.InputError, match="the maximum side must be"):
            tuppence.Writer(cli.project / "never", max_side=bad)

"""Files as people have them, against Pillow, and damaged ones."""

import io
import json
import random
import re
import struct
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageOps

import tuppence
from picture_files import (
    bmp,
    bmp_rows,
    interlaced_png,
    patched,
    png,
    png_chunk,
    saved,
    tiff,
    without_segments,
)
from pictures import noisy_picture
from tuppence import transforms

SIZE = (37, 21)
RGB = noisy_picture(*SIZE, seed=0)
OTHER = noisy_picture(*SIZE, seed=1)
RGBA = Image.merge("RGBA", [*RGB.split(), OTHER.getchannel(0).point(lambda level: 2 * level - 99)])
CMYK = Image.merge("CMYK", RGBA.split())
DEEP = np.asarray(RGBA).astype(">u2") * 257


def jpegs():
    for mode in ("RGB", "L"):
        for progressive in (False, True):
            yield f"{mode}-{progressive}", saved(RGB.convert(mode), "JPEG", progressive=progressive)
    # In a square of whole MCUs, the same blocks can be declared to lie in another shape.
    for subsampling, shapes in enumerate([[0x11], [0x21, 0x12], [0x22, 0x41, 0x14]]):
        file = saved(noisy_picture(64, 64, 0), "JPEG", subsampling=subsampling)
        for shape in shapes:
            yield f"chroma-{shape:x}", patched(file, file.index(b"\xff\xc0") + 11, bytes([shape]))
    cmyk = saved(CMYK, "JPEG")
    yield "cmyk", cmyk
    yield "cmyk-unmarked", without_segments(cmyk, 0xEE)
    yield "ycck", patched(cmyk, cmyk.index(b"Adobe") + 11, b"\2")
    yield "rgb-coded", saved(RGB, "JPEG", keep_rgb=True)
    yield "no-huffman-tables", without_segments(saved(RGB, "JPEG"), 0xC4)


def pngs():
    for picture in (RGB, RGBA, RGBA.convert("LA"), RGB.convert("L"), RGB.convert("1")):
        yield picture.mode, saved(picture, "PNG")
    yield "palette", saved(RGB.quantize(13), "PNG")
    yield "palette-alpha", saved(RGBA.quantize(), "PNG")
    yield "clear-colour", saved(RGB, "PNG", transparency=RGB.getpixel((3, 3)))
    yield "interlaced", interlaced_png(np.asarray(RGB))
    yield "16-grey", png(SIZE, 16, 0, DEEP[..., 0])
    yield "16-rgb", png(SIZE, 16, 2, DEEP[..., :3])
    yield "16-alpha", png(SIZE, 16, 6, DEEP)


def webps():
    for picture in (RGB, RGBA):
        for lossless in (False, True):
            name = f"{picture.mode}-{lossless}"
            yield name, saved(picture, "WEBP", lossless=lossless)
    yield "animation", saved(RGB, "WEBP", save_all=True, append_images=[OTHER.copy()])
    inset = Image.new("RGBA", SIZE)
    inset.paste(RGB.crop((0, 0, 9, 7)), (6, 4))
    yield (
        "small-frame",
        saved(inset, "WEBP", save_all=True, append_images=[RGBA.copy()], lossless=True),
    )


def tiffs():
    for compression in (
        "raw",
        "packbits",
        "tiff_lzw",
        "tiff_adobe_deflate",
        "jpeg",
        "lzma",
        "zstd",
    ):
        yield compression, saved(RGB, "TIFF", compression=compression, strip_size=1000)
    for compression in ("raw", "group3", "group4"):
        yield f"1-{compression}", saved(RGB.convert("1"), "TIFF", compression=compression)
    for picture in (RGB.convert("L"), RGB.quantize(), RGBA, RGBA.convert("LA"), CMYK):
        yield picture.mode, saved(picture, "TIFF")
    yield "ycbcr", saved(RGB.convert("YCbCr"), "TIFF", compression="jpeg")
    yield "pages", saved(RGB, "TIFF", save_all=True, append_images=[OTHER.copy()])
    yield "big", saved(RGB, "TIFF", big_tiff=True)
    yield "tiles", tiff(np.asarray(RGB), tile=16)
    yield "planes", tiff(np.asarray(RGBA), planar=True, tags={338: [2]})
    yield "premultiplied", tiff(np.asarray(RGBA.convert("RGBa")), tags={338: [1]})
    yield "spare-channel", tiff(np.asarray(RGBA), tags={338: [0]})
    yield "white-is-zero", tiff(np.asarray(RGB)[..., :1], tags={262: [0]})
    yield "16-grey", tiff(DEEP[..., :1])
    yield "16-rgb", tiff(DEEP[..., :3], tile=32)
    yield "16-alpha", tiff(DEEP, tags={338: [2]})


def bmps():
    for picture in (RGB, RGBA, RGB.quantize(), RGB.convert("1")):
        yield picture.mode, saved(picture, "BMP")
    bgra = np.asarray(RGBA)[..., [2, 1, 0, 3]]
    pairs = bgra[..., :2].copy().view("<u2")
    palette = np.asarray(OTHER).tobytes()[:1024]
    masks = struct.pack("<4I", 0xFF0000, 0xFF00, 0xFF, 0xFF000000)
    yield "top-down", bmp((SIZE[0], -SIZE[1]), 24, bmp_rows(bgra[..., :3]))
    yield "os2", bmp(SIZE, 8, bmp_rows(bgra[..., 0]), table=palette[:768], header=12)
    yield "4", bmp(SIZE, 4, bmp_rows(bgra[:, :19, 0]), table=palette[:64])
    yield "555", bmp(SIZE, 16, bmp_rows(pairs))
    yield "565", bmp(SIZE, 16, bmp_rows(pairs), 3, struct.pack("<3I", 0xF800, 0x7E0, 0x1F))
    yield "alpha", bmp(SIZE, 32, bmp_rows(bgra), 3, masks, header=124)
    runs = bytes.fromhex(
        "0512 0003 31425300 0000  0008 0102030405060708 0000  0227 0000  0809 0001"
    )
    yield "runs-8", bmp((8, 4), 8, runs, 1, palette)
    runs = bytes.fromhex("0312 0006 31425300 0000  09ab 0001")
    yield "runs-4", bmp((9, 2), 4, runs, 2, palette[:64])


KINDS = {"JPEG": jpegs, "PNG": pngs, "WEBP": webps, "TIFF": tiffs, "BMP": bmps}


def as_shown(file, turned=True):
    picture = Image.open(io.BytesIO(file))
    if picture.mode.startswith("I;16"):
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    picture = (ImageOps.exif_transpose(picture) if turned else picture).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def write(cli, files):
    """Every name ends in .JPEG, as do those of ImageNet's PNGs."""
    (cli.project / "source/a").mkdir(parents=True)
    for name, file in files.items():
        (cli.project / f"source/a/{name}.JPEG").write_bytes(file)


def load(uri, **options):
    """Gives the loader's picture for the bytes of each file."""
    loader = tuppence.Loader(uri, batch_size=1, **options)
    return {
        loader.dataset[batch["index"][0]]["image"]: batch["image"][0].transpose(1, 2, 0)
        for batch in loader
    }


def pack_all(cli, files):
    write(cli, files)
    return cli.json("data", "pack", "source", "packed", "--strict")["uri"]


def refusals(cli, files):
    """Packs the files beside a sound one, and gives the reason for each that was skipped."""
    write(cli, {"sound": saved(RGB, "PNG"), **files})
    skipped = cli.json("data", "pack", "source", "packed")["skipped"]
    return {entry["path"][2:-5]: entry["reason"] for entry in skipped}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_decodes_as_in_pillow(cli, kind):
    files = dict(KINDS[kind]())
    files["one-pixel"] = saved(RGB.crop((0, 0, 1, 1)), kind)
    files["trailing-bytes"] = saved(OTHER, kind) + b"\xff\xd8 and more"
    pictures = load(pack_all(cli, files))
    for name, file in files.items():
        # These are scaled or multiplied on the way, and Pillow rounds differently.
        slack = 1 if name in ("555", "565", "CMYK", "premultiplied") else 0
        np.testing.assert_allclose(pictures[file], as_shown(file), atol=slack, err_msg=name)


@pytest.mark.parametrize("kind", KINDS)
def test_a_crop_of_every_kind_is_that_part_of_the_whole(cli, kind):
    uri = pack_all(cli, dict(KINDS[kind]()))
    wholes = load(uri)
    for file, crop in load(uri, image=[transforms.CenterCrop((2, 5))]).items():
        top, left = (
            round((side - part) / 2) for side, part in zip(wholes[file].shape, (2, 5), strict=False)
        )
        np.testing.assert_array_equal(crop, wholes[file][top : top + 2, left : left + 5])


def test_bmp_oddities_are_shown_as_browsers_show_them(cli):
    masks = struct.pack("<4I", 0xFF, 0xFF00, 0xFF0000, 0xFF000000)
    unused_alpha = bmp((1, 1), 32, bytes([1, 2, 3, 0]), 3, masks, header=108)
    greys = b"".join(bytes([10 * place] * 4) for place in range(1, 4))
    # A move, a run that passes the edge, and a colour that is not in the palette.
    runs = bmp((3, -3), 8, bytes.fromhex("0002 0101 0502 0000 0109 0001"), 1, greys)
    pictures = load(pack_all(cli, {"alpha": unused_alpha, "runs": runs}))
    assert pictures[unused_alpha].tolist() == [[[1, 2, 3]]]
    assert pictures[runs][..., 0].tolist() == [[10, 10, 10], [10, 30, 30], [0, 10, 10]]


def with_orientation(picture, kind, number, byte_order="<"):
    exif = Image.Exif()
    exif.endian = byte_order
    exif[0x010F], exif[0x0112] = "A camera", number
    return saved(picture, kind, exif=exif, **({"quality": 95} if kind == "JPEG" else {}))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_pictures_are_turned_before_the_transforms(cli, kind):
    picture = noisy_picture(201, 75, 0)
    files = {n: with_orientation(picture, kind, n, "<>"[n % 2]) for n in range(1, 9)}
    uri = pack_all(cli, files)
    wholes, crops = load(uri), load(uri, image=[transforms.CenterCrop((31, 51))])
    for file in files.values():
        shown = as_shown(file)
        np.testing.assert_array_equal(wholes[file], shown)
        left, top = (shown.width - 51) // 2, (shown.height - 31) // 2
        np.testing.assert_array_equal(crops[file], shown.crop((left, top, left + 51, top + 31)))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_rotation_can_be_turned_off(cli, kind):
    files = {number: with_orientation(RGB, kind, number) for number in range(1, 9)}
    pictures = load(pack_all(cli, files), exif_rotation=False)
    for file in files.values():
        np.testing.assert_array_equal(pictures[file], as_shown(files[1]))


def test_damaged_exif_leaves_a_picture_upright(cli):
    sound = with_orientation(RGB, "JPEG", 6)
    start = sound.index(b"Exif") + 6
    files = {
        "far": patched(sound, start + 4, b"\xff" * 4),
        "unknown": with_orientation(RGB, "JPEG", 9),
    }
    for picture in load(pack_all(cli, files)).values():
        np.testing.assert_array_equal(picture, as_shown(sound, turned=False))


def test_what_is_not_decoded_is_refused_by_name(cli):
    progressive = saved(RGB, "JPEG", progressive=True)
    first_scan = progressive[progressive.index(b"\xff\xda") : progressive.index(b"\xff\xc4", 300)]
    files = {
        "GIF": saved(RGB, "GIF"),
        "AVIF": b"\0\0\0\x20ftypavif" + bytes(20),
        "HEIC": b"\0\0\0\x18ftypheic" + bytes(12),
        "JPEG XL": b"\xff\x0a" + bytes(20),
        "JPEG 2000": saved(RGB, "JPEG2000"),
        "JBIG": tiff(np.asarray(RGB), tags={259: [34661]}),
        "floating-point": saved(RGB.convert("F"), "TIFF"),
        "alpha": tiff(DEEP[..., :2], tags={338: [2]}),
        "unsupported TIFF": tiff(DEEP, tags={262: [5]}),  # 16-bit CMYK.
        "compression 5": bmp(SIZE, 24, saved(RGB, "PNG"), 5),
        "over 100 scans": progressive.replace(first_scan, first_scan * 101),
        "not a JPEG, PNG, WebP, TIFF or BMP picture": b"BMW and other makes of car",
    }
    reasons = refusals(cli, files)
    for name in files:
        assert name in reasons[name]


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_that_is_cut_short_is_refused(cli, kind):
    files = {
        f"{name}-{length}": file[:length]
        for name, file in KINDS[kind]()
        if name != "pages"  # Its first page is whole long before its end.
        for length in range(20, len(file) - 16, len(file) // 12)
    }
    reasons = refusals(cli, files)
    assert reasons.keys() == files.keys()
    assert all("cut short" in reason or "Premature end" in reason for reason in reasons.values())


def claiming(width, height):
    """Small files whose headers claim this size."""
    jpeg = saved(RGB, "JPEG")
    progressive = saved(RGB, "JPEG", progressive=True)
    size = struct.pack(">HH", height, width)
    animation = dict(webps())["animation"]
    canvas = (width - 1).to_bytes(3, "little") + (height - 1).to_bytes(3, "little")
    lossless = saved(RGB, "WEBP", lossless=True)
    return {
        "jpeg": patched(jpeg, jpeg.index(b"\xff\xc0") + 5, size),
        "progressive": patched(progressive, progressive.index(b"\xff\xc2") + 5, size),
        "png": png((width, height), 8, 2, np.asarray(RGB)),
        "webp": patched(animation, 24, canvas)
        if width > 2**14
        else patched(lossless, 21, struct.pack("<I", width - 1 | height - 1 << 14))[:200].ljust(
            len(lossless), b"\xff"
        ),
        "tiff": tiff(np.asarray(RGB), tags={256: [width], 257: [height]}),
        "bmp": bmp((width, height), 24, bytes(100)),
        "bmp-runs": bmp((width, height), 8, b"\0\1", 1),
    }


def test_the_pixel_limit_is_applied_from_the_header(cli):
    files = claiming(20_000, 30_000)
    reasons = refusals(cli, {**files, "wide": png((2_000_000, 1), 8, 2, [])})
    assert reasons.pop("wide") == "2000000x1 pixels is over the limit of a million on a side"
    assert reasons == dict.fromkeys(files, "20000x30000 pixels is over the limit of 250 million")


def test_a_header_that_lies_takes_little_memory(cli):
    files = claiming(15_000, 15_000)
    files["tiles"] = tiff(np.asarray(RGB), tile=48, tags={322: [32_000], 323: [32_000]})
    sound = saved(RGB, "PNG")
    files["text"] = sound[:33] + b"\x7f\xff\xff\xff" + png_chunk(b"zTXt", b"")[4:] + sound[33:]
    assert refusals(cli, files).keys() == files.keys()

    # A child's peak includes what its parent held when it forked, so this one's parent is small.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, "tuppence", "data", "pack", "source", "again"]
    printed = subprocess.check_output(command, cwd=cli.project, env=cli.env)
    assert int(printed.split()[-1]) < 200_000, "kilobytes"


@pytest.mark.parametrize("kind", KINDS)
def test_any_damage_gives_a_reason_or_a_picture_and_prints_nothing(cli, kind):
    seeded = random.Random(kind)
    sounds = [file for _, file in KINDS[kind]()]
    files = {}
    for trial in range(1500):
        file = bytearray(seeded.choice(sounds))
        for _ in range(seeded.randint(1, 3)):
            # Headers are at the start, or in a TIFF at either end.
            reach = seeded.choice([min(150, len(file)), len(file)])
            at = seeded.choice([seeded.randrange(reach), -1 - seeded.randrange(reach)])
            file[at] = seeded.choice([0, 255, seeded.randrange(256), file[at] ^ 1])
        files[trial] = bytes(file)
    write(cli, files)

    finished = cli("--json", "data", "pack", "source", "packed")
    result = json.loads(finished.stdout)
    *warnings, _summary = finished.stderr.splitlines()
    assert all(line.startswith("warning: skipped") for line in warnings)
    assert len(result["skipped"]) > 50
    assert result["samples"] + len(result["skipped"]) == len(files)
    for entry in result["skipped"]:
        assert re.match(r"damaged |unsupported |not a JPEG|\d+x\d+ pixels", entry["reason"])
    loader = tuppence.Loader(result["uri"], batch_size=1, image=[transforms.CenterCrop(8)])
    assert sum(1 for _ in loader) == result["samples"]

"""Masks and boxes follow their picture, as the tv_tensors of torchvision's v2 do."""

import io
import tarfile

import numpy as np
import pytest
import torch
from PIL import Image, ImageOps
from torchvision import tv_tensors
from torchvision.transforms import v2

import tuppence
import tuppence.torch
from pictures import noisy_picture
from recipes import made_by, step, written
from tuppence import transforms

PICTURE = noisy_picture(53, 40, 0)
LAYERS = np.random.default_rng(0).integers(0, 100, (2, 40, 53), np.uint8)
MASK = LAYERS[0]
BOXES = np.array([[0, 0, 53, 40], [3.5, 2, 20, 30.25], [30, 25, 50, 39], [1, 1, 2, 2]], np.float32)
FLIP = step("RandomHorizontalFlip", p=1)


def as_tensors(boxes=BOXES, box_format="xyxy"):
    canvas = (PICTURE.height, PICTURE.width)
    boxes = tv_tensors.BoundingBoxes(boxes, format=box_format.upper(), canvas_size=canvas)
    return tv_tensors.Mask(MASK), boxes


def annotated(path, count=1, **changes):
    return written(
        path / "d", [{"image": PICTURE, "mask": MASK, "boxes": BOXES, **changes}] * count
    )


def first_batch(dataset, batch_size=1, **options):
    return next(iter(tuppence.Loader(dataset, batch_size, **options)))


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return Image.open(file), file.getvalue()


@pytest.mark.parametrize("box_format", ["xyxy", "xywh", "cxcywh"])
@pytest.mark.parametrize(
    "steps",
    [
        [],
        [step("Resize", 31), step("CenterCrop", 20), FLIP],
        [FLIP, step("Resize", (97, 29)), step("RandomVerticalFlip", p=1)],
        [step("CenterCrop", (21, 70)), step("Resize", 64), step("Resize", (30, 30))],
        [step("CenterCrop", 15), step("Pad", (1, 2, 3, 4)), FLIP],
        [step("ColorJitter", 1, 1, 1, 0.5), step("GaussianBlur", 5), step("RandomInvert", p=1)],
    ],
    ids=str,
)
def test_fixed_transforms(tmp_path, steps, box_format):
    boxes = v2.ConvertBoundingBoxFormat(box_format.upper())(as_tensors()[1]).numpy()
    batch = first_batch(
        annotated(tmp_path, boxes=boxes),
        image=made_by(transforms, steps),
        masks=["mask"],
        boxes={"boxes": box_format},
    )
    sample = (PICTURE, *as_tensors(boxes, box_format))
    for transform in made_by(v2, steps):
        sample = transform(*sample)
    np.testing.assert_array_equal(batch["mask"][0], sample[1], strict=True)
    np.testing.assert_allclose(batch["boxes"][0], sample[2], atol=1e-4, strict=True)


@pytest.mark.parametrize("mode", ["constant", "edge", "reflect", "symmetric"])
def test_padding_has_the_masks_own_fill(tmp_path, mode):
    pad = transforms.Pad((3, 9), fill=7, padding_mode=mode)
    batch = first_batch(annotated(tmp_path), image=[pad], masks={"mask": 255})
    expected = v2.Pad((3, 9), fill=255 * (mode == "constant"), padding_mode=mode)(as_tensors()[0])
    np.testing.assert_array_equal(batch["mask"][0], expected)


def test_each_view_has_masks_and_boxes_of_its_own_random_crop(tmp_path):
    dataset = annotated(tmp_path, 20, places=np.mgrid[:40, :53])
    views = [[transforms.RandomResizedCrop(size)] for size in (64, 90)]
    batch = first_batch(dataset, 20, image=views, masks=["mask", "places"], boxes=["boxes"])
    assert [masks.shape for masks in batch["mask"]] == [(20, 64, 64), (20, 90, 90)]
    for view, size in enumerate((64, 90)):
        for index, (ys, xs) in enumerate(batch["places"][view]):
            crop = (ys.min(), xs.min(), np.ptp(ys) + 1, np.ptp(xs) + 1)
            picture, mask, boxes = (
                v2.functional.resized_crop(one, *map(int, crop), size=[size, size])
                for one in (PICTURE, *as_tensors())
            )
            ours = batch["image"][view][index].transpose(1, 2, 0)
            np.testing.assert_allclose(ours.astype(int), picture, atol=2)
            np.testing.assert_array_equal(batch["mask"][view][index], mask)
            np.testing.assert_allclose(batch["boxes"][view][index], boxes, atol=1e-4)


def after_rand_augment(picture, *others):
    """All that one operation makes of a sample. v2's own policy refuses masks and boxes."""
    policy = v2.RandAugment()
    for name, (magnitudes_of, is_signed) in policy._AUGMENTATION_SPACE.items():
        magnitudes = magnitudes_of(31, picture.height, picture.width)
        magnitude = 0.0 if magnitudes is None else float(magnitudes[19])
        for sign in (1, -1) if is_signed else (1,):
            how = (name, sign * magnitude, "nearest", {"others": 255})
            moves = name.startswith(("Shear", "Translate", "Rotate"))
            yield [
                policy._apply_image_or_video_transform(one, *how)
                if moves or one is picture
                else one
                for one in (picture, *others)
            ]


def test_the_augment_policies_move_them_as_v2_does(tmp_path):
    outcomes = {one[0].tobytes(): one for one in after_rand_augment(PICTURE, *as_tensors())}
    image = [transforms.RandAugment(1, 19, fill=255)]
    options = {"image": image, "masks": {"mask": 255}, "boxes": ["boxes"]}
    batch = first_batch(annotated(tmp_path, 200), 200, **options)
    for ours, mask, boxes in zip(batch["image"], batch["mask"], batch["boxes"], strict=True):
        _, their_mask, their_boxes = outcomes[ours.transpose(1, 2, 0).tobytes()]
        # Where two pixels are equally near, ours is the picture's choice and not PyTorch's.
        assert (mask != their_mask.numpy()).mean() < 0.002
        np.testing.assert_allclose(boxes, their_boxes, atol=1e-3)


def test_a_mask_stays_on_its_pixels_through_several_warps(tmp_path):
    outcomes = {
        (ImageOps.mirror(picture).tobytes(), ImageOps.mirror(mask).tobytes())
        for first in after_rand_augment(PICTURE, Image.fromarray(MASK))
        for picture, mask in after_rand_augment(*first)
    }
    image = [transforms.RandAugment(2, 19, fill=255), transforms.RandomHorizontalFlip(1)]
    batch = first_batch(annotated(tmp_path, 300), 300, image=image, masks={"mask": 255})
    for picture, mask in zip(batch["image"], batch["mask"], strict=True):
        assert (picture.transpose(1, 2, 0).tobytes(), mask.tobytes()) in outcomes


@pytest.mark.parametrize("number", range(1, 9))
def test_they_are_turned_as_the_picture_is(tmp_path, number):
    exif = Image.Exif()
    exif[0x0112] = number
    mask = np.zeros((40, 53), np.uint8)
    mask[2:30, 3:20] = MASK[2:30, 3:20] + 1
    picture, file = saved(Image.fromarray(mask), "PNG", exif=exif)
    dataset = annotated(tmp_path, image=file, mask=mask, boxes=[[3, 2, 20, 30]])
    for expected, turns in ((ImageOps.exif_transpose(picture), True), (picture, False)):
        batch = first_batch(dataset, masks=["mask"], boxes=["boxes"], exif_rotation=turns)
        np.testing.assert_array_equal(batch["mask"][0], expected)
        np.testing.assert_array_equal(batch["boxes"][0], [expected.getbbox()])


def with_palette(indices):
    picture = Image.fromarray(indices)
    picture.putpalette([level for index in range(indices.max() + 1) for level in (9, index, 200)])
    return picture


DEEP = MASK.astype(np.uint16) * 601


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (Image.fromarray(MASK), MASK),
        (Image.fromarray(DEEP), DEEP),
        (Image.fromarray(MASK > 50), (MASK > 50).astype(np.uint8)),
        (with_palette(MASK), MASK),
        (with_palette(MASK % 4), MASK % 4),
        (MASK > 50, MASK > 50),
        (np.asfortranarray(LAYERS), LAYERS),
        (LAYERS[:0], LAYERS[:0]),
        (DEEP.astype(">u2"), DEEP),
        *((MASK.astype(kind) - 5,) * 2 for kind in (np.int8, np.int32, np.int64, np.uint64)),
    ],
)
def test_kinds_of_mask(tmp_path, stored, expected):
    image = [transforms.Pad(1), transforms.RandomHorizontalFlip(1)]
    batch = first_batch(annotated(tmp_path, 2, mask=stored), 2, image=image, masks={"mask": 1})
    margins = [(0, 0)] * (expected.ndim - 2) + [(1, 1)] * 2
    padded = np.pad(expected, margins, constant_values=1)[..., ::-1]
    np.testing.assert_array_equal(batch["mask"], np.stack([padded] * 2), strict=True)


def packed_with_mask(cli, pack, name, file):
    """Through a WebDataset shard, since the Writer stores other pictures only as PNG."""
    with tarfile.open(cli.project / "shard.tar", "w") as shard:
        for member, content in (("0.png", saved(PICTURE, "PNG")[1]), (f"0.{name}", file)):
            entry = tarfile.TarInfo(member)
            entry.size = len(content)
            shard.addfile(entry, io.BytesIO(content))
    return pack(cli.project / "shard.tar")


@pytest.mark.parametrize(
    ("picture", "expected"), [(Image.fromarray(DEEP), DEEP), (with_palette(MASK), MASK)]
)
def test_a_tiff_can_be_a_mask(cli, pack, picture, expected):
    file = saved(picture, "TIFF", compression="tiff_lzw")[1]
    batch = first_batch(packed_with_mask(cli, pack, "mask.tif", file), masks=["mask.tif"])
    np.testing.assert_array_equal(batch["mask.tif"][0], expected, strict=True)


def test_a_jpeg_cannot(cli, pack):
    dataset = packed_with_mask(cli, pack, "mask.jpg", saved(Image.fromarray(MASK), "JPEG")[1])
    with pytest.raises(ValueError, match=r"a \.jpg file cannot be a mask"):
        first_batch(dataset, masks=["mask.jpg"])


def test_what_stacks_depends_on_the_dataset_and_never_on_the_batch(tmp_path):
    samples = [
        {
            "image": noisy_picture(20 + count, 20, 0),
            "classes": np.zeros((20, 20 + count), np.uint8),
            "instances": np.ones((count, 20, 20 + count), bool),
            "rare": np.zeros((20, 20 + count), np.uint8) if count else None,
            "boxes": BOXES[:count].astype(np.int16),
            "as_json": BOXES[:count].tolist(),
        }
        for count in (0, 2, 2, 2)
    ]
    loader = tuppence.torch.Loader(
        written(tmp_path / "d", samples),
        2,
        image=[transforms.Resize((8, 8))],
        masks=["classes", "instances", "rare"],
        boxes=["boxes", "as_json"],
    )
    for batch, counts in zip(loader, ([0, 2], [2, 2]), strict=True):
        assert batch["classes"].shape == (2, 8, 8)
        assert [masks.shape for masks in batch["instances"]] == [(k, 8, 8) for k in counts]
        assert [mask is not None for mask in batch["rare"]] == [k > 0 for k in counts]
        for name in ("boxes", "as_json"):
            assert isinstance(batch[name], list)
            assert [(one.shape, one.dtype) for one in batch[name]] == [
                ((k, 4), torch.float32) for k in counts
            ]


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"mask": MASK.T}, {}, "000000000: mask: the mask is 40x53, but its picture is 53x40"),
        ({"mask": Image.new("L", (5, 6))}, {}, "the mask is 5x6, but its picture is 53x40"),
        ({"mask": PICTURE}, {}, "a PNG with colour or alpha channels cannot be a mask"),
        ({"mask": MASK / 2}, {}, "must hold whole numbers or booleans"),
        ({"mask": MASK[0]}, {}, r"shape must be \(H, W\) or \(K, H, W\), not \(53\)"),
        ({"mask": "text"}, {}, "masks= takes fields of type image or array"),
        ({}, {"masks": {"mask": -1}}, "the fill -1 does not fit"),
        ({}, {"masks": ["image"]}, "'image' is the picture itself"),
        ({}, {"masks": ["absent"]}, "there is no field 'absent'"),
        ({}, {"masks": ["boxes"]}, "'boxes' is in both"),
        ({}, {"fields": ["image", "boxes"]}, "no field 'mask' among those loaded: image, boxes"),
        ({}, {"fields": ["mask", "boxes"]}, "no field 'image' of pictures"),
        ({"boxes": BOXES[:, :3]}, {}, r"shape must be \(K, 4\), not \(4, 3\)"),
        ({"boxes": [1, 2, 3, 4]}, {}, "a list of boxes, each a list of four numbers"),
        ({}, {"boxes": {"boxes": "yxyx"}}, "must be one of xyxy, xywh, cxcywh"),
        ({}, {"image": [transforms.MixUp()]}, "MixUp and CutMix cannot"),
    ],
)
def test_errors(tmp_path, changes, options, message):
    options = {"masks": ["mask"], "boxes": ["boxes"], **options}
    with pytest.raises(ValueError, match=message):
        first_batch(annotated(tmp_path, label="a", **changes), **options)


def test_boxes_of_a_picture_that_packing_shrank_are_refused(tmp_path):
    writer = tuppence.Writer(tmp_path / "d", max_side=20)
    writer.add(image=PICTURE, boxes=BOXES)
    with pytest.warns(UserWarning, match="no longer fit"):
        writer.close()
    with pytest.raises(ValueError, match="shrunk when it was packed"):
        first_batch(writer.uri, boxes=["boxes"])

    with tuppence.Writer(tmp_path / "annotated afterwards") as again:
        again.add(image=tuppence.Dataset(writer.uri)[0]["image"], boxes=BOXES)
    assert first_batch(again.uri, boxes=["boxes"])["boxes"].shape == (1, *BOXES.shape)

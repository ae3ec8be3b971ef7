"""Makes, of any 4:4:4 photographs, files that are coded as ImageNet's are."""

from __future__ import annotations

import io
from itertools import cycle, islice
from pathlib import Path

from PIL import Image

BITS_A_PIXEL = 4.4
LOWER_QUALITY = 90

# Of every 50: 76% are 4:4:4, 20% are 4:2:0, 2% are grey, and 4:2:2 stands for the rest.
CODINGS = ["4:2:0", *["4:4:4"] * 4] * 10
CODINGS[1], CODINGS[26] = "grey", "4:2:2"


def recoded(picture: Image.Image, coding: str, **options: object) -> bytes:
    file = io.BytesIO()
    if coding == "grey":
        picture.convert("L").save(file, "JPEG", **options)
    else:
        picture.save(file, "JPEG", subsampling=coding, **options)
    return file.getvalue()


def write_mix(photos: list[Path], folder: Path, files: int) -> float:
    """Write class folders, repeating the photographs as needed, and give their bits a pixel.

    A photograph keeps its quantization, and if it can its bytes, unless it would lift those so far
    above ImageNet's bits a pixel. Then it gets a lower quality.
    """
    mix, bits, pixels = [], 0, 0
    for path, coding in zip(photos, cycle(CODINGS)):
        jpeg = path.read_bytes()
        with Image.open(path, formats=["JPEG"]) as picture:
            pixels += picture.width * picture.height
            if coding != "4:4:4":
                jpeg = recoded(picture, coding, qtables=getattr(picture, "quantization", None))
            if bits + 8 * len(jpeg) > BITS_A_PIXEL * pixels:
                jpeg = min(jpeg, recoded(picture, coding, quality=LOWER_QUALITY), key=len)
        bits += 8 * len(jpeg)
        mix.append((path.parent.name, jpeg))

    for index, (label, jpeg) in enumerate(islice(cycle(mix), files)):
        (folder / label).mkdir(parents=True, exist_ok=True)
        (folder / label / f"{index:06}.jpg").write_bytes(jpeg)
    return bits / pixels

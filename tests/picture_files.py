"""Picture files as bytes, among them kinds that Pillow reads but cannot write."""

import io
import struct
import zlib

import numpy as np


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.copy().save(file, kind, **options)  # Saving leaves its settings on the picture.
    return file.getvalue()


def patched(file, at, new):
    return file[:at] + new + file[at + len(new) :]


def without_segments(jpeg, marker):
    kept, at = jpeg[:2], 2
    while jpeg[at + 1] != 0xDA:
        end = at + 2 + int.from_bytes(jpeg[at + 2 : at + 4], "big")
        kept += b"" if jpeg[at + 1] == marker else jpeg[at:end]
        at = end
    return kept + jpeg[at:]


def png_chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png(size, depth, colour_type, rows, interlaced=False):
    header = struct.pack(">IIBBBBB", *size, depth, colour_type, 0, 0, interlaced)
    pixels = zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    chunks = [(b"IHDR", header), (b"IDAT", pixels), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(png_chunk(*chunk) for chunk in chunks)


def interlaced_png(rgb):
    passes = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]
    rows = [row for x, y, dx, dy in [*passes, (0, 1, 1, 2)] for row in rgb[y::dy, x::dx]]
    return png(rgb.shape[1::-1], 8, 2, rows, interlaced=True)


def tiff(samples, tile=None, planar=False, tags=()):
    """Big-endian and deflated. `samples` has the shape (height, width, channels)."""
    height, width, channels = samples.shape
    samples = samples.astype(samples.dtype.newbyteorder(">"))
    pieces = np.split(samples, channels, axis=2) if planar else [samples]
    if tile:
        planes = [np.pad(plane, [(0, tile), (0, tile), (0, 0)]) for plane in pieces]
        corners = [(y, x) for y in range(0, height, tile) for x in range(0, width, tile)]
        pieces = [plane[y : y + tile, x : x + tile] for plane in planes for y, x in corners]
    pieces = [zlib.compress(piece.astype(samples.dtype).tobytes()) for piece in pieces]
    lengths = [len(piece) for piece in pieces]
    offsets = 8 + np.cumsum([0, *lengths[:-1]])
    fields = {256: [width], 257: [height], 258: [8 * samples.itemsize] * channels, 259: [8]}
    fields |= {262: [2 if channels > 2 else 1], 277: [channels], 284: [1 + planar]}
    if tile:
        fields |= {322: [tile], 323: [tile], 324: offsets, 325: lengths}
    else:
        fields |= {273: offsets, 279: lengths}
    fields |= dict(tags)

    body, entries = b"".join(pieces), b""
    for tag, values in sorted(fields.items()):
        value = values[0] if len(values) == 1 else 8 + len(body)
        body += struct.pack(f">{len(values)}I", *values) if len(values) > 1 else b""
        entries += struct.pack(">HHII", tag, 4, len(values), value)
    directory = struct.pack(">H", len(fields)) + entries + bytes(4)
    return b"MM\0*" + struct.pack(">I", 8 + len(body)) + body + directory


def bmp_rows(rows):
    return b"".join(row.tobytes() + bytes(-row.nbytes % 4) for row in rows)


def bmp(size, bits, pixels, compression=0, table=b"", header=40):
    """`table` is the palette or the masks. The masks are part of the longer headers."""
    if header == 12:
        info = struct.pack("<IHHHH", header, *size, 1, bits)
    else:
        info = struct.pack("<IiiHHI20x", header, *size, 1, bits, compression)
    info = (info + table).ljust(header, b"\0")
    return b"BM" + struct.pack("<I4xI", 14 + len(info + pixels), 14 + len(info)) + info + pixels

"""Writes and reads a recording's frames: PNG with the Up filter and isal's fastest useful level."""

import io
import struct
from pathlib import Path

import numpy as np
from isal import igzip_lib, isal_zlib
from numpy.typing import NDArray

Image = NDArray[np.uint8]
"""RGB, shaped (rows, columns, 3), top row first."""

SIGNATURE = b"\x89PNG\r\n\x1a\n"
FILTER_UP = 2
COMPRESSION_LEVEL = 1
# Bit depth 8, truecolour, deflate, adaptive filters, no interlace.
RGB8 = bytes([8, 2, 0, 0, 0])
FIRST_CHUNK_END = 33
BAND_ROWS = 24


def encode_png(image: Image) -> bytes:
    """Encodes an RGB image.

    Any view will do, such as `rgba[::-1, :, :3]`; rows that are packed RGB are the fastest.
    """
    height, width, _ = image.shape
    rows = image.reshape(height, width * 3)
    filtered = np.empty((height, 1 + width * 3), np.uint8)
    filtered[:, 0] = FILTER_UP
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    return b"".join(
        [
            SIGNATURE,
            *_chunk(b"IHDR", struct.pack(">II", width, height) + RGB8),
            *_chunk(b"IDAT", isal_zlib.compress(filtered.data, COMPRESSION_LEVEL)),
            *_chunk(b"IEND", b""),
        ]
    )


def read_png(path: Path) -> Image:
    """A writable RGB copy of the picture. Raises OSError if it is missing or damaged."""
    data = path.read_bytes()
    image = _decode_own(data)
    if image is not None:
        return image
    from PIL import Image as Pillow

    try:
        return np.array(Pillow.open(io.BytesIO(data)).convert("RGB"))
    except (OSError, SyntaxError, ValueError, Pillow.DecompressionBombError) as error:
        raise OSError(f"{path} is not a whole PNG picture") from error


def _chunk(kind: bytes, body: bytes) -> tuple[bytes, ...]:
    checksum = isal_zlib.crc32(body, isal_zlib.crc32(kind))
    return struct.pack(">I", len(body)), kind, body, struct.pack(">I", checksum)


def _decode_own(data: bytes) -> Image | None:
    """Undoes `encode_png` several times faster than a general decoder. None for any other layout."""
    body_start = FIRST_CHUNK_END + 8
    if data[:8] != SIGNATURE or data[24:29] != RGB8 or data[body_start - 4 : body_start] != b"IDAT":
        return None
    width, height = struct.unpack_from(">II", data, 16)
    (body_size,) = struct.unpack_from(">I", data, FIRST_CHUNK_END)
    size = height * (1 + width * 3)
    # Unlike `decompressobj`, this one makes room for its output at once.
    inflater = igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_ZLIB)
    try:
        raw = inflater.decompress(memoryview(data)[body_start : body_start + body_size], size + 1)
    except (isal_zlib.error, OverflowError):  # type: ignore[misc]
        return None
    if len(raw) != size or size == 0 or not inflater.eof:
        return None
    filtered = np.frombuffer(raw, np.uint8).reshape(height, 1 + width * 3)
    if (filtered[:, 0] != FILTER_UP).any():
        return None
    return _summed_down(filtered[:, 1:]).reshape(height, width, 3)


def _summed_down(changes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The running sum down the rows, which undoes the Up filter.

    `cumsum` is ten times slower, and a call for each row would keep the threads fighting for the GIL.
    """
    rows = np.empty_like(changes)
    rows[::BAND_ROWS] = changes[::BAND_ROWS]
    for row in range(1, BAND_ROWS):
        below = rows[row::BAND_ROWS]
        np.add(rows[row - 1 :: BAND_ROWS][: len(below)], changes[row::BAND_ROWS], out=below)
    for top in range(BAND_ROWS, len(rows), BAND_ROWS):
        rows[top : top + BAND_ROWS] += rows[top - 1]
    return rows

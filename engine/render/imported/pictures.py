"""Reads a mod's picture, within limits."""

from pathlib import Path

import numpy as np
from PIL import Image

from engine.render.scene import Texels

FORMATS = ("PNG", "JPEG", "WEBP")
LARGEST_TEXTURE_PX = 4096
KEPT_PX = 2048
"""A larger texture is shrunk to this."""
LARGEST_FACE_PX = 2048


class Unusable(Exception):
    """Why a mod's file cannot be drawn, in words that follow its name."""


def texels_of(image: Image.Image) -> Texels:
    """Decodes an image that has only been opened."""
    if image.format not in FORMATS:
        raise Unusable(f"it has a {image.format} picture, which is not PNG, JPEG or WebP")
    if max(image.size) > LARGEST_TEXTURE_PX:
        size = "x".join(map(str, image.size))
        raise Unusable(f"it has a picture of {size}, and a side may be at most {LARGEST_TEXTURE_PX} pixels")
    image = _decoded(image)
    image.thumbnail((KEPT_PX, KEPT_PX))
    return Texels(np.asarray(image))


def read_texture(path: Path) -> Texels:
    with _opened(path) as image:
        return texels_of(image)


def read_sky(path: Path) -> Texels:
    with _opened(path) as image:
        width, height = image.size
        if height != 6 * width or width > LARGEST_FACE_PX:
            raise Unusable(
                f"it is {width}x{height}, not six squares of up to {LARGEST_FACE_PX} pixels, stacked"
            )
        return Texels(np.asarray(_decoded(image)))


def _opened(path: Path) -> Image.Image:
    try:
        return Image.open(path, formats=FORMATS)
    except Image.DecompressionBombError:
        raise Unusable("it has far too many pixels") from None
    except (OSError, SyntaxError, ValueError):
        raise Unusable("it is not a PNG, JPEG or WebP picture") from None


def _decoded(image: Image.Image) -> Image.Image:
    try:
        # Pillow would clip sixteen bits of grey to white.
        return (image.point(lambda grey: grey / 257) if image.mode == "I;16" else image).convert("RGB")
    except (OSError, SyntaxError, ValueError):
        raise Unusable("it has a damaged picture") from None

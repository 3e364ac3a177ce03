"""Writes what is wrong with a file across its last good preview."""

from textwrap import wrap

import numpy as np
from numpy.typing import NDArray

from engine.media.glyphs import stock_font
from engine.render.preview.page import BRIGHT, MARGIN_PX, PAPER, Page

BLANK_SIZE = (1280, 400)
TEXT_PX, MOST_LINES = 18, 12
BAND = (110, 20, 24)


def with_faults(picture: NDArray[np.uint8] | None, faults: str) -> NDArray[np.uint8]:
    """A copy of the picture, or else a blank one, with a band at its foot."""
    sheet = np.full((*BLANK_SIZE[::-1], 3), PAPER, np.uint8) if picture is None else picture.copy()
    font, width = stock_font(TEXT_PX), sheet.shape[1]
    columns = int((width - 2 * MARGIN_PX) // font.advance_px)
    lines = [part for line in faults.split("\n")[:MOST_LINES] for part in wrap(line, columns)][:MOST_LINES]
    height = len(lines) * font.height_px + MARGIN_PX
    band = Page((width, height))
    band.shape([(0, 0), (width, 0), (width, height), (0, height)], BAND, 1.0)
    for row, line in enumerate(lines):
        band.text((MARGIN_PX, MARGIN_PX / 2 + row * font.height_px), line, BRIGHT, TEXT_PX)
    sheet[-height:] = band.pixels()
    return sheet

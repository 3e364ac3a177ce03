"""Turns text into coverage masks on a monospace grid, for the rail and the HUD.

Every character takes exactly one cell and never inks outside it, so a string's box is known from its length.
"""

import io
import unicodedata
from functools import cache
from importlib import resources
from pathlib import Path

import freetype
import numpy as np
from numpy.typing import NDArray

from components.text import displayable

Coverage = NDArray[np.uint8]
"""Ink from 0 to 255, shaped (rows, columns), top row first."""

FREETYPE_UNITS_PER_PX = 64
# Light hinting snaps heights only, which keeps small text crisp without bending its shapes.
LOAD_FLAGS = freetype.FT_LOAD_RENDER | freetype.FT_LOAD_TARGET_LIGHT | freetype.FT_LOAD_NO_BITMAP


class FontError(Exception):
    """The font file cannot be read or cannot be drawn at this size."""


def cells(text: str) -> str:
    """The characters that `text` is drawn as, one to a cell."""
    shown = displayable(text)
    if shown.isascii():
        return shown
    return "".join(char for char in shown if unicodedata.category(char) not in ("Mn", "Me"))


class Font:
    """One face at one size, with every glyph cached. Draw from one thread at a time."""

    def __init__(self, size_px: int, path: Path | None = None) -> None:
        source = path or resources.files("assets.fonts") / "FiraCode-Regular.ttf"
        try:
            self._face = freetype.Face(io.BytesIO(source.read_bytes()))
            self._face.set_pixel_sizes(0, max(1, size_px))
            self._face.load_char("M", LOAD_FLAGS)
        except (OSError, freetype.FT_Exception) as error:
            raise FontError(f"cannot use the font {source}: {error}") from error
        metrics = self._face.size
        self.size_px = size_px
        self.advance_px: int = max(1, round(self._face.glyph.advance.x / FREETYPE_UNITS_PER_PX))
        self.ascent_px: int = metrics.ascender // FREETYPE_UNITS_PER_PX
        self.height_px: int = max(1, self.ascent_px - metrics.descender // FREETYPE_UNITS_PER_PX)
        self._glyphs: dict[int, Coverage] = {}

    def glyph(self, char: str) -> Coverage:
        """One read-only cell, `height_px` by `advance_px`. A character the face lacks is its empty box."""
        index = self._face.get_char_index(ord(char))
        cell = self._glyphs.get(index)
        if cell is None:
            cell = self._glyphs[index] = self._render(index)
        return cell

    def line(self, text: str) -> Coverage:
        """Any string as one row of cells, `height_px` by `width_px(text)`."""
        glyphs = [self.glyph(char) for char in cells(text)]
        return np.concatenate(glyphs, axis=1) if glyphs else np.zeros((self.height_px, 0), np.uint8)

    def width_px(self, text: str) -> int:
        return len(cells(text)) * self.advance_px

    def _render(self, index: int) -> Coverage:
        self._face.load_glyph(index, LOAD_FLAGS)
        slot = self._face.glyph
        bitmap = slot.bitmap
        cell = np.zeros((self.height_px, self.advance_px), np.uint8)
        if bitmap.rows and bitmap.width:
            ink = np.array(bitmap.buffer, np.uint8).reshape(bitmap.rows, bitmap.pitch)
            rows, columns = min(bitmap.rows, self.height_px), min(bitmap.width, self.advance_px)
            # A glyph that overhangs is nudged into its cell, and cut only if it is larger than the cell.
            centring = (self.advance_px - round(slot.advance.x / FREETYPE_UNITS_PER_PX)) // 2
            left = min(max(slot.bitmap_left + centring, 0), self.advance_px - columns)
            top = min(max(self.ascent_px - slot.bitmap_top, 0), self.height_px - rows)
            cell[top : top + rows, left : left + columns] = ink[:rows, :columns]
        cell.flags.writeable = False
        return cell


@cache
def stock_font(size_px: int) -> Font:
    """The game's own face at this size, shared by all callers."""
    return Font(size_px)

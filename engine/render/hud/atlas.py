"""One texture that holds every glyph in use, filled as glyphs are first asked for."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from engine.media.glyphs import Font
from engine.render.gpu import Texture, gl

SIDE_PX = 1024
"""At a scale of 1. It holds several times the text that fits on the screen."""
LARGEST_SIDE_PX = 4096
WEIGHT = np.round(255 * (np.arange(256) / 255) ** 0.75).astype(np.uint8)
"""Light text that is blended in display values looks too thin without this."""

Corner = tuple[int, int]


class Atlas:
    def __init__(self, scale: float) -> None:
        self.scale = scale
        self._side = min(SIDE_PX * ceil(scale), LARGEST_SIDE_PX)
        self.texture = Texture((self._side, self._side), gl.GL_R8)
        self._wipe()

    def _wipe(self) -> None:
        self._by_char: dict[Font, dict[str, Corner]] = {}
        # A font gives the very same cell for all the characters that it lacks.
        self._by_cell: dict[int, Corner] = {}
        self._left = self._top = self._bottom = 0
        self._full = False

    def corners(self, texts: Sequence[tuple[Font, str]]) -> list[Corner]:
        """Where each character's cell starts. Glyphs from earlier frames go when these need the room."""
        found = self._find(texts)
        if self._full:
            self._wipe()
            found = self._find(texts)
        return found

    def _find(self, texts: Sequence[tuple[Font, str]]) -> list[Corner]:
        found: list[Corner] = []
        for font, text in texts:
            known = self._by_char.setdefault(font, {})
            found += [known.get(char) or known.setdefault(char, self._place(font, char)) for char in text]
        return found

    def _place(self, font: Font, char: str) -> Corner:
        cell = font.glyph(char)
        if id(cell) in self._by_cell:
            return self._by_cell[id(cell)]
        rows, columns = cell.shape
        if self._left + columns > self._side:
            self._left, self._top = 0, self._bottom
        if self._top + rows > self._side:
            self._full = True
            return (0, 0)
        corner = self._by_cell[id(cell)] = (self._left, self._top)
        self.texture.write(WEIGHT[cell][:, :, None], *corner)
        self._left, self._bottom = self._left + columns, max(self._bottom, self._top + rows)
        return corner

"""One texture that holds every glyph in use, filled as glyphs are first asked for."""

from array import array
from collections.abc import Sequence
from math import ceil

import numpy as np
from numpy.typing import NDArray

from engine.media.glyphs import Font
from engine.render.gpu import Texture, gl

SIDE_PX = 1024
"""At a scale of 1. It holds several times the text that fits on the screen."""
LARGEST_SIDE_PX = 4096
LINES_KEPT = 2000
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
        self._by_line: dict[tuple[Font, str], bytes] = {}
        self._by_char: dict[Font, dict[str, Corner]] = {}
        # A font gives the very same cell for all the characters that it lacks.
        self._by_cell: dict[int, Corner] = {}
        self._left = self._top = self._bottom = 0
        self._full = False

    def cells(self, texts: Sequence[tuple[Font, str]]) -> NDArray[np.float32]:
        """Each character's corner, and its place in its line. Earlier glyphs go when these need the room."""
        if len(self._by_line) > LINES_KEPT:
            self._by_line = {}
        lines = [self._by_line.get(text) or self._line(*text) for text in texts]
        if self._full:
            self._wipe()
            lines = [self._line(*text) for text in texts]
        return np.frombuffer(b"".join(lines), np.float32).reshape(-1, 3)

    def _line(self, font: Font, text: str) -> bytes:
        known, cells = self._by_char.setdefault(font, {}), array("f")
        for place, char in enumerate(text):
            cells.extend((*(known.get(char) or known.setdefault(char, self._place(font, char))), place))
        line = self._by_line[font, text] = cells.tobytes()
        return line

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

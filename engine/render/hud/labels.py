"""Finds room for the text that floats beside things. First come is first served, and no two overlap."""

from collections.abc import Sequence
from typing import NamedTuple

from components.scenery import Colour
from engine.render.hud.sheet import CENTRE, LEFT, RIGHT, Box, Point, Sheet
from engine.render.hud.style import FAINT, SHADE, SMALL, Type
from engine.render.hud.text import fit

MOST_LABELS = 12
MOST_COLUMNS = 26
GAP = 9.0
EDGE = 8.0
GAUGE_HEIGHT = 8.0
GAUGE_WIDTH = 84.0


class Line(NamedTuple):
    text: str
    colour: Colour
    type: Type = SMALL


class Labels:
    def __init__(self, sheet: Sheet, screen: Box, taken: list[Box]) -> None:
        """`taken` is everything that a label must keep off. Labels are added to it."""
        self._sheet, self._room, self._taken = sheet, screen.grown(-EDGE), taken
        self.placed: list[Box] = []

    def keep_off(self, box: Box) -> None:
        self._taken.append(box)

    def is_free(self, box: Box) -> bool:
        inside = self._room.holds(box[:2]) and self._room.holds(box[2:])
        return inside and not any(map(box.overlaps, self._taken))

    def place(
        self, at: Point, reach: float, lines: Sequence[Line], gauge: tuple[float, Colour] | None = None
    ) -> None:
        """Beside the mark of that reach, on whichever side is free. With no room it is left out."""
        if len(self.placed) >= MOST_LABELS:
            return
        sheet, (x, y), off = self._sheet, at, reach + GAP
        shown = [line._replace(text=fit(line.text, MOST_COLUMNS)) for line in lines if line.text]
        width = max((len(line.text) * sheet.cell_width(line.type) for line in shown), default=0.0)
        height = sum(line.type.leading for line in shown)
        if gauge:
            width, height = max(width, GAUGE_WIDTH), height + GAUGE_HEIGHT
        for left, top, align in (
            (x + off, y - height / 2, LEFT),
            (x - off - width, y - height / 2, RIGHT),
            (x - width / 2, y + off, CENTRE),
            (x - width / 2, y - off - height, CENTRE),
        ):
            box = Box(left, top, left + width, top + height)
            if self.is_free(box):
                self._taken.append(box.grown(3.0))
                self.placed.append(box)
                self._write(box, align, shown, gauge)
                return

    def _write(self, box: Box, align: float, lines: list[Line], gauge: tuple[float, Colour] | None) -> None:
        sheet, x, y = self._sheet, box.left + box.width * align, box.top
        sheet.box(box.grown(4.0), SHADE, corner=8.0, feather=10.0)
        for line in lines:
            sheet.text((x, y + line.type.leading / 2), line.text, line.type, line.colour, align)
            y += line.type.leading
        if gauge:
            left = x - GAUGE_WIDTH * align
            track = Box(left, y + 3.0, left + GAUGE_WIDTH, y + 6.0)
            sheet.bar(track, 1.0, FAINT)
            sheet.bar(track, *gauge)

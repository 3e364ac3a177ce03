"""The lines and blips of the Map and Ship panes."""

from engine.render.hud.sheet import Box, Form
from engine.render.hud.style import GREY, SMALL, WHITE, faded
from engine.render.hud.text import fit
from engine.render.screens.canvas import COLOURS, Canvas
from engine.screens.page import Blip, Glyph, Stroke, Tone
from engine.screens.panes.frame import MAIN

LABEL_COLUMNS = 28
BRACKET = 5.0


class Chart:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._labels: list[Box] = []

    def stroke(self, stroke: Stroke) -> None:
        points, faint = [self._canvas.at(point) for point in stroke.points], stroke.tone is Tone.FAINT
        self._canvas.sheet.path(points, COLOURS[stroke.tone], 1.0 if faint else 1.5, Form.STRIP)

    def blip(self, blip: Blip) -> None:
        sheet, at, colour = self._canvas.sheet, self._canvas.at(blip.at), COLOURS[blip.tone]
        if blip.glyph is Glyph.ARROW:
            sheet.arrow(at, blip.way, blip.radius, colour)
        elif blip.glyph is Glyph.DIAMOND:
            sheet.diamond(at, blip.radius, colour, 1.5)
        elif blip.glyph is Glyph.RING:
            sheet.disc(at, blip.radius, faded(colour, 0.16))
            sheet.disc(at, blip.radius, faded(colour, 0.5 if blip.tone is Tone.DIM else 1.0), 1.2)
        elif blip.glyph is Glyph.CROSS:
            (x, y), arm = at, 0.7 * blip.radius
            for slope in (arm, -arm):
                sheet.path([(x - arm, y - slope), (x + arm, y + slope)], faded(colour, 0.7))
        elif blip.radius:
            sheet.disc(at, blip.radius, colour)
        reach = blip.radius + (7.0 if blip.selected else 0.0)
        if blip.selected:
            for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
                left, top = at[0] + x * reach, at[1] + y * reach
                sheet.path([(left - x * BRACKET, top), (left, top), (left, top - y * BRACKET)], WHITE)
        if blip.label:
            self._label(blip, Box.around(at, reach + 6.0))

    def _label(self, blip: Blip, around: Box) -> None:
        """Draws a label on a side of its blip where it covers no other label, if there is one."""
        sheet, text = self._canvas.sheet, fit(blip.label, LABEL_COLUMNS)
        width, y, pane = len(text) * sheet.cell_width(SMALL), around.centre[1], self._canvas.box(MAIN)
        for left in (around.right, around.left - width):
            box = Box(left, y - SMALL.leading / 2, left + width, y + SMALL.leading / 2)
            if pane.left <= left <= pane.right - width and not any(map(box.overlaps, self._labels)):
                faint = blip.tone is Tone.FAINT
                sheet.text((left, y), text, SMALL, faded(GREY, 0.5) if faint else COLOURS[blip.tone])
                self._labels += [] if faint else [box]
                return

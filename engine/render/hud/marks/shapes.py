"""Figures that several marks share."""

from components.scenery import Colour
from components.vec import Vec
from engine.render.hud.frame import Frame
from engine.render.hud.lens import moved, way_between
from engine.render.hud.sheet import Form, Point, Sheet

COMPASS = ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))
DIAGONALS = ((1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0))


def brackets(sheet: Sheet, at: Point, reach: float, arm: float, colour: Colour, width: float = 1.5) -> None:
    """The four corners of a square."""
    width, reach = sheet.whole_pixels(width), sheet.whole_pixels(reach)
    at = sheet.on_grid(at, width)
    for x, y in DIAGONALS:
        corner = moved(at, (x, y), reach)
        sheet.line(
            (corner[0] + x * width / 2, corner[1]),
            (corner[0] - x * arm, corner[1]),
            colour,
            width,
            Form.STRIP,
        )
        sheet.line(
            (corner[0], corner[1] - y * width / 2),
            (corner[0], corner[1] - y * arm),
            colour,
            width,
            Form.STRIP,
        )


def ticks(sheet: Sheet, at: Point, inner: float, outer: float, colour: Colour, width: float = 1.5) -> None:
    """A cross with its middle left out."""
    width = sheet.whole_pixels(width)
    at = sheet.on_grid(at, width)
    for way in COMPASS:
        sheet.line(moved(at, way, inner), moved(at, way, outer), colour, width, Form.STRIP)


def world_line(
    frame: Frame, start: Vec, end: Vec, colour: Colour, width: float = 1.2, dash: float = 0.0
) -> None:
    """Dashes are counted from `end`."""
    seen = frame.lens.segment(start, end)
    if seen and not dash:
        frame.marks.line(*seen, colour, width, Form.STRIP)
    elif seen:
        way, length = way_between(seen[1], seen[0])
        for step in range(int(length / (2 * dash)) + 1):
            near = step * 2 * dash
            ends = moved(seen[1], way, near), moved(seen[1], way, min(near + dash, length))
            frame.marks.line(*ends, colour, width, Form.STRIP)

"""A list of shapes and text to draw, given in UI units and kept in pixels. It needs no OpenGL."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise, repeat
from math import ceil, cos, hypot, sin, sqrt, tau
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from components.scenery import Colour
from engine.media.glyphs import Font, stock_font
from engine.render.hud.style import HAIRLINE, PANEL, Type
from engine.render.hud.text import fit

P = ParamSpec("P")
T = TypeVar("T")
Point = tuple[float, float]

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
LONGEST_LINE = 200
RIM = 0.4
"""How dark the fringe is that keeps a line visible over something bright."""
CORNER = 3.0
OPAQUE = repeat(1.0)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: Point, reach: float) -> "Box":
        return cls(centre[0] - reach, centre[1] - reach, centre[0] + reach, centre[1] + reach)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return ((self.left + self.right) / 2, (self.top + self.bottom) / 2)

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def overlaps(self, other: "Box") -> bool:
        return self[0] < other[2] and other[0] < self[2] and self[1] < other[3] and other[1] < self[3]

    def span(self, start: Point, step: Point) -> tuple[float, float] | None:
        """The multiples of `step` at which a line enters and leaves it."""
        enter, leave = float("-inf"), float("inf")
        for axis in (0, 1):
            low, high = self[axis] - start[axis], self[axis + 2] - start[axis]
            if step[axis]:
                near, far = low / step[axis], high / step[axis]
                enter, leave = max(enter, min(near, far)), min(leave, max(near, far))
            elif not low <= 0.0 <= high:
                return None
        return (enter, leave) if enter <= leave else None


class Form(IntEnum):
    BOX = 0
    """With round corners, which also makes discs and round-ended lines."""
    STRIP = 1
    """Cut square at its ends, so that strips laid end to end make one even line."""
    ARROW = 2
    """A triangle that points along its axis."""
    TEXT = 3


class Column:
    """The columns of `Sheet.rows`. A row of text is its first cell, with the step to the next as `CORNER`."""

    CENTRE = slice(0, 2)
    AXIS = slice(2, 4)
    HALF = slice(4, 6)
    CORNER = 6
    STROKE = 7
    """Zero for a filled shape."""
    FORM = 8
    FEATHER = 9
    RIM = 10
    COLOUR = slice(11, 15)
    COUNT = 15


@lru_cache(maxsize=64)
def _metrics(type: Type, scale: float) -> tuple[Font, int, int]:
    """The font, and in pixels the gap between its cells and the step from one to the next."""
    font, tracking = stock_font(max(round(type.size * scale), 1)), round(type.tracking * scale)
    return font, tracking, font.advance_px + tracking


def stamped(draw: Callable[Concatenate["Sheet", P], T]) -> Callable[Concatenate["Sheet", P], T]:
    """For drawing that depends on its hashable arguments alone, and seldom changes between frames."""

    @lru_cache(maxsize=128)
    def stamp(scale: float, opacity: float, *args: Any, **options: Any) -> tuple["Sheet", T]:
        blank = Sheet(scale)
        blank.opacity = opacity
        return blank, draw(blank, *args, **options)

    def press(sheet: "Sheet", /, *args: P.args, **options: P.kwargs) -> T:
        drawn, answer = stamp(sheet.scale, sheet.opacity, *args, **options)  # type: ignore[arg-type]
        sheet.rows += drawn.rows
        sheet.texts += drawn.texts
        return answer

    return press


class Sheet:
    def __init__(self, scale: float) -> None:
        self.scale = scale
        """Pixels to a UI unit."""
        self.opacity = 1.0
        """Of whatever is added next."""
        self.rows: list[tuple[float, ...]] = []
        self.texts: list[tuple[Font, str]] = []
        """For each row of text, in order."""

    def _add(self, shape: tuple[float, ...], colour: Colour, opacity: float = 1.0) -> None:
        self.rows.append((*shape, colour[0], colour[1], colour[2], colour[3] * opacity * self.opacity))

    def whole_pixels(self, length: float) -> float:
        """The nearest length that is one or more whole pixels."""
        return max(round(length * self.scale), 1) / self.scale

    def on_grid(self, point: Point, width: float) -> Point:
        """The nearest point through which level and upright lines of this width have sharp edges."""
        x, y = (round((each - width / 2) * self.scale) / self.scale + width / 2 for each in point)
        return (x, y)

    def box(
        self, box: Box, colour: Colour, corner: float = 0.0, stroke: float = 0.0, feather: float = 0.0
    ) -> None:
        """Draws a box whose edges fall on whole pixels."""
        k = self.scale
        left, top = round(box.left * k), round(box.top * k)
        across, down = max(round(box.right * k) - left, 1) / 2, max(round(box.bottom * k) - top, 1) / 2
        stroke_px = max(round(stroke * k), 1) if stroke else 0
        shape = (across, down, min(corner * k, across, down), stroke_px, Form.BOX, max(feather * k, 1.0), 0.0)
        self._add((left + across, top + down, 1.0, 0.0, *shape), colour)

    @stamped
    def panel(self, box: Box, accent: Colour | None = None) -> None:
        self.box(box, PANEL, CORNER)
        self.outline(box, HAIRLINE)
        if accent:
            self.box(Box(box.left, box.top, box.left + 2.0, box.bottom), accent, 1.0)

    @stamped
    def outline(self, box: Box, colour: Colour) -> None:
        """Four thin boxes, since a software renderer pays for every pixel inside one hollow one."""
        left, top, right, bottom = (round(edge * self.scale) / self.scale for edge in box)
        thin = self.whole_pixels(1.0)
        for y in (top, bottom - thin):
            self.box(Box(left + thin, y, right - thin, y + thin), colour)
        for x in (left, right - thin):
            self.box(Box(x, top + thin, x + thin, bottom - thin), colour)

    @stamped
    def bar(self, box: Box, share: float, colour: Colour) -> None:
        """Fills that much of a box, from the left."""
        if share > 0.0:
            self.box(Box(box.left, box.top, box.left + box.width * min(share, 1.0), box.bottom), colour, 1.0)

    def line(
        self, start: Point, end: Point, colour: Colour, width: float = 1.5, form: Form = Form.BOX
    ) -> None:
        self.path((start, end), colour, width, form)

    def path(
        self,
        points: Sequence[Point],
        colour: Colour,
        width: float = 1.5,
        form: Form = Form.BOX,
        opacities: Iterable[float] = OPAQUE,
    ) -> None:
        """Draws lines through the points. `opacities` has one for each line."""
        k, rows = self.scale, self.rows
        # A line that would be thinner than a pixel is fainter instead.
        half, alpha = max(width * k, 1.0) / 2, colour[3] * min(width * k, 1.0) * self.opacity
        cap, rim = (half, 0.0) if form is Form.BOX else (0.0, RIM)
        rest = (half, cap, 0.0, float(form), 1.0, rim, *colour[:3])
        for ((left, top), (right, bottom)), opacity in zip(pairwise(points), opacities, strict=False):
            x, y = (right - left) * k, (bottom - top) * k
            if (length := hypot(x, y)) > 1e-6:
                place = (left * k + x / 2, top * k + y / 2, x / length, y / length)
                rows.append((*place, length / 2 + cap, *rest, alpha * opacity))

    def arc(self, centre: Point, radius: float, turns: Point, colour: Colour, width: float = 1.5) -> None:
        """From one share of a turn to another, clockwise from the top."""
        first, last = turns[0] * tau, turns[1] * tau
        steps = max(ceil(abs(last - first) * sqrt(radius * self.scale) * 1.3), 1)
        angles = (first + (last - first) * step / steps for step in range(steps + 1))
        points = [(centre[0] + radius * sin(angle), centre[1] - radius * cos(angle)) for angle in angles]
        self.path(points, colour, width, Form.STRIP)

    def disc(self, centre: Point, radius: float, colour: Colour, stroke: float = 0.0) -> None:
        k = self.scale
        shape = (radius * k, radius * k, radius * k, stroke * k, Form.BOX, 1.0, RIM)
        self._add((centre[0] * k, centre[1] * k, 1.0, 0.0, *shape), colour)

    def diamond(self, centre: Point, reach: float, colour: Colour, stroke: float = 0.0) -> None:
        k, slant = self.scale, sqrt(0.5)
        shape = (reach * k * slant, reach * k * slant, 0.0, stroke * k, Form.BOX, 1.0, RIM)
        self._add((centre[0] * k, centre[1] * k, slant, slant, *shape), colour)

    def arrow(self, centre: Point, way: Point, reach: float, colour: Colour, stroke: float = 0.0) -> None:
        """A triangle that points along a unit direction."""
        k = self.scale
        shape = (reach * k * 0.85, reach * k, 0.0, stroke * k, Form.ARROW, 1.0, RIM)
        self._add((centre[0] * k, centre[1] * k, *way, *shape), colour)

    def font(self, type: Type) -> Font:
        return _metrics(type, self.scale)[0]

    def cell_width(self, type: Type) -> float:
        """Type comes in whole pixels, so this differs a little from one scale to another."""
        return _metrics(type, self.scale)[2] / self.scale

    def columns(self, width: float, type: Type) -> int:
        return int(width / self.cell_width(type) + 1e-6)

    def text(self, at: Point, text: str, type: Type, colour: Colour, align: float = LEFT) -> float:
        """One line, with `at` halfway up it. Returns its width."""
        k, shown = self.scale, fit(text, LONGEST_LINE)
        font, tracking, step = _metrics(type, k)
        if shown:
            left = round(at[0] * k - (len(shown) * step - tracking) * align)
            top = round(at[1] * k - font.height_px / 2)
            across, down = font.advance_px / 2, font.height_px / 2
            self._add(
                (left + across, top + down, 1.0, 0.0, across, down, step, 0.0, Form.TEXT, 1.0, 0.0), colour
            )
            self.texts.append((font, shown))
        return len(shown) * step / k

    def lines(self, at: Point, lines: Sequence[str], type: Type, colour: Colour, align: float = LEFT) -> None:
        """A block of text, with `at` on its top edge."""
        for row, line in enumerate(lines):
            self.text((at[0], at[1] + (row + 0.5) * type.leading), line, type, colour, align)

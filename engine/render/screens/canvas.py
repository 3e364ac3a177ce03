"""Where a page lies in the picture, and the colours and type of its tones and sizes."""

from components.scenery import Colour
from components.screens import Screens
from engine.render.gpu import Size as Pixels
from engine.render.hud import style
from engine.render.hud.sheet import Box, Sheet
from engine.render.hud.style import Type
from engine.render.hud.text import fit
from engine.screens.page import HEIGHT, LEFT, WIDTH, Node, Point, Rect, Size, Tone

COLOURS = {
    Tone.PLAIN: style.WHITE,
    Tone.DIM: style.GREY,
    Tone.FAINT: style.FAINT,
    Tone.ACCENT: style.CYAN,
    Tone.GOOD: style.GREEN,
    Tone.WARN: style.AMBER,
    Tone.BAD: style.RED,
    Tone.WORLD: style.BLUE,
}
TYPES = {
    Size.CAPTION: style.CAPTION,
    Size.BODY: style.BODY,
    Size.HEADING: Type(20, 28, 1),
    Size.BANNER: style.BANNER,
    Size.TITLE: Type(64, 72, 14),
}
BLINK_TICKS = 36


def fitted(size: Pixels) -> tuple[float, Point]:
    """Pixels to a unit of the page, and the margins, in those units, that centre it in such a picture."""
    scale = min(size[0] / WIDTH, size[1] / HEIGHT)
    return scale, ((size[0] / scale - WIDTH) / 2, (size[1] / scale - HEIGHT) / 2)


class Canvas:
    def __init__(self, size: Pixels, screens: Screens, tick: int) -> None:
        scale, self._margins = fitted(size)
        self.sheet = Sheet(scale)
        self.screen = Box(0.0, 0.0, size[0] / scale, size[1] / scale)
        self.screens = screens
        self.caret_shows = tick // BLINK_TICKS % 3 < 2
        self.in_front = True
        """What is being drawn lies behind no modal."""

    def at(self, point: Point) -> Point:
        return (point[0] + self._margins[0], point[1] + self._margins[1])

    def box(self, rect: Rect) -> Box:
        return Box(*self.at((rect.x, rect.y)), *self.at((rect.right, rect.bottom)))

    def glow(self, node: Node) -> float:
        """0 at rest, 1 under the pointer or the arrow keys' choice, and 2 while pressed."""
        screens = self.screens
        if not (node.enabled and self.in_front and node.name in (screens.hovered, screens.chosen)):
            return 0.0
        return 2.0 if node.name == screens.pressed else 1.0

    def line(self, box: Box, text: str, type: Type, colour: Colour, align: float = LEFT) -> float:
        """Draws as much of a line of text as fits the box, and returns its width."""
        shown = fit(text, self.sheet.columns(box.width + type.tracking, type))
        return self.sheet.text((box.left + box.width * align, box.centre[1]), shown, type, colour, align)

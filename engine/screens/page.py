"""A screen as a list of nodes on a 1280x720 page, back to front. It is made afresh from the state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from components.screens import Entry, Screens
from components.vec import Quat, Vec

WIDTH, HEIGHT = 1280, 720
BELOW_RAIL = 208
"""In a film, the list of the agent's actions covers the page above this line, left of the side panel."""
BUTTON_HEIGHT = 40
ROW_HEIGHT = 28
FIELD_CELL = 12
FIELD_PADDING = 12
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0

Point = tuple[float, float]
Click = Callable[[], object]


class Rect(NamedTuple):
    x: int
    y: int
    w: int
    h: int

    @property
    def right(self) -> int:
        return self.x + self.w

    @property
    def bottom(self) -> int:
        return self.y + self.h

    @property
    def centre(self) -> Point:
        return (self.x + self.w / 2, self.y + self.h / 2)

    def holds(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def inset(self, by: int) -> "Rect":
        return Rect(self.x + by, self.y + by, self.w - 2 * by, self.h - 2 * by)

    def band(self, down: int, height: int) -> "Rect":
        """A strip across it, from its top; or, if `down` is negative, from that far above its foot."""
        return Rect(self.x, (self.y if down >= 0 else self.bottom) + down, self.w, height)

    def split(self, count: int, gap: int = 8) -> list["Rect"]:
        width = (self.w - gap * (count - 1)) // count
        return [Rect(self.x + index * (width + gap), self.y, width, self.h) for index in range(count)]


SCREEN = Rect(0, 0, WIDTH, HEIGHT)
NOTICE = Rect(430, 120, 420, 48)
LONG_NOTICE = Rect(240, 120, 800, 140)


class Look(Enum):
    CLEAR = auto()
    SCRIM = auto()
    """Darkens the whole picture by its `share`."""
    SHADE = auto()
    """Darkens the picture from its left edge."""
    PANEL = auto()
    RULE = auto()
    TEXT = auto()
    PARAGRAPH = auto()
    BUTTON = auto()
    PRIMARY = auto()
    ITEM = auto()
    """A line of the main menu."""
    TAB = auto()
    ROW = auto()
    FIELD = auto()
    PROMPT = auto()
    BAR = auto()
    SLIDER = auto()
    KEY = auto()
    """A key's cap, and what it does."""


class Tone(Enum):
    PLAIN = auto()
    DIM = auto()
    FAINT = auto()
    ACCENT = auto()
    GOOD = auto()
    WARN = auto()
    BAD = auto()
    WORLD = auto()


class Size(Enum):
    CAPTION = auto()
    BODY = auto()
    HEADING = auto()
    BANNER = auto()
    TITLE = auto()


@dataclass(slots=True)
class Node:
    look: Look
    rect: Rect
    text: str = ""
    name: str = ""
    """A node with a name is a target."""
    note: str = ""
    """Lesser text beside the main one."""
    tone: Tone = Tone.PLAIN
    size: Size = Size.BODY
    align: float = LEFT
    enabled: bool = True
    selected: bool = False
    share: float | None = None
    """How full its gauge is."""
    entry: Entry | None = None
    limit: int = 0
    """Of the entry's length."""
    click: Click | None = None
    drag: Callable[[Point], object] | None = None
    """Takes the pointer's motion while the node is pressed."""
    wheel: Callable[[float], object] | None = None


class Glyph(Enum):
    DOT = auto()
    RING = auto()
    DIAMOND = auto()
    ARROW = auto()
    CROSS = auto()


@dataclass(slots=True)
class Stroke:
    """A line of a chart."""

    points: Sequence[Point]
    tone: Tone


@dataclass(slots=True)
class Blip:
    """A thing on a chart."""

    at: Point
    glyph: Glyph
    radius: float
    tone: Tone
    label: str = ""
    selected: bool = False
    way: Point = (0.0, -1.0)


class Shot(NamedTuple):
    """A camera in the world, from which a pane wants the picture behind it taken."""

    position: Vec
    rotation: Quat
    focal: float


@dataclass(slots=True)
class Page:
    nodes: list[Node | Stroke | Blip] = field(default_factory=list)
    floor: int = 0
    """The nodes before this one lie behind a modal."""
    back: Click | None = None
    """What Escape does."""
    submit: Click | None = None
    """What Enter does while no button is chosen."""
    step: Callable[[int], object] | None = None
    """What the up and down arrows do, if not to choose a button."""
    hides_hud: bool = False
    glass: list[tuple[str, Point | None]] = field(default_factory=list)
    """The snapshot's `ui.glass`: each charted contact's code, and its place if it is in view."""
    shot: Shot | None = None

    def add(self, *nodes: Node | Stroke | Blip) -> None:
        self.nodes += nodes

    def cover(self, darkness: float, name: str = "", back: Click | None = None) -> None:
        """Begins a modal: what was laid out before is darkened, and takes no input."""
        self.floor, self.hides_hud = len(self.nodes), True
        self.back, self.submit, self.step = back, None, None
        self.add(Node(Look.SCRIM, SCREEN, name=name, share=darkness))

    def text(
        self, rect: Rect, text: str, tone: Tone = Tone.PLAIN, size: Size = Size.BODY, align: float = LEFT
    ) -> None:
        self.add(Node(Look.TEXT, rect, text, tone=tone, size=size, align=align))

    def notice(self, text: str) -> None:
        """A heading, and under it whatever follows a line break."""
        heading, _, detail = text.partition("\n")
        rect = LONG_NOTICE if detail else NOTICE
        self.add(Node(Look.PANEL, rect))
        self.text(rect.band(0, NOTICE.h), heading, Tone.WARN, Size.HEADING, CENTRE)
        if detail:
            self.paragraph(rect.inset(16).band(NOTICE.h - 16, rect.h - NOTICE.h - 8), detail, Tone.WARN)

    def caption(self, rect: Rect, text: str, align: float = LEFT) -> None:
        self.text(rect, text.upper(), Tone.DIM, Size.CAPTION, align)

    def paragraph(self, rect: Rect, text: str, tone: Tone = Tone.DIM, align: float = LEFT) -> None:
        self.add(Node(Look.PARAGRAPH, rect, text, tone=tone, align=align))

    def facts(self, rect: Rect, facts: dict[str, str]) -> None:
        for row, (label, value) in enumerate(facts.items()):
            self.add(Node(Look.TEXT, rect.band(row * 20, 20), label, note=value, tone=Tone.DIM))

    def button(
        self,
        rect: Rect,
        name: str,
        text: str,
        click: Click,
        look: Look = Look.BUTTON,
        *,
        enabled: bool = True,
    ) -> None:
        self.add(Node(look, rect, text, name, enabled=enabled, click=click))

    def tab(self, rect: Rect, name: str, text: str, click: Click, selected: bool) -> None:
        self.add(Node(Look.TAB, rect, text, name, selected=selected, click=click))

    def report(self, rect: Rect, screens: Screens, otherwise: str = "") -> None:
        """Lays out the message that `tell` set, or `otherwise` if there is none."""
        tone = Tone.DIM if not screens.message else Tone.BAD if screens.failed else Tone.GOOD
        self.paragraph(rect, screens.message or otherwise, tone)

    def listing(
        self,
        rect: Rect,
        name: str,
        count: int,
        selected: int | None,
        row: Callable[[int, Rect], Node],
        select: Callable[[int], object],
    ) -> None:
        """The rows that fit, around the selected one, with buttons to turn the page if there are more."""
        fit = rect.h // ROW_HEIGHT
        fit -= count > fit
        at = selected or 0
        first = at // fit * fit

        def go(index: int) -> None:
            select(min(max(index, 0), count - 1))

        for index in range(first, min(first + fit, count)):
            node = row(index, rect.band((index - first) * ROW_HEIGHT, ROW_HEIGHT - 2))
            node.selected, node.click = index == selected, partial(select, index)
            node.wheel = lambda lines: go(at - (1 if lines > 0.0 else -1))
            self.add(node)
        if count > fit:
            before, between, after = rect.band(-ROW_HEIGHT + 4, ROW_HEIGHT - 4).split(3)
            self.button(before, f"{name}PreviousPage", "<", partial(go, first - fit), enabled=first > 0)
            self.caption(between, f"{first // fit + 1} / {-(-count // fit)}", CENTRE)
            self.button(after, f"{name}NextPage", ">", partial(go, first + fit), enabled=first + fit < count)

    def targets(self, first: int = 0) -> list[Node]:
        return [node for node in self.nodes[first:] if isinstance(node, Node) and node.name]

    def reachable(self, name: str) -> Node | None:
        return next((node for node in self.targets(self.floor) if node.name == name), None)

    def under(self, point: Point) -> Node | None:
        return next((node for node in reversed(self.targets(self.floor)) if node.rect.holds(point)), None)


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def tell(screens: Screens, refusal: str | None, success: str = "") -> None:
    """Sets the message that says what came of the last action on a screen."""
    screens.message, screens.failed = refusal or success, refusal is not None

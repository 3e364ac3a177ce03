"""The state of the menus, the Tab interface and the command shell."""

from dataclasses import dataclass, field
from enum import StrEnum

from components.items import ItemCategory
from components.registry import run_state, scene_state, seat_scene_state, seat_state
from components.vec import ZERO, Vec


@run_state("session")
class Session:
    began_in: str | None = None
    """The scenario that the pilot last started, whatever its script has led on to."""
    backdrop: bool = False
    """The scenario that is loaded is only scenery behind the main menu."""


@scene_state("cheats")
class Cheats:
    armed_tick: int | None = None
    """The game tick."""

    @property
    def armed(self) -> bool:
        return self.armed_tick is not None


@seat_state("bindings")
class Bindings:
    keys: dict[str, str] = field(default_factory=dict)
    """The key that stands in for a wire's own, by wire, sorted. It decides what an input does."""


@dataclass(slots=True)
class Entry:
    """A line of text that is being edited."""

    text: str = ""
    caret: int = 0


class Menu(StrEnum):
    TOP = "top"
    NEW_GAME = "new_game"
    SCENARIOS = "scenarios"
    SETTINGS = "settings"


@seat_state("screens", hashed=())
class Screens:
    """Targets are known by name; an empty name is none."""

    menu: Menu = Menu.TOP
    """Of the main menu or the pause menu."""
    hovered: str = ""
    pressed: str = ""
    chosen: str = ""
    """The button that the arrow keys have reached."""
    focus: str = ""
    """The field that takes text."""
    clicks: int = 0
    capturing: str = ""
    """The wire, or `section.<id>`, to which the next key will be bound."""
    message: str = ""
    """What came of the last thing that was done on this screen."""
    failed: bool = False
    seed: Entry = field(default_factory=Entry)
    role: str | None = None
    """The start role that is chosen in New Game."""
    scenario: int = 0
    """The selected row of the scenario list."""


@dataclass(slots=True)
class Orbit:
    """A pane's camera, in the frame of the flown ship."""

    yaw: float
    pitch: float
    zoom: float = 1.0
    focus: Vec = ZERO
    """In metres from what it circles by default."""


def map_orbit() -> Orbit:
    return Orbit(0.0, 0.85)


def ship_orbit() -> Orbit:
    return Orbit(2.2, 0.5)


@seat_scene_state("viewer", hashed=())
class Viewer:
    map: Orbit = field(default_factory=map_orbit)
    ship: Orbit = field(default_factory=ship_orbit)
    contact: int = 0
    """The selected contact, by the number that the seat knows it by."""
    ordered: int = 0
    """The ship of the fleet to which the map's buttons give orders."""
    part: int | None = None
    mates: bool = False
    listed: str = ""
    """The id of the job, station or civilization that is selected in the Jobs pane."""


@dataclass(slots=True)
class Draft:
    """A deal that has yet to be confirmed."""

    deal: str
    item: str
    quantity: Entry


@seat_scene_state("inventory", hashed=())
class Inventory:
    category: ItemCategory | None = None
    draft: Draft | None = None
    pages: dict[str, int] = field(default_factory=dict)
    """How often each side's list has been turned since the filter was chosen."""


@seat_scene_state("station_pane", hashed=())
class StationPane:
    tab: str = ""
    row: int = 0


@dataclass(slots=True)
class ShellLine:
    text: str
    voice: str
    """`typed`, or the state of the answer that it is part of."""
    setting: str = ""
    """The preference whose present value follows the text. A user's preferences are no part of the state."""


@seat_state("shell", hashed=())
class Shell:
    prompt: Entry = field(default_factory=Entry)
    lines: list[ShellLine] = field(default_factory=list)
    scroll: int = 0
    """How many lines back from the newest the screen ends."""
    history: list[str] = field(default_factory=list)
    recalled: int = 0
    """How many lines back in the history the prompt is."""

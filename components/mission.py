"""What the scenario has told each seat, and the queue of events that its script has yet to hear."""

from dataclasses import dataclass, field

from components.registry import scene_state, seat_scene_state
from components.scenery import Colour

RADIO_BLUE: Colour = (0.35, 0.7, 1.0, 1.0)
RADIO_LINES_SHOWN = 3
MOST_LINES_KEPT = 1000
"""Of the radio, and of the objective log. The oldest go first."""


@dataclass(slots=True)
class Signal:
    """A scenario event, such as `OnDefeated`, with its payload."""

    name: str
    payload: dict[str, str]


@scene_state("signals")
class Signals:
    queue: list[Signal] = field(default_factory=list)


@dataclass(slots=True)
class Verdict:
    kind: str
    """`Victory` or `Defeat`."""
    message: str | None


@dataclass(slots=True)
class RadioLine:
    speaker: str
    text: str
    since_tick: int = 0
    """The game tick on which it was said."""
    until_tick: int = 0
    """It is on screen until this game tick, while it is among the newest `RADIO_LINES_SHOWN`."""
    accent: Colour = RADIO_BLUE
    icon: str | None = None
    seat: int | None = None
    """The seat that said it. None for the scenario's own lines."""
    figures: dict[str, bool | float | str] = field(default_factory=dict)
    """What it tells a program, as that stood when it was said."""


@dataclass(slots=True)
class LogEntry:
    kind: str
    """`posted` or `completed`."""
    id: str
    message: str
    tick: int = 0
    """The game tick."""


@dataclass(slots=True)
class Switch:
    """A request to go on to another scenario, or to the same one again."""

    scenario: str
    linger: bool
    """It waits for the player's confirm."""
    ticks_left: int | None
    """Until it is taken unprompted."""


@scene_state("mission")
class Mission:
    scenario: str | None = None
    """None at the main menu."""
    elapsed_ticks: int = 0
    outcome: Verdict | None = None
    """The world stands still. A seat may have another outcome of its own."""
    cinematic: str | None = None
    """The scene that is playing."""
    skippable: bool = False
    """Whether it can be skipped now."""
    switch: Switch | None = None


@seat_scene_state("story")
class Story:
    """What the scenario has told one seat."""

    objectives: dict[str, str] = field(default_factory=dict)
    """The message of each that is open, by id."""
    comms: list[RadioLine] = field(default_factory=list)
    log: list[LogEntry] = field(default_factory=list)
    markers: dict[int, str] = field(default_factory=dict)
    """Objective markers' labels, by serial. A serial may be gone."""

    def hear(self, line: RadioLine) -> None:
        self.comms.append(line)
        del self.comms[:-MOST_LINES_KEPT]

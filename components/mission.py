"""What the scenario has told the pilot, and the queue of events that its script has yet to hear."""

from dataclasses import dataclass, field

from components.registry import scene_state


@dataclass(slots=True)
class Signal:
    """A scenario event, such as `OnDefeated`, with its payload."""

    name: str
    payload: dict[str, str]


@scene_state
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


@dataclass(slots=True)
class LogEntry:
    kind: str
    """`posted` or `completed`."""
    id: str
    message: str


@scene_state
class Mission:
    scenario: str | None = None
    """None at the main menu."""
    elapsed_ticks: int = 0
    objectives: dict[str, str] = field(default_factory=dict)
    outcome: Verdict | None = None
    comms: list[RadioLine] = field(default_factory=list)
    log: list[LogEntry] = field(default_factory=list)
    cinematic: str | None = None
    """The scene that is playing."""
    skippable: bool = False
    """Whether it can be skipped now."""

"""What text mode remembers between lines. None of it is the game's state, and all of it goes into a save."""

from msgspec import Struct, field

from components.items import Item

Anchor = tuple[str, str]
"""What an event is about: `("ship", "2")`, `("section", "bridge")` or `("objective", "burn")`."""


class Errand(Struct, frozen=True):
    """Something that is done in the Tab interface: a `Deal`, `Credits`, `Repair` or `Goto`."""

    kind: str
    item: Item | None = None
    count: int = 0
    subject: int = 0
    """The part to repair, or the contact to fly to."""


class Queue(Struct):
    """Input that waits for a tick."""

    moves: dict[str, list[str]] = field(default_factory=dict)
    """For each held wire, `down`, `up` or `flick`, one a tick, so that a key let go is seen to be."""
    taps: list[str] = field(default_factory=list)
    facing: str = ""
    """A contact's number, `port` or `intake`. The swing is worked out in the tick that makes it."""
    swing_deg: tuple[float, float] = (0.0, 0.0)
    """Right and up."""
    jets: list[tuple[str, int]] = field(default_factory=list)
    triggers: list[str] = field(default_factory=list)
    """Mounts to fire once the weapons are hot."""
    errands: list[Errand] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)
    """The lines that queued something since the last tick."""


class Entry(Struct, frozen=True):
    tick: int
    text: str
    anchor: Anchor | None = None


class Memory(Struct):
    """What the log has told already."""

    recent: list[Entry] = field(default_factory=list)
    newest_anchor: Anchor | None = None
    radio_lines: int = 0
    log_entries: int = 0
    standing: dict[str, str] = field(default_factory=dict)
    """The last word on each thing that is told only when it changes."""
    course_asked: bool = False
    """The autopilot is to be engaged. It may be done within that tick, which must be told too."""
    seen: dict[int, tuple[str, str]] = field(default_factory=dict)
    """The anchor's kind and the label of what the radar showed, so that it can be named once it is gone."""
    bursts: dict[str, int] = field(default_factory=dict)
    """The last tick of each burst that is going on."""
    objectives: dict[str, str] = field(default_factory=dict)
    """The name in each objective's anchor, by id."""

    def __post_init__(self) -> None:
        """The log prints these as they are, and a save may have come from anyone."""
        told = [entry.text for entry in self.recent] + [word for pair in self.seen.values() for word in pair]
        if not all(map(str.isprintable, told)):
            raise ValueError("the log holds a control character")


class Seat(Struct):
    queue: Queue = field(default_factory=Queue)
    memory: Memory = field(default_factory=Memory)
    cursor: Anchor | None = None
    selection: list[str] | None = None
    """The mounts that `fire` and `cease` work. None is all of them."""

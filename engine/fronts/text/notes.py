"""What text mode remembers between lines. None of it is the game's state, and all of it goes into a save."""

from typing import Any

from msgspec import Struct, field

Anchor = tuple[str, str]
"""What an event is about: `("ship", "2")`, `("section", "bridge")` or `("objective", "burn")`."""


class Entry(Struct, frozen=True):
    tick: int
    text: str
    anchor: Anchor | None = None


class Log(Struct):
    """What has been told already."""

    recent: list[Entry] = field(default_factory=list)
    newest_anchor: Anchor | None = None
    radio_lines: int = 0
    log_entries: int = 0
    orders_ended: int = 0
    standing: dict[str, str] = field(default_factory=dict)
    """The last word on each thing that is told only when it changes."""
    seen: dict[int, tuple[str, str]] = field(default_factory=dict)
    """Each contact's anchor kind and label, by its number, so that it can be named once it is gone."""
    bursts: dict[str, int] = field(default_factory=dict)
    """The last tick of each burst that is going on."""
    objectives: dict[str, str] = field(default_factory=dict)
    """The name in each objective's anchor, by id."""

    def __post_init__(self) -> None:
        """The log prints these as they are, and a save may have come from anyone."""
        told = [entry.text for entry in self.recent] + [word for pair in self.seen.values() for word in pair]
        if not all(map(str.isprintable, told)):
            raise ValueError("the log holds a control character")


class Notes(Struct):
    orders: list[dict[str, Any]] = field(default_factory=list)
    """Those to give in the next tick, as the channel spells them. The game checks each again then."""
    skipping: bool = False
    """The next tick is to skip the scene."""
    typed: list[str] = field(default_factory=list)
    """The lines that queued those."""
    unread: list[str] = field(default_factory=list)
    """Lines that a migrated save had queued, which are read again once it has loaded."""
    log: Log = field(default_factory=Log)
    cursor: Anchor | None = None
    selection: list[str] | None = None
    """The mounts that `fire` and `cease` work. None is all of them."""

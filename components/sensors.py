"""Radar: what can be seen, the search in progress and the locks it has made."""

from dataclasses import dataclass, field
from enum import StrEnum

from components.registry import component, seat_scene_state
from components.vec import Vec

RANGE_PER_SIGNATURE = 30.0
"""A thing shows from this many times the size of its signature."""


class Kind(StrEnum):
    SHIP = "ship"
    TORPEDO = "torpedo"
    WRECK = "wreck"
    ASTEROID = "asteroid"
    PLANET = "planet"
    BEACON = "beacon"
    CRATE = "crate"
    CANISTER = "canister"
    POINT = "point"
    """An anchor, an area or a light."""


class Relation(StrEnum):
    OWN = "friendly"
    HOSTILE = "hostile"
    NEUTRAL = "neutral"


class Slot(StrEnum):
    TRAVEL = "Travel"
    COMBAT = "Combat"


@component("signature")
class Signature:
    size_m: float
    authored: bool = False


@dataclass(slots=True)
class Lock:
    target: int
    range_m: float
    """The target's lock range when the lock was made."""
    since_tick: int
    hostile: bool = False
    """Whether the target has been hostile while locked."""


@dataclass(slots=True)
class Search:
    """A radar search in progress, which lasts while the radar key is down."""

    ticks: int = 0
    slot: Slot | None = None
    candidate: int = 0
    dwell_s: float = 0.0
    needed_s: float = 0.0
    """Zero when no dwell is running."""
    wanted: int = 0
    """The one thing that an order has it look for. With none, it searches along the look direction."""


@component("radar")
class Radar:
    range_m: float
    search: Search | None = None
    travel: Lock | None = None
    combat: Lock | None = None
    fine_part: int | None = None
    """The section of the combat lock that the turrets aim at."""
    pinned_until_tick: int = 0


@dataclass(slots=True)
class Sighting:
    """A thing as a seat last sensed it."""

    kind: Kind
    relation: Relation
    id: str | None
    """None unless it had been earned, like the name."""
    name: str | None
    position: Vec
    velocity: Vec
    radius_m: float
    tick: int


@seat_scene_state("tracks")
class Tracks:
    """What a seat senses and has sensed, by serial. It stays empty in a scenario without fog."""

    last_number: int = 0
    numbers: dict[int, int] = field(default_factory=dict)
    """What the seat calls each thing. They count up in the order of first sighting."""
    sensed: dict[int, tuple[Vec, Vec]] = field(default_factory=dict)
    """The position and velocity of all that it sensed when the last tick ended."""
    vanished: list[int] = field(default_factory=list)
    """What left the world in that tick, while it was sensed."""
    lost: dict[int, Sighting] = field(default_factory=dict)
    """Oldest first. A serial may be gone."""

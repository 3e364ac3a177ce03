"""What a seat's orders have set going aboard its ships, and how each has ended."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from components.ai import Mind
from components.refusals import Reason
from components.registry import component, seat_scene_state
from components.vec import ZERO, Vec


class Control(StrEnum):
    """Something aboard that one key or order at a time can work."""

    AIM = auto()
    COURSE = auto()
    SECTIONS = auto()
    STRIP = auto()
    # The rest can be held, and are named as `Intent`'s fields.
    DRIVE = auto()
    RCS = auto()
    STANCE = auto()
    RADAR = auto()
    FREE_LOOK = auto()


HOLDABLE = (Control.DRIVE, Control.RCS, Control.STANCE, Control.RADAR, Control.FREE_LOOK)


class Progress(StrEnum):
    DONE = auto()
    UNDER_WAY = auto()
    REFUSED = auto()
    BROKEN_OFF = auto()


@dataclass(slots=True)
class Job:
    """An order that is under way. Each kind of order uses the fields that it needs."""

    number: int = 0
    do: str = ""
    order: dict[str, Any] = field(default_factory=dict)
    """Its other fields, as JSON has them."""
    uses: list[Control] = field(default_factory=list)
    target: int = 0
    parts: list[int] = field(default_factory=list)
    ticks: int = 0
    vector: Vec = ZERO
    mind: Mind | None = None
    """The AI pilot that flies a standing order."""


@component("orders")
class Orders:
    """On a ship that has been given one."""

    jobs: list[Job] = field(default_factory=list)
    """Oldest first. One waits while an older one uses the same control."""
    held: list[Control] = field(default_factory=list)
    parts: list[int] = field(default_factory=list)
    """The sections whose buttons are held."""


@dataclass(slots=True)
class Receipt:
    """The answer to an order, or the report of its end."""

    do: str
    ship: str | None
    state: Progress
    number: int | None = None
    """Counted for each seat from 1. A refused order has none."""
    order: dict[str, Any] = field(default_factory=dict)
    """Its other fields."""
    reason: Reason | None = None
    words: str = ""
    tick: int = 0
    released: list[str] = field(default_factory=list)
    """The wires whose held keys it let go."""

    @property
    def refused(self) -> bool:
        return self.state is Progress.REFUSED


@seat_scene_state("order_log")
class OrderLog:
    given: int = 0
    ends: int = 0
    """How many orders have ended after being under way."""
    ended: list[Receipt] = field(default_factory=list)
    """The latest of those, oldest first."""

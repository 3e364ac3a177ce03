"""A seat: the ships that one agent or person commands, what it has learned, and how it has fared."""

from dataclasses import field

from components.mission import Verdict
from components.registry import component, seat_scene_state, seat_state


@seat_scene_state("fleet")
class Fleet:
    ships: list[int] = field(default_factory=list)
    """In the order in which they were spawned."""
    flown: int = 0
    """The one that the seat's wires fly."""
    suspended: bool = False
    """A scene has taken the controls away."""
    outcome: Verdict | None = None
    """Declared for this seat alone."""
    ended: bool = False
    """It had an outcome in an earlier tick, which stands."""
    lost: list[int] = field(default_factory=list)
    """The ships that it has had, whose rounds may still be in flight."""
    last_side: str | None = None
    """That of the last of those."""


@component("crew")
class Crew:
    """The ship belongs to a seat."""

    seat: int
    keys: dict[int, list[str]] = field(default_factory=dict)
    """The buttons that drive each section, by part."""


@seat_scene_state("knowledge")
class Knowledge:
    known: list[int] = field(default_factory=list)
    """Whatever has been locked once or marked by the scenario, and so may be named."""


@seat_state("tally")
class Tally:
    """Exact counts since the run began, over all the seat's ships."""

    attempts: int = 1
    ammo_spent: int = 0
    damage_taken: float = 0.0
    sections_lost: int = 0
    kills: list[str] = field(default_factory=list)
    cheated: bool = False
    outcome_tick: int | None = None

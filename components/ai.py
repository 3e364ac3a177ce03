"""What an AI pilot was told, and what it is doing about it."""

from dataclasses import field
from enum import StrEnum

from components.flight import AVOID_M
from components.registry import component
from components.vec import ZERO, Vec

# How near an AI pilot opens fire: within a share of a gun's reach, or a range.
TURRET_REACH_SHARE = 0.9
RAILGUN_REACH_SHARE = 0.6
TORPEDO_RANGE_M = 10_000.0


class Mode(StrEnum):
    ROUTINE = "Routine"
    """Idle, patrol or orbit, whichever it was given."""
    ENGAGE = "Engage"
    EVADE = "Evade"


@component("mind")
class Mind:
    engage_range_m: float = 4000.0
    clearance_m: float = 1000.0
    slack_m: float = 250.0
    avoid_m: float = AVOID_M
    non_combatant: bool = False
    home: Vec = ZERO
    leash_m: float | None = None
    patrol: list[Vec] = field(default_factory=list)
    stops_s: list[float] = field(default_factory=list)
    orbit: str | None = None
    """The id of the well to orbit; empty for the nearest."""
    wake_tick: int = 0
    """It stays in its routine until this game tick."""
    eager: bool = False
    """It has just spawned with no delay, and takes on any hostile that it can see."""
    ordered: bool = False
    """A script's order has the helm. The pilot still scans and shoots."""

    mode: Mode = Mode.ROUTINE
    target: int = 0
    leashed: bool = False
    """It broke off at the end of its leash and is not yet well back inside."""
    waypoint: int = 0
    wait_until_tick: int = 0
    circle: Vec = ZERO
    """The normal of the plane in which it circles its target."""
    legs_left: int = 0
    leg_direction: Vec = ZERO
    leg_m: float = 0.0
    leg_until_tick: int = 0
    evade_after_tick: int = 0
    burst_tick: int = 0
    ready_ticks: dict[int, int] = field(default_factory=dict)
    """When each bay or railgun may next fire, by part."""

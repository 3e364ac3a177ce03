"""A ship's structure, standing and cargo."""

from dataclasses import field
from enum import StrEnum

from components.registry import component
from components.vec import ZERO, Vec

CELL_M = 10.0
LONG_AGO = -1_000_000


class Side(StrEnum):
    """An allegiance, as some seat sees it. `Player` and `Enemy` are also the names of the stock teams."""

    PLAYER = "Player"
    ENEMY = "Enemy"
    NEUTRAL = "Neutral"


NO_TEAM = frozenset((None, Side.NEUTRAL.value))


def at_war(a: str | None, b: str | None) -> bool:
    return a != b and a not in NO_TEAM and b not in NO_TEAM


class Pilot(StrEnum):
    PLAYER = "Player"
    AI = "AI"
    NONE = "None"


class Capability(StrEnum):
    STOP = "stop"
    GOTO = "goto"
    ORBIT = "orbit"
    LOCK = "lock"
    RCS = "rcs"
    POINT_DEFENSE = "point_defense"
    DOCK = "dock"


@component("hull")
class Hull:
    """The live parts of a ship or of a wreck. A part is an index into its design's blueprint."""

    design: str
    hp: list[float]
    """By part: sections first, then skin plates. Zero once the part is gone."""
    centre: Vec = ZERO
    """The centre of mass in the design's frame, in metres."""
    arm_m: float = 0.0
    lost: list[int] = field(default_factory=list)
    """Parts destroyed in this tick, for which severing and break-up have yet to be worked out."""
    hurt: bool = False
    """Whether it took any damage in this tick."""
    collapse_tick: int | None = None
    """When it began to break up."""

    @property
    def breaking_up(self) -> bool:
        return self.collapse_tick is not None


@component("ship")
class Ship:
    pilot: Pilot
    side: str | None
    """The name of its team, or `Neutral`."""
    withheld: list[Capability] = field(default_factory=list)
    neutralized: bool = False
    defeated: bool = False
    hull_low: bool = False
    """Its health is below the share at which the alarm sounds."""
    hit_tick: int = LONG_AGO
    attacker: int = 0
    """The last ship whose weapon hit this one."""
    grudge: int = 0
    """The one ship with which this armed Neutral is at war."""


@component("cargo")
class Cargo:
    capacity_g: int
    items: dict[str, int] = field(default_factory=dict)
    credits: int = 0
    lootable: bool = False

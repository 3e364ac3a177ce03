"""Weapon mounts and what they launch."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from components.registry import component, scene_state
from components.ship import Side
from components.vec import ZERO, Vec


class Damage(IntEnum):
    KINETIC = 0
    PIERCE = 1
    EXPLOSIVE = 2


@dataclass(slots=True)
class Magazine:
    rounds: int
    capacity: int
    item: str
    delay_s: float = 0.0
    batch: int = 0
    """Zero when it never reloads."""
    reloading_s: float = 0.0
    suspended: bool = False
    """Ammunition is unlimited for now."""


@dataclass(slots=True)
class Mount:
    part: int
    magazine: Magazine | None
    """None when ammunition is unlimited."""
    firing: bool = False
    """The trigger is down."""


@dataclass(slots=True)
class TurretMount(Mount):
    yaw: float = 0.0
    """About the mount's +Y, from its -Z."""
    pitch: float = 0.0
    raised: float = 0.0
    """From 0, stowed, to 1."""
    idle_s: float = 0.0
    cooldowns_s: list[float] = field(default_factory=list)
    """By muzzle."""
    target: Vec | None = None
    aim_point: Vec = ZERO
    """The target with lead."""
    error_rad: float = 0.0
    gate_rad: float = 0.0
    tracked: int = 0
    tracked_velocity: Vec = ZERO
    defense_target: int = 0


@dataclass(slots=True)
class BayMount(Mount):
    door: float = 0.0
    cooldown_s: float = 0.0
    ordered: bool = False
    """One launch is owed, even if the trigger comes up before the door is open."""
    ordered_target: int = 0
    """What a script told it to fire at."""

    @property
    def ready(self) -> bool:
        return self.cooldown_s <= 0.0


@dataclass(slots=True)
class RailgunMount(Mount):
    charge_s: float | None = None
    ordered: bool = False
    """One shot is owed, even if the trigger comes up."""

    @property
    def ready(self) -> bool:
        return self.charge_s is None


@component("weapons")
class Weapons:
    turrets: list[TurretMount] = field(default_factory=list)
    bays: list[BayMount] = field(default_factory=list)
    railguns: list[RailgunMount] = field(default_factory=list)
    hot: bool = False
    cold_tick: int = -1_000_000
    """When the weapons last went cold."""
    turrets_awake: bool = False
    reloading: bool = False
    """Some magazine may have room."""
    defense_range_m: float = 1500.0

    @property
    def mounts(self) -> list[Mount]:
        return [*self.turrets, *self.bays, *self.railguns]


class Row:
    """The rows of `Rounds.table`. They are plain numbers, which index several times faster than an enum."""

    X, Y, Z, VX, VY, VZ = range(6)
    OWNER = 6
    TICKS_LEFT = 7
    TICKS_TOTAL = 8
    KIND = 9
    AMOUNT = 10
    POWER = 11
    RAKE_M = 12
    """Negative for a turret round; a slug's rake radius, which may be zero."""
    SIDE = 13
    """An index into `Rounds.sides`."""
    NUMBER = 14
    COUNT = 15


@scene_state("rounds")
class Rounds:
    """Every bullet and slug in flight, one column each, oldest first."""

    table: NDArray[np.float64] = field(default_factory=lambda: np.zeros((Row.COUNT, 0)))
    fresh: list[float] = field(default_factory=list)
    """The columns fired in this tick, end to end."""
    fired: int = 0
    crossed: dict[int, list[tuple[int, int]]] = field(default_factory=dict)
    """The (body, part) pairs that a round has gone through, by its number, so that each is hit once."""
    sides: list[str | None] = field(default_factory=lambda: [None, *map(str, Side)])
    """The stock sides, and then each team in the order in which it first fired."""


@component("missile")
class Missile:
    """A torpedo in flight. Its figures are those of the bay that launched it."""

    design: str
    bay: int
    owner: int
    side: str | None
    target: int
    target_position: Vec | None
    hp: list[float]
    """The hit points of its nose and tail cells."""
    course: Vec
    """The direction about which it weaves."""
    weave_axis: Vec
    age_s: float = 0.0
    flown_m: float = 0.0
    armed: bool = False
    throttle: float = 0.0


@dataclass(slots=True)
class Blast:
    position: Vec
    peak: float
    radius_m: float
    owner: int


@scene_state("blasts")
class Blasts:
    pending: list[Blast] = field(default_factory=list)

"""Canisters, and the sections that make and take them: mining beams and cargo intakes."""

from dataclasses import dataclass, field

from components.constants import SPOIL_MPS
from components.registry import component
from components.vec import ZERO, Vec

CANISTER_DESIGN = "canister"
CANISTER_HALF_M: Vec = (4.7, 2.9, 2.9)
CANISTER_HP = 20.0
CANISTER_CAPACITY_G = 200_000

Stacks = dict[str, int]
"""How many of each item, by its id, none of them zero."""


@component("canister")
class Canister:
    """What a canister holds. Its shell is a `Hull` of one part, so it collides and breaks like any other."""

    stacks: Stacks


@dataclass(slots=True)
class Intake:
    part: int
    door: float = 0.0
    """From 0, shut, to 1."""
    opening: bool = False
    queue: list[Stacks] = field(default_factory=list)
    """The canisters that wait to leave, first out first."""


@dataclass(slots=True)
class Emitter:
    part: int
    deployed: float = 0.0
    """From 0, stowed, to 1."""
    held: bool = False
    cooldown_s: float = 0.0


@component("cargo_gear")
class CargoGear:
    """A ship's working intakes and mining beams. A ship that was built with neither lacks the component."""

    intakes: list[Intake]
    emitters: list[Emitter]


@dataclass(slots=True)
class Outlet:
    """Where canisters appear, the way in which they leave, and the motion of what they leave."""

    spot: Vec
    outward: Vec
    velocity: Vec = ZERO


@component("spoil")
class Spoil:
    """Cut ore that has yet to leave its rock, or what a beaten ship spills. It outlasts them both."""

    rock: int
    on_rock: Outlet
    """In the rock's own frame."""
    in_world: Outlet
    queue: list[Stacks] = field(default_factory=list)
    speed_mps: float = SPOIL_MPS

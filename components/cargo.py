"""Canisters, and the sections that make and take them: mining beams and cargo intakes."""

from dataclasses import dataclass, field

from components.items import Item
from components.registry import component
from components.vec import Vec

CANISTER_HALF_M: Vec = (4.7, 2.9, 2.9)
CANISTER_HP = 20.0
CANISTER_CAPACITY_G = 200_000

Stacks = dict[Item, int]
"""How many of each item, none of them zero."""


@component
class Canister:
    stacks: Stacks
    """In the order in which they were packed."""
    hp: float = CANISTER_HP


@dataclass(slots=True)
class Intake:
    part: int
    door: float = 0.0
    """From 0, shut, to 1."""
    opening: bool = False
    queue: list[Stacks] = field(default_factory=list)
    """The canisters that wait to leave, first out first."""


@component
class Intakes:
    """A ship's cargo intakes. A ship with none lacks the component."""

    doors: list[Intake]


@dataclass(slots=True)
class Emitter:
    part: int
    deployed: float = 0.0
    """From 0, stowed, to 1."""
    held: bool = False
    cooldown_s: float = 0.0


@component
class Emitters:
    """A ship's mining beams. A ship with none lacks the component."""

    beams: list[Emitter]


@dataclass(slots=True)
class Spoil:
    """Ore that has been cut, and the spot at which it will leave the rock, in the rock's own frame."""

    spot: Vec
    outward: Vec
    stacks: Stacks

"""What is not a ship: wells, planets, rocks, beacons, areas and lights."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from components.registry import component
from components.vec import ZERO, Vec

Colour = tuple[float, float, float, float]
"""sRGB and alpha, each from 0 to 1."""
Voxel = tuple[int, int, int]


@component("well")
class Well:
    mu: float
    surface_m: float
    reach_m: float
    """The sphere of influence."""


@component("globe")
class Globe:
    """A planet. It is solid out to its body's radius."""

    planet_type: str
    seed: int
    relief_m: float
    sea_level: float | None = None


@dataclass(slots=True)
class Crater:
    centre: Voxel
    radius_m: float = 0.0
    owed: float = 0.0
    """Damage that has not been carved yet."""
    most_m: float | None = None
    """The radius past which it may not grow."""
    fresh: bool = False
    """It has grown since the rock was last surveyed."""


@component("rock")
class Rock:
    """A seeded shape minus what was carved, on a lattice of 5 m voxels about its body's position."""

    kind: str
    seed: int
    nominal_m: float
    """Zero for a chunk, which has no seeded shape and is all bricks."""
    span: int
    """The lattice is this many bricks from its centre to each side."""
    voxels: int
    """How many are solid: an estimate until the whole rock has been surveyed."""
    texture: str = ""
    destroy_sound: str | None = None
    invulnerable: bool = False
    slots: NDArray[np.int32] = field(default_factory=lambda: np.zeros((0, 0, 0), np.int32))
    """Each brick's index in `bricks`, or -1 where the seeded shape holds. Empty while untouched."""
    bricks: NDArray[np.bool_] = field(default_factory=lambda: np.zeros((0, 16, 16, 16), np.bool_))
    """Which voxels are solid."""
    craters: list[Crater] = field(default_factory=list)
    heart: Vec = ZERO
    """The solid point nearest its centre, which guns aim at, in its own frame."""
    revision: int = 0
    """Goes up whenever its shape changes."""


@component("crumbling")
class Crumbling:
    """The rock has damage to carve, or carving to survey."""

    carve_tick: int
    survey_tick: int


@component("mark")
class Mark:
    """A beacon."""

    label: str
    colour: Colour


@component("crate")
class Crate:
    size_m: float
    pickup_sound: str | None = None


@component("area")
class Area:
    radius_m: float
    inside: list[int] = field(default_factory=list)


@component("lamp")
class Lamp:
    """A light. A directional one shines along its body's -Z."""

    directional: bool
    strength: float
    """Lux, or lumens for a point."""
    colour: Colour
    range_m: float = 0.0
    shadows: bool = False

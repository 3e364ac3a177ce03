"""The things that a scenario places in the world."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated

from msgspec.structs import force_setattr

from components.items import CARBON_ORE, IRON_ORE, STONE_ORE, WATER_ICE
from content.defs.node import (
    NAMED_BY_ID,
    SMALLEST,
    UNTURNED,
    ZERO,
    Bounds,
    Color,
    Fielded,
    Fraction,
    Key,
    Node,
    NonNegative,
    Opt,
    Point,
    Positional,
    Positive,
    Q,
    Ref,
    Seed,
    Velocity,
    Wrapped,
)
from content.defs.ships import Spaceship
from content.defs.stations import StationObject

ORE_BY_ASTEROID_KIND: dict[str, str | None] = {
    "rock": STONE_ORE,
    "metal": IRON_ORE,
    "ice": WATER_ICE,
    "carbon": CARBON_ORE,
    "plain": None,
}
# An asteroid's farthest point lies between these multiples of its nominal radius.
ASTEROID_REACH = (3.5, 6.0)
AsteroidRadius = Annotated[float, Bounds(0.1, 2000.0)]
BodyRadius = Annotated[float, Bounds(SMALLEST, 1e7)]

# A planet with no `mass` gets this one, unless it is smaller than the radius below.
DEFAULT_PLANET_MASS = 4000.0
SMALLEST_PULLING_PLANET_M = 50.0


class PlanetType(StrEnum):
    """A planet's look, which also sets its default relief."""

    BARREN_ROCK = "BarrenRock"
    DUST_WORLD = "DustWorld"
    ICE_WORLD = "IceWorld"
    VOLCANIC = "Volcanic"
    GREENHOUSE = "Greenhouse"
    TEMPERATE = "Temperate"


RELIEF_FRACTION = {
    PlanetType.BARREN_ROCK: 0.055,
    PlanetType.DUST_WORLD: 0.05,
    PlanetType.ICE_WORLD: 0.045,
    PlanetType.VOLCANIC: 0.06,
    PlanetType.GREENHOUSE: 0.02,
    PlanetType.TEMPERATE: 0.05,
}


class ObjectBase(Node, frozen=True):
    """What every object has."""

    IMPLIED = (NAMED_BY_ID, UNTURNED)

    id: Key  # What the script calls it. No two live objects share one.
    name: str  # Shown to the player.
    position: Point  # In metres.
    rotation: Q


class Anchor(Wrapped, frozen=True):
    """An invisible point that nothing collides with, and that may pull."""

    body_radius: Annotated[float, Bounds(0.0, 1e7)]  # Counts as its surface, in metres.
    mass: NonNegative | None = None  # Strength of its pull, as for a planet.


class Planet(Wrapped, frozen=True):
    """A fixed, indestructible sphere that pulls and blocks radar."""

    STRICT = True
    IGNORED = ("invulnerable",)

    radius: BodyRadius  # Mean radius, in metres.
    planet_type: PlanetType
    seed: Seed  # Picks its surface pattern.
    mass: Positive | None = None  # Pulls 1000 x mass / r² m/s². Left out, 4000 from a radius of 50 m up.
    relief: float | None = None  # Height of the surface above `radius`, in metres. By default 2 to 6% of it.
    lock_signature: NonNegative | None = None  # Locks from 30 times this. By default 10 x its surface radius.
    sea_level: Fraction | None = None

    def __post_init__(self) -> None:
        if self.mass is None and self.radius >= SMALLEST_PULLING_PLANET_M:
            force_setattr(self, "mass", DEFAULT_PLANET_MASS)

    @property
    def surface_radius_m(self) -> float:
        default_relief_m = self.radius * RELIEF_FRACTION[self.planet_type]
        return self.radius + (default_relief_m if self.relief is None else self.relief)


class Asteroid(Wrapped, frozen=True):
    """A rock that weapons carve and that blocks radar."""

    STRICT = True
    ALIASES = (("material", "kind"),)
    IMPLIED = (("texture", "dep://base/textures/asteroid.png"),)

    radius: AsteroidRadius  # Nominal, in metres. The real surface reaches 3.5 to 6 times as far.
    kind: str  # `"rock"`, `"metal"`, `"ice"`, `"carbon"` or `"plain"`, which sets its colour and ore.
    texture: Ref
    initial_velocity: Velocity = ZERO  # In m/s.
    seed: Seed | None = None  # Picks its shape. By default its id does.
    mass: NonNegative | None = None  # Fixes it in place and makes it pull, as a planet does.
    invulnerable: Opt[bool] = False  # Cannot be carved.
    lock_signature: NonNegative | None = None  # Locks from 30 times this. By default 100 + half its radius.
    destroy_sound: Ref | None = None


class Beacon(Wrapped, frozen=True):
    """A fixed, lockable marker that is not solid."""

    label: str  # Shown on the HUD.
    radius: BodyRadius  # As drawn, in metres.
    color: Color
    area_radius: Positive | None = None  # Makes it an area under its own id, in metres.
    lock_signature: NonNegative | None = None  # Locks from 30 times this. By default 400.


class SalvageCrate(Wrapped, frozen=True):
    """A fixed box that is an area under its own id."""

    size: BodyRadius  # Edge length, in metres.
    area_radius: Positive  # In metres.
    pickup_sound: Ref | None = None


class Directional(Fielded, frozen=True):
    """A sun."""

    illuminance: NonNegative  # In lux. About 11000 is daylight.
    color: Color
    shadows: bool
    aim: Point | None = None  # Shines toward this point, and otherwise along the object's -Z.


class PointLight(Fielded, frozen=True, tag="Point"):
    """A lamp."""

    intensity: NonNegative  # In lumens.
    range: NonNegative  # In metres.
    radius: NonNegative  # Of the bulb, in metres.
    color: Color
    shadows: bool


LightSource = Directional | PointLight


class Light(Positional, frozen=True):
    """A light. A scenario with none gets a default sun."""

    source: LightSource


ObjectKind = Spaceship | StationObject | Asteroid | Planet | Anchor | Beacon | Light | SalvageCrate

# The `type_name` that events carry.
TYPE_NAMES: dict[type[Node], str] = {
    Spaceship: "spaceship",
    StationObject: "living_station",
    Asteroid: "asteroid",
    Planet: "planet",
    Anchor: "anchor",
    Beacon: "beacon",
    Light: "light",
    SalvageCrate: "salvage_crate",
}


class ObjectTemplate(Node, frozen=True):
    """The object that a scatter copies. Each copy gets its own id and position."""

    base: ObjectBase
    kind: ObjectKind


class Box(Fielded, frozen=True):
    """A box, filled evenly."""

    min: Point
    max: Point


class Ring(Fielded, frozen=True):
    """A level band around a point, filled evenly in angle, radius and height."""

    center: Point
    inner: NonNegative  # Radius, in metres.
    outer: NonNegative  # Radius, in metres.
    y_min: float  # From the centre, in metres.
    y_max: float  # From the centre, in metres.


Region = Box | Ring

"""Where a script's objects appear: at points drawn from a region, and on a seat's side of the world."""

from msgspec.structs import replace

from components.rng import Rng
from components.trig import TAU, sin_cos, turn
from components.vec import Vec, compose, rotate
from content.defs.objects import Asteroid, Box, ObjectBase, ObjectKind, Region
from content.defs.ships import Spaceship


def point_in(region: Region, rng: Rng) -> Vec:
    if isinstance(region, Box):
        x, y, z = map(rng.uniform, region.min, region.max)
        return (x, y, z)
    sine, cosine = sin_cos(rng.uniform(0.0, TAU))
    radius_m, height_m = rng.uniform(region.inner, region.outer), rng.uniform(region.y_min, region.y_max)
    x, y, z = region.center
    return (x + radius_m * cosine, y + height_m, z + radius_m * sine)


def on_side(base: ObjectBase, kind: ObjectKind, side: int, sides: int) -> tuple[ObjectBase, ObjectKind]:
    """An object turned about the world's Y axis by `side / sides` of a circle, with its facing and motion."""
    if not side:
        return base, kind
    by = turn((0.0, TAU * side / sides, 0.0))
    if isinstance(kind, Spaceship | Asteroid):
        kind = replace(kind, initial_velocity=rotate(by, kind.initial_velocity))
    return replace(base, position=rotate(by, base.position), rotation=compose(by, base.rotation)), kind

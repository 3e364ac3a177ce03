"""Directions in words. A bearing is the swing of the aim, right and up in degrees, that faces a thing."""

from components.trig import DEGREE, angle_between
from components.vec import FORWARD, UP, Quat, Vec, cross, scale, unit, unrotate
from engine.perception.facts import Load
from engine.perception.vessel import Vessel

Swing = tuple[float, float]
AXES = (("right", "left"), ("up", "down"), ("back", "forward"))
"""The hull's +X and -X, +Y and -Y, +Z and -Z."""


def swing_onto(attitude: Quat, wanted: Vec) -> Swing:
    """The swing, which has no roll, that points the nose along a direction of the world."""
    way = unit(unrotate(attitude, wanted), FORWARD)
    pitch, yaw, _ = scale(unit(cross(FORWARD, way), UP), degrees_apart(FORWARD, way))
    return -yaw, pitch


def wanted_load(vessel: Vessel) -> Load | None:
    return next((load for load in vessel.freight.loads if load.fits and load.door), None)


def degrees_apart(a: Vec, b: Vec) -> float:
    return angle_between(a, b) / DEGREE


def bearing_text(swing: Swing) -> str:
    right, up = round(swing[0]), round(swing[1])
    words = [f"{'right' if right > 0 else 'left'} {abs(right)}"] if right else []
    words += [f"{'up' if up > 0 else 'down'} {abs(up)}"] if up else []
    return " ".join(words) or "ahead"


def parts_text(attitude: Quat, vector: Vec, unit_name: str) -> str:
    """Along the hull's axes, in the words that `rcs` takes."""
    sizes = zip(unrotate(attitude, vector), AXES, strict=True)
    words = [
        f"{abs(size):.{1 if abs(size) < 9.95 else 0}f} {names[size < 0.0]}"
        for size, names in sizes
        if abs(size) >= 0.05
    ]
    return f"{', '.join(reversed(words))} ({unit_name})" if words else "none"

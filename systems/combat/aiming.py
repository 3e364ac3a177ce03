"""The geometry of aiming: leading a target, and where a turret stands and points."""

from math import sqrt

from components.body import Body
from components.ship import Hull
from components.trig import arctangent, sin_cos
from components.vec import Quat, Vec, compose
from systems.hulls.blueprint import Blueprint
from systems.hulls.measure import to_world


def intercept_s(offset: Vec, velocity: Vec, speed: float) -> float:
    """When a shot at this speed meets a target that keeps its velocity; zero if it never can."""
    x, y, z = offset
    vx, vy, vz = velocity
    half_b, c = x * vx + y * vy + z * vz, x * x + y * y + z * z
    square = half_b * half_b + (speed * speed - vx * vx - vy * vy - vz * vz) * c
    divisor = sqrt(square) - half_b if square >= 0.0 else 0.0
    return c / divisor if divisor > 1e-6 * speed else 0.0


def mount_pose(body: Body, hull: Hull, blueprint: Blueprint, part: int) -> tuple[Vec, Quat]:
    """A turret's pivot and the attitude of its base, in the world."""
    return to_world(body, hull, blueprint.turrets[part].design_pivot), compose(
        body.rotation, blueprint.parts[part].rotation
    )


def hinge_angles(direction: Vec) -> tuple[float, float]:
    """The yaw and pitch that point a barrel along a direction of its mount's frame."""
    x, y, z = direction
    return arctangent(-x, -z), arctangent(y, sqrt(x * x + z * z))


def barrel_direction(yaw: float, pitch: float) -> Vec:
    """The direction of a barrel at this yaw and pitch, in its mount's frame."""
    (sy, cy), (sp, cp) = sin_cos(yaw), sin_cos(pitch)
    return (-sy * cp, sp, -cy * cp)

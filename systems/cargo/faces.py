"""Where a beam or an intake works from: the middle of its section's -Z face."""

from typing import NamedTuple

from components.body import Body
from components.ship import Hull
from components.vec import FORWARD, Quat, Vec, along, compose, rotate
from systems.hulls.measure import to_world
from systems.sim import Sim


class Face(NamedTuple):
    """The place and attitude of a section's working face, in world space."""

    centre: Vec
    rotation: Quat
    """Of the section."""
    outward: Vec


def face_of(sim: Sim, ship: int, part: int) -> Face:
    body, hull = sim.of(ship, Body), sim.of(ship, Hull)
    section = sim.blueprint(hull.design).parts[part]
    rotation = compose(body.rotation, section.rotation)
    outward = rotate(rotation, FORWARD)
    return Face(along(to_world(body, hull, section.centre), outward, section.half[2]), rotation, outward)

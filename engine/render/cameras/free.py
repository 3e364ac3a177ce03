"""The free camera: a spectator swings it round the ship that is being filmed, or round any other."""

from dataclasses import replace
from math import radians
from typing import NamedTuple

from components import vec
from components.body import Body
from components.vec import FORWARD, STARBOARD, UP
from engine.perception import Perception
from engine.render.cameras.chase import SHIP_RADII, STANDOFF_M
from engine.render.scene import Camera, facing, turn

STAND = facing((0.5, -0.35, -1.0))
"""How a followed ship is first seen. It is fixed in the world, so that the ship's turns show."""


class Look(NamedTuple):
    follow: str = ""
    """The id of a ship, in place of the one that the director is on."""
    yaw_deg: float = 0.0
    pitch_deg: float = 0.0
    zoom: float = 1.0
    """Multiplies the distance."""


def free_camera(seen: Perception, directed: Camera, star: int, look: Look) -> Camera:
    """The director's camera, moved by a look. A ship that is gone or hidden is not followed."""
    sim = seen.seat.sim
    serial = sim.find(look.follow)
    if serial and serial not in seen.unseen and (body := sim.get(serial, Body)):
        away_m = 1.3 * SHIP_RADII * body.radius_m + STANDOFF_M
        directed = Camera(vec.along(body.position, vec.rotate(STAND, FORWARD), -away_m), STAND, directed.size)
    elif look[1:] == Look()[1:]:
        return directed
    else:
        body = sim.get(star, Body)
    pivot = (
        body.position if body else vec.along(directed.position, vec.rotate(directed.rotation, FORWARD), 200.0)
    )
    swing = vec.compose(turn(UP, radians(look.yaw_deg)), turn(STARBOARD, radians(look.pitch_deg)))
    rotation = vec.compose(directed.rotation, swing)
    position = vec.along(pivot, vec.rotate(rotation, directed.local(pivot)), -look.zoom)
    return replace(directed, position=position, rotation=rotation)

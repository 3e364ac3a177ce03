"""Puts a hull at a station's port, where it is clear of the station and its other guests."""

from itertools import product
from typing import NamedTuple

from components.body import Berth, Body
from components.ship import Hull
from components.trig import HALF_PI, turn
from components.vec import (
    FORWARD,
    Quat,
    Vec,
    add,
    along,
    compose,
    dot,
    inverse,
    matrix,
    normalized,
    rotate,
    scale,
    sub,
)
from systems.flight.docking import clamp, joint_of
from systems.hulls.blueprint import Blueprint
from systems.hulls.measure import to_design, to_world
from systems.physics.bodies import velocity_at
from systems.sim import Sim

GAP_M = 8.0
"""Between the faces of the ports. It leaves room for both hulls' skins."""


class Mooring(NamedTuple):
    port: int
    host_port: int
    origin: Vec
    """Of the guest's design, in the world."""
    rotation: Quat


def _touches(sim: Sim, blueprint: Blueprint, hp: list[float], mooring: Mooring, other: int) -> bool:
    body, hull = sim.of(other, Body), sim.of(other, Hull)
    index, origin = sim.blueprint(hull.design).index, to_design(body, hull, mooring.origin)
    turned = compose(inverse(body.rotation), mooring.rotation)
    rows = [(abs(a), abs(b), abs(c)) for a, b, c in matrix(turned)]
    for part, left in zip(blueprint.parts, hp, strict=True):
        centre = add(origin, rotate(turned, part.centre))
        x, y, z = (dot(row, part.extent) for row in rows)
        near = index.within(sub(centre, (x, y, z)), add(centre, (x, y, z))) if left else ()
        if any(hull.hp[each] for each in near):
            return True
    return False


def find_mooring(sim: Sim, ship: int, blueprint: Blueprint, hp: list[float], station: int) -> Mooring | None:
    """Where a hull could lie in the ship's stead: at the port that the ship has, if any, or at a free one."""
    body, hull, joint = sim.of(station, Body), sim.of(station, Hull), joint_of(sim, station)
    theirs, clamps = sim.blueprint(hull.design), joint.clamps if joint else []
    guests = {host.port: guest.ship for guest, host in clamps}
    free = [port for port, _ in theirs.ports if hull.hp[port] and guests.get(port, ship) == ship]
    others = [station, *(guest for guest in guests.values() if guest != ship)]
    own = [port for port, _ in blueprint.ports if hp[port]]
    for host_port, port, quarters in product(
        sorted(free, key=lambda port: port not in guests), own, range(4)
    ):
        collar, mine = theirs.parts[host_port], blueprint.parts[port]
        outward, facing = rotate(collar.rotation, FORWARD), rotate(mine.rotation, FORWARD)
        # An about-turn is made round the collar's up, so that like ports leave both hulls the same way up.
        square = compose(collar.rotation, compose((0.0, 1.0, 0.0, 0.0), inverse(mine.rotation)))
        rolled = compose(turn(scale(outward, quarters * HALF_PI)), square)
        rotation = normalized(compose(body.rotation, rolled))
        face = to_world(body, hull, along(collar.centre, outward, collar.half[2] + GAP_M))
        origin = sub(face, rotate(rotation, along(mine.centre, facing, mine.half[2])))
        mooring = Mooring(port, host_port, origin, rotation)
        if not any(_touches(sim, blueprint, hp, mooring, other) for other in others):
            return mooring
    return None


def lay_alongside(sim: Sim, ship: int, station: int, mooring: Mooring) -> None:
    """Gives a ship the mooring's pose, and the station's motion."""
    body, host = sim.of(ship, Body), sim.of(station, Body)
    body.rotation = mooring.rotation
    body.position = add(mooring.origin, rotate(mooring.rotation, sim.of(ship, Hull).centre))
    body.velocity, body.spin = velocity_at(host, body.position), host.spin


def moor(sim: Sim, ship: int, station: int) -> bool:
    """Moves a free ship to a free port, and docks it. False, with nothing changed, if it fits at none."""
    mooring = find_mooring(sim, ship, sim.blueprint_of(ship), sim.of(ship, Hull).hp, station)
    if mooring is None:
        return False
    lay_alongside(sim, ship, station, mooring)
    clamp(sim, Berth(ship, mooring.port), Berth(station, mooring.host_port))
    return True

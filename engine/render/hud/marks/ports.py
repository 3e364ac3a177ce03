"""A cross on each docking port and the line between them, which go green as the gates pass."""

from components import vec
from components.scenery import Colour
from components.vec import Vec
from engine.perception.facts import Ports
from engine.perception.vessel import Vessel
from engine.render.hud.frame import Frame
from engine.render.hud.marks.shapes import world_line
from engine.render.hud.style import AMBER, GREEN, WHITE

SHOWN_WITHIN_M = 80.0
CROSS_M = (2.5, 8.0)


def close_ports(vessel: Vessel) -> Ports | None:
    return vessel.ports if vessel.ports and vessel.ports.gap_m.value <= SHOWN_WITHIN_M else None


def _cross(frame: Frame, face: Vec, axis: Vec, up: Vec, colour: Colour) -> None:
    """It lies in the port's face."""
    upright = vec.unit(vec.across(up, axis), vec.perpendicular(axis))
    for arm in (upright, vec.cross(axis, upright)):
        for sign in (-1.0, 1.0):
            inner, outer = (vec.along(face, arm, sign * metres) for metres in CROSS_M)
            world_line(frame, inner, outer, colour, 2.0)


def draw_ports(frame: Frame, vessel: Vessel, ports: Ports) -> None:
    flight, lens, lock = vessel.flight, frame.lens, vessel.targeting.travel
    mine = lens.when_drawn(ports.my_face, flight.velocity)
    theirs = lens.when_drawn(ports.their_face, lock.contact.velocity if lock else flight.velocity)
    steady = ports.speed_mps.holds and ports.spin_dps.holds
    near = GREEN if steady else AMBER
    world_line(
        frame, mine, theirs, near if ports.gap_m.holds else WHITE, 1.5, 0.0 if ports.gap_m.holds else 5.0
    )
    for face, axis in ((mine, ports.my_axis), (theirs, ports.their_axis)):
        _cross(
            frame, face, axis, vec.rotate(flight.rotation, vec.UP), GREEN if ports.facing_deg.holds else AMBER
        )

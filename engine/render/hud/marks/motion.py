"""The sphere round the hull, which shows the velocity and the pull, and the autopilot's path."""

from itertools import pairwise, takewhile
from math import atan2, copysign, cos, log10, pi, sin, tau

from components import vec
from components.scenery import Colour
from components.vec import Vec
from engine.perception.facts import Flight, Gravity, Kind, Leg, Ring
from engine.perception.figures import distance_text
from engine.perception.vessel import Vessel
from engine.render.hud.frame import Frame
from engine.render.hud.labels import Line
from engine.render.hud.lens import moved, way_between
from engine.render.hud.marks.shapes import world_line
from engine.render.hud.sheet import Box, Form, Point
from engine.render.hud.style import CAPTION, CYAN, GREY, STEERING_COLOURS, YELLOW, faded

SPHERE_RADII = 1.08
FAR_SIDE = 0.55
"""The opacity of circles that lie straight behind the hull."""
PULL_RADII = (1.5, 1.85)
"""The gravity pointer stands beyond the velocity's needle, since the two often agree."""
MOVING_MPS = (0.3, 2.0)
"""The sphere fades in between these speeds."""
PARALLELS = ((0.07, 0.95, 1.6), (0.17, 0.45, 1.2), (0.29, 0.18, 1.0))
"""The circles on the sphere about the velocity: their angle from it, opacity and width."""
HELM_CLEARANCE = 60.0
OUTLINE_STEP_TURNS = 0.014
OUTLINE_OPACITIES = [0.4 * cos((step + 0.5) / 20 * pi) ** 2 for step in range(-10, 10)]
RING_STEPS = 60
"""For each half of an orbit."""
LIMB_STEPS = 24
"""For the one step that goes behind a planet."""


def _needle(frame: Frame, centre: Vec, root: Vec, tip: Vec, colour: Colour) -> Point | None:
    """It slides in towards the ship rather than leave the picture. Returns where its tip is."""
    middle, start, end = frame.lens.spot(centre), frame.lens.project(root), frame.lens.project(tip)
    if middle is None or start is None or end is None:
        return None
    outward = (end[0] - middle[0], end[1] - middle[1])
    span = frame.safe._replace(bottom=frame.safe.bottom - HELM_CLEARANCE).span(middle, outward)
    back = vec.clamp(span[1], 0.0, 1.0) - 1.0 if span else 0.0
    start, end = moved(start, outward, back), moved(end, outward, back)
    way, length = way_between(start, end)
    frame.marks.line(start, moved(end, way, -min(length, 4.0)), colour, 2.0, Form.STRIP)
    if length > 8.0:
        frame.marks.arrow(end, way, 5.5, colour)
    else:
        frame.marks.disc(end, 2.5, colour)
    return end


def _velocity(frame: Frame, flight: Flight, centre: Vec, radius_m: float) -> None:
    presence = vec.clamp((flight.speed_mps - MOVING_MPS[0]) / (MOVING_MPS[1] - MOVING_MPS[0]), 0.0, 1.0)
    if not presence:
        return
    lens, colour, way = (
        frame.lens,
        faded(STEERING_COLOURS[flight.steering], presence),
        vec.unit(flight.velocity),
    )
    behind = max(vec.dot(way, vec.unit(vec.sub(centre, lens.camera.position))), 0.0)
    for angle, opacity, width in PARALLELS:
        if points := lens.circle(vec.along(centre, way, radius_m * cos(angle)), way, radius_m * sin(angle)):
            frame.marks.path(
                points, faded(colour, opacity * (1.0 - (1.0 - FAR_SIDE) * behind)), width, Form.STRIP
            )
    middle, reach = lens.spot(centre), lens.reach(centre, radius_m)
    if middle and reach < lens.box.height:
        # Only the side of the outline that the ship is moving towards is drawn, fading away from there.
        x, y = lens.heading(way)
        turn = atan2(x, -y) / tau
        angles = [tau * (turn + step * OUTLINE_STEP_TURNS) for step in range(-10, 11)]
        limb = [moved(middle, (sin(angle), -cos(angle)), reach) for angle in angles]
        frame.marks.path(limb, colour, 1.2, Form.STRIP, OUTLINE_OPACITIES)
    tip_m = radius_m * (1.08 + 0.11 * log10(1.0 + flight.speed_mps))
    _needle(frame, centre, vec.along(centre, way, radius_m), vec.along(centre, way, tip_m), colour)


def _pull(frame: Frame, gravity: Gravity, centre: Vec, radius_m: float) -> None:
    way = vec.unit(gravity.pull)
    root, point = (vec.along(centre, way, radii * radius_m) for radii in PULL_RADII)
    if tip := _needle(frame, centre, root, point, YELLOW):
        frame.labels.place(tip, 4.0, [Line(f"{vec.length(gravity.pull):.1f} m/s²", YELLOW)])


def _leg(frame: Frame, leg: Leg, flight: Flight, centre: Vec) -> None:
    if leg.gap_m <= flight.radius_m:
        return
    start = vec.along(centre, vec.unit(vec.sub(leg.park, centre)), flight.radius_m)
    flip = leg.flip if leg.flip and vec.distance(leg.flip, centre) > flight.radius_m else None
    if flip:
        world_line(frame, start, flip, faded(CYAN, 0.75), 1.4)
    world_line(frame, flip or start, leg.park, faded(CYAN, 0.75), 1.4, dash=5.0)
    if at := frame.lens.spot(leg.park):
        frame.marks.disc(at, 3.0, CYAN)
    if flip and (at := frame.lens.spot(flip)):
        frame.marks.diamond(at, 6.0, CYAN, 1.5)
        frame.labels.keep_off(Box.around(at, 6.0))
        away = Line(distance_text(vec.distance(flip, flight.position)), GREY)
        frame.labels.place(at, 6.0, [Line("FLIP", CYAN, CAPTION), away])


def _ring(frame: Frame, ring: Ring, vessel: Vessel, centre: Vec) -> None:
    outward = vec.unit(vec.across(vec.sub(centre, ring.centre), ring.normal), vec.perpendicular(ring.normal))
    onward, eye = vec.cross(ring.normal, outward), frame.lens.camera.position
    worlds = (each for each in vessel.contacts if each.kind is Kind.PLANET and each.position == ring.centre)
    world_m = next((each.radius_m for each in worlds), 0.0)
    # The steps are shortest beside the ship, where the ring passes the camera.
    angles = [copysign(pi * (step / RING_STEPS) ** 2, step) for step in range(-RING_STEPS, RING_STEPS + 1)]
    points = [
        vec.along(vec.along(ring.centre, outward, ring.radius_m * cos(a)), onward, ring.radius_m * sin(a))
        for a in angles
    ]

    def in_view(point: Vec) -> bool:
        span = vec.sphere_span(vec.sub(eye, ring.centre), vec.sub(point, eye), world_m) if world_m else None
        return not (span and 0.0 < span[0] < 1.0)

    for angle, ((start, start_seen), (end, end_seen)) in zip(
        angles, pairwise((point, in_view(point)) for point in points), strict=False
    ):
        clear = vec.clamp(vec.distance(start, centre) / vessel.flight.radius_m - 0.8, 0.0, 1.0)
        if start_seen != end_seen:
            start, end = (start, end) if start_seen else (end, start)
            steps = (vec.along(start, vec.sub(end, start), step / LIMB_STEPS) for step in range(LIMB_STEPS))
            end = [start, *takewhile(in_view, steps)][-1]
        if clear and (start_seen or end_seen):
            world_line(frame, start, end, faded(CYAN, clear * (0.8 if angle >= 0.0 else 0.5)), 1.4)


def draw_motion(frame: Frame, vessel: Vessel) -> None:
    flight, course = vessel.flight, vessel.course
    centre, radius_m = frame.lens.when_drawn(flight.position, flight.velocity), SPHERE_RADII * flight.radius_m
    if course and course.ring:
        _ring(frame, course.ring, vessel, centre)
    if course and course.leg:
        _leg(frame, course.leg, flight, centre)
    _velocity(frame, flight, centre, radius_m)
    if flight.gravity:
        _pull(frame, flight.gravity, centre, radius_m)

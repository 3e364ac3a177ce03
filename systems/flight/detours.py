"""Finds a Goto's way round rocks, planets and ports of call, one corner at a time."""

from components.ai import Mind
from components.body import Body
from components.flight import AVOID_M, BreakOff, Course
from components.scenery import Globe, Rock, Well
from components.sensors import Tracks
from components.vec import (
    UP,
    ZERO,
    Vec,
    along,
    cross,
    distance,
    dot,
    length,
    nearest_on_segment,
    scale,
    square_to,
    sub,
    unit,
)
from systems.flight.courses import GROUND_CLEARANCE_M, guides
from systems.flight.goto import destination, hover_m, target_pull
from systems.flight.piloting import Craft, nudge, turn_time_s
from systems.physics.neighbours import beside_line, solids_near
from systems.seats import seat_of
from systems.sim import Sim

PLAN_TICKS = 30
SPARE_M = 100.0
"""A corner is given up once the direct leg has this much more than its margin."""
CORNER_WIDTH = 1.5
"""A corner lies at this many times the clearance, since its legs cut inside it."""
MOST_BENDS = 6
"""How often a corner may give way to another, round whatever blocks the leg to it."""
MOST_CORNERS = 24
MOST_SHIFTS = 4
BACK_OFF_MPS = 15.0
STRAY_SHARE = 0.5
"""Before the next plan, the ship's path may bend aside by at most this share of its length."""
Obstacle = tuple[int, Body]


def obstacles(sim: Sim, craft: Craft, start: Vec, end: Vec, margin_m: float) -> list[Obstacle]:
    """What is to be avoided near a line, with the target. Under fog, only what the ship's seat senses."""
    seat, carrier = seat_of(sim, craft.serial), craft.body.carrier
    sensed = seat.one(Tracks).sensed if seat else {}  # Empty without fog.
    return [
        (serial, body)
        for serial, body, _ in beside_line(solids_near(sim, start, end, margin_m), start, end, margin_m)
        if serial != craft.serial and not (carrier and body.carrier == carrier)
        if sim.get(serial, Rock) or sim.get(serial, Globe) or (seat and guides(sim, serial))
        if serial in sensed or not sensed
    ]


class Chart:
    """The obstacles to one ship's legs, and the gap that it keeps from them."""

    def __init__(self, sim: Sim, craft: Craft, margin_m: float, ignored: list[int]) -> None:
        self.sim, self.craft, self.margin_m, self.ignored = sim, craft, margin_m, ignored
        self.start = craft.body.position

    def near(self, start: Vec, end: Vec) -> list[Obstacle]:
        reach_m = self.craft.mover.radius_m + self.margin_m + SPARE_M + GROUND_CLEARANCE_M
        found = obstacles(self.sim, self.craft, start, end, reach_m)
        return [each for each in found if each[0] not in self.ignored]

    def least_m(self, body: Body) -> float:
        """The least distance between centres at which the ship is clear of a body."""
        return body.radius_m + self.craft.mover.radius_m + GROUND_CLEARANCE_M

    def blocker(self, end: Vec, spare_m: float = 0.0) -> Obstacle | None:
        """The first body that a leg passes too near. No leg can keep wider of it than its own ends are."""
        start, step, blocking = self.start, sub(end, self.start), []
        for serial, body in self.near(start, end):
            share, least_m = nearest_on_segment(start, step, body.position), self.least_m(body)
            ends_m = min(distance(start, body.position), distance(end, body.position))
            clear_m = min(least_m + self.margin_m + spare_m, max((least_m + ends_m) / 2.0, least_m))
            if share > 0.0 and distance(along(start, step, share), body.position) < clear_m:
                blocking.append((share, serial, body))
        return min(blocking)[1:] if blocking else None

    def _beside(self, obstacle: Obstacle, end: Vec, side: int) -> Vec:
        """A corner by a body. Side 0 is where the leg passes nearest, 3 opposite, and 1 and 2 between."""
        serial, body = obstacle
        toward = unit(sub(end, self.start), UP)
        aside = square_to(sub(self.start, body.position), toward)
        aside = scale(cross(aside, toward) if side in (1, 2) else aside, 1.0 if side < 2 else -1.0)
        clear_m = self.least_m(body) + self.margin_m
        wide_m = max(CORNER_WIDTH * clear_m, clear_m + 2.0 * SPARE_M)
        if well := self.sim.get(serial, Well):
            wide_m = max(wide_m, CORNER_WIDTH * hover_m(well, self.craft.acceleration))
        return along(body.position, aside, wide_m)

    def corner(self, first: Obstacle, end: Vec) -> Vec | None:
        """A place beside the first blocker that can be flown to straight, or None if there is none."""
        for side in range(4):
            corner = self._beside(first, end, side)
            for _ in range(MOST_BENDS):
                if (blocker := self.blocker(corner)) is None:
                    return corner
                corner = self._beside(blocker, corner, 0)
        return None

    def unburied(self, place: Vec, park_m: float) -> Vec:
        """The place, or one straight out from it, if it lies so deep in a body that no ship could park."""
        for _ in range(MOST_SHIFTS):
            for _, body in self.near(place, place):
                deep_m, least_m = distance(place, body.position), self.least_m(body)
                if deep_m < least_m and deep_m + park_m < least_m + self.margin_m + SPARE_M:
                    out = unit(sub(place, body.position), unit(sub(self.start, body.position), UP))
                    place = along(body.position, out, least_m + self.margin_m + SPARE_M)
                    break
            else:
                break
        return place


def _set_corner(course: Course, corner: Vec | None) -> None:
    if corner != course.corner:
        course.corner, course.corners = corner, course.corners + (corner is not None)
        course.braking, course.least_left = False, None


def route(chart: Chart, end: Vec) -> bool:
    """Keeps, drops or replaces the course's corner. False if there is no way round."""
    course = chart.craft.course
    blocker = chart.blocker(end, SPARE_M if course.corner else 0.0)
    if blocker and course.corner:
        if distance(chart.start, course.corner) > SPARE_M and not chart.blocker(course.corner, -SPARE_M):
            return True
        blocker = chart.blocker(end)
    _set_corner(course, chart.corner(blocker, end) if blocker else None)
    return blocker is None or (course.corner is not None and course.corners <= MOST_CORNERS)


def _hazards(sim: Sim, craft: Craft) -> list[int]:
    """The obstacles without a well that the drift could reach before the ship could stop."""
    start, velocity = craft.mover.position, craft.mover.velocity
    speed_mps = length(velocity)
    stop_s = turn_time_s(craft.handling, 3.2) + 2.0 + speed_mps / max(craft.acceleration, 1.0)
    step, bend = scale(velocity, stop_s), min(craft.acceleration / (speed_mps + 1.0), STRAY_SHARE)
    width_m, found = craft.mover.radius_m + SPARE_M, []
    for serial, body in obstacles(sim, craft, start, along(start, step, 1.0), width_m + bend * length(step)):
        share = nearest_on_segment(start, step, body.position)
        miss_m = distance(along(start, step, share), body.position) - body.radius_m
        watched = serial == craft.course.target or any(sim.get(serial, kind) for kind in (Globe, Well))
        if miss_m < width_m + bend * share * length(step) and not watched:
            found.append(serial)
    return found


def plan(sim: Sim, craft: Craft) -> None:
    """Twice a second, decides where a Goto goes next and what the lookout is to watch."""
    course = craft.course
    course.plan_in_ticks -= 1
    if course.plan_in_ticks > 0 or course.trimming:
        return
    mind = sim.get(craft.serial, Mind)
    course.plan_in_ticks, course.hazards, course.shift = PLAN_TICKS, _hazards(sim, craft), ZERO
    if course.hazards:
        course.look_in_ticks = min(course.look_in_ticks, 1)
    ignored = [course.target]
    if course.target and target_pull(sim, course) != ZERO:
        # What is in orbit will not stay behind its planet, which is left to the lookout.
        ignored += [serial for serial, _ in sim.query(Well)]
    chart = Chart(sim, craft, mind.avoid_m if mind else AVOID_M, ignored)
    place, _, park_m = destination(sim, craft.serial, course)
    goal = chart.unburied(place, park_m)
    course.shift, offset = sub(goal, place), sub(goal, chart.start)
    end = along(chart.start, unit(offset), max(length(offset) - park_m, 0.0))
    if not route(chart, end) and (mind is None or mind.ordered):
        course.lost = course.lost or BreakOff.IN_THE_WAY
    touching = [
        serial
        for serial, body in chart.near(chart.start, chart.start)
        if distance(chart.start, body.position) < chart.least_m(body) and not sim.get(serial, Well)
    ]
    course.beside = touching[0] if touching and end != chart.start else 0


def back_off(sim: Sim, craft: Craft) -> bool:
    """Slides on RCS out of the reach of a body, before any turn could swing the hull into it."""
    course = craft.course
    if not (course.beside and craft.jets and sim.exists(course.beside)):
        return False
    body = sim.of(course.beside, Body)
    away, drift = unit(sub(craft.mover.position, body.position), UP), sub(craft.mover.velocity, body.velocity)
    if length(drift) > 2.0 * BACK_OFF_MPS and dot(drift, away) > -BACK_OFF_MPS:
        return False
    craft.helm.aim = craft.helm.command
    nudge(craft, sub(scale(away, BACK_OFF_MPS), drift))
    return True

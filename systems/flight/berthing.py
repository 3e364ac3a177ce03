"""The last stretch of an Approach: on RCS round the host to a free port, and the clamp."""

from components.body import Body
from components.dock_path import FINAL_GAP_M, FUNNEL_M, DockingApproach, Leg
from components.flight import BreakOff, Course, Manoeuvre
from components.refusals import Reason, Refusal
from components.run import TICK_S
from components.ship import Capability, Ship
from components.vec import (
    ZERO,
    Vec,
    across,
    add,
    along,
    cross,
    distance,
    dot,
    length,
    limit,
    scale,
    sub,
    unit,
    unrotate,
)
from systems.flight.courses import break_off, engage, goto_refusal, guides, jets_refusal
from systems.flight.detours import PLAN_TICKS, Chart, route
from systems.flight.docking import Approach, dock, free_ports, measure, welcome_refusal
from systems.flight.piloting import Craft, nudge, point
from systems.sim import Sim

STANDOFF_M = 200.0
"""The main drive brings the two hulls to this gap."""
JETS_WITHIN_M = 500.0
TOP_MPS = 35.0
ARRIVAL_S = 3.0
ROOM_M = 30.0
"""Until it is in line with the port, the ship keeps this gap between the spheres of the two hulls."""
SLACK_MPS, SLACK_SHARE = 0.2, 0.15
"""An error of velocity is left alone below the larger of these, so that the budget can refill."""
RESERVE_MPS = 70.0
"""With less budget than this, the ship stops and waits for more."""
LONGEST_S = 180.0
UNGUIDED = Refusal(Reason.WITHHELD, "only a station, or a ship of a generated world, guides you in")
NO_FREE_PORT = Refusal(Reason.NO_PORT, "one of the two ships has no free port")


def _chosen_ports(sim: Sim, ship: int, host: int) -> Approach | None:
    """The host's port that is nearest, and the ship's that needs the least turn to face it."""
    me, mine, theirs = sim.of(ship, Body), free_ports(sim, ship), free_ports(sim, host)
    if not (mine and theirs):
        return None
    other = min(theirs, key=lambda port: distance(along(port.face, port.axis, STANDOFF_M), me.position))
    return measure(min(mine, key=lambda port: dot(port.axis, other.axis)), other, me, sim.of(host, Body))


def approach_refusal(sim: Sim, ship: int, host: int) -> Refusal | None:
    if sim.of(ship, Body).carrier:
        return Refusal(Reason.DOCKED, "already docked")
    if refusal := goto_refusal(sim, ship, host) or jets_refusal(sim, ship):
        return refusal
    if Capability.DOCK in sim.of(ship, Ship).withheld:
        return Refusal(Reason.WITHHELD, "docking is withheld")
    if not guides(sim, host):
        return UNGUIDED
    return NO_FREE_PORT.unless(_chosen_ports(sim, ship, host)) or welcome_refusal(sim, host, ship)


def engage_approach(sim: Sim, ship: int, host: int) -> None:
    engage(sim, ship, Course(Manoeuvre.APPROACH, host, radius_m=STANDOFF_M))


def is_alongside(sim: Sim, craft: Craft) -> bool:
    """Whether the ship is near and slow enough for RCS to do the rest."""
    host, body = sim.of(craft.course.target, Body), craft.body
    gap_m = distance(host.position, body.position) - host.radius_m - body.radius_m
    return gap_m < JETS_WITHIN_M and distance(host.velocity, body.velocity) < TOP_MPS


def _mark(path: DockingApproach) -> tuple[Vec, bool]:
    """The offset to slide to now, and whether that is down the port's own line."""
    if (leg := path.leg) not in (Leg.CLOSE, Leg.SQUARE_UP):
        return path.mark(leg), False
    aside, out_m = across(path.gap, path.inward), dot(path.gap, path.inward)
    if leg is Leg.SQUARE_UP:
        return aside, False
    if length(aside) > FUNNEL_M:
        return along(aside, path.inward, dot(path.host, path.inward) - path.hulls_m - ROOM_M), False
    # It closes only as fast as it comes into line, so that it passes nothing that stands beside the port.
    in_line = max(1.0 - length(aside) / (2.0 * FINAL_GAP_M), 0.0)
    return along(aside, path.inward, in_line * (out_m - FINAL_GAP_M)), True


def _slide(craft: Craft, path: DockingApproach, mark: Vec, in_lane: bool, speed_mps: float) -> Vec:
    """The velocity to take up, relative to the port."""
    wanted = limit(scale(mark, 1.0 / ARRIVAL_S), TOP_MPS)
    # It sets off only with enough to gain its speed and lose it, or each start would cut short the refill.
    if craft.helm.rcs_budget_mps < RESERVE_MPS + 2.0 * max(length(wanted) - speed_mps, 0.0):
        return ZERO
    if in_lane:
        return wanted
    toward, room_m = unit(path.host), length(path.host) - path.hulls_m - ROOM_M
    too_fast_mps = dot(wanted, toward) - max(room_m / ARRIVAL_S, -TOP_MPS / 2.0)
    return along(wanted, toward, -max(too_fast_mps, 0.0))


def _trouble(sim: Sim, craft: Craft, ports: Approach | None) -> BreakOff | None:
    if ports is None or approach_refusal(sim, craft.serial, craft.course.target):
        return BreakOff.TURNED_AWAY
    if craft.helm.rcs_spent and craft.helm.rcs_budget_mps == 0.0 and craft.pull != ZERO:
        return BreakOff.RCS_EMPTY
    return BreakOff.OUT_OF_REACH if craft.course.berthing_s > LONGEST_S else None


def berth(sim: Sim, craft: Craft) -> None:
    """Flies one tick of it."""
    course, body, host = craft.course, craft.body, sim.of(craft.course.target, Body)
    ports = _chosen_ports(sim, craft.serial, course.target)
    course.berthing_s += TICK_S
    if reason := _trouble(sim, craft, ports):
        break_off(sim, craft.serial, reason)
        return
    assert ports is not None
    if ports.holds:
        dock(sim, ports)
        return
    gap, inward = sub(ports.theirs.face, ports.mine.face), scale(ports.theirs.axis, -1.0)
    offset, hulls_m = sub(host.position, body.position), host.radius_m + body.radius_m
    path = DockingApproach(gap, inward, ports.facing_deg, offset, hulls_m)
    mark, in_lane = _mark(path)
    course.plan_in_ticks -= 1
    if course.plan_in_ticks <= 0:
        course.plan_in_ticks = PLAN_TICKS
        route(Chart(sim, craft, 0.0, [course.target]), body.position if in_lane else add(body.position, mark))
    if course.corner:
        mark = sub(course.corner, body.position)
    if length(offset) > hulls_m or path.leg in (Leg.SQUARE_UP, Leg.CLOSE):
        point(craft.helm, unrotate(body.rotation, ports.mine.axis), inward)
    else:
        craft.helm.aim = craft.helm.command
    carried = add(host.velocity, cross(host.spin, scale(offset, -1.0))) if in_lane else host.velocity
    wanted = _slide(craft, path, mark, in_lane, distance(body.velocity, carried))
    change = sub(add(carried, wanted), body.velocity)
    slack_mps = SLACK_MPS / 2.0 if course.trimming else max(SLACK_MPS, SLACK_SHARE * length(wanted))
    course.trimming = length(change) > slack_mps
    if course.trimming:
        nudge(craft, change)

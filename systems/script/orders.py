"""Flies the helm orders that a script has given, with the ship's own autopilot, and reports how each ends."""

from components.ai import Mind, Mode
from components.body import Body, Identity
from components.flight import Autopilot, Handling, Helm, Phase
from components.script import Distractible, Order
from components.ship import Ship
from components.trig import DEGREE, angle_between
from components.vec import FORWARD, length, rotate, sub, unit
from content.defs.events import Event, OrderKind
from systems.ai.targeting import stung
from systems.flight.courses import disengage, engage_goto_point, engage_orbit, engage_stop
from systems.flight.piloting import point
from systems.script import trace
from systems.sim import Sim, System

STEADY_RAD_S = 1.0 * DEGREE
FINEST_TOLERANCE_RAD = 0.02 * DEGREE
"""The hull only ever approaches its aim, so a tolerance of zero means this."""


def _report(sim: Sim, event: Event, ship: int, order: Order) -> None:
    identity = sim.of(ship, Identity)
    sim.signal(event.value, order=order.key, kind=order.kind, id=identity.id, type_name=identity.type_name)


def _seize_helm(sim: Sim, ship: int, ordered: bool) -> None:
    """Passes the helm between the order and the ship's own pilot. Neither inherits the other's course."""
    disengage(sim, ship)
    sim.of(ship, Helm).aim = sim.of(ship, Body).rotation
    if (mind := sim.get(ship, Mind)) is not None:
        mind.ordered = ordered


def _release(sim: Sim, ship: int) -> None:
    sim.remove(ship, Order)
    _seize_helm(sim, ship, False)


def cancel_order(sim: Sim, ship: int) -> None:
    order = sim.get(ship, Order)
    if order is not None:
        if not order.done:
            _report(sim, Event.SHIP_ORDER_CANCELED, ship, order)
        _release(sim, ship)


def give_order(sim: Sim, ship: int, order: Order) -> None:
    cancel_order(sim, ship)
    sim.add(ship, order)
    _seize_helm(sim, ship, True)


class ShipOrders(System):
    """Runs after the AI, whose helm it overrules, and before the autopilot."""

    needs = Order

    def process(self, sim: Sim) -> None:
        for ship, order, handling, autopilot in sim.query(Order, Handling, Autopilot):
            if not handling.at_helm or _set_aside(sim, ship, order):
                order.engaged = False
                continue
            if order.kind == OrderKind.ALIGN:
                problem = _face(sim, ship, order) if handling.steerable else "it has no controller"
            else:
                problem = _fly(sim, ship, order, autopilot)
            if problem is not None:
                if not order.done:
                    trace.note(sim, f"the order {trace.show_value(order.key)} cannot be flown: {problem}")
                    _report(sim, Event.SHIP_ORDER_FAILED, ship, order)
                _release(sim, ship)


def _set_aside(sim: Sim, ship: int, order: Order) -> bool:
    """Parks the order for as long as its pilot is distracted, and says whether it is parked."""
    temper, mind = sim.get(ship, Distractible), sim.get(ship, Mind)
    if temper is None:
        return False
    if mind is None:
        distracted = False
    elif temper.by_damage:
        distracted = stung(sim, sim.of(ship, Ship))
    else:
        distracted = mind.mode is not Mode.ROUTINE
    if distracted != order.parked:
        order.parked = distracted
        _seize_helm(sim, ship, not distracted)
        if not order.done:
            _report(
                sim, Event.SHIP_ORDER_INTERRUPTED if distracted else Event.SHIP_ORDER_RESUMED, ship, order
            )
    return distracted


def _complete(sim: Sim, ship: int, order: Order) -> None:
    if not order.done:
        order.done = True
        _report(sim, Event.SHIP_ORDER_COMPLETE, ship, order)


def _face(sim: Sim, ship: int, order: Order) -> str | None:
    body, helm = sim.of(ship, Body), sim.of(ship, Helm)
    wanted = unit(sub(order.points[0], body.position), rotate(helm.aim, FORWARD))
    point(helm, FORWARD, wanted)
    if not order.done and length(body.spin) < STEADY_RAD_S:
        error_rad = angle_between(rotate(body.rotation, FORWARD), wanted)
        if error_rad <= max(order.tolerance_rad, FINEST_TOLERANCE_RAD):
            _complete(sim, ship, order)
    return None


def _fly(sim: Sim, ship: int, order: Order, autopilot: Autopilot) -> str | None:
    """Keeps the autopilot on the order's present leg. Returns why it cannot be flown, if it cannot."""
    if order.engaged:
        if autopilot.course is not None:
            if order.kind == OrderKind.ORBIT and autopilot.course.phase is Phase.HOLD:
                _complete(sim, ship, order)
            return None
        if autopilot.broke_off:
            return autopilot.broke_off.words
        if autopilot.arrived:
            order.leg += 1
            if order.leg >= len(order.points):
                _complete(sim, ship, order)
                _release(sim, ship)
                return None
    order.engaged = True
    if order.kind == OrderKind.STOP:
        return engage_stop(sim, ship)
    if order.kind == OrderKind.ORBIT:
        return (
            engage_orbit(sim, ship, order.well)
            if sim.exists(order.well)
            else "it has no well with a stable ring"
        )
    standoff_m = autopilot.standoff_m if order.standoff_m is None else order.standoff_m
    return engage_goto_point(sim, ship, order.points[order.leg], standoff_m)

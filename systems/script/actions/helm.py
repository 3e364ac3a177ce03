"""Actions that give a ship a helm order or take it away. `systems.script.orders` flies them."""

from components.script import Order
from components.ship import Pilot, Ship
from components.trig import DEGREE
from content.defs.events import OrderKind
from content.defs.ship_actions import ClearShipOrder, ForceAlign, MoveShipTo, OrbitShip, PatrolShip, StopShip
from content.defs.ships import Authored
from systems.flight.courses import orbit_well
from systems.script.dispatch import Dispatch, action
from systems.script.orders import cancel_order, give_order
from systems.script.queries import ScriptError, find_ship
from systems.sim import Sim


def _obedient(sim: Sim, id: str) -> int:
    ship = find_ship(sim, id)
    if sim.of(ship, Ship).pilot is Pilot.PLAYER:
        raise ScriptError(f"{id!r} is the player's ship, which takes no orders")
    return ship


@action(MoveShipTo, deferred=True)
def move(run: Dispatch, move: MoveShipTo) -> None:
    order = Order(move.order, OrderKind.MOVE.value, [move.position], standoff_m=move.arrival_standoff)
    give_order(run.sim, _obedient(run.sim, move.ship), order)


@action(StopShip, deferred=True)
def stop(run: Dispatch, stop: StopShip) -> None:
    give_order(run.sim, _obedient(run.sim, stop.ship), Order(stop.order, OrderKind.STOP.value))


@action(PatrolShip, deferred=True)
def patrol(run: Dispatch, patrol: PatrolShip) -> None:
    if not patrol.waypoints:
        raise ScriptError("it has no waypoints")
    order = Order(patrol.order, OrderKind.PATROL.value, [*patrol.waypoints, patrol.waypoints[0]])
    give_order(run.sim, _obedient(run.sim, patrol.ship), order)


@action(ForceAlign, deferred=True)
def align(run: Dispatch, align: ForceAlign) -> None:
    tolerance_rad = align.tolerance_degrees * DEGREE
    order = Order(align.order, OrderKind.ALIGN.value, [align.look_at], tolerance_rad=tolerance_rad)
    give_order(run.sim, _obedient(run.sim, align.ship), order)


@action(OrbitShip, deferred=True)
def orbit(run: Dispatch, orbit: OrbitShip) -> None:
    ship = _obedient(run.sim, orbit.ship)
    well = orbit_well(run.sim, ship, orbit.well.id if isinstance(orbit.well, Authored) else "")
    give_order(run.sim, ship, Order(orbit.order, OrderKind.ORBIT.value, well=well))


@action(ClearShipOrder, deferred=True)
def clear(run: Dispatch, clear: ClearShipOrder) -> None:
    cancel_order(run.sim, _obedient(run.sim, clear.ship))

"""Which seats a defeated ship counts for."""

from components.body import Body, Identity
from components.seat import Fleet, Tally
from components.sectors import OpenWorld
from components.ship import Ship, Side
from components.vec import distance
from systems.seats import Seat, seats
from systems.ship.sides import allegiance
from systems.sim import Sim


def _brought_down(seat: Seat, serial: int, ship: Ship) -> bool:
    """Whether a ship of the seat hit this one last, or is ramming it."""
    fleet, theirs = seat.one(Fleet), seat.sim.of(serial, Body)
    bodies = (seat.sim.of(each, Body) for each in fleet.ships)
    return ship.attacker in fleet.ships + fleet.lost or any(
        distance(mine.position, theirs.position) <= mine.radius_m + theirs.radius_m for mine in bodies
    )


def _earns(seat: Seat, serial: int, ship: Ship, ship_id: str) -> bool:
    if seat.sim.one(OpenWorld).seed is None:
        return not seat.sim.shared or _brought_down(seat, serial, ship)
    return bool(seat.ships) and ship_id not in seat.one(Tally).kills and _brought_down(seat, serial, ship)


def credit_kill(sim: Sim, serial: int, ship: Ship) -> None:
    """Counts a defeated ship for each seat, still in play, whose enemy it was and that brought it down.

    A seat that is alone in a scenario is credited with every enemy. In the open world, a ship that comes back
    with its sector counts only the first time.
    """
    ship_id = sim.of(serial, Identity).id
    for seat in seats(sim):
        in_play = not seat.one(Fleet).ended
        if in_play and allegiance(seat, ship.side) is Side.ENEMY and _earns(seat, serial, ship, ship_id):
            seat.one(Tally).kills.append(ship_id)

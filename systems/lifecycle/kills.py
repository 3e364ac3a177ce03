"""Which seats a defeated ship counts for."""

from components.body import Body, Identity
from components.civilizations import Citizen, Downed, Standings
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


def _earns(seat: Seat, serial: int, ship: Ship) -> bool:
    if seat.sim.one(OpenWorld).seed is None:
        return not seat.sim.shared or _brought_down(seat, serial, ship)
    return bool(seat.ships) and _brought_down(seat, serial, ship)


def credit_kill(sim: Sim, serial: int, ship: Ship) -> None:
    """Counts a defeated ship for each seat, still in play, whose enemy it was and that brought it down.

    A seat that is alone in a scenario is credited with every enemy. A citizen that a seat brought down is
    noted for its civilization, whatever its side.
    """
    ship_id = sim.of(serial, Identity).id
    if citizen := sim.get(serial, Citizen):
        culprits = [seat.number for seat in seats(sim) if _brought_down(seat, serial, ship)]
        sim.one(Standings).downed += [Downed(citizen.civilization, seat) for seat in culprits[:1]]
    for seat in seats(sim):
        in_play = not seat.one(Fleet).ended
        if in_play and allegiance(seat, ship.side) is Side.ENEMY and _earns(seat, serial, ship):
            seat.one(Tally).kills.append(ship_id)

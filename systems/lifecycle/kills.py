"""Whether a defeated enemy counts for the player."""

from components.body import Body, Identity
from components.seat import Tally
from components.sectors import OpenWorld
from components.ship import Ship
from components.vec import distance
from systems.sim import Sim


def is_players_kill(sim: Sim, serial: int, ship: Ship) -> bool:
    """In a scenario every one does. In the open world the player must have hit it last, or be ramming it.

    A ship that comes back with its sector counts only the first time.
    """
    if sim.one(OpenWorld).seed is None:
        return True
    if not sim.player or sim.of(serial, Identity).id in sim.one(Tally).kills:
        return False
    mine, theirs = sim.of(sim.player, Body), sim.of(serial, Body)
    touching = distance(mine.position, theirs.position) <= mine.radius_m + theirs.radius_m
    return ship.attacker == sim.player or touching

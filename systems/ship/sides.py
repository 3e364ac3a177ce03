"""Who is hostile to whom."""

from components.ship import Ship, Side
from components.weapons import Missile
from components.world import NOBODY
from systems.sim import Sim

COMBATANTS = (Side.PLAYER, Side.ENEMY)


def at_war(a: Side | None, b: Side | None) -> bool:
    return a is not b and a in COMBATANTS and b in COMBATANTS


def at_odds(serial: int, ship: Ship, other: int, theirs: Ship) -> bool:
    return at_war(ship.side, theirs.side) or ship.grudge == other or theirs.grudge == serial


def hostile(sim: Sim, serial: int, other: int) -> bool:
    """Whether a ship is hostile to another ship or to a torpedo."""
    mine, theirs = sim.of(serial, Ship), sim.get(other, Ship)
    if theirs is None:
        missile = sim.get(other, Missile)
        if missile is None:
            return False
        if at_war(mine.side, missile.side):
            return True
        other, theirs = missile.owner, sim.get(missile.owner, Ship)
        return mine.grudge == other or (theirs is not None and theirs.grudge == serial)
    return at_odds(serial, mine, other, theirs)


def allied(sim: Sim, serial: int, other: int) -> bool:
    mine, theirs = sim.of(serial, Ship), sim.get(other, Ship)
    return theirs is not None and mine.side is theirs.side and mine.side in COMBATANTS


def end_feuds(sim: Sim, serial: int) -> None:
    """Ends a ship's grudge, and any that is held against it."""
    for other, ship in sim.query(Ship):
        if serial in (other, ship.grudge):
            ship.grudge = NOBODY


def set_side(sim: Sim, serial: int, side: Side | None) -> None:
    ship = sim.of(serial, Ship)
    if ship.side is not side:
        ship.side = side
        end_feuds(sim, serial)

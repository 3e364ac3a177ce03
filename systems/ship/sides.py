"""Who is hostile to whom. A side is a team, `Neutral` or none, and each team is at war with every other."""

from components.seat import Fleet
from components.ship import NO_TEAM, Ship, Side, at_war
from components.weapons import Missile
from components.world import NOBODY
from systems.seats import Seat, seat_of
from systems.sim import Sim


def team_name(side: str | None) -> str | None:
    return None if side in NO_TEAM else side


def team_of(seat: Seat) -> str:
    """The team from which a seat looks: that of the ship that it flies or last flew, or else `Player`.

    A lone seat that a script has moved to `Enemy` still looks from `Player`, and sees itself as a turncoat.
    """
    side = seat.sim.of(seat.ship, Ship).side if seat.ship else seat.one(Fleet).last_side
    if side == Side.ENEMY and not seat.sim.shared:
        return Side.PLAYER
    return team_name(side) or Side.PLAYER


def allegiance(seat: Seat, side: str | None) -> Side | None:
    """How a seat sees a side: `Player` for its own team, and `Enemy` for any other."""
    if side in NO_TEAM:
        return Side.NEUTRAL if side else None
    return Side.PLAYER if side == team_of(seat) else Side.ENEMY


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
    return theirs is not None and mine.side == theirs.side and mine.side not in NO_TEAM


def shuns(sim: Sim, host: int, guest: int) -> bool:
    """Whether one ship will have no dealings with another: it is hostile, or an enemy of the guest's seat."""
    seat = seat_of(sim, guest)
    is_enemy = seat is not None and allegiance(seat, sim.of(host, Ship).side) is Side.ENEMY
    return is_enemy or hostile(sim, host, guest)


def end_feuds(sim: Sim, serial: int) -> None:
    """Ends a ship's grudge, and any that is held against it."""
    for other, ship in sim.query(Ship):
        if serial in (other, ship.grudge):
            ship.grudge = NOBODY


def set_side(sim: Sim, serial: int, side: str) -> None:
    ship = sim.of(serial, Ship)
    if ship.side != side:
        ship.side = side
        end_feuds(sim, serial)

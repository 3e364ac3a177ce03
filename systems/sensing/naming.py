"""What a thing is to a seat, and whether the seat has earned its name."""

from components.body import Identity
from components.cargo import Canister
from components.scenery import Crate, Globe, Mark, Rock
from components.seat import Knowledge
from components.sensors import Kind, Relation
from components.ship import Hull, Ship
from components.weapons import Missile
from systems.seats import Seat
from systems.ship.sides import allied, hostile, team_name
from systems.sim import Sim

KINDS = (
    (Rock, Kind.ASTEROID),
    (Ship, Kind.SHIP),
    (Missile, Kind.TORPEDO),
    (Canister, Kind.CANISTER),
    (Hull, Kind.WRECK),
    (Globe, Kind.PLANET),
    (Mark, Kind.BEACON),
    (Crate, Kind.CRATE),
)
"""The first component that a thing has decides: a ship and a canister have a hull too."""


def kind_of(sim: Sim, serial: int) -> Kind:
    for component, kind in KINDS:
        if sim.get(serial, component) is not None:
            return kind
    return Kind.POINT


def relation_of(seat: Seat, ship: int, serial: int) -> Relation:
    """How a ship or a torpedo stands to one of the seat's ships. Anything else is neutral."""
    sim = seat.sim
    if not ship:
        return Relation.NEUTRAL
    if hostile(sim, ship, serial):
        return Relation.HOSTILE
    missile = sim.get(serial, Missile)
    if missile is None:
        friendly = serial in seat.ships or allied(sim, ship, serial)
    else:
        # By its own side, since whether the ship that fired it still exists may be hidden.
        side = team_name(missile.side)
        friendly = missile.owner in seat.ships or (side is not None and side == sim.of(ship, Ship).side)
    return Relation.OWN if friendly else Relation.NEUTRAL


def is_known(seat: Seat, serial: int) -> bool:
    """Whether a thing is the seat's own, or has been locked by it or marked by the scenario."""
    return serial in seat.ships or serial in seat.one(Knowledge).known


def names_of(sim: Sim, serial: int, kind: Kind, *, earned: bool) -> tuple[str | None, str | None]:
    """A thing's scenario id and its name, as far as they may be shown. A beacon sends its label to all."""
    label = sim.of(serial, Mark).label if kind is Kind.BEACON else None
    if not earned:
        return None, label or None
    identity = sim.of(serial, Identity)
    # A canister is named after its serial, which would tell how many things have been spawned.
    return identity.id or None, None if kind is Kind.CANISTER else label or identity.name or None

"""How each seat stands, for a spectator, who has no seat and from whom nothing is hidden."""

from msgspec import Struct

from components.body import Body, Identity
from components.vec import Vec
from engine.perception.contacts import read_health
from engine.perception.facts import Health
from systems.seats import seats
from systems.sim import Sim


class Entrant(Struct, frozen=True):
    """One of a seat's ships."""

    name: str
    position: Vec
    velocity: Vec
    radius_m: float
    health: Health


class Standing(Struct, frozen=True):
    seat: int
    ships: tuple[Entrant, ...]
    outcome: str | None


def _entrant(sim: Sim, ship: int) -> Entrant:
    body, identity = sim.of(ship, Body), sim.of(ship, Identity)
    name = identity.name or identity.id
    return Entrant(name, body.position, body.velocity, body.radius_m, read_health(sim, ship))


def read_standings(sim: Sim) -> tuple[Standing, ...]:
    return tuple(
        Standing(
            seat.number,
            tuple(_entrant(sim, ship) for ship in seat.ships),
            seat.outcome.kind if seat.outcome else None,
        )
        for seat in seats(sim)
    )

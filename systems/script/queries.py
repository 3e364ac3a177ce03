"""What an expression may ask about the world: one reader for each kind of query."""

from collections.abc import Callable

from components.body import Body
from components.flight import Helm
from components.mission import Mission, Signal
from components.run import TICK_S
from components.script import Script
from components.sectors import OpenWorld
from components.ship import Cargo, Hull, Ship
from components.vec import distance, length
from content.defs.expressions import Query, QueryKind
from content.defs.payloads import NUMBER_FIELDS
from systems.hulls.measure import health
from systems.seats import seat_of, seats
from systems.sectors.grid import sector_id
from systems.sim import Sim
from systems.stations.worth import net_worth


class ScriptError(Exception):
    """An expression has no value, or an action cannot be carried out. The script goes on without it."""


class MissingObject(ScriptError):
    def __init__(self, id: str) -> None:
        super().__init__(f"there is no object {id!r} now")
        self.id = id


class Hearing:
    """The event whose filters and handlers are running, if any. It never outlasts a tick."""

    signal: Signal | None = None


def event_field(sim: Sim, name: str) -> str:
    signal = sim.cached(Hearing).signal
    if signal is None or name not in signal.payload:
        raise ScriptError(f"the event has no {name!r}")
    return signal.payload[name]


def find(sim: Sim, id: str) -> int:
    serial = sim.find(id)
    if not serial:
        raise MissingObject(id)
    return serial


def find_ship(sim: Sim, id: str) -> int:
    serial = find(sim, id)
    if sim.get(serial, Ship) is None:
        raise ScriptError(f"{id!r} is not a ship")
    return serial


def elapsed_s(sim: Sim) -> float:
    return sim.one(Mission).elapsed_ticks * TICK_S


def _speed(sim: Sim, query: Query) -> float:
    body = sim.of(find(sim, query.ids[0]), Body)
    if not body.mass:
        raise ScriptError(f"{query.ids[0]!r} is fixed in place and has no speed")
    return length(body.velocity)


def _distance(sim: Sim, query: Query) -> float:
    first, second = query.ids
    return distance(sim.of(find(sim, first), Body).position, sim.of(find(sim, second), Body).position)


def closest_key(query: Query) -> str:
    """The variable in which the script keeps a `closest`. No expression can name it."""
    return f"closest({', '.join(query.ids)})"


def _closest(sim: Sim, query: Query) -> float:
    kept = sim.one(Script).variables.get(closest_key(query))
    return kept if isinstance(kept, float) else _distance(sim, query)


def _won(sim: Sim, query: Query) -> bool:
    verdict = seats(sim)[0].outcome
    return verdict is not None and verdict.kind == "Victory"


def _health(sim: Sim, query: Query) -> float:
    hull = sim.of(find_ship(sim, query.ids[0]), Hull)
    return health(hull, sim.blueprint(hull.design))


def _relative_speed(sim: Sim, query: Query) -> float:
    first, second = (sim.of(find(sim, id), Body).velocity for id in query.ids)
    return distance(first, second)


def _fuel(sim: Sim, query: Query) -> float:
    if (fuel_mps := sim.of(find_ship(sim, query.ids[0]), Helm).fuel_mps) is None:
        raise ScriptError(f"{query.ids[0]!r} has no limit to its fuel")
    return fuel_mps


def _credits(sim: Sim, query: Query) -> float:
    return float(sim.of(find_ship(sim, query.ids[0]), Cargo).credits)


def _cargo(sim: Sim, query: Query) -> float:
    assert query.item is not None
    return float(sim.of(find_ship(sim, query.ids[0]), Cargo).items.get(query.item, 0))


def _sector(sim: Sim, query: Query) -> str:
    """The one that the first seat was last in."""
    if not (entered := sim.one(OpenWorld).entered):
        raise ScriptError("the player is in no sector yet")
    return sector_id(entered[0])


def _net_worth(sim: Sim, query: Query) -> float:
    """With no id, that of the first seat, even once it has no ship."""
    if (seat := seat_of(sim, find_ship(sim, query.ids[0])) if query.ids else seats(sim)[0]) is None:
        raise ScriptError(f"{query.ids[0]!r} is no seat's ship")
    return float(net_worth(seat).total)


def _event(sim: Sim, query: Query) -> float | str:
    assert query.field is not None
    text = event_field(sim, query.field)
    return float(text) if query.field in NUMBER_FIELDS else text


QUERIES: dict[QueryKind, Callable[[Sim, Query], float | str]] = {
    QueryKind.ELAPSED: lambda sim, _: elapsed_s(sim),
    QueryKind.SEATS: lambda sim, _: float(len(sim.seat_numbers)),
    QueryKind.SPEED: _speed,
    QueryKind.DISTANCE: _distance,
    QueryKind.CLOSEST: _closest,
    QueryKind.LEVEL: lambda sim, _: float(sim.catalog.scenarios[sim.one(Mission).scenario or ""].level),
    QueryKind.WON: _won,
    QueryKind.RELATIVE_SPEED: _relative_speed,
    QueryKind.HEALTH: _health,
    QueryKind.FUEL: _fuel,
    QueryKind.CREDITS: _credits,
    QueryKind.CARGO: _cargo,
    QueryKind.NET_WORTH: _net_worth,
    QueryKind.SECTOR: _sector,
    QueryKind.EVENT: _event,
}


def reading(sim: Sim, query: Query) -> float | str | None:
    """None while the query has no answer."""
    try:
        return QUERIES[query.kind](sim, query)
    except ScriptError:
        return None

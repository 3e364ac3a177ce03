"""Stations and net worth, in the view."""

from collections.abc import Mapping

from msgspec import to_builtins

from components.stations import Price
from components.vec import distance
from engine.core.snapshot.units import Record
from engine.perception.view.eye import tenth
from engine.perception.view.lookout import Lookout
from systems.flight.docking import partner_of
from systems.sim import Sim

MOST_KNOWN = 5
MOST_SECTIONS = 6
MOST_REBUILDS = 12


def price_records(sim: Sim, prices: Mapping[str, Price]) -> Record:
    records: Record = {}
    for item, price in prices.items():
        record = records[item] = {"ask": price.ask_cr, "bid": price.bid_cr, "stock": price.stock}
        if (lot := sim.items[item].price_lot) != 1:
            record["lot"] = lot
    return records


def economy(lookout: Lookout) -> Record:
    """The view's `net_worth`, `known_stations` and `station`. A scene with no economy has none of them."""
    seen, eye = lookout.seen, lookout.eye
    if (worth := seen.worth) is None:
        return {}
    known = []
    for each in sorted(
        seen.stations, key=lambda each: distance(each.position_m, eye.position) if eye else 0.0
    )[:MOST_KNOWN]:
        known.append(record := to_builtins(each) | {"position_m": [*map(tenth, each.position_m)]})
        if eye:
            eye.measure(record, each.position_m)
    keys: Record = {"net_worth": {"total": worth.total, **worth._asdict()}, "known_stations": known}
    if seen.vessel and (host := seen.vessel.host):
        station = keys["station"] = {
            "id": lookout.id_of(partner_of(lookout.sim, lookout.ship)),
            **to_builtins(host),
        }
        if host.prices:
            station["prices"] = price_records(lookout.sim, host.prices)
        del station.get("rebuild", [])[MOST_REBUILDS:]
        for offer in (*station.get("swap", ()), *station.get("rebuild", ())):
            offer["sections"] = list(offer["sections"][:MOST_SECTIONS])
    return keys

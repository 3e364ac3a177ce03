"""Rocks and planets in the snapshot. A world has hundreds, so one that has not moved is not printed anew."""

from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import msgspec

from components.body import Body, Identity
from components.scenery import Globe, Rock
from components.vec import Vec
from engine.core.snapshot.units import units, vector
from systems.sim import Sim


@dataclass(slots=True)
class Listing:
    id: str
    kind: str
    identity: Identity
    body: Body
    position: Vec | None = None
    radius_m: float = 0.0
    name: str = ""
    printed: msgspec.Raw | None = None

    def reprint(self) -> None:
        self.position, self.radius_m, self.name = self.body.position, self.body.radius_m, self.identity.name
        record = {
            "id": self.id,
            "name": self.name or None,
            "kind": self.kind,
            "position": vector(self.position),
            "radius": units(self.radius_m),
        }
        self.printed = msgspec.Raw(msgspec.json.encode(record))


class _Listed(NamedTuple):
    """The listings, with the results of the two queries that they were made from."""

    rocks: object
    planets: object
    listings: list[Listing]


def _listings(sim: Sim) -> list[Listing]:
    """A chunk is as solid as its rock, so it is listed too, under a number that is unique in the run."""
    rocks, planets = sim.query(Identity, Body, Rock), sim.query(Identity, Body, Globe)
    known = sim.recall(_Listed)
    if known is None or known.rocks is not rocks or known.planets is not planets:
        listings = [
            Listing(identity.id or f"{identity.type_name}#{serial}", kind, identity, body)
            for kind, rows in (("Asteroid", rocks), ("Planet", planets))
            for serial, identity, body, _ in rows
        ]
        known = sim.remember(_Listed(rocks, planets, sorted(listings, key=attrgetter("id"))))
    return known.listings


def bodies(sim: Sim) -> list[msgspec.Raw | None]:
    """By id."""
    listings = _listings(sim)
    for each in listings:
        body = each.body
        if (
            body.position is not each.position
            or body.radius_m != each.radius_m
            or each.identity.name != each.name
        ):
            each.reprint()
    return [each.printed for each in listings]

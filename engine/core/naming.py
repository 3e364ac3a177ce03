"""What a thing is to the pilot, and what it may be called. The HUD, text mode and screens all ask here."""

from enum import StrEnum

from components.body import Identity
from components.cargo import Canister
from components.scenery import Crate, Globe, Mark, Rock
from components.seat import Knowledge
from components.ship import Hull, Ship
from components.weapons import Missile
from systems.ship.sides import allied, hostile
from systems.sim import Sim


class Kind(StrEnum):
    SHIP = "ship"
    TORPEDO = "torpedo"
    WRECK = "wreck"
    ASTEROID = "asteroid"
    PLANET = "planet"
    BEACON = "beacon"
    CRATE = "crate"
    CANISTER = "canister"
    POINT = "point"
    """An anchor, an area or a light."""


class Relation(StrEnum):
    OWN = "friendly"
    HOSTILE = "hostile"
    NEUTRAL = "neutral"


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
TERRAIN = (Kind.ASTEROID, Kind.PLANET)
"""Cover stops a lock on these, but does not take them off the radar."""


def kind_of(sim: Sim, serial: int) -> Kind:
    for component, kind in KINDS:
        if sim.get(serial, component) is not None:
            return kind
    return Kind.POINT


def relation_of(sim: Sim, serial: int) -> Relation:
    """Of a ship or a torpedo."""
    if not sim.player:
        return Relation.NEUTRAL
    if hostile(sim, sim.player, serial):
        return Relation.HOSTILE
    missile = sim.get(serial, Missile)
    owner = missile.owner if missile else serial
    return Relation.OWN if owner == sim.player or allied(sim, sim.player, owner) else Relation.NEUTRAL


def is_known(sim: Sim, ship: int) -> bool:
    """A ship's name, id and health have to be earned, by a lock or by the scenario's mark."""
    return ship == sim.player or ship in sim.one(Knowledge).known


def label_of(sim: Sim, serial: int, kind: Kind) -> str:
    """Its name, or else such as `hostile #2` or `asteroid #7`."""
    name = sim.of(serial, Identity).name
    if kind is Kind.SHIP:
        return name if name and is_known(sim, serial) else f"{relation_of(sim, serial)} #{serial}"
    if kind is Kind.BEACON:
        name = sim.of(serial, Mark).label or name
    return name or f"{kind} #{serial}"

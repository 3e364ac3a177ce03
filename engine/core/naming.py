"""What a thing is to the pilot, and what it may be called. The HUD, text mode and screens all ask here."""

from components.body import Identity
from components.scenery import Mark
from components.seat import Knowledge
from components.sensors import Kind as Kind
from components.sensors import Relation as Relation
from components.weapons import Missile
from systems.sensing.naming import TERRAIN as TERRAIN
from systems.sensing.naming import kind_of as kind_of
from systems.ship.sides import allied, hostile
from systems.sim import Sim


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

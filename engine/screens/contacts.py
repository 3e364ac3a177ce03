"""What the pilot's own instruments know of, and what they may call it."""

from components.body import Body, Identity
from components.scenery import Crate, Globe, Mark, Rock
from components.sensors import Radar, Signature
from components.ship import Cockpit, Ship
from components.staging import Staging
from components.vec import distance
from systems.combat.sides import allied, hostile
from systems.combat.sight import covered, lock_range_m
from systems.sim import Sim

KINDS = {Ship: "ship", Rock: "asteroid", Globe: "planet", Mark: "beacon", Crate: "crate"}


def kind_of(sim: Sim, serial: int) -> str | None:
    return next((kind for component, kind in KINDS.items() if sim.get(serial, component) is not None), None)


def relation(sim: Sim, ship: int) -> str:
    if not sim.player:
        return "neutral"
    if hostile(sim, sim.player, ship):
        return "hostile"
    return "friendly" if ship == sim.player or allied(sim, sim.player, ship) else "neutral"


def is_known(sim: Sim, serial: int) -> bool:
    """A ship's name, id and health have to be earned, by a lock or by the scenario's mark."""
    return serial == sim.player or sim.get(serial, Ship) is None or serial in sim.one(Cockpit).known


def label_of(sim: Sim, serial: int) -> str:
    mark = sim.get(serial, Mark)
    name = (mark and mark.label) or sim.of(serial, Identity).name
    noun = relation(sim, serial) if sim.get(serial, Ship) else kind_of(sim, serial)
    return name if name and is_known(sim, serial) else f"{noun} #{serial}"


def sensed(sim: Sim) -> list[int]:
    """Whatever is in the radar's range, locked or marked, nearest first. Cover hides all but terrain."""
    if not sim.player:
        return []
    eye, radar = sim.of(sim.player, Body).position, sim.of(sim.player, Radar)
    held = [*sim.one(Staging).markers, *(lock.target for lock in (radar.travel, radar.combat) if lock)]
    found = []
    for serial, body, signature in sim.query(Body, Signature):
        range_m = distance(eye, body.position)
        if serial == sim.player or not (serial in held or range_m < lock_range_m(radar, signature)):
            continue
        kind = kind_of(sim, serial)
        clear = serial in held or kind in ("asteroid", "planet")
        if kind and (clear or not covered(sim, eye, body.position, serial)):
            found.append((range_m, serial))
    return [serial for _, serial in sorted(found)]

"""What the map charts, which is also all that the shell may list for a pilot."""

from components.body import Body
from components.sensors import Radar, Signature
from components.staging import Staging
from components.vec import distance
from engine.core.naming import TERRAIN, Kind, kind_of
from systems.combat.sight import covered, lock_range_m
from systems.sim import Sim

CHARTED = (Kind.SHIP, Kind.BEACON, Kind.CRATE, *TERRAIN)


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
        clear = serial in held or kind in TERRAIN
        if kind in CHARTED and (clear or not covered(sim, eye, body.position, serial)):
            found.append((range_m, serial))
    return [serial for _, serial in sorted(found)]

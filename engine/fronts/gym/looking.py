"""The referee's view of a game in this process, with no JSON between them.

It takes the records that the channel would print, rounded as the channel rounds them, and hands them to the
referee's own code. What an observation never reads, such as the state's hash, is left out.
"""

from collections.abc import Collection

import msgspec

from bench import snapshot as wire
from bench.learning.situation import hides_target
from bench.tiers import EVERY_GROUP, body_tiers
from bench.view import observe
from components.body import Body, Identity
from components.cargo import Canister
from components.mission import Mission
from components.scenery import Globe, Mark, Rock
from components.ship import Hull, Ship
from components.vec import Vec
from components.weapons import Missile
from content.defs.sections import Mining
from engine.core.snapshot.ordnance import rounds_in_flight
from engine.core.snapshot.ships import ship_record
from engine.core.snapshot.units import Record, ref, units
from systems.sim import Sim

NO_TALLY = wire.Tally()


def _place(metres: Vec) -> wire.Vector:
    return units(metres[0]), units(metres[1]), units(metres[2])


def _bodies(sim: Sim) -> list[wire.Body]:
    return [
        wire.Body(
            identity.id or f"{identity.type_name}#{serial}", kind, _place(body.position), units(body.radius_m)
        )
        for kind, rows in (
            ("Asteroid", sim.query(Identity, Body, Rock)),
            ("Planet", sim.query(Identity, Body, Globe)),
        )
        for serial, identity, body, _ in rows
    ]


def _triggered(sim: Sim, printed: list[Record | msgspec.Raw]) -> list[Record]:
    """The player's living weapons and beams."""
    hull = sim.of(sim.player, Hull)
    if Mining not in sim.cache:
        sections = enumerate(sim.blueprint(hull.design).design.sections)
        sim.cache[Mining] = [(part, each.id) for part, each in sections if isinstance(each.kind, Mining)]
    beams = [{"id": id, "class": "Mining"} for part, id in sim.cache[Mining] if hull.hp[part] > 0.0]
    return [each for each in printed if isinstance(each, dict) and each["weapon"]] + beams


def look(sim: Sim, held: Collection[str], target: str) -> wire.Json:
    """Far bodies are listed if the task's target is among them."""
    ships, sections = [], []
    for serial, _ in sim.query(Ship):
        record = ship_record(sim, serial, lean=True)
        printed = record.pop("sections")
        if serial == sim.player:
            sections = _triggered(sim, printed)
        ships.append(msgspec.convert(record, wire.Ship))
    snapshot = wire.Snapshot(
        game_state="Playing",
        ships=ships,
        state_hash="",
        content_hash="",
        tally=NO_TALLY,
        mission=wire.Mission(
            log=[{"kind": each.kind, "message": each.message} for each in sim.one(Mission).log]
        ),
        beacons=[
            wire.Beacon(identity.id, _place(body.position))
            for _, identity, body, _ in sim.query(Identity, Body, Mark)
        ],
        bodies=_bodies(sim),
        canisters=[
            wire.Canister(serial, _place(body.position), []) for serial, body, _ in sim.query(Body, Canister)
        ],
        ordnance=[wire.Ordnance("torpedo", ref(sim, each.owner)) for _, each in sim.query(Missile)],
        rounds_in_flight=wire.RoundsInFlight(**rounds_in_flight(sim)),
    )
    view = observe(snapshot, held)
    if view["me"] is not None:
        view["me"]["sections"] = sections
    if hides_target(view, target):
        view["bodies"] = body_tiers(snapshot, EVERY_GROUP)
    return view

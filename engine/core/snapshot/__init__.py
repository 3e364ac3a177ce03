"""The world as the channel prints it. It only reads, and one state always prints the same bytes."""

from collections.abc import Sequence
from operator import itemgetter

import msgspec

from components.body import Body, Identity
from components.controls import Controls
from components.mission import Mission
from components.run import TICK_S, Clock
from components.scenery import Mark
from components.screens import Cheats, Session
from components.seat import Tally
from components.sectors import OpenWorld
from components.ship import Ship
from engine.core.game import Game
from engine.core.seam import in_flight
from engine.core.session import at_menu
from engine.core.snapshot.bodies import bodies
from engine.core.snapshot.canisters import canisters
from engine.core.snapshot.ordnance import ordnance, rounds_in_flight
from engine.core.snapshot.ships import ship_record
from engine.core.snapshot.units import Record, number, vector
from engine.core.wires import SHARED, contexts, live_wires

SCHEMA = 2
NO_SCREEN: Record = {"computer": None, "targets": [], "glass": []}


def _by_id(records: list[Record]) -> list[Record]:
    return sorted(records, key=itemgetter("id"))


def _mission(mission: Mission, armed: bool) -> Record:
    outcome = mission.outcome
    return {
        "objectives": [{"id": key, "message": message} for key, message in mission.objectives.items()],
        "outcome": outcome and {"kind": outcome.kind, "message": outcome.message},
        "comms": [{"speaker": line.speaker, "text": line.text} for line in mission.comms],
        "log": [{"kind": entry.kind, "id": entry.id, "message": entry.message} for entry in mission.log],
        "cinematic": {
            "playing": mission.cinematic,
            "skippable": "cinematic_skip" if mission.skippable else None,
        },
        "cheats": {"armed": armed, "marked": armed},
    }


def _tally(tally: Tally) -> Record:
    return {
        "attempts": tally.attempts,
        "ammo_spent": tally.ammo_spent,
        "damage_taken": number(tally.damage_taken),
        "sections_lost": tally.sections_lost,
        "kills": sorted(tally.kills),
        "cheated": tally.cheated,
        "outcome_tick": tally.outcome_tick,
    }


def snapshot(
    game: Game, *, lean: bool = False, reason: str = "step", applied: Sequence[Record] = ()
) -> bytes:
    """One line of JSON, without its line end. `lean` leaves out bullets and skin plates."""
    sim = game.sim
    clock, mission = sim.one(Clock), Mission() if at_menu(sim) else sim.one(Mission)
    ui = NO_SCREEN if in_flight(sim) else game.desk().describe()
    beacons = [
        {"id": identity.id, "label": mark.label or None, "position": vector(body.position)}
        for _, identity, body, mark in sim.query(Identity, Body, Mark)
    ]
    record = {
        "schema": SCHEMA,
        "reason": reason,
        "scenario": mission.scenario,
        "game_state": "MainMenu" if mission.scenario is None else "Playing",
        "world_seed": sim.one(OpenWorld).seed,
        "began_in": mission.scenario and sim.one(Session).began_in,
        "frame": clock.tick,
        "t_real": number(clock.tick * TICK_S),
        "t_game": number(clock.game_tick * TICK_S),
        "elapsed": None if mission.scenario is None else number(mission.elapsed_ticks * TICK_S),
        "ui": {"pause": sim.one(Controls).pause, **ui},
        "mission": _mission(mission, sim.one(Cheats).armed),
        "ships": _by_id([ship_record(sim, serial, lean) for serial, _ in sim.query(Ship)]),
        "ordnance": ordnance(sim, lean),
        "beacons": _by_id(beacons),
        "bodies": bodies(sim),
        "canisters": canisters(sim),
        "applied": applied,
        "input": {
            "live": sorted(wire.name for wire in live_wires(sim)),
            "contexts": contexts(sim),
            "shared": SHARED,
        },
        "state_hash": game.state_hash,
        "content_hash": sim.catalog.content_hash,
        "winnable": mission.scenario is not None and sim.catalog.winnable(mission.scenario),
        "rounds_in_flight": rounds_in_flight(sim),
        "tally": _tally(sim.one(Tally)),
    }
    return msgspec.json.encode(record)

"""The world as the channel prints it. It only reads, and one state always prints the same bytes."""

from collections.abc import Mapping, Sequence
from operator import itemgetter

import msgspec

from components.body import Body, Identity
from components.controls import Controls
from components.mission import Mission, RadioLine, Story
from components.run import TICK_S, Clock
from components.scenery import Mark
from components.screens import Cheats, Session
from components.seat import Tally
from components.sectors import OpenWorld
from components.ship import Ship
from engine.core.game import CoreGame
from engine.core.screen_controller import in_flight
from engine.core.session import at_menu
from engine.core.snapshot.bodies import bodies
from engine.core.snapshot.canisters import canisters
from engine.core.snapshot.ordnance import ordnance, rounds_in_flight
from engine.core.snapshot.ships import ship_record
from engine.core.snapshot.units import Record, number, ref, vector
from engine.core.wires import SHARED, contexts, live_wires
from systems.orders.status import ended, under_way
from systems.script.objectives import terms_of
from systems.seats import Seat, seats
from systems.ship.sides import team_of

SCHEMA = 2
NO_SCREEN: Record = {"computer": None, "targets": [], "glass": []}


def _by_id(records: list[Record]) -> list[Record]:
    return sorted(records, key=itemgetter("id"))


def _values(values: Mapping[str, object]) -> Record:
    return {name: number(value) if isinstance(value, float) else value for name, value in values.items()}


def _objective(seat: Seat, id: str, message: str) -> Record:
    """`target`, `figures` and `progress` are there if the scenario gives any of them."""
    terms = terms_of(seat, id, message)
    record: Record = {"id": id, "message": message}
    if any(terms):
        record |= {
            "target": terms.target,
            "figures": _values(terms.figures),
            "progress": _values(terms.progress),
        }
    return record


def _radio_line(line: RadioLine) -> Record:
    record: Record = {"speaker": line.speaker, "text": line.text}
    if line.figures:
        record["figures"] = _values(line.figures)
    return record if line.seat is None else record | {"seat": line.seat}


def story_record(seat: Seat) -> Record:
    story, outcome = (Story(), None) if at_menu(seat.sim) else (seat.one(Story), seat.outcome)
    return {
        "objectives": [_objective(seat, id, message) for id, message in story.objectives.items()],
        "outcome": outcome and {"kind": outcome.kind, "message": outcome.message},
        "comms": [_radio_line(line) for line in story.comms],
        "log": [{"kind": entry.kind, "id": entry.id, "message": entry.message} for entry in story.log],
    }


def _mission(story: Record, mission: Mission, armed: bool) -> Record:
    return {
        **story,
        "cinematic": {
            "playing": mission.cinematic,
            "skippable": "cinematic_skip" if mission.skippable else None,
        },
        "cheats": {"armed": armed, "marked": armed},
    }


def tally_record(tally: Tally) -> Record:
    return {
        "attempts": tally.attempts,
        "ammo_spent": tally.ammo_spent,
        "damage_taken": number(tally.damage_taken),
        "sections_lost": tally.sections_lost,
        "kills": sorted(tally.kills),
        "cheated": tally.cheated,
        "outcome_tick": tally.outcome_tick,
    }


def _seat(seat: Seat) -> Record:
    sim = seat.sim
    return {
        "seat": seat.number,
        "team": team_of(seat),
        "ship": ref(sim, seat.ship),
        "ships": [ref(sim, ship) for ship in seat.ships],
        "pause": seat.one(Controls).pause,
        "mission": story_record(seat),
        "tally": tally_record(seat.one(Tally)),
        "orders": {"under_way": under_way(seat), "ended": ended(seat)},
    }


def snapshot(
    game: CoreGame, *, lean: bool = False, reason: str = "step", applied: Sequence[Record] = ()
) -> bytes:
    """One line of JSON, without its line end. `lean` leaves out bullets and skin plates.

    Outside `seats`, whatever depends on who looks is as seat 0 has it.
    """
    sim, first = game.sim, game.seat(0)
    each_seat = [_seat(seat) for seat in seats(sim)]
    clock, mission = sim.one(Clock), Mission() if at_menu(sim) else sim.one(Mission)
    ui = NO_SCREEN if in_flight(first) else game.screens(first).describe()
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
        "ui": {"pause": first.one(Controls).pause, **ui},
        "mission": _mission(each_seat[0]["mission"], mission, sim.one(Cheats).armed),
        "ships": _by_id([ship_record(first, serial, lean) for serial, _ in sim.query(Ship)]),
        "ordnance": ordnance(first, lean),
        "beacons": _by_id(beacons),
        "bodies": bodies(sim),
        "canisters": canisters(sim),
        "applied": applied,
        "input": {
            "live": sorted(wire.name for wire in live_wires(first)),
            "contexts": contexts(first),
            "shared": SHARED,
        },
        "state_hash": game.state_hash,
        "content_hash": sim.catalog.content_hash,
        "winnable": mission.scenario is not None and sim.catalog.winnable(mission.scenario),
        "rounds_in_flight": rounds_in_flight(first),
        "tally": each_seat[0]["tally"],
        "seats": each_seat,
    }
    return msgspec.json.encode(record)

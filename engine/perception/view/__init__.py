"""The view: what a seat perceives, as agents are shown it. `engine.protocol.view` has its types."""

from typing import cast

from components.controls import Controls, Pause
from components.mission import Mission
from components.seat import Tally
from components.sectors import OpenWorld
from engine.core.exchange import Exchange
from engine.core.game import CoreGame
from engine.core.screen_controller import in_flight
from engine.core.session import at_menu
from engine.core.snapshot import story_record
from engine.core.snapshot.units import Record
from engine.core.wires import SHARED, live_wires
from engine.perception.view import traffic
from engine.perception.view.bodies import Grouped, body_tiers
from engine.perception.view.lookout import Lookout
from engine.perception.view.own import fleet, own_ship
from engine.perception.view.stations import economy
from engine.protocol.view import SeatView
from systems.orders.status import ended, under_way
from systems.script.objectives import terms_of
from systems.script.points import points_of
from systems.seats import Seat
from systems.sim import Sim

COMMS_SHOWN = 12


def _ui(game: CoreGame, seat: Seat) -> Record:
    pause = seat.one(Controls).pause
    if at_menu(seat.sim) or pause is Pause.INTERFACE:
        return {
            "pause": pause,
            "targets": [] if in_flight(seat) else game.screens(seat).describe()["targets"],
        }
    return {"pause": pause}


def story_of(seat: Seat) -> Record:
    """The view's `objectives`, `outcome`, `objective_log` and `comms`."""
    story = story_record(seat)
    for entry in story["log"]:
        if entry["kind"] == "completed" and any(terms := terms_of(seat, entry["id"], entry["message"])):
            entry["target"], entry["figures"] = terms.target, terms.figures
    return {
        "objectives": story["objectives"],
        "outcome": story["outcome"],
        "objective_log": story["log"],
        "comms": story["comms"][-COMMS_SHOWN:],
    }


def named_in(sim: Sim, story: Record) -> set[int]:
    """The serials of what the objectives are about."""
    cards = story["objectives"] + story["objective_log"]
    return {sim.find(card["target"]) for card in cards if card.get("target")}


def read_view(game: CoreGame, seat: Seat, exchange: Exchange) -> tuple[SeatView, Grouped]:
    """The view with every group of bodies closed, and what those groups hold.

    It changes nothing, and shares parts with the world: encode it before the next tick.
    """
    sim, lookout, story = seat.sim, Lookout(seat), story_of(seat)
    mission = Mission() if at_menu(sim) else sim.one(Mission)
    bodies, grouped = body_tiers(lookout, named_in(sim, story))
    inbound, outbound = traffic.count_ordnance(lookout)
    view: Record = {
        "game_state": "MainMenu" if mission.scenario is None else "Playing",
        "scenario": mission.scenario,
        "world_seed": sim.one(OpenWorld).shown_seed,
        "ui": _ui(game, seat),
        **story,
        "me": lookout.eye and own_ship(lookout, lookout.ship, lookout.eye),
        "fleet": fleet(lookout),
        "contacts": traffic.contacts(lookout),
        "beacons": traffic.beacons(lookout),
        "canisters": traffic.canisters(lookout),
        "bodies": bodies,
        "ordnance": {
            "inbound": inbound,
            "outbound": outbound,
            "torpedoes": traffic.inbound_torpedoes(lookout),
        },
        "inputs": {
            "live": sorted(wire.name for wire in live_wires(seat)),
            "held": sorted(exchange.held),
            "shared": SHARED,
        },
        "commands": [
            {"command": each.command, "state": each.state, "detail": each.detail, "rows": each.rows}
            for each in exchange.commands
        ],
        "orders": {
            "answers": exchange.receipts,
            "under_way": under_way(seat),
            "ended": [receipt for receipt in ended(seat) if receipt.tick > exchange.since_tick],
        },
        "events": [*exchange.happenings.values()],
    }
    if (points := None if at_menu(sim) else points_of(sim)) is not None:
        view["points"] = points
    if exchange.until is not None:
        view["until"] = exchange.until
    view |= economy(lookout)
    if lookout.seen.jobs:
        view |= {"jobs": lookout.seen.jobs, "chart": lookout.seen.chart, "stances": lookout.seen.stances}
    if lookout.seen.fog:
        view["lost_contacts"] = traffic.lost_contacts(lookout)
    if mission.cinematic is not None:
        skippable = "cinematic_skip" if mission.skippable else None
        view["cinematic"] = {"playing": mission.cinematic, "skippable": skippable}
    if seat.one(Tally).cheated:
        view["cheats_marked"] = True
    return cast(SeatView, view), grouped

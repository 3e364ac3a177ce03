"""Orders at a station, one a line, each followed by a tick. A bare number moves the clock on."""

from contextlib import suppress
from functools import cache
from random import Random

import msgspec

from components.run import Clock
from components.scenery import Rock
from components.ship import Cargo, Hull
from components.stations import Station
from content.defs.stations import Service
from engine.core.exchange import Exchange
from engine.core.game import CoreGame
from engine.core.session import begin, new_game_scenario
from engine.perception.view import read_view
from engine.screens.entry import screens_of
from systems.flight.mooring import moor
from systems.orders.giving import give_order
from tools.fuzz import gestures
from tools.fuzz.mutation import mutate_json, mutate_lines
from tools.fuzz.oracle import check_message, check_played, stock

WORLD_SEED, SETTLING_TICKS = 1, 30
BUILDS = tuple(
    f"{name}_section"
    for name in (
        "light_hull",
        "cargo_hull",
        "basic_thruster",
        "basic_controller",
        "pdc_kinetic_turret",
        "docking_port",
    )
)
MOST_LINES, MOST_SKIPPED_TICKS = 24, 1_000_000


@cache
def _state() -> bytes:
    catalog = stock().sim.catalog
    game = CoreGame(catalog, 7)
    begin(game.sim, new_game_scenario(catalog, None), WORLD_SEED)
    for _ in range(SETTLING_TICKS):
        game.step()
    sim, ship = game.sim, game.seat(0).ship
    host, station = sim.query(Station)[0]
    station.services, station.builds = [each.value for each in Service], [*BUILDS]
    station.hulls, station.for_sale, station.locker_g = ["interceptor", "ore_barge"], True, 1_000_000
    hold, own = sim.of(host, Cargo), sim.of(ship, Cargo)
    hold.capacity_g, hold.items = 200_000_000, dict.fromkeys(sim.items, 40)
    own.credits, own.items = 5_000_000, {"IronOre": 4, "CarbonOre": 2, "HullPlate": 1}
    sim.of(ship, Hull).hp[0] /= 2
    for rock, _ in sim.query(Rock):  # They would be most of the state, and of each input's cost.
        sim.retire(rock)
    assert moor(sim, ship, host)
    for _ in range(SETTLING_TICKS):
        game.step()
    return game.encode()


def docked() -> CoreGame:
    """A rich pilot with a dented ship, at a station that has every service and plenty of everything."""
    return CoreGame.decode(stock().sim.catalog, _state(), screens=screens_of)


@cache
def names() -> gestures.Names:
    game = docked()
    return gestures.names_in(read_view(game, game.seat(0), Exchange())[0])


def _line(rng: Random) -> bytes:
    if rng.random() < 0.05:
        return b"%d" % rng.choice((600, 36_000, 216_000))
    kinds = gestures.DEALS if rng.random() < 0.95 else ("undock", "dock", "helm")
    return msgspec.json.encode(gestures.order(rng, names(), kinds)["order"])


def seeds() -> list[bytes]:
    rng = Random(0)
    return [b"".join(_line(rng) + b"\n" for _ in range(rng.choice((1, 12)))) for _ in range(16)]


def mutate(data: bytes, rng: Random) -> bytes:
    words = [word for each in names().values() for word in each]
    return mutate_lines(data, rng, lambda line: mutate_json(line, rng, words), lambda: _line(rng))


def _take(game: CoreGame, sent: object) -> bool:
    if type(sent) is int:
        game.sim.one(Clock).game_tick += min(abs(sent), MOST_SKIPPED_TICKS)
        return True
    before = game.state_hash
    receipt = give_order(game.seat(0), sent)
    if receipt.refused:
        check_message(receipt.words)
        assert game.state_hash == before, "a refused order changed the state"
    return not receipt.refused


def run(data: bytes) -> bool:
    game, taken = docked(), []
    for line in data.splitlines()[:MOST_LINES]:
        sent = None
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            sent = msgspec.json.decode(line)
        taken.append(_take(game, sent))
        game.step()
        for _, cargo in game.sim.query(Cargo):
            assert cargo.credits >= 0, "a purse is in debt"
            assert all(count > 0 for count in cargo.items.values()), "a stack is empty, or less"
    msgspec.json.encode(read_view(game, game.seat(0), Exchange())[0])
    check_played(game)
    return all(taken)

"""The cost of many bodies: the open world, a fleet battle, and how both grow."""

from collections.abc import Iterable
from statistics import median
from time import perf_counter

from components.body import Body
from components.sectors import OpenWorld
from components.ship import Hull
from components.vec import IDENTITY, Quat, Vec
from components.weapons import Rounds, Weapons
from content.catalog import load_catalog
from content.defs.objects import ObjectBase, ObjectKind
from content.defs.ships import AI, Allegiance, DesignPrototype, Spaceship
from engine.core.game import CoreGame
from engine.core.session import begin
from engine.core.snapshot import snapshot
from systems.lifecycle.spawn import spawn_object
from systems.physics.bodies import halt
from systems.seats import Seat

SEED = 7
WORLD_SEEDS = (1, 2, 3, 4, 5)
MINUTE_TICKS = 3600
FLIGHT_M = 500_000.0
FLIGHT_MPS = 3000.0
ABOUT_FACE: Quat = (0.0, 1.0, 0.0, 0.0)
LINES_APART_M = 1200.0
BERTH_M = 300.0
BURST_CYCLE_TICKS = 140


def new_world(world_seed: int) -> CoreGame:
    game = CoreGame(load_catalog(installed=False), SEED)
    begin(game.sim, "open_world", world_seed)
    return game


def tick_s(game: CoreGame, ticks: int) -> float:
    began = perf_counter()
    for _ in range(ticks):
        game.step()
    return (perf_counter() - began) / ticks


def creation_s() -> float:
    times = []
    for world_seed in WORLD_SEEDS:
        began = perf_counter()
        new_world(world_seed)
        times.append(perf_counter() - began)
    return median(times)


def first_minute_s() -> float:
    """Long enough for every patrol to have flown a leg."""
    return median(tick_s(new_world(world_seed), MINUTE_TICKS) for world_seed in WORLD_SEEDS)


def snapshot_s() -> float:
    """With its state hash, a tick after the last one."""
    times = []
    for game in map(new_world, WORLD_SEEDS):
        spent_s = []
        for _ in range(50):
            game.step()
            began = perf_counter()
            snapshot(game, lean=True)
            spent_s.append(perf_counter() - began)
        times.append(median(spent_s))
    return median(times)


def fly_far(game: CoreGame) -> list[float]:
    """Each tick's time on a straight flight, along the sectors' faces, where there is nothing to hit."""
    sim = game.sim
    body = sim.of(Seat(sim, 0).ship, Body)
    body.position, body.velocity = (0.0, 15_900.0, 0.0), (0.0, 0.0, -FLIGHT_MPS)
    times = []
    while body.position[2] > -FLIGHT_M or sim.one(OpenWorld).arriving:
        times.append(tick_s(game, 1))
    halt(sim, Seat(sim, 0).ship)
    return times


def slowest_streaming_s() -> float:
    """Each tick counts at its quickest of three flights, which leaves out what the machine did meanwhile."""
    flights = [fly_far(new_world(WORLD_SEEDS[0])) for _ in range(3)]
    return max(min(a, b, c) for a, b, c in zip(flights[0], flights[1], flights[2], strict=True))


def cost_of_having_flown() -> float:
    """A tick after the flight, over one in a world whose player was put straight there."""
    flown, fresh = new_world(WORLD_SEEDS[0]), new_world(WORLD_SEEDS[0])
    fly_far(flown)
    fresh.sim.of(fresh.seat(0).ship, Body).position = flown.sim.of(flown.seat(0).ship, Body).position
    tick_s(fresh, MINUTE_TICKS // 10)
    times = [(tick_s(flown, MINUTE_TICKS // 10), tick_s(fresh, MINUTE_TICKS // 10)) for _ in range(20)]
    return sum(each for each, _ in times) / sum(each for _, each in times)


def staged(objects: Iterable[tuple[Vec, Quat, ObjectKind]]) -> CoreGame:
    """A scene with no script and no player."""
    game = CoreGame(load_catalog(installed=False), SEED)
    game.start("open_world")
    game.sim.retire(game.seat(0).ship)
    for number, (position, rotation, kind) in enumerate(objects):
        spawn_object(game.sim, ObjectBase(f"object_{number}", "", position, rotation), kind)
    return game


def battle(a_side: int) -> CoreGame:
    """Two walls of gunships, four high, with unlimited rounds and hulls that outlast the measurement."""
    walls = ((Allegiance.PLAYER, 0.0, IDENTITY), (Allegiance.ENEMY, -LINES_APART_M, ABOUT_FACE))
    game = staged(
        (
            (n // 4 * BERTH_M, n % 4 * BERTH_M, z),
            facing,
            Spaceship(DesignPrototype("block_gunship"), AI(), side),
        )
        for side, z, facing in walls
        for n in range(a_side)
    )
    for _, weapons, hull in game.sim.query(Weapons, Hull):
        hull.hp = [hp * 20.0 for hp in hull.hp]
        for mount in weapons.mounts:
            assert mount.magazine
            mount.magazine.suspended = True
    return game


def battle_s(a_side: int) -> float:
    """One whole cycle of burst and pause, once the first rounds have landed."""
    game = battle(a_side)
    tick_s(game, BURST_CYCLE_TICKS)
    seconds = tick_s(game, BURST_CYCLE_TICKS)
    assert game.sim.one(Rounds).table.shape[1] > 200 * a_side
    return seconds

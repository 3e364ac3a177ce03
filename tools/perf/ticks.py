"""The cost of a tick, in process: the mean over a stretch of play, so that bursts of work count."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from components.mission import Mission
from components.seat import Tally
from components.sensors import Radar
from components.weapons import Weapons
from engine.core.game import CoreGame
from engine.core.inputs import Button
from engine.core.launch import launch
from engine.screens.entry import screens_of
from systems.physics.bodies import halt
from systems.seats import Seat

SEED = 7
CRUISE_TICKS = 600
LEAST_FIREFIGHT_TICKS = 30


def start(file: Path) -> CoreGame:
    return launch(None, file, (), SEED, screens=screens_of)


def run(game: CoreGame, ticks: int, press: Sequence[str] = (), release: Sequence[str] = ()) -> float:
    """Seconds a tick."""
    inputs = [*(Button(wire) for wire in press), *(Button(wire, down=False) for wire in release)]
    began = perf_counter()
    game.step(inputs)
    for _ in range(ticks - 1):
        game.step()
    return (perf_counter() - began) / ticks


def lock_ahead(game: CoreGame) -> list[str]:
    """Takes a combat lock on what lies ahead, makes ammunition unlimited and names every trigger."""
    run(game, 70, press=["targeting.combat_stance", "targeting.radar_hold"])
    run(game, 1, release=["targeting.radar_hold"])
    sim = game.sim
    assert sim.of(Seat(sim, 0).ship, Radar).combat
    sections = sim.blueprint_of(Seat(sim, 0).ship).design.sections
    mounts = sim.of(Seat(sim, 0).ship, Weapons).mounts
    for mount in mounts:
        if mount.magazine:
            mount.magazine.suspended = True
    return [f"section.{sections[mount.part].id}" for mount in mounts]


def cruising_s(file: Path) -> float:
    """Ten seconds under the main drive."""
    return run(start(file), CRUISE_TICKS, press=["flight.main_drive"])


def firefight_s(file: Path) -> float:
    """From 1,900 m: two seconds to fill the sky with 1,100 rounds, then measured while they land."""
    game = start(file)
    run(game, 240, press=["flight.main_drive"])
    run(game, 1, press=["flight.autopilot_stop"], release=["flight.main_drive"])
    run(game, 1, press=["flight.autopilot_off"])
    triggers = lock_ahead(game)
    run(game, 75, press=triggers)
    spent = game.seat(0).one(Tally).ammo_spent
    times: list[float] = []
    while game.sim.one(Mission).outcome is None and len(times) < 300:
        times.append(run(game, 1))
    assert len(times) >= LEAST_FIREFIGHT_TICKS
    assert game.seat(0).one(Tally).ammo_spent - spent >= 9.9 * len(times)
    return sum(times) / len(times)


def hold_station(game: CoreGame, ticks: int) -> float:
    """Seconds a tick. An unlimited railgun's recoil would soon carry the ship out of range."""
    seconds = 0.0
    for _ in range(ticks):
        seconds += run(game, 1)
        halt(game.sim, game.seat(0).ship)
    return seconds / ticks


def arsenal_s(file: Path) -> float:
    """Ten seconds of railgun, both bays and both turrets on the rock, once the first torpedo has arrived."""
    game = start(file)
    run(game, 1, press=lock_ahead(game))
    hold_station(game, 330)
    seconds = hold_station(game, 600)
    assert game.sim.of(game.seat(0).ship, Radar).combat
    return seconds


def carve_away(file: Path) -> None:
    game = start(file)
    run(game, 1, press=lock_ahead(game))
    lock = game.sim.of(game.seat(0).ship, Radar).combat
    assert lock
    while game.sim.exists(lock.target):
        assert game.tick < 20_000
        hold_station(game, 1)


def waiting_handlers_s(count: int) -> float:
    """What this many handlers add to a tick, while they wait on timers, on areas and on a variable."""
    waiting = [
        '(name: OnTimerEnd, filters: [Timer((key: "never"))], actions: [])',
        '(name: OnEnter, filters: [Entity((type_name: Some("beacon")))], actions: [])',
        '(name: OnUpdate, filters: [Expression(("stage > 1"))], actions: [])',
    ]
    times = []
    for handlers in (0, count):
        events = [
            '(name: OnStart, actions: [VariableSet((key: "stage", expression: "0")), '
            'TimerStart((key: "never", seconds: "9000"))])',
            *(waiting[n % len(waiting)] for n in range(handlers)),
        ]
        head = 'id: "waiting", name: "", description: "", cubemap: "base/textures/cubemap.png"'
        with TemporaryDirectory() as folder:
            file = Path(folder, "waiting.content.ron")
            file.write_text(f"[Scenario(({head}, events: [{', '.join(events)}]))]")
            times.append(run(start(file), 5000))
    return times[1] - times[0]

"""Measures each figure, with a fresh yardstick beside it, and prints the table."""

import argparse
import os
import shlex
import sys
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from components.run import TICK_S
from content.bundles import BASE_FOLDER
from content.catalog import load_catalog
from engine.render.presets import is_software
from tools.perf import acts, commands, growth, memory, shares, stations, sweep, text, ticks, viewer, world
from tools.perf.yardstick import yardstick_s

REPEATS = 7
WARSHIP_FILE = "ships/block_line_warship.content.ron"
EXAMPLES = """examples:
  python -m tools.perf --only simulation --only film"""


def row(name: str, value: float, unit: str, most: float | None = None, note: str = "") -> None:
    verdict = "" if most is None else f"at most {most:,g}" + ("" if value <= most else "  MISSED")
    print(f"{name:<50}{value:>10,.{2 if value < 100 else 0}f} {unit:<11}{verdict:<24}{note}", flush=True)


def timed(name: str, most: float, measure: Callable[[], float], repeats: int = REPEATS) -> None:
    """A shared machine changes pace from second to second, so each repeat has a yardstick on either side."""
    units_s, times_s = [yardstick_s()], []
    for _ in range(repeats):
        times_s.append(measure())
        units_s.append(yardstick_s())
    sizes = [seconds / mean(pair) for seconds, pair in zip(times_s, pairwise(units_s), strict=True)]
    note = f"{median(times_s) * 1e3:,.3f} ms; yardstick {median(units_s) * 1e6:.0f} us"
    row(name, median(sizes), "yardsticks", most, note)


def simulation(files: dict[str, Path]) -> None:
    timed("A cruising tick in range", 0.22, lambda: ticks.cruising_s(files["range"]))
    timed("A firefight tick in hunt", 1.5, lambda: ticks.firefight_s(files["hunt"]))
    timed("A tick of arsenal, every weapon at work", 6, lambda: ticks.arsenal_s(files["arsenal"]))
    tender = files["docking_warship_tender"]
    timed("A one-tick act, from agent to agent", 5, lambda: acts.one_tick_act_s(tender))
    timed("The baseline's hunt, from command to exit", 2500, lambda: commands.play(files["hunt"]).seconds)
    row("Peak memory of that play", commands.play(files["hunt"]).megabytes, "MB", 150)
    carve = "import sys, pathlib, tools.perf.ticks as t; t.carve_away(pathlib.Path(sys.argv[1]))"
    row(
        "Peak memory, carving a rock away",
        commands.python("-c", carve, str(files["arsenal"])).megabytes,
        "MB",
        200,
    )


def crowds(_: dict[str, Path]) -> None:
    timed("A tick of the open world's first minute", 1.2, world.first_minute_s, repeats=3)
    for id in load_catalog(installed=False).stations:
        timed(f"A tick docked at {id}", 2, partial(stations.near_station_s, id, docked=True), repeats=3)
        timed(
            "A tick lying free at its port", 2, partial(stations.near_station_s, id, docked=False), repeats=3
        )
    timed("Creating the open world", 10_000, world.creation_s, repeats=3)
    timed("A snapshot there, with its state hash", 30, world.snapshot_s, repeats=3)
    timed("The slowest tick of a 500 km flight", 60, world.slowest_streaming_s, repeats=1)
    row("A tick after it, over one in a fresh world", world.cost_of_having_flown(), "times", 1.25)
    fly = "import tools.perf.world as w; w.fly_far(w.new_world(1))"
    row("Peak memory of that flight", commands.python("-c", fly).megabytes, "MB", 300)
    timed("A tick of 16 gunships against 16, all firing", 30, lambda: world.battle_s(16))


def generated(_: dict[str, Path]) -> None:
    timed("A tick beside a station of the open world", 2, memory.near_station_s, repeats=3)
    voyage, megabytes = memory.voyage()
    row(f"Peak memory of a flight through {memory.SECTORS:,} sectors", megabytes, "MB", 300)
    row("A save after it", voyage.save_mb, "MB", 5)
    row("A tick after it, over one in a fresh world", voyage.tick_ratio, "times", 1.25)
    row("A state hash after it, likewise", voyage.hash_ratio, "times", 1.25)


def scaling(_: dict[str, Path]) -> None:
    starts = ((growth.ships, 16), (growth.rounds, 10_000), (growth.rocks, 100), (growth.rocks, 300))
    for scene, count in starts:
        sizes = f"{10 * count:,} {scene.__name__}, over {count:,}"
        row(
            f"A tick of {sizes}",
            growth.time_ratio(scene, count),
            "times",
            10 if scene is growth.rocks else 12,
        )
        row(f"Memory of {sizes}", growth.memory_ratio(scene, count), "times", 12)


def beside_vizdoom(files: dict[str, Path]) -> None:
    from tools.perf import doom, gym

    paces: dict[str, Callable[[], float]] = {
        "Cruising, ticks alone": lambda: TICK_S / ticks.cruising_s(files["range"]),
        "The firefight, ticks alone": lambda: TICK_S / ticks.firefight_s(files["hunt"]),
        "Dock, observed every tick": lambda: gym.game_seconds_per_s(1),
        "Dock, observed every 6 ticks": lambda: gym.game_seconds_per_s(6),
        "Dock, drawn at 160x120 every 6 ticks": lambda: gym.game_seconds_per_s(6, picture=True),
        "ViZDoom basic, tics alone": lambda: doom.game_seconds_per_s(1, picture=False),
        "ViZDoom basic, drawn at 160x120 every tic": lambda: doom.game_seconds_per_s(1, picture=True),
        "ViZDoom basic, drawn at 160x120 every 4 tics": lambda: doom.game_seconds_per_s(4, picture=True),
    }
    for name, measure in paces.items():
        row(name, median(measure() for _ in range(3)), "game seconds a second")


def systems(files: dict[str, Path]) -> None:
    scenes: dict[str, tuple[Callable[[], float], int]] = {
        "Cruising": (lambda: ticks.cruising_s(files["range"]), ticks.CRUISE_TICKS),
        "The firefight": (lambda: ticks.firefight_s(files["hunt"]), ticks.LEAST_FIREFIGHT_TICKS),
        "The open world": (world.first_minute_s, len(world.WORLD_SEEDS) * world.MINUTE_TICKS),
        "16 against 16": (lambda: world.battle_s(16), world.BURST_CYCLE_TICKS),
    }
    for scene, (measure, last_ticks) in scenes.items():
        largest = shares.by_system(measure, last_ticks)[:5]
        print(f"{scene}: {', '.join(f'{name} {share:.0%}' for name, share in largest)}", flush=True)


def words(files: dict[str, Path]) -> None:
    timed("A text frame in the hunt's firefight", 15, lambda: text.frame_s(files["hunt"]))
    timed("Saving that to disk, and loading it", 150, lambda: text.save_and_load_s(files["hunt"]))


def content(files: dict[str, Path]) -> None:
    largest = max(files.values(), key=lambda file: file.stat().st_size)
    lint = ("-m", "engine", "content", "lint", str(largest))
    timed("Linting the largest file, from command to exit", 4000, lambda: commands.python(*lint).seconds)
    time_growth, memory_growth = commands.parse_growth(largest, 10)
    row("Parse time of a file ten times its size", time_growth, "times", 12)
    row("Parse memory of that file", memory_growth, "times", 12)
    timed("100 waiting handlers add to a tick", 0.2, lambda: ticks.waiting_handlers_s(100))


def workshop(files: dict[str, Path]) -> None:
    """The editor has the largest file with a script, in the folder of the scenarios or in one beside it."""
    from tools.perf import workshop

    scripted = (f for f in files["hunt"].parents[1].rglob("*.content.ron") if b"actions:" in f.read_bytes())
    largest = max(scripted, key=lambda file: file.stat().st_size)
    with workshop.editing(largest) as (diagnostics_s, completion_s):
        timed(f"Diagnostics after an edit to {largest.name.partition('.')[0]}", 1000, diagnostics_s)
        timed("Completion there", 200, completion_s)
    for name, file in (("a scenario", files["arsenal"]), ("a ship", BASE_FOLDER / WARSHIP_FILE)):
        with workshop.previewing(file) as save_s:
            timed(f"From saving {name} to its new preview", 5000, save_s, repeats=3)


def film(files: dict[str, Path]) -> None:
    """The encoders were chosen on the hunt. Each figure is the whole command over the frames of its movie."""
    docker = f"--agent=cmd:{shlex.join([sys.executable, '-m', 'bench.pilots', 'dock'])}"
    costs = []

    def frame_s(name: str, *flags: str) -> float:
        costs.append(commands.play(files[name], *flags))
        return costs[-1].seconds / costs[-1].frames

    for name, agent, repeats in (("hunt", "--agent=baseline", 3), ("docking", docker, 1)):
        for flag, target, most in (("--record", "film", 230), ("--movie", "film.mp4", 160)):
            timed(
                f"A frame of {name}, with {flag}", most, partial(frame_s, name, agent, flag, target), repeats
            )
    row("Peak memory of a process that films them", max(cost.megabytes for cost in costs), "MB", 600)


def frames(files: dict[str, Path]) -> None:
    from tools.perf import drawing

    def fight_s() -> float:
        return drawing.frame_s(drawing.fight(files["hunt"]), drawn=False)

    timed("Python's share of a frame of the firefight", 35, fight_s, repeats=3)
    bare_s, rocky_s = (drawing.frame_s(drawing.field(files["range"], n), drawn=True) for n in (0, 1000))
    note = f"{rocky_s * 1e3:.1f} ms of CPU over {bare_s * 1e3:.1f}"
    row("A frame among 1,000 rocks, over one with none", rocky_s / bare_s, "times", 2, note)


def modelled(_: dict[str, Path]) -> None:
    from tools.perf import models

    ratio = median(models.frame_s(modelled=True) / models.frame_s(modelled=False) for _ in range(3))
    row("A frame of ten modelled ships, over ten stock ones", ratio, "times", 1.5)


def gpu(files: dict[str, Path]) -> None:
    from tools.perf import drawing

    renderer = drawing.renderer()
    drawn = not is_software(renderer)
    print(f"The renderer is {renderer}, on {os.cpu_count()} cores", flush=True)
    if not drawn:
        print(
            "That is no GPU, so these are ceilings: every drawing call is left out, and the frames are blank"
        )
    for flag, target, least in (("--movie", "film.mp4", 240), ("--record", "film", 120)):
        rate = drawing.frames_per_s(files["range"], flag, target, drawn=drawn)
        verdict = f"at least {least} on 16 cores" + ("  MISSED" if drawn and rate < least else "")
        row(f"{drawing.FILM_TICKS:,} ticks at high, with {flag}", rate, "frames/s", note=verdict)


def long_film(files: dict[str, Path]) -> None:
    for ticks_played in (600, 6000):
        cost = commands.play(files["range"], "--record", "film", "--ticks", str(ticks_played))
        row(f"Peak memory, recording {cost.frames:,} frames", cost.megabytes, "MB", 600)


def sweeps(_: dict[str, Path]) -> None:
    timed("What a sweep pays for a run, above its acts", 400, sweep.run_overhead_s, repeats=3)
    speed_up = sweep.speed_up()
    row(
        "A sweep's time with two jobs, over one job",
        1 / speed_up,
        "times",
        1 / 1.6,
        f"{speed_up:.2f} times as fast",
    )
    with TemporaryDirectory() as folder:
        costs = []

        def report_s() -> float:
            costs.append(sweep.build_report(Path(folder), 1000))
            return costs[0].seconds

        timed("A report of 1,000 runs, from command to exit", 100_000, report_s, repeats=1)
        row("Peak memory of that command", costs[0].megabytes, "MB", 500)
        row("Chromium opens it, and its last run", sweep.opening_s(Path(folder)), "s", 1)


def model_views(_: dict[str, Path]) -> None:
    from tools.perf import views

    with TemporaryDirectory() as folder:
        duel = views.reference_run("duel", Path(folder, "duel"))
        fortune = views.reference_run("fortune", Path(folder, "fortune"), "--ticks", views.TRUNK_TICKS)
        for name, run in (("duel", duel), ("fortune", fortune)):
            timed(f"A brief view adds to an act of {name}", 1, partial(views.brief_adds_s, run))
        for name in ("duel", "fortune"):
            timed(
                f"A picture of {name}, from agent to agent", 250, partial(views.picture_s, f"task:{name}"), 3
            )
        row("Branching at tick 100,000, over replaying to it", views.branch_over_replay(fortune), "times", 1)


def viewing(_: dict[str, Path]) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        viewer.play("task:duel", folder / "duel")
        first_s = partial(viewer.first_picture_s, folder, "duel")
        timed("A duel's first picture, from bench view's start", 15_000, first_s, repeats=3)
        viewer.play("task:fortune", folder / "fortune")
        with viewer.Viewer(folder) as served:
            viewer.watch_copies(served, folder, "duel", 1)
            timed("Its first picture, from a click in the report", 15_000, partial(served.open_s, "duel"), 1)
            for run in ("duel", "fortune"):
                served.show(run, served.ticks(run))
                timed(
                    f"The slowest of {viewer.SEEKS} seeks in {run}",
                    2500,
                    partial(served.slowest_seek_s, run),
                    1,
                )
                times_s = served.frames_s(run)
                note = f"the picture is at most {max(times_s) * 1e3:.0f} ms behind"
                row(f"Playback of {run} at 640x360, in real time", 1 / mean(times_s), "frames/s", note=note)
            viewer.watch_copies(served, folder, "duel", 48)
            row("Peak memory of the viewer, after 50 runs", served.peak_mb(), "MB", 1000)


def matches(_: dict[str, Path]) -> None:
    row("An act of two seats, over an act of one", acts.two_seats_over_one(), "times", 2.2)


def ladder(_: dict[str, Path]) -> None:
    timed("A ladder of five rungs on 20 seeds of the duel", 4_000_000, sweep.ladder_s, repeats=1)


def frontier(_: dict[str, Path]) -> None:
    timed("The reference plays one seed of the frontier", 600_000, sweep.frontier_s, repeats=1)


def training(_: dict[str, Path]) -> None:
    import gymnasium

    from engine.env import IDS
    from tools.perf import gym

    envs = {task: gym.task_env(task) for task in IDS}
    timed_envs = {name: gymnasium.make(id) for name, id in gym.RIVALS.items()}
    timed_envs |= {task.title(): env for task, env in envs.items()}
    # Each round times them all, so that a change in the machine's pace falls on all alike.
    rounds = [{name: gym.step_s(env) for name, env in timed_envs.items()} for _ in range(5)]
    quadx = next(iter(gym.RIVALS))
    for name in timed_envs:
        least = None if name in (*gym.RIVALS, "Prospect") else 1 if name.lower() in gym.FIGHTS else 2
        times = median(each[quadx] / each[name] for each in rounds)
        verdict = f"; at least {least}" + "  MISSED" * (times < least) if least else ""
        rate = 1 / median(each[name] for each in rounds)
        row(f"Steps of {name}", rate, "a CPU s", note=f"{times:.2f} times QuadX{verdict}")
    for task, env in envs.items():
        timed(f"A reset of {task.title()}", 40, partial(gym.reset_s, env), repeats=3)
        timed(f"Restoring a state of {task.title()}", 15, partial(gym.restore_s, env), repeats=3)
    for task in IDS:
        with gym.task_env(task, obs_type="colour") as env:
            timed(
                f"A step of {task.title()} with an 84x84 picture",
                20,
                partial(gym.step_s, env, 300),
                repeats=3,
            )
            timed("Its reset", 60, partial(gym.reset_s, env), repeats=3)
    speed_up = gym.speed_up()
    row(
        "Our vector's time on two cores, over one",
        1 / speed_up,
        "times",
        1 / 1.8,
        f"{speed_up:.2f} times as fast",
    )
    timed("A step of Dock, above its ticks", 2, gym.step_overhead_s)
    row("Memory gained over 2,000 resets, caches full", gym.growth_mb(2000), "MB", 2)


GROUPS = {
    "simulation": simulation,
    "crowds": crowds,
    "generated": generated,
    "scaling": scaling,
    "vizdoom": beside_vizdoom,
    "systems": systems,
    "text": words,
    "content": content,
    "workshop": workshop,
    "sweeps": sweeps,
    "viewer": viewing,
    "views": model_views,
    "matches": matches,
    "ladder": ladder,
    "frontier": frontier,
    "training": training,
    "film": film,
    "frames": frames,
    "models": modelled,
    "gpu": gpu,
    "long-film": long_film,
}

ONLY_IF_ASKED = ("gpu", "long-film", "ladder")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="python -m tools.perf",
        description=__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--only", choices=GROUPS, action="append", help=f"by default, all but {', '.join(ONLY_IF_ASKED)}"
    )
    parser.add_argument(
        "--scenarios", type=Path, default=BASE_FOLDER / "scenarios", help="another set of fixtures"
    )
    options = parser.parse_args()
    names = ("hunt", "range", "arsenal", "slingshot", "docking", "docking_warship_tender")
    fixtures = {name: options.scenarios.resolve() / f"{name}.content.ron" for name in names}
    for group in options.only or [name for name in GROUPS if name not in ONLY_IF_ASKED]:
        GROUPS[group](fixtures)

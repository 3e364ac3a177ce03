"""Shares the ticks among the targets, and spends a share: plays under watch, each replayed without it."""

import json
import shutil
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from io import StringIO
from math import ceil
from pathlib import Path
from random import Random
from typing import NamedTuple

from bench.agents.agent import Agent
from bench.agents.rung import Rung
from bench.commands.play import Entrant, play_seats
from bench.commands.replay import replay
from bench.display.console import Console
from bench.referee.process import Launch
from bench.rungs import RUNGS
from bench.runs import newgame, rundir
from bench.runs.audit import read_events
from bench.runs.target import ARENA_PREFIX, Target, short_name
from bench.runs.verdict import MATCH
from bench.support.budget import Budget
from bench.tasks import PREFIX, TASKS
from content.arenas import find_arena
from content.catalog import Catalog, load_catalog
from content.defs.scenario import Role
from tools.soak.game import COUNTS_PREFIX
from tools.soak.watch import SIMULATED
from tools.soak.whims import RandomWhims

SCENARIOS_SHARE, TASKS_SHARE, ARENAS_SHARE, OPEN_WORLD_SHARE = 0.3, 0.25, 0.15, 0.3
WORLDS = 4
SPARE_TICKS = 1000
"""A play's budget also pays for the ticks that are spent in screens."""
ORDER_PREFIX = "order "
"""Of the count of each order that was taken."""
GOAL = "Try everything."
SIGNALLED = 128
"""An exit status above this tells of Ctrl-C."""


class Share(NamedTuple):
    target: str
    """As `bench play` or `bench match` takes it, or `new-game`."""
    ticks: int
    seed: int
    """Of the seeds of its plays."""


@dataclass
class Spent:
    share: Share
    counts: Counter[str] = field(default_factory=Counter)
    finding: str | None = None


@cache
def _stock() -> Catalog:
    return load_catalog(installed=False)


def share_out(ticks: int, seed: int, files: list[Path]) -> list[Share]:
    installed = _stock().scenarios
    scenarios = [id for id, scenario in installed.items() if scenario.role in (Role.CHAPTER, Role.LESSON)]
    arenas = [id for id, scenario in installed.items() if scenario.role is Role.ARENA]
    rng = Random(seed)
    # Starting a play costs as much as thousands of ticks, so other seeds reach the other levels.
    tasks = [
        f"{PREFIX}{name}:{level}"
        for name, task in TASKS.items()
        for level in (task.levels[-1], rng.choice(task.levels[:-1]))
    ]
    groups = (
        (SCENARIOS_SHARE, [*scenarios, *map(str, files)]),
        (TASKS_SHARE, tasks),
        (ARENAS_SHARE, [ARENA_PREFIX + id.removeprefix("arena_") for id in arenas]),
        (OPEN_WORLD_SHARE, [newgame.SESSION] * WORLDS),
    )
    return [
        Share(target, ceil(ticks * part / len(targets)), rng.getrandbits(32))
        for part, targets in groups
        for target in targets
    ]


class WatchedLaunch(Launch):
    """Starts `tools.soak.game` in the game's place. A warning, such as numpy's of a NaN, is fatal there."""

    def program(self) -> list[str]:
        return [sys.executable, "-P", "-W", "error", "-m", "tools.soak.game"]


def _agents(target: Target, rng: Random) -> list[Agent]:
    """In an arena a rung may sit among the random pilots, and bring the fight to them."""
    seats = rng.choice(find_arena(_stock(), target.arena).seat_range) if target.arena else 1
    rivals = [rng.choice((RandomWhims(), Rung(str(rng.choice(RUNGS))))) for _ in range(1, seats)]
    return rng.sample([RandomWhims(), *rivals], seats)


def _orders_taken(audit: Path) -> Iterator[str]:
    views = (event["observation"] for event in read_events(audit) if event["event"] == "channel_in")
    answers = (answer for view in views for answer in view["orders"]["answers"])
    return (ORDER_PREFIX + answer["do"] for answer in answers if answer["state"] != "refused")


def _try_once(typed: str, seed: int, ticks: int, run_dir: Path, counts: Counter[str]) -> str | None:
    """Plays and replays, and returns what was found."""
    target = Target.new_game(seed, []) if typed == newgame.SESSION else Target.parse(typed, [], seed)
    budget, console = Budget(ticks=ticks, turns=ticks), Console("quiet")
    entrants = [Entrant(agent, budget) for agent in _agents(target, Random(seed))]
    status = play_seats(WatchedLaunch(target, seed), entrants, GOAL, run_dir, console)
    if status > SIGNALLED:
        raise KeyboardInterrupt
    score = json.loads((run_dir / rundir.SCORE).read_bytes())
    counts.update(plays=1, acts=sum(seat["turns"] for seat in score.get("seats", [score])))
    counts.update(_orders_taken(run_dir / rundir.AUDIT))
    log = (run_dir / rundir.GAME_LOG).read_text(encoding="utf-8").splitlines()
    watched = [line.removeprefix(COUNTS_PREFIX) for line in log if line.startswith(COUNTS_PREFIX)]
    counts.update(json.loads(watched[0]) if watched else {})
    # A pilot that blunders through the menus into another world has failed the run, and the game has not.
    if status and not score["ended_by"].startswith("setup_"):
        return str(score["ended_by"])
    if not watched:
        return "the game was not watched"
    with redirect_stdout(StringIO()) as printed:
        status = replay(run_dir / rundir.AUDIT, None, None, console)
    if status > SIGNALLED:
        raise KeyboardInterrupt
    _, verdict, *causes = printed.getvalue().splitlines()
    counts[verdict] += 1
    return None if verdict == MATCH else f"{verdict}: {' '.join(causes[0].split())}"


def spend(share: Share, out: Path) -> Spent:
    """Plays seed after seed until the world has moved for the share's ticks, or something is found.

    Only the run directory of a finding is kept.
    """
    spent, rng = Spent(share), Random(share.seed)
    while not spent.finding and (left := share.ticks - spent.counts[SIMULATED]) > 0:
        seed = rng.getrandbits(32)
        run_dir = out / f"{short_name(share.target).replace(':', '-')}-{seed}"
        try:
            with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
                found = _try_once(share.target, seed, left + SPARE_TICKS, run_dir, spent.counts)
        except Exception:
            found = traceback.format_exc().rstrip()
        if found:
            spent.finding = f"{run_dir}: {found}"
        else:
            shutil.rmtree(run_dir)
    return spent

"""The task that is scored in points, and the economy on which its pilot compounds."""

import json
import re

import pytest
from msgspec.structs import replace

from bench.sweep.compare import compare
from bench.sweep.index import read_index
from bench.tasks import make_task
from components.body import Body
from components.sectors import Native, OpenWorld
from components.ship import Cargo
from content.defs import sections as kinds
from engine.env import IDS, TaskEnv
from systems.cargo.prices import ask_cr, bid_cr
from systems.sectors.grid import HOME, sector_of, steps_between
from tests.bench.conftest import real_bench
from tests.stations.scenes import view
from tests.support import destroy
from tests.tasks.flights import outcome, start

__all__ = ["real_bench"]

RING, YARD = "station_0_0_0_0", "station_0_0_0_2"


def worths(run):
    return [event["observation"]["net_worth"]["total"] for event in run.events("channel_in")]


def test_the_points_are_the_gain_in_net_worth_and_a_replay_checks_them(real_bench):
    flags = ("--agent", "reference", "--seed", 100, "--ticks", 6600, "--ui", "quiet")
    run = real_bench("play", "task:fortune", *flags)
    first, *_, last = worths(run)
    assert (run.score["points"], run.score["outcome"]) == (last - first, "none")
    assert run.score["points"] > 200, "the pilot has ore aboard by now"
    assert f"points               {last - first}" in run.out


def test_forged_points_do_not_replay(real_bench):
    run = real_bench("play", "task:fortune", "--agent", "idle", "--ticks", 30, "--ui", "quiet")
    assert run.score["points"] == 0
    assert "replay_match" in real_bench("replay", run.dir, "--ui", "quiet").out
    for path in (run.dir / "audit.jsonl", run.dir / "score.json"):
        path.write_text(
            path.read_text().replace('"points":0', '"points":9').replace('"points": 0', '"points": 9')
        )
    forged = real_bench("replay", run.dir, "--ui", "quiet")
    assert "replay_mismatch" in forged.out and "points 9" in forged.out + forged.err


def test_a_sweep_shows_mean_points_and_no_win_rate(real_bench, tmp_path):
    targets = ("task:fortune", "task:park:easy")
    told = real_bench("run", *targets, "--agent", "idle", "--seeds", "0", "--ticks", 5, "--out", "sweep")
    fortune, park = json.loads((tmp_path / "sweep/index.json").read_text())["results"]
    assert (fortune["mean_points"], fortune["win_rate"], fortune["wins"]) == (0.0, None, None)
    assert (park["mean_points"], park["win_rate"]) == (0.0, 0.0)
    header, row = told.out.splitlines()[:2]
    assert "points" in header and "%" not in row
    assert "mean points" in (tmp_path / "sweep/report.html").read_text()

    old, new = (read_index(tmp_path / "sweep/index.json") for _ in range(2))
    at = next(n for n, run in enumerate(new.runs) if run.score.points is not None)
    new.runs[at] = replace(new.runs[at], score=replace(new.runs[at].score, points=50))
    change = next(each for each in compare(new, old)[0].changes if each.key == "mean_points")
    assert (len(change.better), len(change.worse)) == (1, 0)


def test_each_numbered_level_has_fewer_turns_and_no_more_credits():
    tasks = [make_task("fortune", level) for level in range(1, 21)]
    turns = [task.budget.turns for task in tasks]
    purses = [int(re.search(r"credits: (\d+)", task.text)[1]) for task in tasks]
    assert turns == sorted(set(turns), reverse=True) and purses == sorted(purses, reverse=True)
    assert (purses[0], purses[-1], tasks[0].budget.deadline) == (20_000, 0, 120 * turns[0])


def test_each_seed_has_its_own_world():
    worlds = {start("fortune", seed=seed).sim.one(OpenWorld).seed for seed in (0, 1, 2**32, 2**63)}
    assert len(worlds) == 4 and max(worlds) > 2**48


def test_gymnasium_leaves_it_out():
    assert "fortune" not in IDS
    with pytest.raises(ValueError, match="fortune"):
        TaskEnv("fortune")


def test_only_the_sectors_within_the_worlds_reach_are_loaded():
    sim = start("fortune").sim
    assert {steps_between(sector_of(body.position), HOME) for _, body, _ in sim.query(Body, Native)} == {0, 1}


def test_hauling_parts_pays_and_a_larger_load_pays_more():
    sim = start("fortune").sim
    ring, yard = sim.find(RING), sim.find(YARD)
    costs = [ask_cr(sim, yard, "DriveBell", count) for count in (5, 25)]
    small, large = (
        bid_cr(sim, ring, "DriveBell", count) - cost for count, cost in zip((5, 25), costs, strict=True)
    )
    assert 0.3 * costs[0] < small and 3 * small < large < 5 * small


def test_killing_a_station_does_not_win_its_purse():
    play = start("fortune")
    purse = play.of(RING, Cargo).credits
    sections = play.sim.blueprint_of(play.sim.find(RING)).design.sections
    destroy(play, RING, *(each.id for each in sections if isinstance(each.kind, kinds.Controller))).run(2)
    assert play.of(RING, Cargo).credits == purse // 100


def test_a_destroyed_ship_is_a_defeat_and_counts_for_nothing():
    play = start("fortune")
    destroy(play, "player", *(each["id"] for each in play.seen()["sections"])).run(2)
    assert (outcome(play), view(play)["net_worth"]["total"]) == ("Defeat", 0)

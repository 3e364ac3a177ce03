"""Ratings, and `bench ladder` against the real game."""

import json
import math
from pathlib import Path
from random import Random

import pytest

from bench.support.budget import Budget
from bench.sweep import ratings, standings
from bench.sweep.index import AgentEntry, Failure, Index, MatchScore, Run, Score, TargetEntry
from bench.sweep.report import render
from tests.bench.matches import scenario
from tests.sweep.harness import index_in

TARGET = TargetEntry(id="arena", name="<i>arena</i>", content_hash="0", winnable=True, budget=Budget())
SCORE = Score(outcome="none", outcome_tick=None, ticks=9, ended_by="ticks")


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr(ratings, "RESAMPLES", 80)


def made_up(lines, play, seeds=20):
    """`play` takes two agents' lines and a seed. It gives the winning seat, None, or "cut" if unfinished."""
    agents = [AgentEntry(line.replace(":", "-"), line) for line in lines]
    index = Index(format=2, version="", targets=[TARGET], agents=agents, seeds=[*range(seeds)], ladder=True)
    for seed in index.seeds:
        for id, seated in index.lineups.items():
            winner, key = play(*(each.line for each in seated), seed), {"agent": id, "seed": seed}
            if winner == "cut":
                index.failures.append(Run(target="arena", **key, failure=Failure("agent", "down")))
            else:
                match = MatchScore(winner, (), 9, (SCORE, SCORE))
                index.runs.append(Run(target="arena", **key, score=SCORE, match=match))
    return index


def rated(index):
    return {row["agent"]: row for row in standings.summary(standings.ladders(index))["ratings"]}


def test_a_rating_is_the_one_whose_odds_against_a_rung_were_seen():
    def three_in_four(first, _, seed):
        return int((first == "mine") == (seed % 4 == 0))

    rows = rated(made_up(["mine", "rung:3"], three_in_four))
    assert (rows["rung-3"]["rating"], rows["rung-3"]["rating_interval"]) == (1400, None)
    assert rows["mine"]["rating"] == pytest.approx(1400 + 400 * math.log10(30.5 / 10.5), abs=0.1)
    low, high = rows["mine"]["rating_interval"]
    assert 1400 < low < rows["mine"]["rating"] - 60 and rows["mine"]["rating"] + 60 < high < 1900
    assert [rows["mine"][key] for key in ("wins", "draws", "losses")] == [30, 0, 10]


def test_ladders_with_other_rungs_and_rivals_agree():
    true, dice = standings.ANCHORS | {"mine": 1530, "theirs": 1100}, Random(3)

    def by_chance(first, second, _):
        return int(dice.random() < 1 / (1 + 10 ** ((true[first] - true[second]) / 400)))

    for lines in (["mine", "rung:2", "rung:5"], ["theirs", "rung:3", "mine", "rung:4"]):
        low, high = rated(made_up(lines, by_chance, seeds=100))["mine"]["rating_interval"]
        assert 1400 < low < 1530 < high < 1660


def test_a_clean_sweep_has_a_finite_rating_and_a_wide_interval():
    order = ["worst", "rung:1", "rung:5", "best"]
    rows = rated(made_up(order, lambda first, second, _: int(order.index(second) > order.index(first))))
    assert [*rows] == ["best", "rung-5", "rung-1", "worst"]
    assert 2200 < rows["best"]["rating"] < 3000 and -200 < rows["worst"]["rating"] < 600
    low, high = rows["best"]["rating_interval"]
    assert low > 1800 and high - low > 400


def test_with_no_rung_the_mean_is_zero_and_a_draw_is_half_a_win():
    index = made_up(["a", "b", "c"], lambda *_: None)
    assert [(row["rating"], row["draws"]) for row in rated(index).values()] == [(0, 80)] * 3
    page = b"".join(render(index, Path(), None, standings.ladders(index))).decode()
    assert "No rung played" in page and "<i>arena" not in page


def test_leaving_losses_unfinished_does_not_pay():
    def half(ending):
        return lambda first, _, seed: ending(first) if seed % 2 else int(first != "mine")

    honest = rated(made_up(["mine", "rung:3"], half(lambda first: int(first == "mine"))))["mine"]
    shy = rated(made_up(["mine", "rung:3"], half(lambda _: "cut")))["mine"]
    assert (shy["rating"], shy["rating_interval"], shy["unfinished"]) == (None, None, 20)
    assert shy["rating_bounds"][0] == honest["rating"] == 1400 < shy["rating_bounds"][1]


def test_a_ladder_plays_each_pair_from_both_sides_and_resumes(real_bench):
    path = scenario(endings={100: [(0, "Defeat"), (1, "Victory")]})
    flaky = real_bench.agent("""
        ship = Client()
        ship.note(usage={"cost": 0.25})
        ship.act(ticks=20)
        if not os.path.exists("failed"):
            os.mkdir("failed")
            sys.exit(75)
    """)
    order = ("ladder", path, "--agent", "idle", "--agent", flaky, "--seeds", "3", "--out", "out")
    first = real_bench(*order)
    assert first.status == 1 and "seat 1: the agent exited with status 75" in first.err
    assert [row["rating"] for row in index_in()["ratings"]] == [None, None]

    second, index = real_bench(*order), index_in()
    assert second.status == 0 and "2-0-0" in second.out
    assert [(row["wins"], row["forfeits"]) for row in index["ratings"]] == [(2, 0), (0, 2)]
    assert [(row["agent"] == "idle", row["wins"]) for row in index["head_to_head"]] == [(True, 2), (False, 0)]
    assert {run["agent"].index("idle") == 0 for run in index["runs"]} == {True, False}
    resumed = next(run for run in index["runs"] if run["agent"].startswith("idle"))
    score = json.loads(Path("out", resumed["dir"], "score.json").read_text())
    assert [seat["resumes"] for seat in score["seats"]] == [1, 1]
    assert "replay_match" in real_bench("replay", Path("out", resumed["dir"])).out
    assert "$0.75" in Path("out/report.html").read_text()
    assert real_bench("report", "out").out == second.out
    assert "played by `bench ladder`" in real_bench("run", *order[1:]).err


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ("ladder arena:duel --agent rung:1", "two agents or more"),
        ("ladder arena:duel --agent rung:1 --agent rung:6", "there is no rung:6"),
        ("ladder arena:dual --agent rung:1 --agent idle", "the arenas are"),
        ("ladder task:duel --agent rung:1 --agent idle", "is a task"),
        ("ladder table.content.ron --agent rung:1 --agent idle", "played in pairs"),
        ("run arena:duel", "`bench ladder`"),
    ],
)
def test_a_ladder_that_cannot_be_played_says_why(real_bench, order, words):
    scenario(seats=3)
    run = real_bench(*order.split(), "--out", "out")
    assert run.status == 1 and words in run.err and not Path("out").exists()

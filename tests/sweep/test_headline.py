"""Suites, their one number, trials, secret seeds, the CSV and climbs. Made-up results stand in for play."""

import csv
import json
from pathlib import Path

import pytest

from bench.support.errors import BenchError
from bench.sweep import plan
from bench.sweep import sweep as sweeping
from bench.sweep.index import Failure, Run, Score, Usage
from bench.sweep.job import Result
from bench.sweep.probe import Probe
from bench.sweep.stats import interquartile_mean, pairs_needed, sign_test
from bench.tasks.suites import MAX_FILE_BYTES, load_suite
from tests.sweep.harness import index_in
from tools import intervals

FOUR = ("park", "dock", "orbit", "slingshot")
ME = "cmd:true"


class Oracle:
    """A pool whose every run gets at once the points that `points` gives it, or fails if it gives None."""

    def __init__(self):
        self.played, self._results = [], []
        self.points = lambda job: 0

    def start(self, job, folder):
        self.played.append(job)
        anchors = {"idle": 10, "reference": 110 + job.seed % 3 - 1}
        points = anchors.get(job.agent_id) if job.agent_id in self.anchored else self.points(job)
        outcome = "victory" if points and points >= 100 else "none"
        usage = None if job.agent_id in anchors else Usage(input=100, cost=0.5)
        score = Score(
            outcome=outcome, outcome_tick=9, ticks=9, ended_by="turns", points=points, turns=3, llm=usage
        )
        failure = Failure("agent", "=cmd|' /C calc'!A0;@SUM(1)") if points is None else None
        target, agent, seed, trial = job.key
        run = Run(target=target, agent=agent, seed=seed, trial=trial, score=score, failure=failure)
        self._results.append(Result(run, {"score.json": b"{}"}))

    anchored = ("idle", "reference")

    def finished(self, wait_s):
        return self._results.pop()

    def capacity(self):
        return 1

    def program(self, line):
        return None

    def close(self):
        pass


@pytest.fixture
def oracle(monkeypatch, sweep):
    pool = Oracle()
    monkeypatch.setattr(sweeping, "_pool", lambda *_: pool)
    monkeypatch.setattr(sweeping, "render", lambda *_: [b""])
    monkeypatch.setattr(plan, "probe", lambda *_: Probe("content"))
    Path("four.suite").write_text("".join(f"task:{name}\n" for name in FOUR))
    return pool


def entry(agent=0):
    index = index_in()
    return next(
        each for each in index["suites"][0]["entries"] if each["agent"] == index["agents"][agent]["id"]
    )


def test_a_suite_is_played_with_its_anchors_in_the_real_game(real_sweep):
    Path("one.suite").write_text("task:park:easy")
    done = real_sweep("suite:one.suite", "--agent", "reference", "--seeds", 0)
    assert [(each["agent"], each["headline"]) for each in index_in()["suites"][0]["entries"]] == [
        ("reference", 100),
        ("idle", 0),
    ]
    assert (done.status, "suite:one" in done.out) == (0, True)


def test_the_headline_is_the_middle_half_of_the_scaled_means_with_no_cap(sweep, oracle):
    scores = dict(zip(FOUR, (-5, 40, 160, 900), strict=True))
    oracle.points = lambda job: 10 + scores[job.target.task.name]
    done = sweep("suite:four.suite", "--agent", ME, "--seeds", "0-5")
    mine = entry()
    assert [task["score"] for task in mine["tasks"]] == pytest.approx([*scores.values()])
    assert mine["interval"][0] < mine["headline"] == pytest.approx(100) and mine["interval"][1] > 100
    assert (mine["cost"], mine["tokens"], entry(1)["headline"], entry(2)["headline"]) == (2, 400, 0, 100)
    assert "6 out of turns" in done.out
    assert interquartile_mean([1, 3, 5, 7, 9, 11, 13, 15, 1000]) == pytest.approx(9)
    assert interquartile_mean([0, 0, 0, 0, 0, 14, 1000]) == pytest.approx(1)


def test_anchors_play_once_and_only_the_suites_tasks(sweep, oracle):
    order = ["suite:four.suite", "hunt", "task:park", "--seeds", "0-1", "--agent", ME]
    sweep(*order, "--trials", 2)
    assert len(oracle.played) == 2 * (5 * 2 + 4 * 2)
    done = sweep(*order, "--trials", 3, "--agent", "idle")
    assert {(job.target.id, job.trial) for job in oracle.played[36:] if job.agent_id == "idle"} == {
        ("hunt", 1)
    }
    assert (done.status, len(oracle.played), "Not played" in done.err) == (0, 36 + 10 + 2, False)
    assert "it has --trials 3" in sweep(*order, "--agent", "idle").err
    assert "outside its suites" in sweep(*order, "--trials", 3).err


def test_unfinished_runs_leave_bounds_until_they_are_resumed(sweep, oracle):
    order = ["suite:four.suite", "--agent", ME, "--seeds", "0-2"]
    oracle.points = lambda job: None if job.seed == 2 else 70
    done = sweep(*order)
    assert (done.status, entry()["headline"], entry()["interval"]) == (1, None, None)
    assert entry()["bounds"] == pytest.approx([36.67, 73.67], abs=0.01)
    assert "it lacks 4 runs" in done.out
    oracle.points = lambda job: 70
    assert (sweep(*order).status, entry()["headline"]) == (0, pytest.approx(60))


def test_a_sweep_that_stops_early_has_no_headline(sweep, oracle):
    sweep("suite:four.suite", "--agent", ME, "--max-cost", 2.5)
    assert (entry()["headline"], entry()["bounds"][0] < entry()["bounds"][1]) == (None, True)


def test_there_is_no_headline_if_the_reference_does_not_beat_idle(sweep, oracle):
    oracle.anchored = ("idle",)
    oracle.points = lambda job: 10 if job.target.task.name == "dock" else 50
    done = sweep("suite:four.suite", "--agent", ME, "--seeds", "0-1")
    assert [entry(agent)["headline"] for agent in range(3)] == [None] * 3
    assert "reference does not beat idle in task:dock:normal" in done.out


def test_trials_give_pass_rates_and_count_each_seed_once(sweep, oracle):
    oracle.points = lambda job: 100 * (job.trial <= job.seed)
    done = sweep("task:park", "--agent", ME, "--seeds", "0-3", "--trials", 3)
    (row,) = index_in()["results"]
    assert row["pass_at"] == pytest.approx([1 / 2, 2 / 3, 3 / 4])
    assert row["pass_all"] == pytest.approx([1 / 2, 1 / 3, 1 / 4])
    assert row["win_interval"] == pytest.approx([0.15, 0.85], abs=0.001)
    assert (row["endings"], row["mean_turns"], "pass^3" in done.out) == ({"turns": 6, "victory": 6}, 3, True)


def test_agents_are_paired_and_too_few_seeds_are_called_so(sweep, oracle):
    oracle.points = lambda job: 100 * (job.players[0].line != ME)
    order = ["suite:four.suite", "--agent", ME, "--agent", f"{ME} more", "--trials", 2]
    assert (
        "0% -> 100% on 4 seeds, too few seeds to tell: it takes at least 8"
        in sweep(*order, "--seeds", "0-3").out
    )
    assert "too few" in sweep(*order, "--seeds", "0-6").out
    assert "0% -> 100% on 8 seeds, better (p=0.031)" in sweep(*order, "--seeds", "0-7").out
    (lead,) = index_in()["suites"][0]["leads"]
    assert 0 < lead["interval"][0] < lead["lead"] < lead["interval"][1]
    for tests in range(1, 200):
        least = pairs_needed(tests)
        assert tests * sign_test(least, 0) < 0.05 <= tests * sign_test(least - 1, 0)


def test_secret_seeds_survive_resuming_and_doubles_and_pass_to_a_comparison(sweep, oracle):
    sweep("task:park", "--agent", ME, "--seeds", "secret:2")
    first = [job.seed for job in oracle.played]
    index = Path("out/index.json")
    index.write_text(json.dumps(json.loads(index.read_text(), parse_int=lambda digits: int(float(digits)))))
    sweep("task:park", "--agent", ME, "--seeds", "secret:3")
    seeds = [job.seed for job in oracle.played]
    assert (seeds[:2], len(set(seeds)), min(seeds) >= 2**53) == (first, 3, True)
    assert index_in()["seeds"] == [*map(str, seeds)]
    for fewer in ("secret:2", ",".join(map(str, seeds))):
        assert "it has the seeds secret:3" in sweep("task:park", "--agent", ME, "--seeds", fewer).err
    sweep("task:park", "--agent", ME, "--seeds", "secret:3", "--baseline", "out", out="again")
    sweep("task:park", "--agent", ME, "--seeds", "secret:3", out="other")
    assert index_in("again")["seeds"] == index_in()["seeds"] != index_in("other")["seeds"]


@pytest.mark.parametrize(
    ("flags", "cause"), [(["--isolate"], "without --isolate"), (["--view", "brief"], "without --view")]
)
def test_a_sweep_resumes_only_as_it_was_set_up(sweep, oracle, flags, cause):
    sweep("task:park", "--agent", ME, "--seeds", 0)
    assert cause in sweep("task:park", "--agent", ME, "--seeds", "0-1", *flags).err


def test_the_csv_has_a_row_for_each_run_and_no_formula(sweep, oracle):
    Path("=1+1.ron").write_text("[]")
    oracle.points = lambda job: None if job.seed else -2.5
    sweep("=1+1.ron", "--agent", ME, "--seeds", "0-1")
    rows = list(csv.DictReader(Path("out/runs.csv").read_text().splitlines()))
    assert [
        [row[key] for key in ("target", "finished", "points", "input_tokens", "failure")] for row in rows
    ] == [
        ["'=1+1", "1", "-2.5", "100", ""],
        ["'=1+1", "0", "", "", "'=cmd|' /C calc'!A0;'@SUM(1)"],
    ]


@pytest.mark.parametrize(
    ("half_at", "level", "words"), [(7.5, 7.5, "7.5"), (-9, 0, "under 1"), (40, 21, "over 20")]
)
def test_a_climb_plays_few_levels_and_resumes(sweep, oracle, half_at, level, words):
    order = ["climb", "task:fortune", "--agent", ME, "--seeds", "0-5", "--out", "out"]
    oracle.points = lambda job: 60 + 20 * (half_at - int(job.target.task.difficulty))
    assert (sweep.bench(*order, "--max-cost", 4).status, index_in()["climb"]) == (0, None)
    done = sweep.bench(*order)
    found = index_in()["climb"]
    assert found["interval"][0] <= found["level"] == pytest.approx(level) and found["interval"][1] >= level
    assert f"half of the reference at level {words}" in done.out
    assert len(oracle.played) == len({job.key for job in oracle.played}) <= 8 * 6 * 3


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["run", "suite:nothing"], "unknown suite"),
        (["run", "suite:basics", "--seeds", "secret:0"], "say how many"),
        (["run", "suite:basics", "--trials", "9999", "--agent", ME], "at most 50,000"),
        (["run", "suite:basics", "--allow-network"], "go with --isolate"),
        (["run", "suite:basics", "--isolate", "--share", "nothing"], "no such file"),
        (["climb", "task:fortune:3", "--agent", ME], "without a level"),
        (["climb", "task:park", "--agent", ME], "cannot be climbed"),
        (["climb", "task:fortune", "--agent", ME, "--agent", "idle"], "one agent"),
    ],
)
def test_bad_input_is_refused_before_any_run(sweep, argv, cause):
    done = sweep.bench(*argv, "--out", "out")
    assert (done.status, cause in done.err, Path("out").exists()) == (1, True, False), done.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("task:park\ntask:fortune:21", "line 2: .* no level"),
        ("task:no_module:Mine", "line 1: cannot load"),
        ("hunt", "is no task"),
        ("# nothing", "lists no task"),
        ("#" * (MAX_FILE_BYTES + 1), "too large"),
    ],
    ids=range(5),
)
def test_a_bad_suite_names_its_fault(tmp_path, text, cause):
    (tmp_path / "bad").write_text(text)
    with pytest.raises(BenchError, match=cause):
        load_suite(f"suite:{tmp_path}/bad")


def test_a_suite_reads_as_typed_and_finds_the_files_beside_it(tmp_path):
    (tmp_path / "beside.py").write_text("from bench.tasks.park import Park\nclass Mine(Park): pass")
    (tmp_path / "my.suite").write_bytes(b"\xef\xbb\xbf task:park:hard  # first\r\n\r\ntask:beside:Mine:easy")
    assert load_suite(str(tmp_path / "my.suite")) == (
        "my",
        ("task:park:hard", f"task:{tmp_path}/beside.py:Mine:easy"),
    )
    assert len(load_suite("suite:basics").tasks) == 7


@pytest.mark.parametrize(("simulate", "seeds"), [(intervals.headline, 10), (intervals.climb, 5)])
def test_intervals_hold_the_truth_though_points_are_skewed(simulate, seeds):
    assert 0.9 <= intervals.coverage(simulate, "skewed", seeds, sweeps=150) < 1

"""A failure leaves a run unfinished, and resuming goes on from that tick: failing never buys a fresh try."""

import shutil
from pathlib import Path

import pytest

from bench.referee import referee
from bench.runs import clock, rundir
from bench.runs.endings import why_unfinished
from tests.bench.harness import Run

RUN = Run(Path("run"))
# It leaves at tick 31 as the file `leave` says, and in a later sitting flies on with whatever is held.
AGENT = """
with Client() as ship:
    view = ship.observe()
    keep([view["tick"], view["inputs"]["held"], view["budget_left"]])
    ship.note(usage={"input": 5, "cost": 0.25})
    if view["tick"] == 1:
        ship.act(press("flight.main_drive"), press("targeting.radar_hold"), press("section.gun"))
        exec(open("leave").read())
    while not ship.act()["over"]:
        pass
"""
WORLD = ("outcome", "outcome_tick", "ticks", "turns", "gestures", "ammo_spent", "end")


@pytest.fixture
def sit(bench):
    seat = bench.agent(AGENT)

    def sit(*flags, leave="", out="run"):
        Path("leave").write_text(leave)
        return bench("play", "duel", "--seed", 7, "--agent", seat, "--out", out, *flags)

    return sit


def assert_replays(bench):
    assert bench("replay", "run").out.splitlines()[1:] == ["replay_match"]


@pytest.mark.parametrize(
    ("leave", "kind"),
    [
        ("sys.exit(75)", "agent"),
        ("os.kill(os.getpid(), 9)", "agent"),
        ("ship.act()", "game"),
    ],
)
def test_a_failed_run_goes_on_with_its_keys_and_budgets(bench, sit, script_game, leave, kind):
    script_game(die_at=40)
    failed = sit(leave=leave)
    assert (why_unfinished(failed.score).kind, failed.status, "--resume" in failed.err) == (kind, 1, True)
    script_game()
    run = sit("--resume")
    tick, held, left = run.kept[0]
    # The act that the game died in is carried out before the agent has a say.
    assert (tick, left["turns"]) == ((61, 298) if kind == "game" else (31, 299))
    assert (left["ticks"], len(held)) == (18000 - tick, 3)
    score = run.score
    assert (run.status, why_unfinished(score), score["outcome"], score["resumes"]) == (0, None, "victory", 1)
    assert (score["llm"]["input"], score["llm"]["cost"]) == (10, 0.5)
    assert (run.dir / "agent-1.log").exists()
    assert_replays(bench)


def test_an_audit_that_a_kill_cut_anywhere_resumes_to_the_same_run(bench, sit):
    whole = sit(out="whole")
    data = whole.audit.read_bytes()
    bare_tick = b'"line":{"tick":31}}'
    sent, ended = data.index(bare_tick) + len(bare_tick), data.index(b'"event":"run_end"')
    # Amid an act's lines; after them, with and without the line break; amid its answer; after the outcome.
    for cut, first_tick in ((sent - 3, 1), (sent, 31), (sent + 200, 31), (ended, None)):
        shutil.rmtree("run", ignore_errors=True)
        RUN.dir.mkdir()
        RUN.audit.write_bytes(data[:cut])
        assert sit("--resume").status == 0
        assert {key: RUN.score[key] for key in WORLD} == {key: whole.score[key] for key in WORLD}
        assert (RUN.kept[0][0] if (RUN.dir / "agent.log").exists() else None) == first_tick
        assert_replays(bench)


@pytest.mark.parametrize(
    ("flags", "leave", "ended_by"),
    [
        ((), "1 / 0", "agent_exit"),
        ((), "ship.finish('gave_up', 'no'); sys.exit(75)", "finish"),
        (("--ticks", 31), "sys.exit(75)", "ticks"),
        (("--turns", 1), "sys.exit(75)", "turns"),
    ],
)
def test_a_run_that_has_its_result_keeps_it_even_if_the_referee_is_then_killed(
    bench, sit, flags, leave, ended_by
):
    score = sit(*flags, leave=leave).score
    assert (score["ended_by"], why_unfinished(score)) == (ended_by, None)
    audit = RUN.audit.read_bytes()
    assert ("over already" in sit(*flags, "--resume").err, RUN.audit.read_bytes()) == (True, audit)
    RUN.rewrite(RUN.events()[:-1])
    (RUN.dir / "score.json").unlink()
    assert sit(*flags, "--resume").score | {"wall_seconds": 0} == score | {"wall_seconds": 0}
    assert_replays(bench)


def test_a_crash_before_the_first_act_is_unfinished(bench):
    assert "before its first act" in why_unfinished(bench.play(agent="1 / 0").score).message


class Wall:
    """The time as the agent's clocks see it. It passes only as the agent's `say` notes tell it to."""

    now_s = 0.0

    def monotonic(self):
        return self.now_s


@pytest.fixture
def wall(monkeypatch):
    wall, answer = Wall(), referee.Referee.answer

    def after_a_while(self, line):
        if line.startswith(b'{"note": {"say": "'):
            wall.now_s += float(line.split(b'"')[5])
        return answer(self, line)

    monkeypatch.setattr("bench.runs.clock.time", wall)
    monkeypatch.setattr("bench.referee.calls.time", wall)
    monkeypatch.setattr(referee.Referee, "answer", after_a_while)


def test_a_stall_is_given_back_but_not_without_end(bench, wall):
    seat = bench.agent("""
    with Client() as ship:
        if ship.observe()["tick"] == 1:
            ship.act()
            ship.note("10")
        keep(ship.observe()["budget_left"]["seconds"])
        ship.ask("note", {"calling": True})
        ship.note("90")
    """)
    command = ("play", "duel", "--agent", seat, "--out", "run", "--deadline", 100)
    for sitting in range(clock.MAX_DEADLINES_GIVEN_BACK):
        run = bench(*command, *(["--resume"] if sitting else []))
        assert (run.kept, "stalled" in why_unfinished(run.score).message) == ([90], True)
    assert_replays(bench)
    score = bench(*command, "--resume").score
    assert (score["ended_by"], why_unfinished(score), score["seconds_given_back"]) == ("deadline", None, 270)


def test_killing_the_referee_does_not_give_back_the_time_spent(sit, wall):
    sit(leave="ship.note('700'); sys.exit(75)")
    events = RUN.events()
    RUN.rewrite(events[: events.index(RUN.events("run_over")[0])])
    assert sit("--resume").kept[0][2]["seconds"] == 1100


def test_a_scripted_agent_is_played_again(bench, script_game):
    script_game(die_at=40)
    assert why_unfinished(bench.play("--out", "run").score).kind == "game"
    script_game()
    run = bench.play("--out", "run", "--resume")
    assert (run.score["outcome"], len(run.events("run_end"))) == ("victory", 1)


def test_what_cannot_be_resumed_is_named_and_left_alone(sit):
    sit(leave="sys.exit(75)")
    audit, score = RUN.audit.read_text(), RUN.score
    for text, flags, cause in (
        (audit, ("--turns", 500), "its budget is"),
        (audit, ("--seed", 8), "its seed is 7"),
        (audit.replace('"rules":"', '"rules":"0'), (), "other rules"),
        (audit.replace('"state_hash":"', '"state_hash":"0'), (), "does not replay"),
        (audit.replace("\n", "\n{oops\n", 1), (), "audit.jsonl:2"),
        (audit.replace('"line":', '"lines":'), (), "damaged"),
        ("", (), "not an audit"),
    ):
        RUN.audit.write_text(text)
        refused = sit("--resume", *flags)
        assert (refused.status, cause in refused.err) == (1, True), refused.err
        assert (RUN.audit.read_text(), RUN.score) == (text, score)
    with rundir.occupied(RUN.dir):
        assert "still being played" in sit("--resume").err
    assert "holds no audit.jsonl" in sit("--resume", out="elsewhere").err

"""An edited audit is a mismatch, whatever rules it names. An honest one of other rules never is.

The audits in `audits_0.1.0` were made by that release, and are never edited.
"""

import json
import shutil
from pathlib import Path

import pytest

from bench.runs.audit import read_start
from bench.runs.consistency import contradictions
from bench.runs.labels import departures_from_task, mislabellings
from tests.bench.harness import Run

SAMPLES = Path(__file__).with_name("audits_0.1.0")
GOLDEN = Path(__file__).parents[1] / "golden" / "0.1.0"
VICTORY = {"kind": "Victory", "message": "Down."}
AGENT = """
with Client() as ship:
    ship.page("goal")
    ship.note(usage={"input": 900, "cost": 0.5})
    if ship.act(press("flight.main_drive"))["tick"] == 31:
        sys.exit(75)
"""


def unpacked(packed):
    shutil.unpack_archive(packed, packed.stem)
    return Run(Path(packed.stem))


def of_kind(events, kind):
    return [event for event in events if event["event"] == kind]


def score(events):
    return of_kind(events, "run_end")[-1]["score"]


def forge(run, *edits):
    """Edits the audit, and `score.json` to agree with it."""
    events = run.events()
    for edit in edits:
        edit(events)
    run.rewrite(events)
    (run.dir / "score.json").write_text(json.dumps(score(events)))


def ended_by(reason):
    def edit(events):
        score(events)["ended_by"] = of_kind(events, "run_end")[-1]["reason"] = reason
        for event in of_kind(events, "run_over")[-1:]:
            event["reason"] = reason
        for event in of_kind(events, "agent_reply"):
            if event["reply"]["ok"].get("ended_by"):
                event["reply"]["ok"]["ended_by"] = reason

    return edit


def win(events):
    score(events).update(outcome="victory", outcome_tick=score(events)["ticks"])
    ended_by("outcome")(events)


def win_in_the_last_view(events):
    of_kind(events, "channel_in")[-1]["observation"]["outcome"] = VICTORY


def win_in_the_last_reply(events):
    of_kind(events, "agent_reply")[-1]["reply"]["ok"]["outcome"] = VICTORY


def lower_the_version(events):
    events[0]["version"] = "0.0.9"


def edit_the_digest(events):
    events[0]["rules"] = "0" * 16
    for ending in of_kind(events, "run_end"):
        ending["score"]["rules"] = "0" * 16


def drop_the_digest(events):
    del events[0]["rules"]


def spend_less(events):
    score(events)["llm"]["cost"] = 0.0


def spend_less_in_the_events(events):
    for event in of_kind(events, "agent_usage"):
        event["usage"]["cost"] = 0
    for ending in of_kind(events, "run_end"):
        ending["score"]["llm"]["cost"] = 0.0


def say_hard(events):
    events[0]["scenario"] = "task:park:hard"


def label_hard(events):
    events[0]["task"]["difficulty"] = "hard"


def start_with(**fields):
    return lambda events: events[0].update(fields)


def budget_of(**limits):
    return lambda events: events[0]["budget"].update(limits)


def resume_with_more_time(events):
    of_kind(events, "run_resume")[0]["seconds_left"] += 60


def resume_a_crash(events):
    of_kind(events, "run_over")[0]["unfinished"] = of_kind(events, "run_end")[0]["score"]["unfinished"] = None


def excuse_the_last_exit(events):
    excuse = of_kind(events, "run_over")[0]["unfinished"]
    of_kind(events, "run_over")[-1]["unfinished"] = score(events)["unfinished"] = excuse


def hide_the_resume(events):
    events.remove(of_kind(events, "run_resume")[0])
    score(events)["resumes"] = 0


@pytest.fixture(scope="module")
def first_plays():
    return []


@pytest.fixture
def run(bench, first_plays, tmp_path_factory):
    """A copy of a task that was resumed once and not won. It is played once."""
    if not first_plays:
        first_plays.append(tmp_path_factory.mktemp("park"))
        command = ("play", "task:park:easy", "--agent", bench.agent(AGENT), "--out", first_plays[0])
        bench(*command)
        assert bench(*command, "--resume").score["resumes"] == 1
    return Run(Path(shutil.copytree(first_plays[0], "run")))


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ((win, lower_the_version), 'outcome "victory"'),
        ((win, win_in_the_last_view, win_in_the_last_reply, edit_the_digest), 'outcome "victory"'),
        ((lambda events: score(events).update(kills=3), lower_the_version), "kills 3"),
        ((drop_the_digest,), "digest"),
        ((say_hard, label_hard, lower_the_version), "is not task:park:hard"),
        ((start_with(task=None),), "names no task"),
        ((start_with(goal=""),), "goal and budget"),
        ((budget_of(deadline=99_999),), "goal and budget"),
        ((budget_of(turns=5), start_with(overrides=["turns"])), "another budget"),
        ((ended_by("deadline"),), "ended_by"),
        ((spend_less,), "llm"),
        ((spend_less_in_the_events,), "another usage"),
        ((resume_with_more_time,), "resumed elsewhere"),
        ((resume_a_crash,), "had its result"),
        ((excuse_the_last_exit,), "ended_by"),
        ((hide_the_resume,), "where it had ended"),
    ],
)
def test_a_forgery_is_a_mismatch(bench, run, edits, cause):
    forge(run, *edits)
    replay = bench("replay", run.dir)
    assert (replay.status, replay.out.splitlines()[1]) == (1, "replay_mismatch")
    assert cause in replay.out


def test_an_easier_layout_under_a_tasks_label_is_a_mismatch(bench, run):
    (played,) = run.dir.glob("content/*")
    played.write_text(played.read_text() + "\n")
    assert "not the layout of task:park:easy" in bench("replay", run.dir).out


def test_an_honest_audit_of_other_rules_is_judged_by_its_hashes_and_then_its_end(bench, run, script_game):
    forge(run, edit_the_digest, lambda events: score(events)["end"].pop("cargo"))
    for extra_thrust, verdict, status in ((0, "match", 0), (1, "close", 0), (900, "unverified", 1)):
        script_game(extra_thrust=extra_thrust)
        replay = bench("replay", run.dir)
        assert (replay.out.splitlines()[1], replay.status) == (f"replay_{verdict}", status)
    assert f"with rules {'0' * 16} can replay it" in replay.out


def faults_in(run):
    start = read_start(run.audit)
    played = start.content.scenario and run.dir / start.content.scenario
    return [*contradictions(run.audit, start), *mislabellings(start, played)]


@pytest.mark.parametrize(
    "packed", [*SAMPLES.glob("*.zip"), *GOLDEN.glob("*.zip")], ids=lambda path: path.stem
)
def test_an_honest_audit_of_format_1_is_sound_in_itself(real_bench, packed):
    assert faults_in(unpacked(packed)) == []


def test_a_task_of_0_1_0_has_the_layout_that_its_label_names(real_bench):
    run = unpacked(GOLDEN / "prospect.zip")
    start = read_start(run.audit)
    played = run.dir / start.content.scenario
    assert list(departures_from_task(start, played, same_rules=False)) == []
    played.write_text(played.read_text() + "\n")
    assert "not the layout" in next(departures_from_task(start, played, same_rules=False))


@pytest.mark.parametrize("name", ["llm_notes", "lost", "won"])
def test_an_honest_audit_of_0_1_0_is_never_a_mismatch(real_bench, name):
    replay = real_bench("replay", unpacked(SAMPLES / f"{name}.zip").dir)
    assert (replay.out.splitlines()[1], replay.status) in (("replay_close", 0), ("replay_unverified", 1))
    assert "Voidhelm 0.1.0 can replay it" in replay.out
    assert real_bench("replay", replay.dir).out.endswith("replay_match\n")


@pytest.mark.parametrize(
    ("name", "edits"),
    [
        ("lost", (win, lower_the_version)),
        ("lost", (win, win_in_the_last_view)),
        ("lost", (ended_by("interrupted"),)),
        ("out_of_ticks", (ended_by("game_error: it died"),)),
        ("out_of_ticks", (budget_of(ticks=3600),)),
        ("won", (say_hard,)),
        ("won", (say_hard, label_hard)),
        ("llm_notes", (spend_less,)),
        ("llm_notes", (spend_less_in_the_events,)),
        ("llm_notes", (start_with(goal="Do nothing."),)),
        *(("llm_notes", (ended_by(why),)) for why in ("deadline", "finish", "turns", "ticks", "interrupted")),
    ],
)
def test_a_forgery_in_format_1_shows_with_no_game(real_bench, name, edits):
    run = unpacked(SAMPLES / f"{name}.zip")
    forge(run, *edits)
    assert faults_in(run)

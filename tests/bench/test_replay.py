import json
import shutil
from importlib import metadata
from pathlib import Path

import pytest

from bench.runs import audit
from tests.bench.harness import Run


@pytest.fixture(scope="module")
def first_plays():
    return []


@pytest.fixture
def run(bench, first_plays, tmp_path_factory):
    """A copy of the baseline's duel, which is played once."""
    if not first_plays:
        first_plays.append(bench.play("--out", tmp_path_factory.mktemp("duel")).dir)
    return Run(Path(shutil.copytree(first_plays[0], "run")))


def nth(events, kind, index):
    return [event for event in events if event["event"] == kind][index]


def line_for(events, wire):
    return next(event["line"] for event in events if event.get("line", {}).get("input") == wire)


def test_a_play_replays_again_and_again_and_so_does_its_replay(bench):
    run = bench("play", "duel")
    first, second = bench("replay", run.audit), bench("replay", run.dir)
    assert (first.status, first.out) == (0, f"{run.dir / 'replay'}\nreplay_match\n")
    assert (second.status, second.dir.name) == (0, "replay-2")
    ending = first.events("run_end")[0]
    assert ending["reason"] == ending["score"]["verdict"] == "replay_match"
    assert ending["score"]["expected"] == ending["score"]["actual"]
    assert first.game_read == run.game_read
    assert bench("replay", first.audit).out.endswith("replay_match\n")


def test_an_audit_carries_the_projects_version(run):
    assert run.events()[0]["version"] == metadata.version("voidhelm")


def test_an_audit_saved_by_another_tool_still_matches(bench, run):
    lines = [json.dumps(event, sort_keys=True) for event in run.events()]
    run.audit.write_bytes(("\ufeff" + "\r\n".join(lines) + "\r\n\r\n").encode())
    assert bench("replay", run.audit).status == 0


def test_a_moved_run_directory_replays_with_its_sources_gone(bench):
    files = {
        "my mod/a.bundle.ron": '// one " quote\n(content: ["maps/one.content.ron"], resources: ["sky.png"])',
        "my mod/maps/one.content.ron": '["../../secret.txt", "self://../secret.txt", "self://link.png"]',
        "my mod/sky.png": "sky",
        "my mod/out/frame_000000.png": "an old recording",
        "extra.content.ron": '["self://horn.wav", "secret.txt"]',
        "horn.wav": "horn",
        "secret.txt": "secret",
    }
    for name, text in files.items():
        Path("src", name).parent.mkdir(parents=True, exist_ok=True)
        Path("src", name).write_text(text)
    Path("src/my mod/link.png").symlink_to("../secret.txt")
    run = bench.play("--mod", "src/extra.content.ron", scenario="src/my mod/")
    assert run.dir.parent.name == "my_mod"
    shutil.rmtree("src")
    shutil.move(run.dir, "moved")
    assert {path.name for path in Path("moved/content").rglob("*.*")} == {
        *("a.bundle.ron", "one.content.ron", "sky.png", "extra.content.ron", "horn.wav")
    }
    assert bench("replay", "moved/audit.jsonl").out.endswith("replay_match\n")


def test_other_content_or_none_is_named(bench):
    Path("duel.content.ron").write_text("[]")
    run = bench.play(scenario="duel.content.ron")
    (run.dir / "content" / "duel.content.ron").write_text("[ ]")
    replay = bench("replay", run.audit)
    assert (replay.status, "replay_mismatch" in replay.out, "content_hash differs" in replay.out) == (
        1,
        True,
        True,
    )
    shutil.rmtree(run.dir / "content")
    replay = bench("replay", run.audit)
    assert (replay.status, "duel.content.ron is missing" in replay.err) == (1, True)


def move_the_drive(events):
    line_for(events, "flight.main_drive")["tick"] += 1


def move_an_input_that_leaves_no_trace(events):
    line_for(events, "targeting.combat_stance")["tick"] += 1


def change_the_seed(events):
    events[0]["seed"] += 1


def drop_the_hashes(events):
    for event in events:
        event.pop("state_hash", None)


def cut_the_end(events):
    del events[events.index(nth(events, "agent_request", -1)) :]


def cut_the_last_step_out(events):
    del events[events.index(nth(events, "agent_request", -1)) : -1]


def cut_a_wait_out(events):
    del events[events.index(nth(events, "agent_request", 2)) : events.index(nth(events, "agent_request", 3))]


def cut_an_answer_out(events):
    events.remove(nth(events, "channel_in", 2))


def step_for_ever(events):
    nth(events, "channel_out", -1)["line"]["tick"] = 10**15


def send_rubbish(events):
    nth(events, "channel_out", 1)["line"] = "rubbish"


def flatter_the_score(events):
    events[-1]["score"]["ammo_spent"] = 1


def flatter_the_last_view(events):
    nth(events, "channel_in", -1)["observation"]["me"]["position_m"][0] += 0.1


@pytest.mark.parametrize(
    ("tamper", "cause"),
    [
        (move_the_drive, "state_hash differs from tick 31"),
        (move_an_input_that_leaves_no_trace, "inputs up to tick 31"),
        (change_the_seed, "first tick  1\n"),
        (drop_the_hashes, "state_hash"),
        (cut_the_end, "cut short: it stops at tick 121, with no run_end; every step that it has matches"),
        (cut_the_last_step_out, "cut short"),
        (cut_a_wait_out, "turns 5; the replay gives 4"),
        (cut_an_answer_out, "not one step"),
        (step_for_ever, "within the budget"),
        (send_rubbish, "not one step"),
        (flatter_the_score, "ammo_spent 1; the replay gives 86"),
        (flatter_the_last_view, "last views differ"),
    ],
)
def test_an_altered_audit_is_a_mismatch_that_names_the_cause(bench, run, tamper, cause):
    events = run.events()
    tamper(events)
    run.rewrite(events)
    replay = bench("replay", run.audit)
    assert (replay.status, replay.out.splitlines()[1]) == (1, "replay_mismatch")
    assert cause in replay.out
    assert "\nexpected " in replay.out
    assert "\nactual " in replay.out


def test_an_altered_score_file_is_a_mismatch(bench, run):
    (run.dir / "score.json").write_text(json.dumps(run.score | {"kills": 9}))
    replay = bench("replay", run.audit)
    assert (replay.status, "score.json has kills 9" in replay.out) == (1, True)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda lines: [], "not an audit"),
        (lambda lines: lines[1:], "not an audit"),
        (lambda lines: [lines[0], lines[-1]], "no steps"),
        (lambda lines: [*lines[:5], "{oops\n", *lines[5:]], "audit.jsonl:6"),
        (lambda lines: [lines[0].replace('"format":2', '"format":3'), *lines[1:]], "format 3"),
        (lambda lines: [lines[0].replace('"seed":7', '"seed":null'), *lines[1:]], "seed"),
        (lambda lines: [lines[0].replace('"duel"', '"\\u0000"'), *lines[1:]], "NUL"),
        (lambda lines: [lines[0], " " * 10**5 + "\n", *lines[1:]], "audit.jsonl:2: an audit's line may be"),
        *(
            (
                lambda lines, mod=mod: [lines[0].replace('"mods":[]', f'"mods":["{mod}"]'), *lines[1:]],
                "outside",
            )
            for mod in (__file__, "content/../..", "content/\\u0000")
        ),
    ],
)
def test_an_audit_that_cannot_be_replayed_is_refused_before_anything_starts(
    bench, run, monkeypatch, spoil, cause
):
    monkeypatch.setattr(audit, "MAX_EVENT_BYTES", 10**5)
    run.audit.write_text("".join(spoil(run.audit.read_text().splitlines(keepends=True))))
    replay = bench("replay", run.audit)
    assert (replay.status, replay.out, (run.dir / "replay").exists()) == (1, "", False)
    assert cause in replay.err


@pytest.mark.parametrize(
    ("version", "extra_thrust", "verdict", "status"),
    [
        ("0.0.1", 0, "replay_match", 0),
        ("0.0.1", 1, "replay_close", 0),
        ("0.0.1", 30, "replay_unverified", 1),
        (None, 1, "replay_mismatch", 1),
    ],
)
def test_only_an_audit_of_another_version_may_be_merely_close(
    bench, run, script_game, version, extra_thrust, verdict, status
):
    events = run.events()
    events[0]["version"] = version or events[0]["version"]
    run.rewrite(events)
    script_game(extra_thrust=extra_thrust)
    replay = bench("replay", run.audit)
    assert (replay.out.splitlines()[1], replay.status) == (verdict, status)


def test_a_game_that_dies_in_the_replay_is_a_mismatch(bench, run, script_game):
    script_game(die_at=100)
    replay = bench("replay", run.audit, "--out", "again")
    assert (replay.status, Run(Path("again")).events("run_end")[0]["reason"]) == (1, "replay_mismatch")
    assert "the reactor melted" in replay.err

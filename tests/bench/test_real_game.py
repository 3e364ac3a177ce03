"""The referee against the real game."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from numpy._core._multiarray_umath import __cpu_dispatch__

FIGHT = """
    ship = Client()

    def run_for(ticks, *gestures):
        view = ship.act(*gestures, ticks={cut} or ticks)
        for _ in range(ticks // ({cut} or ticks) - 1):
            view = ship.act(ticks={cut})
        return view

    run_up = ["flight.main_drive", "targeting.combat_stance", "targeting.radar_hold"]
    view = run_for(100, *map(press, run_up))
    guns = [press("section." + part["id"]) for part in view["me"]["sections"] if "weapon" in part]
    run_for(1000, release("flight.main_drive"), release("targeting.radar_hold"), *guns)
    ship.finish()
"""


def test_the_baseline_wins_novas_own_hunt(real_bench, corpus):
    run = real_bench.play(scenario=corpus / "hunt.content.ron")
    run.assert_whole("outcome")
    score = run.score
    assert (run.status, score["outcome"], score["kills"], score["bad_lines"]) == (0, "victory", 1, 0)
    assert 300 <= score["outcome_tick"] <= 1000
    assert 2300 <= score["ammo_spent"] <= 5000
    assert score["damage_taken"] <= 500
    moved = run.dir.rename("moved")
    assert real_bench("replay", moved).out.endswith("replay_match\n")


def test_an_agent_that_only_waits_does_not_win(real_bench):
    run = real_bench.play("--ticks", 1500, scenario="hunt", agent="Client().act(ticks=1500)")
    assert (run.score["outcome"] != "victory", run.score["kills"], run.status) == (True, 0, 0)


def test_a_replay_matches_elsewhere_and_not_with_one_input_moved(real_bench, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    run = real_bench("play", "hunt", "--seed", 2**64 - 1)
    assert run.score["outcome"] == "victory"
    monkeypatch.setenv("PYTHONHASHSEED", "2")
    monkeypatch.setenv("NPY_DISABLE_CPU_FEATURES", " ".join(__cpu_dispatch__))
    assert real_bench("replay", run.audit).out.endswith("replay_match\n")
    events = run.events()
    drive = next(event for event in events if event.get("line", {}).get("input") == "flight.main_drive")
    drive["line"]["tick"] += 1
    run.rewrite(events[: events.index(run.events("channel_in")[2])])
    replay = real_bench("replay", run.audit)
    assert (replay.status, replay.out.splitlines()[1]) == (1, "replay_mismatch")
    assert "state_hash differs from tick 31" in replay.out


def test_a_replay_matches_while_recording(real_bench):
    run = real_bench.play("--ticks", 40, scenario="hunt")
    replay = real_bench("replay", run.audit, "--record", "out", "--size", "160x90", "--graphics", "low")
    assert (replay.status, replay.out.splitlines()[1]) == (0, "replay_match"), replay.err
    assert (len(list(Path("out").glob("frame_*.png"))), Path("out.mp4").is_file()) == (40, True)


def test_acts_of_20_ticks_score_as_one_long_act_does(real_bench):
    cut, whole = (real_bench.play(scenario="hunt", agent=FIGHT.format(cut=cut)).score for cut in (20, None))
    assert (cut["outcome"], cut["ammo_spent"] > 0) == ("victory", True)
    assert {key for key in cut if cut[key] != whole[key]} <= {
        "turns",
        "wall_seconds",
        "ticks",
        "game_seconds",
    }


def test_a_broken_file_is_named_with_its_place(real_bench):
    Path("broken.content.ron").write_text('[\n  Scenaro((id: "a")),\n]\n')
    run = real_bench.play("--ui", "quiet", scenario="broken.content.ron")
    run.assert_whole("game_error: ")
    assert (run.status, run.err.count("broken.content.ron:2:3"), "Scenario" in run.err) == (1, 1, True)


def test_an_author_sees_lint_warnings_with_their_hints(real_bench, corpus):
    run = real_bench.play(
        "--ticks", 1, "--ui", "quiet", scenario=corpus / "docking_warship_tender.content.ron"
    )
    assert re.search(r"\.content\.ron:\d+:\d+: warning: .*\n +input_mapping", run.err)


def test_an_author_sees_why_a_mod_was_switched_off(real_bench):
    Path("bad").mkdir()
    Path("bad/bad.bundle.ron").write_text('(content: ["a.content.ron"])')
    Path("bad/a.content.ron").write_text("[Scenaro(())]")
    run = real_bench.play("--ticks", 1, "--ui", "quiet", "--mod", "bad", scenario="hunt")
    assert ("switched off" in run.err, "a.content.ron:1:2" in run.err) == (True, True)


def test_a_new_mods_folder_plays_with_a_trace_and_replays_without_it(real_bench):
    subprocess.run([sys.executable, "-P", "-m", "engine", "content", "new", "mine"], check=True)
    run = real_bench.play("--ticks", 40, "--ui", "quiet", "--trace-script", scenario="mine")
    assert (run.status, "trace: " in run.err, "OnStart" in run.err) == (0, True, True)
    shutil.rmtree("mine")
    assert real_bench("replay", run.dir).out.endswith("replay_match\n")

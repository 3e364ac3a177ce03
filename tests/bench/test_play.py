import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from bench.referee.stage import Stage
from bench.runs import clock

SCORE_KEYS = """outcome outcome_tick points objectives_seen objectives_completed ticks game_seconds
wall_seconds turns gestures damage_taken sections_lost ammo_spent kills attempts bad_lines cheated world_seed
llm ended_by agent_status agent_report end unfinished resumes seconds_given_back rules"""

WIN = """
    def win(ship):
        ship.act(press("targeting.radar_hold"), press("section.gun"), ticks=200)
"""


def test_the_baseline_wins_and_leaves_a_whole_run(bench):
    run = bench.play()
    run.assert_whole("outcome")
    assert run.status == 0
    assert (run.dir.parts[0], *run.dir.parts[2:]) == ("bench-runs", "duel", "baseline-1")
    score = run.score
    assert set(score) == set(SCORE_KEYS.split())
    assert (score["outcome"], score["outcome_tick"], score["ticks"], score["turns"]) == (
        "victory",
        147,
        147,
        5,
    )
    assert (score["ammo_spent"], score["kills"], score["objectives_completed"]) == (86, 1, ["win_duel"])
    assert [body["id"] for body in score["end"]["bodies"]] == ["far"]
    assert "outcome              victory\nended_by             outcome\nobjectives           1/1\n" in run.out
    assert "end                  helm manual, body far 8903 m, contact raider 2369 m\n" in run.out
    assert [event["line"] for event in run.events("channel_out")] == run.game_read
    assert run.events()[-1]["event"] == "run_end"
    assert "press targeting.radar_hold" in run.err


def test_runs_take_the_next_free_number_and_quiet_is_quiet(bench):
    bench.play("--ticks", 1)
    run = bench.play("--ticks", 1, "--ui", "quiet")
    assert (run.dir.name, run.err, run.score["ended_by"]) == ("baseline-2", "", "ticks")


def test_the_game_is_kept_away_from_the_users_settings(bench, monkeypatch):
    monkeypatch.setenv("NOVA_CONFIG_ROOT", "/the/users/own")
    monkeypatch.setenv("XDG_DATA_HOME", "/the/users/own")
    run = bench("play", "duel", "--ticks", 1)
    launch = run.game_launch
    flags = "--norender --mute --channel step --stop-at-outcome --hold-outcome"
    assert launch["argv"] == [*flags.split(), "--scenario", "duel"]
    assert int(launch["NOVA_SEED"]) == run.events("run_start")[0]["seed"]
    for name in ("NOVA_CONFIG_ROOT", "XDG_DATA_HOME"):
        assert Path(launch[name]).is_relative_to(run.dir.absolute() / "profile")


def test_raw_snapshots_are_full_and_kept_only_when_asked(bench):
    assert "raw" not in bench.play("--ticks", 1).events("channel_in")[0]
    run = bench.play("--ticks", 1, "--audit-raw")
    assert "--snapshot" not in run.game_launch["argv"]
    assert run.events("channel_in")[0]["raw"]["schema"] == 2


def test_the_tick_budget_cuts_a_step_and_its_lines_short(bench):
    agent = """
        ship = Client()
        keep(ship.act(aim("camera.camera_rotate", 1, 0, ticks=50), ticks=500))
        keep(ship.act())
    """
    run = bench.play("--ticks", 10, agent=agent)
    run.assert_whole("ticks")
    assert [line["tick"] for line in run.game_read] == [1, *range(2, 11), 10]
    assert [(view["tick"], view["over"], view["budget_left"]["ticks"]) for view in run.kept] == [
        (10, True, 0)
    ] * 2
    assert run.score["turns"] == 1


def test_an_act_with_no_turn_left_ends_the_run_unplayed(bench):
    run = bench.play("--turns", 2, agent="for _ in range(3): keep(Client().act())")
    assert [(view["tick"], view["ended_by"]) for view in run.kept] == [(31, None), (61, None), (61, "turns")]
    assert run.status == 0


def test_time_spent_stepping_is_not_charged_to_the_agent(bench, monkeypatch):
    steps, advance = [], Stage.advance
    monkeypatch.setattr(Stage, "advance", lambda *given: steps.append(advance(*given)))
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: 1000.0 * len(steps)))
    run = bench.play(agent='for _ in range(3): keep(Client().act()["budget_left"]["seconds"])')
    assert (len(steps), run.kept) == (3, [1800] * 3)


def test_a_finish_after_the_end_is_kept_but_changes_no_ending(bench):
    run = bench.play(agent=WIN + '    win(ship := Client()); keep(ship.finish("gave_up", "I lost."))')
    assert run.kept == ["outcome"]
    assert [run.score[key] for key in ("outcome", "agent_status", "agent_report")] == [
        "victory",
        "gave_up",
        "I lost.",
    ]


def test_the_same_inputs_score_the_same_however_they_are_cut(bench):
    agent = """
        ship = Client()
        wires = ["flight.main_drive", "targeting.radar_hold", "section.gun"]
        view = ship.act(*map(press, wires), ticks={0})
        while not view["over"]:
            view = ship.act(ticks={0})
    """
    cut, whole = (bench.play(agent=agent.format(ticks)).score for ticks in (20, 1000))
    assert cut["outcome"] == "victory"
    differing = {key for key in cut if cut[key] != whole[key]}
    assert differing <= {"ticks", "game_seconds", "turns", "wall_seconds"}


def test_a_victory_in_a_scenario_that_the_agent_loaded_does_not_count(bench):
    run = bench.play(agent=WIN + '    ship = Client(); ship.act(command("scenario load easy")); win(ship)')
    score = run.score
    assert run.events("channel_in")[-1]["observation"]["outcome"]["kind"] == "Victory"
    assert (score["outcome"], score["outcome_tick"], score["attempts"]) == ("none", None, 2)
    assert (score["objectives_seen"], score["objectives_completed"]) == (["win_duel"], [])


@pytest.mark.parametrize(("faults", "first"), [({"chain_at": 10}, "status"), ({}, "scenario load duel")])
def test_a_victory_counts_after_a_chain_or_a_retry(bench, script_game, faults, first):
    script_game(**faults)
    run = bench.play(agent=WIN + f"    ship = Client(); ship.act(command({first!r})); win(ship)")
    assert run.score["outcome"] == "victory"


def test_arming_cheats_marks_the_view_the_score_and_the_table(bench):
    run = bench.play(agent='keep(Client().act(command("cheats enable")))')
    assert run.kept[0]["cheats_marked"] is run.score["cheated"] is True
    assert "\ncheats  " in run.out


def test_warnings_and_traces_reach_the_author_as_plain_text(bench, script_game):
    script_game(
        stderr="warning: a.ron:3:1: \x1b[31mnever fires\nchatter\nwarning: a.ron:3:1: \x1b[31mnever fires"
    )
    run = bench.play("--ui", "quiet", "--trace-script")
    assert run.err == "trace: 2 OnUpdate fired\nwarning: a.ron:3:1: \ufffd[31mnever fires\n"


def test_a_failed_load_is_shown_whole(bench, script_game):
    message = "a.ron:3:9: unknown field `helth`\n    helth: 3,\n    ^ did you mean `health`?"
    script_game(load_error=message)
    run = bench.play("--ui", "quiet")
    run.assert_whole("game_error: a.ron:3:9")
    assert (run.status, run.err) == (1, f"error: {message}\n")


def test_a_folder_that_only_shares_an_ids_name_does_not_hide_it(bench):
    Path("duel").mkdir()
    assert bench.play("--ticks", 1).game_launch["argv"][-2:] == ["--scenario", "duel"]


@pytest.mark.parametrize(
    ("argv", "named"),
    [
        ([], "play"),
        (["play"], "scenario"),
        (["play", "duel", "--agent", "hal"], "'hal'"),
        (["play", "duel", "--agent", "cmd: "], "needs a program"),
        (["play", "duel", "--agent", "cmd:a 'b"], "quotation"),
        (["play", "duel", "--seed", 2**64], "--seed"),
        (["play", "duel", "--ticks", 0], "--ticks"),
        (["play", "duel", "--deadline", "nan"], "--deadline"),
        (["play", "duel", "--record", "out", "--size", "big"], "1280x720"),
        (["play", "duel", "--size", "64x36"], "--record"),
        (["play", "duel", "--record", "out", "--out", "out/run"], "inside"),
        (["play", "gone.content.ron"], "gone.content.ron: no such file"),
        (["play", "duel", "--mod", "gone"], "gone: no such file"),
        (["replay", "gone.jsonl"], "gone.jsonl"),
    ],
)
def test_bad_usage_is_named_and_leaves_nothing(bench, argv, named):
    run = bench(*argv)
    assert (run.status, run.out, list(Path().iterdir())) == (1, "", [])
    assert named in run.err


@pytest.mark.parametrize(
    ("existing", "flag"), [("out/mine.txt", "--record"), ("out.mp4", "--record"), ("out/score.json", "--out")]
)
def test_what_is_already_there_is_refused_untouched(bench, existing, flag):
    Path(existing).parent.mkdir(exist_ok=True)
    Path(existing).write_text("mine")
    before = sorted(Path().rglob("*"))
    run = bench.play(flag, "out/")
    assert (run.status, sorted(Path().rglob("*")), Path(existing).read_text()) == (1, before, "mine")
    assert "out" in run.err


def test_a_goal_that_is_not_text_still_gives_a_readable_audit(bench):
    run = bench.play("--ticks", 1, "--goal", os.fsdecode(b"caf\xe9") + "\u2028")
    assert run.events("run_start")[0]["goal"] == "caf?\u2028"

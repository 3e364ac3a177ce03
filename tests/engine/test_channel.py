import io
import json
import os
import subprocess
import sys
from difflib import SequenceMatcher
from functools import cache

import pytest

from content.catalog import load_catalog
from engine.core.game import CoreGame
from engine.fronts.channel import Channel
from engine.screens.entry import screens_of
from tests.screens.hands import staged
from tests.support import game_from_text, inline, player, scenario_text, section, ship
from tools.fuzz.oracle import new_game

GAME = [sys.executable, "-m", "engine", "--norender", "--channel"]


def talk(*lines, game=None, lean=False, **options):
    text = b"\n".join(line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines)
    output = io.BytesIO()
    Channel(game or new_game("hunt"), output, lean=lean, **options).serve_steps(io.BytesIO(text))
    return [json.loads(line) for line in output.getvalue().splitlines()]


def process(*flags, stdin='{"tick":1}\n', **options):
    return subprocess.run(
        [*GAME, "step", *flags], input=stdin, capture_output=True, text=True, timeout=60, **options
    )


@cache
def untouched():
    return talk({"tick": 1})[0]


def me(snapshot):
    return next(each for each in snapshot["ships"] if each["controller"] == "Player")


def test_a_step_runs_to_the_highest_tick_named_and_echoes_what_it_applied():
    error, snapshot = talk(
        {"tick": 70, "input": "flight.main_drive", "phase": "stop"},
        b"",
        {"tick": 1, "input": "flight.main_drive"},
        {"tick": 2, "input": "flight.warp"},
        {"tick": 60},
    )
    assert (error["schema"], error["line"]) == (1, 4)
    assert "flight.warp" in error["error"]
    assert (snapshot["schema"], snapshot["reason"], snapshot["frame"], snapshot["t_real"]) == (
        2,
        "step",
        70,
        1.1667,
    )
    assert snapshot["applied"] == [
        {"line": 3, "input": "flight.main_drive", "phase": "start", "tick": 1},
        {"line": 1, "input": "flight.main_drive", "phase": "stop", "tick": 70},
    ]
    assert me(snapshot)["linear_velocity"] == pytest.approx([0, 0, -8.05], abs=0.1)
    assert [each["position"] for each in snapshot["ships"] if each["id"] == "raider"] == [[0, 0, -260]]


@pytest.mark.parametrize(
    ("payload", "echo"),
    [
        ({"aim": {"name": "camera.camera_rotate", "delta": [1, 2.5]}}, ("camera.camera_rotate", "delta")),
        ({"text": "hello"}, ("text", "type")),
        ({"key": "Space"}, ("key.Space", "tap")),
        ({"pointer": {"to": [3, 4]}}, ("pointer", "move")),
        ({"pointer": {"press": "left"}}, ("pointer", "press")),
        ({"pointer": {"release": "right"}}, ("pointer", "release")),
        ({"pointer": {"wheel": -2}}, ("pointer", "wheel")),
        ({"input": "section.pdc_aft_port"}, ("section.pdc_aft_port", "start")),
        ({"input": "map.map_goto"}, ("map.map_goto", "start")),
    ],
)
def test_each_lane_is_echoed(payload, echo):
    [snapshot] = talk({"tick": 1, **payload}, {"tick": 1})
    assert [(each["input"], each["phase"]) for each in snapshot["applied"]] == [echo]


def test_an_unknown_command_is_an_answer_and_no_error():
    [snapshot] = talk({"tick": 1, "command": "warp 9"}, {"tick": 1})
    [answer] = snapshot["applied"]
    assert (answer["command"], answer["class"], answer["state"]) == ("warp", None, "error")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"nonsense", "JSON object"),
        (b"[1]", "JSON object"),
        (b'{"tick":1,"text":"\xff"}', "JSON object"),
        (b'{"tick":1,"text":' + b"[" * 20_000 + b"]" * 20_000 + b"}", ""),
        (b'{"tick":1,"text":"' + b"x" * 200_000 + b'"}', "bytes long"),
        (b" " * 70_000 + b'{"tick":1}', "bytes long"),
        (b'{"tick":1,"aim":{"name":"camera.camera_rotate","delta":[NaN,0]}}', "JSON object"),
        (b'{"tick":1,"aim":{"name":"camera.camera_rotate","delta":[1e999,0]}}', "range"),
        ({"tick": 1, "aim": {"name": "camera.camera_rotate", "delta": [1e300, 0]}}, "bad aim"),
        ({"tick": 1, "aim": {"name": "camera.camera_rotate", "delta": [1]}}, "bad aim"),
        ({"tick": 1, "aim": {"name": "flight.main_drive", "delta": [1, 1]}}, "is a button"),
        ({"tick": 1, "input": "flight.rcs_aim"}, "is an axis"),
        ({"tick": 1, "input": "flight.main_driv"}, "flight.main_drive"),
        ({"tick": 1, "input": "section.laser"}, "no such section"),
        ({"tick": 1, "input": "section.bridge"}, "no button drives"),
        ({"tick": 1, "input": 5}, "bad input"),
        ({"tick": 1, "input": "flight.dock", "phase": "hold"}, "phase"),
        ({"tick": 1, "input": "flight.dock", "key": "Tab"}, "one payload"),
        ({"tick": 1, "inptu": "flight.dock"}, "`input`"),
        ({"tick": 1, "action": "win"}, "not a wire lane"),
        ({"tick": 1, "key": "F13"}, "unknown key"),
        ({"tick": 1, "pointer": {"to": "Win Button"}}, "visible"),
        ({"tick": 1, "pointer": {}}, "exactly one"),
        ({"tick": 0}, "greater than"),
        ({"tick": 1.5}, "whole number"),
        ({"tick": True}, "whole number"),
        ({"tick": 10**30}, ""),
        ({"tick": 10**15}, "ahead"),
        ({"input": "flight.dock"}, "required"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_line_gets_an_error_and_changes_nothing(line, cause):
    error, snapshot = talk(line, {"tick": 1})
    assert error["error"] and cause in error["error"]
    assert error["line"] == 1
    assert snapshot == untouched()


def test_a_byte_order_mark_and_crlf_change_nothing():
    press, step = b'{"tick":1,"input":"flight.main_drive"}', b'{"tick":2}'
    assert talk(b"\xef\xbb\xbf" + press + b"\r", step + b"\r") == talk(press, step)


def test_the_main_menu_has_no_ship_and_no_flight_context():
    [snapshot] = talk(
        {"tick": 1, "input": "flight.main_drive"},
        {"tick": 1},
        game=CoreGame(load_catalog(installed=False), screens=screens_of),
    )
    assert (snapshot["game_state"], snapshot["scenario"], snapshot["ships"]) == ("MainMenu", None, [])
    assert snapshot["input"] == {
        "live": ["system.hud_cinematic", "system.interface_toggle"],
        "contexts": ["always"],
        "shared": [
            ["scenario.scenario_advance", "scenario.cinematic_skip"],
            ["targeting.radar_hold", "targeting.radar_clear"],
        ],
    }


@pytest.mark.parametrize(
    ("key", "pause", "contexts"),
    [("Escape", "Paused", ["always"]), ("Tab", "Interface", ["always", "viewer", "viewer:map"])],
)
def test_a_screen_freezes_the_world_while_ticks_count(key, pause, contexts):
    lines = [{"tick": 5, "key": key}, {"tick": 6, "input": "flight.main_drive"}, {"tick": 30}]
    frozen, resumed = talk(*lines, {"tick": 31, "key": "Escape"}, {"tick": 40})
    assert (frozen["ui"]["pause"], frozen["input"]["contexts"]) == (pause, contexts)
    assert (frozen["frame"], frozen["t_game"]) == (30, 0.0667)
    assert (resumed["ui"]["pause"], resumed["t_game"]) == ("Unpaused", 0.2333)
    assert me(resumed)["linear_velocity"] == [0, 0, 0]


def test_sections_on_one_key_respond_together_and_a_thruster_can_have_a_key():
    guns = [section(id, "pdc_kinetic_turret", (0, 0.75, z)) for id, z in (("a", 0), ("b", 1), ("c", 2))]
    spine = [section(f"hull_{z}", "reinforced_hull", (0, 0, z)) for z in range(3)]
    design = inline(*guns, *spine, section("jet", "basic_thruster", (0, 0, 3)))
    keys = '"a": [Keyboard(KeyU)], "b": [Mouse(Left), Keyboard(KeyU)], "jet": [Keyboard(KeyJ)]'
    game = game_from_text(
        scenario_text(ship("player", design, controller=f"Player((input_mapping: {{{keys}}}))"))
    )
    lines = [
        {"tick": n + 1, "input": wire}
        for n, wire in enumerate(["targeting.combat_stance", "section.a", "section.jet"])
    ]
    [snapshot] = talk(*lines, {"tick": 20}, game=game)
    assert [each["weapon"]["firing"] for each in me(snapshot)["sections"] if each["weapon"]] == [
        True,
        True,
        False,
    ]
    assert me(snapshot)["linear_velocity"][2] < -1


def test_a_lean_snapshot_is_a_full_one_without_bullets_and_plates():
    lines = [
        {"tick": 1, "input": "targeting.combat_stance"},
        {"tick": 2, "input": "section.pdc_aft_port"},
        {"tick": 60},
    ]
    [full], [lean] = talk(*lines), talk(*lines, lean=True)
    assert len(full["ordnance"]) == full["rounds_in_flight"]["player"] == full["tally"]["ammo_spent"] > 30
    assert full["ordnance"][0]["damage"] == {"kind": "Kinetic", "amount": 4, "power": 300}
    assert sum(len(each["fixtures"]) for each in me(full)["sections"]) > 50
    for each in [each for hull in full["ships"] for each in hull["sections"]]:
        each["fixtures"] = []
    assert full | {"ordnance": []} == lean


@pytest.fixture(scope="module")
def unseeded(tmp_path_factory):
    """One step of the hunt, with its imports logged, from a folder whose modules have our names."""
    folder = tmp_path_factory.mktemp("namesakes")
    for name in ("bench.py", "content.py", "systems.py"):
        (folder / name).write_text("raise SystemExit('the wrong module')")
    return process("--scenario", "hunt", cwd=folder, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})


def test_the_process_is_silent_until_spoken_to_and_exits_at_the_end_of_input(unseeded):
    silent = process(stdin="")
    assert (silent.returncode, silent.stdout, unseeded.returncode) == (0, "", 0)
    assert json.loads(unseeded.stdout)["scenario"] == "hunt"
    assert "-0.0," not in unseeded.stdout


def test_the_seed_comes_from_the_flag_or_the_environment(unseeded):
    by_flag = process("--scenario", "hunt", "--seed", "9")
    by_variable = process("--scenario", "hunt", env=os.environ | {"NOVA_SEED": "9"})
    assert by_flag.stdout == by_variable.stdout != unseeded.stdout
    assert process("--seed", "-1").returncode == 2


def test_a_failed_load_is_an_error_line_and_no_traceback(tmp_path):
    broken = tmp_path / "broken.content.ron"
    broken.write_text(scenario_text(player("block_gunshp")))
    for flags, cause in (
        (("--scenario", "hunk"), "hunt"),
        (("--scenario-file", broken), "broken.content.ron:1:"),
    ):
        result = process(*flags)
        assert (result.returncode, json.loads(result.stdout)["line"]) == (1, 0)
        assert cause in json.loads(result.stdout)["error"]
        assert "Traceback" not in result.stderr


def test_a_run_without_a_picture_imports_nothing_that_draws(unseeded):
    names = {line.rpartition("|")[2].strip() for line in unseeded.stderr.splitlines()}
    assert "esper" in names
    assert not names & {"pyglet", "av", "freetype", "PIL", "rich"}


def test_a_free_game_runs_by_itself_marks_late_lines_and_ends_when_its_output_closes():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*GAME, "free", "--scenario", "hunt", "--seed", "1"], text=True, bufsize=1, **pipes
    ) as game:
        try:
            print('{"tick":5}\n{"input":"flight.main_drive"}', file=game.stdin)
            first = json.loads(game.stdout.readline())
            print('{"tick":1,"input":"flight.main_drive","phase":"stop"}', file=game.stdin)
            second = json.loads(game.stdout.readline())
            game.stdout.close()
            assert (game.wait(30), game.stderr.read()) == (0, "")
        finally:
            game.kill()
    assert first["reason"] == "applied"
    assert ["late" in each["applied"][0] for each in (first, second)] == [False, True]
    assert second["frame"] > first["frame"]


@pytest.mark.parametrize(
    ("flags", "lines"),
    [
        (["--norender", "--channel", "step"], b'{"tick":1}\n{"tick":9000000}\n'),
        (["--agent"], b"look\n" + b"wait 1000000\n"),
    ],
    ids=["channel", "text"],
)
def test_a_long_wait_ends_when_its_reader_has_gone(flags, lines):
    command = [sys.executable, "-m", "engine", *flags, "--scenario", "docking", "--seed", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as game:
        try:
            game.stdin.write(lines)
            assert game.stdout.read(1 << 20)
            game.stdout.close()
            assert game.wait(20) == 0
        finally:
            game.kill()


@pytest.mark.parametrize("stops", [True, False])
def test_a_step_ends_at_the_outcome_only_when_asked_and_drops_its_later_lines(stops):
    win = "(name: OnTimerEnd, actions: [Outcome((outcome: Victory))]),"
    game = staged(player(), 'TimerStart((key: "t", seconds: 0.5))', events=win, hold_outcome=True).game
    late = {"tick": 80, "input": "flight.main_drive"}
    first, second = talk(late, {"tick": 100}, {"tick": 110}, game=game, stop_at_outcome=stops)
    declared = first["tally"]["outcome_tick"]
    assert 25 < declared < 35
    assert (first["frame"], second["frame"]) == (declared if stops else 100, 110)
    assert len(first["applied"] + second["applied"]) == (0 if stops else 1)


def test_a_wrong_name_is_looked_up_once_and_against_a_few_names(monkeypatch):
    compared, compare = [], SequenceMatcher.set_seq1
    monkeypatch.setattr(
        SequenceMatcher, "set_seq1", lambda self, name: compared.append(name) or compare(self, name)
    )
    lines = [{"tick": 1 + n % 50, "aim": {"name": "tfa_.irenoc" * 18, "delta": [1, 1]}} for n in range(500)]
    *errors, _ = talk(*lines, {"tick": 50})
    assert len(errors) == 500
    assert 0 < len(compared) < 20

"""A person in a seat of a match."""

import json
import os
import sys

import pytest

from bench.agents.window_program import as_gestures
from bench.cli import main
from bench.requests.parsing import act_in
from bench.runs.audit import read_events
from engine import Game
from engine.core.errors import InputError
from engine.core.inputs import Aim, Button, Key, KeyTap, PointerMove, Text, Wheel
from engine.fronts.channel.lines import read_line
from tests.window.desktop import PATIENCE_S, Seat, environment, running, x_server

# It plays a second for each line that is written to its pipe, and to the end once that is closed.
SLOW = """
import sys
from bench.client import Client
game = Client()
for _ in open(sys.argv[1]):
    game.act(ticks=60)
game.act(ticks=10_000)
"""
SWAPPED = {"flight.autopilot_stop": "KeyG", "flight.autopilot_goto": "KeyX"}


def test_what_the_devices_send_reaches_the_game_as_it_was():
    keys = [
        Key("KeyW"),
        Key("MouseBack", False),
        KeyTap("Backspace"),
        Text("é"),
        PointerMove((1.5, 2.0)),
        Wheel(-1.0),
    ]
    motion = [Aim("camera.camera_rotate", delta) for delta in [(5.0, -1.0), (1.0, 4.0)]]
    sent = json.loads(json.dumps({"act": {"gestures": as_gestures(motion + keys, 3), "ticks": 3}}))
    arrived = [(line["tick"], read_line(line).input) for line in act_in(sent).lines(0, 99)[:-1]]
    spread = [(tick, Aim("camera.camera_rotate", (2.0, 1.0))) for tick in (1, 2, 3)]
    buttons = [Button("key.KeyW"), Button("key.MouseBack", False)]
    assert arrived == [(1, each) for each in buttons + keys[2:]] + spread


def test_a_physical_key_is_held_like_a_wire_and_must_exist():
    game = Game("arena_duel")
    game.press("key.KeyW", seat=1)
    game.step(30)
    assert game.view(1)["me"]["speed_mps"] > game.view(0)["me"]["speed_mps"] + 5.0
    game.press("key.KeyWW")
    with pytest.raises(InputError, match="unknown key `KeyWW`"):
        game.step()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("match arena:duel --seat window --seat rung:1", "DISPLAY is not set"),
        ("match arena:duel --seat window:big --seat rung:1", "written like 1280x720"),
        ("match arena:duel --seat window:9x9 --seat rung:1", "each side must be"),
        ("ladder arena:duel --agent window --agent rung:1", "needs a person"),
    ],
)
def test_a_window_that_cannot_be_had_is_refused_before_anything_starts(
    tmp_path, monkeypatch, capsys, command, words
):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert main([*command.split(), "--out", str(tmp_path / "run")]) == 1
    assert words in capsys.readouterr().err and not (tmp_path / "run").exists()


@pytest.mark.parametrize("gives_up", [False, True])
def test_a_person_flies_against_a_slow_agent_and_the_match_replays(tmp_path, capsys, gives_up):
    (tmp_path / "slow.py").write_text(SLOW)
    (settings := tmp_path / "settings.json").write_text(
        saved := json.dumps({"graphics": "low", "bindings": SWAPPED})
    )
    run, log = tmp_path / "run", tmp_path / "log.txt"
    os.mkfifo(pipe := tmp_path / "pipe")
    seats = ["--seat", f"cmd:{sys.executable} {tmp_path / 'slow.py'} {pipe}", "--seat", "window:320x200"]
    command = [sys.executable, "-m", "engine", "bench", "match", "arena:duel", *seats, "--out", run]
    with (
        x_server() as display,
        log.open("w") as errors,
        running(
            [*command, "--seed=1", "--ticks=100"], env=environment(tmp_path, display), stderr=errors
        ) as match,
    ):
        seat = Seat(match, log, display)
        seat.wait_for_title("to begin")
        with pipe.open("w", buffering=1) as rival:
            seat.xdo("key", "b")
            seat.wait_for_title("Waiting for another seat")
            seat.xdo("key", "g")
            rival.write("\n")
            seat.wait_for_line("    61  seat 0")
            seat.wait_for_line("press key.KeyG")
            if gives_up:
                seat.wait_for_title("Waiting for another seat")
                seat.xdo("key", "Escape")
                seat.wait_for_title("Q gives up")
                seat.xdo("key", "q")
                seat.wait(
                    lambda: not seat.xdo("search", "--onlyvisible", "--name", "Voidhelm - "),
                    "the window to close",
                )
        assert match.wait(PATIENCE_S) == 0, seat.log
    score = json.loads((run / "score.json").read_text())
    assert (score["agents"][1], score["forfeits"]) == ("window", [1] * gives_up)
    assert score["seats"][1]["bad_lines"] == 0 and (gives_up or score["seats"][1]["ticks"] == 100)
    views = {
        each["seat"]: each["observation"]
        for each in read_events(run / "audit.jsonl")
        if "observation" in each
    }
    engaged = [views[number]["me"]["autopilot"]["engaged"] for number in (0, 1)]
    assert (engaged[0], engaged[1]["action"], settings.read_text()) == (None, "Stop", saved)
    assert "Traceback" not in (run / "agent.seat1.log").read_text()
    assert main(["replay", str(run), "--ui", "quiet"]) == 0 and "replay_match" in capsys.readouterr().out

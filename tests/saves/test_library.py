"""`engine.Game`, as its page describes it."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import engine
from engine import Game
from tests.support import player, scenario_text

ROOT = Path(__file__).parents[2]
DRIVE = "flight.main_drive"


def python(*arguments, input=None):
    return subprocess.run(
        [sys.executable, *arguments], input=input, capture_output=True, text=True, check=True
    ).stdout


def test_importing_the_package_is_free_and_a_game_needs_no_graphics():
    loaded = "print(sorted({'numpy', 'pyglet', 'av'} & set(sys.modules)))"
    assert python("-c", f"import sys, engine; {loaded}; engine.Game().step(); {loaded}").split() == [
        "[]",
        "['numpy']",
    ]


def test_the_snapshot_is_the_channels_for_the_same_lines():
    game = Game("hunt", seed=3)
    game.press(DRIVE)
    game.aim(np.float32(80), 0)
    game.step(40)
    lines = [{"input": DRIVE}, {"aim": {"name": "camera.camera_rotate", "delta": [80, 0]}}]
    script = "".join(json.dumps({"tick": 1} | line) + "\n" for line in lines) + '{"tick": 40}\n'
    flags = ("--norender", "--channel", "step", "--scenario", "hunt", "--seed", "3")
    assert json.loads(python("-m", "engine", *flags, input=script)) | {"applied": []} == game.snapshot(
        lean=False
    )


def test_a_game_starts_from_an_id_a_file_text_or_a_world_seed(tmp_path):
    (tmp_path / "it.content.ron").write_text(text := scenario_text(player()))
    assert Game(file=tmp_path / "it.content.ron").state_hash == Game(ron=text).state_hash
    assert Game("range", ron=text).snapshot()["scenario"] == "range"
    assert Game(world_seed=4).snapshot()["world_seed"] == 4


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"scenario": "hunts"}, engine.UserError, "did you mean `hunt`"),
        ({"ron": "[Scenario(("}, engine.UserError, "text.content.ron:1:"),
        ({"ron": "[]"}, engine.UserError, "holds no Scenario"),
        ({"file": "no/such.content.ron"}, engine.UserError, "such.content.ron"),
        ({"mods": ["no/such/mod"]}, engine.UserError, "such/mod"),
        ({"seed": -1}, ValueError, "seed must be a whole number"),
        ({"scenario": "hunt", "world_seed": 1}, ValueError, "not both"),
    ],
)
def test_a_bad_start_raises_with_the_cause(arguments, error, words):
    with pytest.raises(error, match=words):
        Game(**arguments)


def test_a_bad_input_raises_and_the_game_goes_on():
    game = Game("hunt")
    for payload in (
        {"input": 3},
        {"tick": 2, "input": DRIVE},
        {},
        {"aim": {"name": "x", "delta": [np.nan, 0]}},
    ):
        with pytest.raises(engine.InputError):
            game.send(payload)
    game.press("flight.warp")
    with pytest.raises(engine.InputError, match="unknown wire"):
        game.step(9)
    game.command("status")
    assert game.tick == 1 and [answer.detail for answer in game.step(2)] == ["hunt: playing"]


def test_forks_and_loads_go_on_alike_with_what_was_queued_and_never_touch_each_other():
    game = Game("hunt")
    game.step(5)
    game.press(DRIVE)
    data, loaded, idle = game.save(), Game("range"), game.fork()
    loaded.load(data)
    assert loaded.save() == data
    idle.release(DRIVE)
    games = [game, game.fork(), loaded, Game.from_save(data), idle]
    for _ in range(30):
        for each in games:
            each.step()
    assert len({each.state_hash for each in games[:-1]}) == 1 and idle.state_hash != game.state_hash


def test_a_closed_game_says_so_and_leaves_the_others_running():
    with Game("hunt") as first:
        second = first.fork()
    first.close()
    with pytest.raises(ValueError, match="closed"):
        first.step()
    assert second.step() == [] and second.tick == 1


def test_render_gives_the_moment_as_an_array_and_changes_nothing():
    with Game("hunt") as game:
        blind, start = game.fork(), game.save()
        first = game.render((160, 90), "low")
        for each in (game, blind):
            each.press(DRIVE)
            each.step(40)
        later = game.render((160, 90), "low")
        assert (first.shape, first.dtype) == ((90, 160, 3), np.uint8) and first.std() > 5
        assert (first != later).any() and game.state_hash == blind.state_hash
        game.load(start)
        assert (game.render((160, 90), "low") != later).any() and game.render((64, 48), "low").shape == (
            48,
            64,
            3,
        )


def test_the_search_finds_a_win_and_then_plays_the_very_future_that_it_saw():
    lines = python(ROOT / "examples" / "fork_search.py").splitlines()
    assert len({line.partition(": ")[2] for line in lines[:-1]}) > 2
    assert lines[-1].endswith("Victory; the same bits as foreseen: True")


def test_the_pages_example_runs_and_every_public_name_is_on_it():
    page = (ROOT / "docs" / "library.md").read_text()
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert all(f"`{name}" in page or f".{name}" in page for name in vars(Game) if not name.startswith("_"))

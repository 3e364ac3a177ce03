"""The fronts, with what Windows or macOS lacks taken away. Neither system itself is run."""

import json
import os
import resource
import shlex
import subprocess
import sys
from pathlib import Path

from tests.window.desktop import Seat, environment, game_command, running, x_server

ENGINE = ["-m", "engine"]
GAME = [*ENGINE, "--scenario=docking", "--seed=1"]
ALL_IN_ONE_PROCESS = """
import importlib, gymnasium, pytest, engine
from engine.cli import main
from engine.env import parallel_env

game = engine.Game("docking", seed=1)
game.step(ticks=2)
assert engine.Game.from_save(game.save()).tick == 2

envs = gymnasium.make_vec("Voidhelm/Park-v1", 2)
envs.reset(seed=1)
assert len(envs.step(envs.action_space.sample())[1]) == 2 and not envs.worker_pids
with pytest.raises(ValueError, match="on Windows, processes must be 1"):
    gymnasium.make_vec("Voidhelm/Park-v1", 2, processes=2)
assert len(parallel_env("duel").reset(seed=1)[0]) == 2

for tool in ("new", "lint", "fmt", "show", "pack"):
    assert main(["content", tool, "\\u6551\\u63f4"]) == 0, tool
for module in ("watch", "content_tools.lsp.server", "content_tools.preview"):
    importlib.import_module(f"engine.fronts.{module}")

assert main(["bench", "play", "hunt"]) == main(["--movie", "hunt.mp4"]) == 1
"""


def pretending(system):
    folders = (Path(__file__).with_name("pretend"), Path(__file__).parents[2])
    return {"PRETEND": system, "PYTHONPATH": os.pathsep.join(map(str, folders))}


def python(system, *arguments, env=(), **options):
    env = os.environ | pretending(system) | dict(env)
    done = subprocess.run(
        [sys.executable, *arguments], env=env, capture_output=True, encoding="utf-8", timeout=120, **options
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done


def test_on_windows_the_channel_and_text_mode_play_and_save():
    stepped = python("win32", *GAME, "--norender", "--channel=step", input='{"tick":3}\r\n')
    assert json.loads(stepped.stdout)["frame"] == 3
    said = python("win32", *GAME, "--agent", input="wait 3\r\nsave elsewhere\r\nload elsewhere\r\n").stdout
    assert said.count("-- ok tick:3") == 3


def test_on_windows_the_library_environments_and_tools_work_and_the_referee_asks_for_wsl(tmp_path):
    done = python("win32", "-c", ALL_IN_ONE_PROCESS, cwd=tmp_path, env={"PYTHONIOENCODING": "cp1252"})
    assert "Made the mod `\u6551\u63f4`" in done.stdout
    assert done.stderr.count("run it under WSL") == 2
    assert {path.name for path in tmp_path.iterdir()} == {"\u6551\u63f4", "\u6551\u63f4.zip"}


def test_on_windows_the_window_opens_and_closes(tmp_path):
    log = tmp_path / "log.txt"
    with x_server() as display, log.open("w") as errors:
        env = environment(tmp_path, display) | pretending("win32")
        with running(game_command("--scenario=docking"), env=env, stderr=errors) as process:
            seat = Seat(process, log, display)
            seat.xdo("key", "Escape")
            seat.wait_for_title("Paused")
            seat.quit()


def test_on_macos_the_referee_seats_a_program_and_takes_more_files_than_it_was_given(tmp_path):
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (12, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))

    agent = shlex.join([sys.executable, "-c", "from bench.client import Client; Client().act(ticks=5)"])
    play = ["bench", "play", "docking", f"--agent=cmd:{agent}", f"--out={tmp_path}"]
    python("darwin", *ENGINE, *play, preexec_fn=few_files)
    assert json.loads((tmp_path / "score.json").read_text())["turns"] == 1

"""Runs the commands in the README and the manual's first pages, from their own text, in a shell."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.llm.conftest import model
from tests.llm.model import KEY
from tests.window.desktop import Seat, environment, running, x_server

__all__ = ["model"]

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text()
SMALL_PICTURE = "--size 64x64 --graphics low"
# Every change that is made to a command before it runs: less of what is long, and a model that is here.
SCALED_DOWN = {
    r"--seeds \S+": "--seeds 0 --ticks 30",
    r"-m engine (.*--(?:record|movie) \S+.*)": rf"-m engine \1 --ticks 3 {SMALL_PICTURE}",
    r"(replay .*--(?:record|movie) \S+)": rf"\1 {SMALL_PICTURE}",
    r"(bench play hunt)(?=.*\n.* --(?:record|movie) )": r"\1 --ticks 10",
    r"model:PROVIDER/MODEL": "model:openai-api/local/ace --turns 1",
    r"suite:frontier": "task:race",
    r"suite:basics": "task:park",
    r"(bench view \S+)": r"\1 --no-browser --port 0",
    r"(?s)pip install .*POLICY_WEIGHTS=\S+ ": "",  # With no training, the policy has the weights that ship.
    r"^voidhelm$": f"voidhelm {SMALL_PICTURE}",
}

BLOCKS = re.findall(r"```sh\n(.*?)```", README, flags=re.DOTALL)
PROSE = re.sub(r"```.*?```", "", README, flags=re.DOTALL)
INLINE = re.findall(r"`((?:voidhelm|python|make|gymnasium\.)\b[^`]*)`", PROSE)
MAKE = re.compile(r"^make .*\n?", re.MULTILINE)
TARGETS = sorted({line.split()[1] for text in BLOCKS + INLINE for line in MAKE.findall(text)})
SCRIPTS = sorted({script for text in BLOCKS + INLINE if (script := MAKE.sub("", text).strip())})


def the_script(word):
    [script] = [script for script in SCRIPTS if word in script]
    return script


WINDOWS = ["voidhelm", "python -m engine"]
AGENT, MODEL, GYM, TEXT, VIEW = map(
    the_script, ("my_agent.py", "model:", "gymnasium", "voidhelm --agent", "bench view")
)
OTHERS = [script for script in SCRIPTS if script not in (*WINDOWS, AGENT, MODEL, GYM, TEXT, VIEW)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A user's folder, with the environment that `make` would have made."""
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))


def in_bash(script):
    for pattern, smaller in SCALED_DOWN.items():
        script = re.sub(pattern, smaller, script)
    return ["bash", "-ec", script]


def run(script, typed=""):
    done = subprocess.run(in_bash(script), input=typed, capture_output=True, text=True)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done.stdout


def recipe(target):
    """What `make` would run in a new clone."""
    command = ["make", "--dry-run", "--always-make", "--no-print-directory", "-C", ROOT, target]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("target", TARGETS)
def test_each_make_target_has_a_recipe(target):
    assert recipe(target) and not recipe(target).startswith("make:")


def test_make_test_runs_the_four_checks():
    assert all(f".venv/bin/{tool}" in recipe("test") for tool in ("ruff", "mypy", "lint-imports", "pytest"))


def test_make_demo_films_the_hunt_and_says_where_the_movie_is():
    steps = recipe("demo")
    said = run(steps[steps.index("mkdir -p") :])
    [movie] = Path().glob("bench-runs/*/hunt.mp4")
    assert str(movie) in said and movie.stat().st_size


@pytest.fixture
def my_agent():
    [agent] = re.findall(r"```python\n(.*?)```", README, flags=re.DOTALL)
    Path("my_agent.py").write_text(agent)


def test_the_agent_wins_the_whole_hunt(my_agent):
    assert "victory" in run(AGENT.splitlines()[0])
    assert json.loads(Path("first/score.json").read_text())["outcome"] == "victory"


def test_it_is_replayed_filmed_swept_and_viewed(my_agent):
    assert "replay_match" in run(AGENT) and Path("film.mp4").stat().st_size
    with running(in_bash(VIEW), stdout=subprocess.PIPE, text=True) as viewer:
        address = re.search(r"http://\S+", viewer.stdout.readline())[0]
        with urlopen(address) as page:
            assert b"my_agent.py" in page.read()


def test_the_bare_command_opens_a_window(tmp_path):
    log = tmp_path / "log.txt"
    with (
        x_server() as display,
        log.open("w") as errors,
        running(in_bash(WINDOWS[0]), env=environment(tmp_path, display), stderr=errors) as game,
    ):
        assert Seat(game, log, display).window


def test_the_two_names_are_one_command():
    assert len({run(f"{name} --help") for name in WINDOWS}) == 1


def test_text_mode_answers_over_a_pipe():
    assert run(TEXT, "wait 2\nquit\n").splitlines()[-1].startswith("-- ok tick:2")


def test_a_model_is_seated(model, monkeypatch):
    monkeypatch.setenv("LOCAL_API_KEY", KEY)
    monkeypatch.setenv("LOCAL_BASE_URL", model.url)
    model.script = lambda _messages: {"calls": [("act", {"ticks": 1})]}
    run(MODEL)
    [score] = [json.loads(path.read_text()) for path in Path().glob("bench-runs/**/score.json")]
    assert score["turns"] == 1 and score["llm"]["messages"]


def test_the_environment_is_made_and_steps():
    steps = "env.reset(seed=50); print(len(env.step(env.action_space.sample())))"
    assert run("python -", f"import gymnasium; env = {GYM}; {steps}") == "5\n"


@pytest.mark.parametrize("suite", ["basics", "frontier"])
def test_the_benchmark_names_every_task_of_each_suite(suite):
    titles = re.search(rf"^\| \[`suite:{suite}`.*", README, re.MULTILINE)[0].strip("| ").split(" | ")
    listed = (ROOT / "bench" / "tasks" / f"{suite}.suite").read_text()
    assert titles[2:] == re.findall(r"^task:(\w+)", listed, re.MULTILINE) != []


@pytest.mark.parametrize("script", OTHERS, ids=lambda script: script[:30])
def test_every_other_command_succeeds_and_leaves_what_it_names(script):
    assert run(script)
    assert all(Path(out, "report.html").exists() for out in re.findall(r"bench run .*--out (\S+)", script))


@pytest.mark.parametrize(
    ("reader", "promised"),
    [
        ("play", r"== VICTORY"),
        ("evaluate", r"normal +parker.py +1/1(?s:.*)hard +parker.py +0/1"),
        ("train", r"(?s)^victory (\d+)\n.*outcome +victory.*ticks +\1 "),
        ("mod", r"(?s)0 errors.*ambush.png.*outcome +victory"),
        ("reference", r"tick 60 \[.*, -[1-9].*\]"),
        ("internals", r"same bits: True"),
    ],
    ids=lambda value: value if value.isalpha() else "",
)
def test_each_first_page_ends_in_what_it_promises(reader, promised):
    page = (ROOT / "docs" / "start" / f"{reader}.md").read_text()
    for name, source in re.findall(r"```python\n# (\S+)\n(.*?)```", page, flags=re.DOTALL):
        Path(name).write_text(source)
    [script] = re.findall(r"```sh\n(.*?)```", page, flags=re.DOTALL)
    assert re.search(promised, run(script.replace("--agent reference --seeds 0-9", "--seeds=0")))

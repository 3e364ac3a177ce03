"""Anyone's task: a mod, or a subclass of `Task`. The examples are read from docs/tasks.md."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from bench.runs.target import Target
from bench.support.errors import BenchError
from bench.tasks import find_task
from engine import Game
from engine.fronts.content_tools.new import new
from tests.bench.conftest import real_bench

__all__ = ["real_bench"]

PAGE = (Path(__file__).parents[2] / "docs/tasks.md").read_text().partition("## Your own task")[2]
(DIFF,), (CLASS,) = (re.findall(rf"```{kind}\n(.*?)```", PAGE, re.S)[:1] for kind in ("diff", "python"))


@pytest.fixture
def mod(tmp_path, monkeypatch):
    """The content file of a new mod, with the page's lines added after the lines that it shows them under."""
    monkeypatch.chdir(tmp_path)
    new(Path("lane"))
    text = (path := Path("lane/lane.content.ron")).read_text()
    for start, added in re.findall(r"^ +(.*)\.\.\.\n((?:\+.*\n)+)", DIFF, re.M):
        (under,) = re.findall(rf"{re.escape(start)}.*\n", text)
        text = text.replace(under, under + re.sub(r"^\+", "", added, flags=re.M))
    path.write_text(text)
    return path


@pytest.fixture
def module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (path := Path("hop.py")).write_text(CLASS)
    yield path
    sys.modules.pop("hop", None)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def range_m(typed, seed):
    game = Game(ron=find_task(typed).text, seed=seed)
    picket = next(ship for ship in game.snapshot()["ships"] if ship["id"] == "picket")
    return 10 * sum(along * along for along in picket["position"]) ** 0.5


def test_a_mod_becomes_a_task_in_a_few_lines_and_is_swept_and_replayed_without_it(mod, real_bench, tmp_path):
    assert len(re.findall(r"^\+", DIFF, re.M)) < 30
    command = shlex.split(re.search(r"voidhelm bench (run task:lane.*)", PAGE)[1])
    assert real_bench(*command, "--seeds", "0", "--jobs", 1).status == 0
    index = json.loads((tmp_path / "sweep/index.json").read_text())
    points = {row["agent"]: row["mean_points"] for row in index["results"]}
    assert points["idle"] == 0 and points["reference"] > 100
    shutil.rmtree("lane")
    (audit,) = (tmp_path / "sweep").glob("runs/*/reference/**/audit.jsonl")
    assert "replay_match" in real_bench("replay", audit.parent, "--ui", "quiet").out


def test_a_mod_draws_on_its_level_and_on_every_bit_of_its_seed(mod):
    assert len({range_m("task:lane:3", seed) for seed in (5, 6, 5 + 2**32, 5 + 2**63)}) == 4
    assert range_m("task:lane:20", 5) > range_m("task:lane:1", 5) + 1000
    assert range_m("task:lane", 5) == range_m(f"task:{mod}:1", 5)
    edit(mod, "goal:", "level: 20, goal:")
    assert range_m("task:lane", 5) > range_m("task:lane/:1", 5) + 1000
    task = find_task("task:lane:7").at(seed=3)
    assert (task.typed, task.seed, task.budget.deadline) == ("task:./lane:7", 3, 120 * task.budget.turns)


def test_a_mods_other_files_and_art_go_with_its_task(mod, tmp_path):
    Path("lane/sky.png").write_bytes(b"picture")
    Path("lane/empty.content.ron").write_text("[] // ]")
    Path("lane/more.content.ron").write_bytes(
        b'\xef\xbb\xbf#![enable(implicit_some)]\r\n[Scenario((id: "after", name: "A", description: "",\r\n'
        b'cubemap: "self://sky.png")) // no comma ]\r\n]'
    )
    manifest = Path("lane/lane.bundle.ron")
    edit(manifest, '"lane.content.ron"', '"lane.content.ron", "more.content.ron", "empty.content.ron"')
    edit(manifest, "resources: [", 'resources: ["sky.png"')
    (run := tmp_path / "run").mkdir()
    kept = Target.parse("task:lane:4", []).written_in(run).path
    assert (kept.parent / "sky.png").read_bytes() == b"picture"
    game = Game(file=kept)
    scenarios = game.core.sim.catalog.scenarios
    assert (game.warnings, scenarios["lane"].level, scenarios["after"].level) == ([], 4, 4)


@pytest.mark.parametrize(
    ("old", "new", "typed", "told"),
    [
        ("", "", "task:lane:21", "has no level '21': use 1 to 20"),
        ("", "", "task:lane:0", "has no level '0'"),
        ("", "", "task:lane:", "has no level ''"),
        ("", "", "task:./elsewhere:3", "elsewhere"),
        ("", "", "task:elsewhere:3", "unknown task 'elsewhere'"),
        ("goal:", "// goal:", "task:lane", "give it a `goal`"),
        ('pilot: "fight"', 'pilot: "ace"', "task:lane", "`pilot` must be one of park"),
        ("closest(player, picket)", "closest(player, pocket)", "task:lane", "lane.content.ron:.*`pocket`"),
        ('points: "', 'points: "1 < ', "task:lane", "`points` must come to a number"),
    ],
)
def test_a_bad_mod_or_level_is_refused(mod, old, new, typed, told):
    edit(mod, old, new)
    with pytest.raises(BenchError, match=told):
        find_task(typed)


def test_a_mod_that_never_asks_for_its_level_has_only_one(mod):
    mod.write_text(mod.read_text().replace("level()", "1"))
    with pytest.raises(BenchError, match=r"has no level '2': use 1$"):
        find_task("task:lane:2")


def test_a_class_is_flown_by_its_pilot_and_replays_without_its_module(module, real_bench):
    run = real_bench("play", "task:hop:Hop:3", "--agent", "reference", "--seed", 1, "--ui", "quiet")
    assert run.score["outcome"] == "victory" and run.score["points"] > 100
    assert find_task("task:hop.py:Hop:3", 1).text.partition("\n")[2] != find_task("task:hop:Hop:3", 2).text
    assert "has no naive pilot" in real_bench("play", "task:hop:Hop", "--agent", "naive").err
    Path("bad.py").write_text(CLASS.replace("pilot.act", "pilot.akt"))
    failed = real_bench("play", "task:bad.py:Hop", "--agent", "reference", "--ui", "quiet").score
    assert (failed["points"], failed["ended_by"].partition(":")[0]) == (0, "agent_error")
    assert re.search(r"AttributeError.*bad.py, line", failed["unfinished"]["message"])
    module.unlink()
    del sys.modules["hop"]
    assert "replay_match" in real_bench("replay", run.dir, "--ui", "quiet").out
    assert "hop" not in sys.modules


@pytest.mark.parametrize(
    ("old", "new", "typed", "told"),
    [
        ("", "", "task:hop.py:Hop:21", "has no level '21'"),
        ("", "", "task:hop.py:Skip", "no subclass of bench.tasks.Task called Skip"),
        ("", "", "task:no_such_module:Hop", "No module named 'no_such_module'"),
        ("class Hop", "class class", "task:hop.py:Hop", "SyntaxError.*hop.py, line"),
        ("scene.allow", "scene.alow", "task:hop.py:Hop", r"AttributeError.*hop.py, line \d"),
        ("wren_trainer", "no_such_ship", "task:hop.py:Hop", "does not lint.*no_such_ship"),
    ],
)
def test_a_bad_class_is_refused(module, old, new, typed, told):
    edit(module, old, new)
    with pytest.raises(BenchError, match=f"(?s){told}"):
        find_task(typed)

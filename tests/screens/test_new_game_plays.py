"""`bench play --session new-game`, and what a pilot can try on a score, against the real game."""

import json
import sys

import pytest

from bench.cli import main
from tests.support import player, scenario_text

AGENT = """
import json, sys
from bench.client import Client

client = Client()
for gestures, ticks in json.load(open(sys.argv[1])):
    client.act(*gestures, ticks=ticks)
client.finish("done", client.page("goal"))
"""
NEW_GAME = ["--session=new-game", "--world-seed=42", "--seed=7"]


def click(name):
    return [{"pointer": each} for each in ({"to": name}, {"press": "left"}, {"release": "left"})]


def create(seed, erase=10):
    return [
        *click("New Game Button"),
        *[{"key": "Backspace"}] * erase,
        {"text": str(seed)},
        *click("Create World Button"),
    ]


TO_MENU = [{"key": "Escape"}, *click("Back To Menu Button")]


@pytest.fixture
def play(tmp_path):
    def run(*acts, target=NEW_GAME):
        (tmp_path / "agent.py").write_text(AGENT)
        (tmp_path / "acts.json").write_text(json.dumps([(act, 5) for act in acts]))
        agent = f"--agent=cmd:{sys.executable} {tmp_path / 'agent.py'} {tmp_path / 'acts.json'}"
        status = main(["play", *target, agent, f"--out={tmp_path / 'run'}", "--ui=quiet"])
        return status, json.loads((tmp_path / "run" / "score.json").read_text())

    return run


def test_a_play_from_the_menu_replays_and_leaves_the_users_settings_alone(play, tmp_path, monkeypatch):
    mine = tmp_path / "mine" / "settings.json"
    mine.parent.mkdir()
    mine.write_text(text := '{"bindings": {"flight.dock": "F1"}}')
    monkeypatch.setenv("NOVA_CONFIG_ROOT", str(mine.parent))
    settings = [{"command": "bind main_drive F1"}, {"command": "volume master 0.5"}]
    status, score = play(click("Exit Button"), create(42), settings, [{"press": "flight.main_drive"}])
    assert (status, score["ended_by"], score["world_seed"], score["attempts"]) == (0, "finish", 42, 1)
    assert score["end"]["speed_mps"] > 0 and score["agent_report"].startswith("World seed: 42.")
    saved = json.loads((tmp_path / "run/profile/config/settings.json").read_text())
    assert saved["bindings"] == {"flight.main_drive": "F1"} and mine.read_text() == text
    start = json.loads((tmp_path / "run/audit.jsonl").read_text().partition("\n")[0])
    assert (start["scenario"], start["session"], start["world_seed"]) == ("new-game", "new-game", 42)
    assert main(["replay", str(tmp_path / "run"), "--ui=quiet"]) == 0


@pytest.mark.parametrize(
    "acts",
    [[create(42, erase=0)], [[{"command": "scenario load open_world"}]], [create(42), TO_MENU + create(43)]],
    ids=["appended digits", "loaded by id", "another world later"],
)
def test_the_wrong_world_fails_the_setup(play, acts):
    status, score = play(*acts)
    assert status == 1 and score["ended_by"].startswith("setup_failed: ") and score["end"]["cargo"] is None


def test_a_run_that_ends_at_the_menu_is_incomplete_and_scores_no_backdrop(play, tmp_path):
    status, score = play([{"command": "cheats enable"}])
    assert (status, score["ended_by"], score["world_seed"]) == (1, "setup_incomplete: finish", None)
    assert score["end"]["contacts"] == [] and score["cheated"]
    assert main(["replay", str(tmp_path / "run"), "--ui=quiet"]) == 0


@pytest.mark.parametrize(
    "swap",
    [
        [{"command": "scenario load gift"}],
        [*TO_MENU, *click("Scenarios Button"), {"key": "ArrowUp"}, *click("Scenario Play Button")],
    ],
    ids=["shell", "menu"],
)
def test_a_victory_in_another_scenario_is_not_scored(play, tmp_path, swap):
    gift = tmp_path / "gift.content.ron"
    won = scenario_text(player(), "Outcome((outcome: Victory))").replace('id: "test"', 'id: "gift"')
    gift.write_text(f"[{scenario_text(player())[1:-1]}, {won[1:-1]}]")
    status, score = play(swap, [], target=[str(gift)])
    assert '"kind":"Victory"' in (tmp_path / "run/audit.jsonl").read_text()
    assert (status, score["outcome"], score["attempts"]) == (0, "none", 2)


def test_a_retry_that_chains_to_a_victory_within_one_act_is_scored(play, tmp_path):
    onward = 'NextScenario((scenario_id: "second", linger: false))'
    timer = 'TimerStart((key: "t", seconds: "0.05"))'
    first = scenario_text(player(), timer, events=f"(name: OnTimerEnd, actions: [{onward}])")
    second = scenario_text(player(), "Outcome((outcome: Victory))").replace('id: "test"', 'id: "second"')
    (chain := tmp_path / "chain.content.ron").write_text(f"[{first[1:-1]}, {second[1:-1]}]")
    _, score = play([{"key": "Escape"}, *click("Pause Retry Button")], target=[str(chain)])
    assert (score["outcome"], score["attempts"]) == ("victory", 2)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "either"),
        (["hunt", *NEW_GAME], "either"),
        (["hunt", "--world-seed=1"], "--world-seed goes with"),
        (NEW_GAME[:2], "both"),
        (NEW_GAME, "baseline"),
        ([*NEW_GAME, "--world-seed=4294967296"], "4294967295"),
    ],
)
def test_usage_errors(arguments, said, capsys):
    assert main(["play", *arguments]) == 1 and said in capsys.readouterr().err

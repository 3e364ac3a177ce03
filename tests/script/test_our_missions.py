"""The tutorial and the campaign lint clean, lead on to each other, and are won by their pilots."""

import json
import shlex
import subprocess
import sys

import pytest

from content.catalog import load_catalog
from content.defs.actions import NextScenario
from content.lint import check_start
from tests.script.scene import Scene
from tests.support import base_game

CHAPTERS = ("overdue", "right_of_way", "the_toll")
MISSIONS = ("tutorial", *CHAPTERS)


def bench(*words):
    done = subprocess.run(
        [sys.executable, "-m", "engine", "bench", *map(str, words), "--ui", "quiet"],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_each_lints_clean_and_offers_a_retry_and_the_next():
    catalog = load_catalog(installed=False)
    assert catalog.campaigns["dry_season"].scenarios == CHAPTERS
    for number, id in enumerate(MISSIONS):
        assert check_start(catalog, id) == []
        leads_to = {
            node.scenario_id for node in catalog.scenarios[id].walk() if isinstance(node, NextScenario)
        }
        assert leads_to == set(MISSIONS[number : number + 2])


@pytest.mark.parametrize("mission", MISSIONS)
def test_a_pilot_wins_every_objective_with_no_warning_and_the_run_replays(mission, tmp_path):
    pilot = shlex.join([sys.executable, "-m", "bench.pilots", "campaign" if mission in CHAPTERS else mission])
    bench("play", mission, "--seed", 7, "--agent", f"cmd:{pilot}", "--out", tmp_path / "run")
    score = json.loads((tmp_path / "run" / "score.json").read_text())
    assert (score["outcome"], score["objectives_completed"]) == ("victory", score["objectives_seen"])
    assert "warning" not in (tmp_path / "run" / "game.log").read_text()
    assert "replay_match" in bench("replay", tmp_path / "run" / "audit.jsonl")


def test_the_tutorial_starts_with_every_capability_that_it_teaches_withheld():
    capabilities = Scene.over(base_game("tutorial")).seen()["capabilities"]
    assert [name for name, granted in capabilities.items() if granted] == ["dock"]


@pytest.mark.parametrize("chapter", ["overdue", "the_toll"])
def test_skipping_the_opening_scene_starts_the_mission(chapter):
    scene = Scene.over(base_game(chapter)).run(50)
    assert scene.mission.cinematic and not scene.story.objectives
    assert scene.tap("scenario.cinematic_skip").story.objectives
    assert scene.press("flight.main_drive").run(30).seen()["linear_velocity"][2] < 0.0


@pytest.mark.parametrize("mission", MISSIONS)
def test_each_goes_on_alike_from_a_state_saved_in_its_opening(mission):
    scene = Scene.over(base_game(mission)).run(250)
    assert scene.decoded().run(150).hash == scene.run(150).hash


def test_the_hauler_is_lost_if_her_escort_does_nothing():
    scene = Scene.over(base_game("right_of_way"))
    scene.until(lambda: scene.mission.outcome, 12_000)
    assert scene.mission.outcome.kind == "Defeat" and "ambush" in scene.story.objectives

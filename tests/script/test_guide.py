"""The modding guide's mission, put together from the page itself, lints clean and does what the page says."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from textwrap import indent

import pytest

from content.catalog import load_catalog
from content.lint import check_bundle
from engine.core.game import CoreGame
from engine.screens.entry import screens_of
from systems.script.gauges import gauge_rows
from tests.script.scene import Scene
from tests.text.typist import Typist

GUIDE = (Path(__file__).parents[2] / "docs" / "modding.md").read_text()
STEPS = re.findall(r"^## \d\..*?(?=^## )", GUIDE, re.S | re.M)
END_OF_EVENTS = "    ],\n  )),\n"


def blocks(language, text=GUIDE):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)


def file_after(step):
    text, *additions = blocks("ron", "".join(STEPS[:step]))
    for added in additions:
        if added.startswith("Ship"):
            text = text.replace("  Scenario((", indent(added, "  ") + "  Scenario((")
        elif added.startswith("Item"):
            text = text.rstrip().removesuffix("]") + indent(added, "  ") + "]"
        else:
            text = (indent(added, " " * 6) + END_OF_EVENTS).join(text.rsplit(END_OF_EVENTS, 1))
    return text


@pytest.fixture
def played(tmp_path):
    def play(step):
        path = tmp_path / "mail_run.content.ron"
        path.write_text(file_after(step))
        catalog = load_catalog(path, installed=False)
        assert (catalog.warnings, check_bundle(catalog, catalog.bundles[-1])) == ([], [])
        game = CoreGame(catalog, screens=screens_of)
        game.start("mail_run")
        return Scene.over(game)

    return play


def set_off(scene):
    return scene.lock("depot").tap("flight.autopilot_goto")


def test_the_delivery_is_won_by_flying_to_the_depot(played):
    scene = set_off(played(1))
    scene.until(lambda: scene.mission.outcome, 3000)
    assert scene.mission.outcome.kind == "Victory"


def test_the_deadline_counts_down_and_offers_a_retry(played):
    scene = played(2)
    assert gauge_rows(scene.run(600).sim) == [("DEPOT CLOSES", "00:50.0")]
    assert scene.run(3000).mission.outcome.kind == "Defeat"
    assert scene.tap("scenario.scenario_advance").mission.outcome is None


def test_the_wave_comes_on_the_way_and_is_counted(played):
    scene = set_off(played(3))
    scene.until(lambda: scene.exists("thief_1"), 1000)
    for thief in ("thief_0", "thief_1"):
        assert "thieves" in scene.run(10).story.objectives
        scene.destroy(thief, "pdc")
    assert "thieves" not in scene.run(2).story.objectives


def test_the_new_ship_flies_its_order(played):
    assert played(4).wait_for("Holding halfway. After you.").of("tug").position[2] < -3800


def test_the_scene_gives_the_controls_back_when_it_is_skipped(played):
    scene = played(5).run(50)
    assert scene.mission.cinematic == "opening"
    set_off(scene.tap("scenario.cinematic_skip"))
    assert scene.seen()["autopilot"]["engaged"]["target"] == "depot"


def test_the_parcels_are_paid_for_on_the_way_in(played):
    scene = played(6).run(50)
    assert {"item": "mail_run/parcel", "count": 3} in scene.seen()["cargo"]["items"]
    scene.of("player").position = (0.0, 0.0, -7500.0)
    cargo = scene.wait_for("Paid in full.").seen()["cargo"]
    assert (cargo["credits"], [stack["item"] for stack in cargo["items"]]) == (250, ["PdcRound", "Rations"])


def test_the_pages_commands_work_and_its_agent_wins(tmp_path):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "XDG_DATA_HOME": str(tmp_path / "data"),
    }

    def run(command):
        words = [sys.executable, "-m", "engine", *shlex.split(command, comments=True)[1:]]
        done = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    run("voidhelm content new mail_run")
    (tmp_path / "mail_run" / "mail_run.content.ron").write_text(file_after(len(STEPS)))
    (tmp_path / "courier.py").write_text(*blocks("python"))
    # A preview needs a GL context, and is tested with the renderer.
    said = "".join(run(line) for line in "".join(blocks("sh")).splitlines() if " preview " not in line)
    scores = [json.loads(path.read_text()) for path in tmp_path.rglob("score.json")]
    assert [score["outcome"] for score in scores] == ["victory", "victory"] and "warning:" not in said
    said = re.sub(r"\S*/(?=mail_run\.content)", "", said)
    assert [line for line in "".join(blocks("text")).splitlines() if line not in said] == []


STATION_PAGE = re.search(r"^## A station and a job.*?(?=^## )", GUIDE, re.S | re.M)[0]


def test_the_advice_alone_wins_the_stations_job(tmp_path):
    (path := tmp_path / "tea_run.content.ron").write_text(*blocks("ron", STATION_PAGE))
    game = CoreGame(load_catalog(path), 1, screens=screens_of)
    game.start("tea_run")
    assert "300 credits" in Typist(game).follow("Handed in", 30).words


def test_text_mode_takes_a_mods_folder_by_its_bare_name(tmp_path):
    words = [sys.executable, "-m", "engine"]
    subprocess.run([*words, "content", "new", "errand"], cwd=tmp_path, capture_output=True, check=True)
    done = subprocess.run(
        [*words, "--agent", "--scenario", "errand"],
        cwd=tmp_path,
        input="look",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "OBJECTIVE" in done.stdout


def test_the_stations_job_pays_in_text_mode(tmp_path):
    (path := tmp_path / "tea_run.content.ron").write_text(*blocks("ron", STATION_PAGE))
    words = [sys.executable, "-m", "engine", "--agent", "--scenario-file", path, "--seed", "1"]
    done = subprocess.run(
        words, input=blocks("verbs", STATION_PAGE)[0], capture_output=True, text=True, check=True
    )
    assert "warning" not in done.stderr and "-- err" not in done.stdout
    assert "Handed in the Procure job for 300 credits." in done.stdout and "== VICTORY" in done.stdout

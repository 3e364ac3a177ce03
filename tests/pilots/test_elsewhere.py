"""The pilots in places that are not the fixtures: tilted, blocked, far away, or impossible."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench import SOCKET_VARIABLE
from bench.pilots.space import Vec, toward
from tests.pilots.flights import by_id, fly, seat, stage
from tests.support import beacon, planet, player, rock, ship

ASKEW = (0.5, -0.1, 0.7, 0.5)
TUMBLED = (-0.62, 0.34, 0.1, 0.7)
BEARINGS = st.tuples(st.integers(-180, 180), st.integers(-90, 90)).map(toward)


@given(BEARINGS, BEARINGS, BEARINGS)
def test_a_turn_takes_its_start_to_its_end_and_keeps_angles(start, end, other):
    assert abs(start.turned(start, end) - end) < 1e-5
    assert other.turned(start, end).dot(end) == pytest.approx(other.dot(start), abs=1e-5)


def test_a_bearing_is_to_starboard_and_up():
    assert abs(toward([90, 0]) - Vec(starboard=1)) + abs(toward([0, 90]) - Vec(up=1)) < 1e-9


def test_park_goes_round_a_rock_to_a_beacon_beyond_the_radar(real_bench):
    scene = stage(
        player(rotation=ASKEW), beacon("far", (9000, 9000, 3000)), rock("wall", 60, (1500, 1500, 500))
    )
    score = fly(real_bench, scene, "park").score
    assert (by_id(score["end"]["beacons"], "far")["distance_m"] < 100, score["damage_taken"]) == (True, 0)


def test_slingshot_copes_with_a_tilted_course_and_a_light_planet(real_bench):
    light = planet("light", 800, (2500, 3500, -3000), mass=25_000.0)
    score = fly(
        real_bench, stage(player(rotation=ASKEW), beacon("end", (4000, 9000, -6000)), light), "slingshot"
    ).score
    assert (by_id(score["end"]["beacons"], "end")["distance_m"] < 100, score["damage_taken"]) == (True, 0)


def test_dock_goes_round_to_a_port_that_is_turned_away(real_bench):
    scene = stage(
        player("block_workship", rotation=ASKEW), ship("host", "block_frame_tender", (-60, 0, 280), TUMBLED)
    )
    run = fly(real_bench, scene, "dock")
    assert any("Going round" in said["text"] for said in run.events("agent_text"))
    assert (run.score["end"]["docking"]["docked"], run.score["damage_taken"]) == (True, 0)


def test_fight_takes_on_every_hostile(real_bench):
    foes = [ship(f"foe_{x}", "block_picket", (x, 1500, 2000), controller="AI(())") for x in (-2000, 3500)]
    score = fly(real_bench, stage(player(extra="inventory: {PdcRound: 2000}"), *foes), "fight").score
    assert score["kills"] == 2


def test_without_rcs_a_hulk_is_shot_from_where_goto_stops_and_a_dock_is_given_up(real_bench):
    hulk = ship("hulk", "block_workship", (0, 0, -1200))
    scene = stage(player("block_line_warship", extra="capabilities: (rcs_enabled: false)"), hulk)
    assert all(ship["defeated"] for ship in fly(real_bench, scene, "pdc", "hulk").score["end"]["contacts"])
    assert seat(real_bench, scene, "dock").score["agent_report"] == "this scenario withholds Rcs"


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["park", "work_mrak"], "nothing is called 'work_mrak'; there is derelict, planetoid"),
        (["railgun"], "no railgun is left"),
        (["dock", "derelict"], "no pair of free ports"),
    ],
)
def test_a_pilot_that_cannot_gives_up_and_says_why(real_bench, words, reason):
    score = seat(real_bench, "range", *words).score
    assert (score["agent_status"], reason in score["agent_report"]) == ("gave_up", True), score[
        "agent_report"
    ]


def test_a_spent_budget_ends_a_pilot_cleanly(real_bench):
    score = seat(real_bench, "range", "orbit", flags=("--turns", 3)).score
    assert (score["ended_by"], score["agent_status"]) == ("turns", "gave_up")


def test_without_a_referee_a_pilot_says_how_to_start_one(monkeypatch):
    monkeypatch.delenv(SOCKET_VARIABLE, raising=False)
    ran = subprocess.run([sys.executable, "-m", "bench.pilots", "park"], capture_output=True, text=True)
    assert (ran.returncode, "bench play" in ran.stderr, "Traceback" in ran.stderr) == (1, True, False)


def test_the_pilot_in_the_docs_visits_and_then_fights(real_bench):
    page = (Path(__file__).resolve().parents[2] / "docs" / "pilots.md").read_text()
    source = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    foe = ship("foe", "block_picket", (0, 0, -4000), controller="AI(())")
    scene = stage(player(), beacon("first", (0, 0, -900)), foe)
    score = real_bench.play("--ui", "quiet", scenario=scene, agent=source).score
    assert (score["agent_status"], score["kills"]) == ("done", 1)

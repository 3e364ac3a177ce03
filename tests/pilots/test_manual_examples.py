"""Sends each example in the manual, as printed, through the real referee, and checks the promise."""

import json
import re
from math import cos, dist, radians, sin

from pytest import approx

from bench.client import press, release
from bench.referee.referee import MANUAL
from engine.core.wires import WIRES
from tests.pilots.flights import by_id, stage
from tests.pilots.pages import examples, says, text
from tests.support import ABOUT_FACE, DRIVE, RADAR, STANCE, beacon, planet, player, ship

WARSHIP = "block_line_warship"
ENEMY = "allegiance: Some(Enemy)"
AGENT = """
    ship = Client()
    for acts in json.loads({steps!r}):
        for act in acts:
            view = ask({{"act": act}})["ok"]
        keep(view)
"""


def act(*gestures, ticks):
    return [{"gestures": gestures, "ticks": ticks}]


def lock(*also):
    return act(press(RADAR), *map(press, also), ticks=110) + act(release(RADAR), *map(release, also), ticks=1)


def at(azimuth, elevation, metres):
    azimuth, elevation = radians(azimuth), radians(elevation)
    return tuple(
        metres * x for x in (sin(azimuth) * cos(elevation), sin(elevation), -cos(azimuth) * cos(elevation))
    )


def send(bench, objects, *steps):
    """The view after each step."""
    run = bench.play("--ui", "quiet", scenario=stage(*objects), agent=AGENT.format(steps=json.dumps(steps)))
    assert (run.status, run.score["bad_lines"]) == (0, 0), (run.dir / "agent.log").read_text()
    return run.kept


def test_the_pages_name_only_real_wires_and_the_manual_lists_them_all():
    pages = {file.stem for file in MANUAL.glob("*.md")}
    listed = re.search(r"Pages: (.*?)\.\n", text("manual"), re.DOTALL)[1]
    assert set(re.findall(r"`(\w+)`", listed)) == pages - {"manual"} | {"goal"}
    for page in pages:
        assert set(re.findall(r"\b(?:flight|targeting|camera|scenario)\.\w+", text(page))) <= set(WIRES)
    assert all(
        name in text("manual") for name in WIRES if name.startswith(("flight.", "targeting.", "camera."))
    )


def test_manual(real_bench):
    (turned,) = send(real_bench, [player(), beacon("it", at(30, -10, 3000))], *examples("manual"))
    assert turned["beacons"][0]["bearing_deg"] == approx([0, 0], abs=1)


def test_targeting(real_bench):
    objects = [player(), beacon("mark", at(-40, 0, 3000)), ship("it", at=at(20, 5, 3000))]
    seen = [view["me"] for view in send(real_bench, objects, *examples("targeting"))]
    locks = [(me["travel_lock"], me["combat_lock"], me["weapons_hot"], me["turn_rate_dps"]) for me in seen]
    assert locks == [("mark", None, False, 0), ("mark", "it", True, 0), ("mark", None, False, 0)]


def test_travel(real_bench):
    goto, stop, burn, slide = examples("travel")
    objects = [player(), beacon("it", at(0, 0, 2500))]
    _, parked, fast, stopped, slid = (
        v["me"] for v in send(real_bench, objects, lock(), goto, burn, stop, slide)
    )
    assert (parked["autopilot"], parked["speed_mps"]) == ({"engaged": None, "completed": "Goto"}, 0)
    says("travel", "adds about {} m/s", fast["speed_mps"])
    assert (stopped["autopilot"]["completed"], stopped["speed_mps"], slid["speed_mps"]) == ("Stop", 0, 0)
    says("travel", "This moves {} m ahead", dist(stopped["position_m"], slid["position_m"]))


def test_orbit(real_bench):
    by_goto, by_hand = examples("orbit")
    objects = [player(), planet("it", 600, at(0, 0, 7000))]
    run_in = act(press(DRIVE), ticks=225) + act(release(DRIVE), ticks=520)
    for steps in (lock(), by_goto), (run_in, by_hand):
        _, last = send(real_bench, objects, *steps)
        assert last["me"]["autopilot"]["engaged"] == {"action": "Orbit", "target": "it", "phase": "Hold"}
        assert last["me"]["health"]["current"] == last["me"]["health"]["max"]


def test_weapons(real_bench):
    turrets, torpedo, railgun = examples("weapons")
    objects = [player(WARSHIP), ship("it", WARSHIP, at(0, 0, 1200))]
    seen = send(real_bench, objects, lock(STANCE), turrets, torpedo, railgun)
    left = [
        (by_id(view["contacts"], "it") or {"health": {"current": 0}})["health"]["current"] for view in seen
    ]
    assert left[0] > left[1] > left[2] > left[3]


def test_fighting(real_bench):
    gunfight, defend = examples("fighting")
    (won,) = send(
        real_bench, [player(), ship("it", "block_picket", at(0, 0, 2500), ABOUT_FACE, "AI(())")], gunfight
    )
    assert all(ship["defeated"] for ship in won["contacts"])

    order = 'ForceTorpedoFire((ship: "it", section: "torpedo_port", target: "player"))'
    objects = [player(), ship("it", WARSHIP, at(0, 0, 3000), ABOUT_FACE, extra=ENEMY), order]
    for steps, harmed in (defend, False), (act(ticks=600), True):
        warned, last = send(real_bench, objects, lock(STANCE), steps)
        health = last["me"]["health"]
        assert (warned["ordnance"]["inbound"], health["current"] < health["max"]) == (1, harmed)


def test_docking(real_bench):
    square_up, close, roll = examples("docking")
    host = ship("it", "block_workship", (110, 0, -3), (0, 0.104528, 0, 0.994522))
    objects = [player(WARSHIP), host]
    look = act({"aim": "camera.camera_rotate", "delta": [2356, 0]}, press("camera.free_look"), ticks=1)
    locking = look + lock("camera.free_look")
    before, square, docked = (
        v["me"]["docking"] for v in send(real_bench, objects, locking, square_up, close)
    )
    says("docking", "`align_bearing_deg` [{}, {}]. Turn", *before["pair"]["align_bearing_deg"], abs=0.5)
    says("docking", "reads about [{}, {}, {}]", *square["pair"]["their_face_offset_m"], abs=2)
    gates = square["pair"]
    says("docking", "`capture_m` | {} m", gates["capture_m"], rel=0)
    says("docking", "matter | {} degrees", gates["capture_deg"], rel=0)
    says(
        "docking", "| {} m/s and {} degrees", gates["max_relative_mps"], gates["max_relative_spin_dps"], rel=0
    )
    assert docked["docked"]

    marks = [beacon("nose", at(0, 0, 9000)), beacon("wing", at(90, 20, 9000))]
    (rolled,) = send(real_bench, [player(), *marks], roll)
    nose, wing = (mark["bearing_deg"] for mark in rolled["beacons"])
    assert nose + wing == approx([0, 0, 90, 0], abs=0.5)

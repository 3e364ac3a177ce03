"""Each reference pilot on our scenario and on Nova Protocol's, whose run is replayed too."""

from math import acos, degrees, dist

import pytest

from tests.pilots.flights import by_id, fly, seen_body, views


@pytest.fixture(params=["nova", "ours"])
def feat(request, real_bench):
    def flown(scenario, *words):
        if request.param == "nova":
            scenario = request.getfixturevalue("corpus") / f"{scenario}.content.ron"
        run = fly(real_bench, scenario, *words)
        if request.param == "nova":
            assert real_bench("replay", run.audit, "--ui", "quiet").out.endswith("replay_match\n")
        return run

    return flown


def unharmed_and_peaceful(score):
    return (score["damage_taken"], score["ammo_spent"]) == (0, 0)


def test_park_ends_at_rest_on_the_beacon(feat):
    score = feat("range", "park").score
    assert by_id(score["end"]["beacons"], "work_mark")["distance_m"] < 100
    assert (score["end"]["speed_mps"], unharmed_and_peaceful(score)) == (0, True)


def test_orbit_holds_a_ring(feat):
    run = feat("range", "orbit")
    before, last = views(run)[-2:]
    for view in before, last:
        assert view["me"]["autopilot"]["engaged"] == {
            "action": "Orbit",
            "target": "planetoid",
            "phase": "Hold",
        }
    assert last["tick"] - before["tick"] >= 1200
    assert seen_body(last, "planetoid")["surface_m"] == pytest.approx(
        seen_body(before, "planetoid")["surface_m"], abs=50
    )
    assert dist(before["me"]["position_m"], last["me"]["position_m"]) > 1000
    assert unharmed_and_peaceful(run.score)


def test_destroy_breaks_up_the_derelict(feat):
    score = feat("range", "destroy").score
    assert (score["kills"], score["end"]["contacts"], score["damage_taken"]) == (1, [], 0)


def heading(first, second):
    start, end = first["me"]["position_m"], second["me"]["position_m"]
    return [(b - a) / dist(start, end) for a, b in zip(start, end, strict=True)]


def test_slingshot_is_turned_by_a_close_pass_and_reaches_the_exit(feat):
    run = feat("slingshot", "slingshot")
    low = [view for view in views(run) if (body := seen_body(view, "kestrel")) and body["surface_m"] < 1300]
    assert 300 < min(seen_body(view, "kestrel")["surface_m"] for view in low) < 800
    assert not any(view["inputs"]["held"] or view["me"]["autopilot"]["engaged"] for view in low)
    cosine = sum(a * b for a, b in zip(heading(*low[:2]), heading(*low[-2:]), strict=True))
    assert degrees(acos(cosine)) > 25
    end = run.score["end"]
    assert (by_id(end["beacons"], "exit")["distance_m"] < 500, end["speed_mps"]) == (True, 0)
    assert unharmed_and_peaceful(run.score)


@pytest.mark.parametrize(("scenario", "host"), [("docking", "spar"), ("docking_warship_tender", "tender")])
def test_dock_ends_docked(feat, scenario, host):
    score = feat(scenario, "dock").score
    assert (score["end"]["docking"]["connection"]["ship"], unharmed_and_peaceful(score)) == (host, True)


@pytest.mark.parametrize(
    ("pilot", "target", "kind"),
    [
        ("pdc", "raider", "turret"),
        ("torpedo", "ram_target", "torpedo_bay"),
        ("railgun", "target_barge", "railgun"),
    ],
)
def test_each_weapon_makes_its_own_kill(feat, pilot, target, kind):
    run = feat("arsenal", pilot, target)
    fired = {
        part["weapon"]["kind"]
        for view in views(run)
        for part in view["me"]["sections"]
        if "weapon" in part and part["weapon"]["ammo"]["rounds"] < part["weapon"]["ammo"]["capacity"]
    }
    standing = {ship["id"] for ship in run.score["end"]["contacts"] if not ship["defeated"]}
    assert (fired, run.score["kills"]) == ({kind}, 1)
    assert standing == {"raider", "ram_target", "target_barge"} - {target}
    # Ramming would be another way to make the kill.
    assert min(ship["distance_m"] for view in views(run) for ship in view["contacts"]) > 300


def test_tunnel_locks_the_barge_through_the_rock(feat):
    run = feat("arsenal", "tunnel")
    *earlier, last = views(run)
    assert (earlier[0]["me"]["travel_lock"], last["me"]["travel_lock"]) == (None, "target_barge")
    rock, barge = seen_body(last, "quarry"), by_id(last["contacts"], "target_barge")
    assert rock["why"] == "occludes the travel_lock on target_barge"
    # A rock's lumps reach `radius_m`, so a line through the inner third is through what was solid.
    off_centre_m = dist(rock["bearing_deg"], barge["bearing_deg"]) / degrees(1) * rock["distance_m"]
    assert off_centre_m < rock["radius_m"] / 3


def test_fight_wins_the_hunt(feat):
    score = feat("hunt", "fight").score
    assert (score["outcome"], score["kills"], score["damage_taken"]) == ("victory", 1, 0)

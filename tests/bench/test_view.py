import json
import math
import typing

import pytest

from bench import shapes
from bench.runs.score import Scorer, score_table
from bench.snapshot import decode_snapshot
from bench.tiers import body_tiers
from bench.view import observe
from tests.bench.worlds import player, rock, section, ship, snapshot, turret, units

NOSE_TO_WORLD_X = [0.0, -0.7071, 0.0, 0.7071]
PAIR = {
    "my_port": "bow",
    "their_port": "collar",
    "my_face": units((20, 0, 0)),
    "their_face": units((120, 5, 10)),
    "my_axis": [1, 0, 0],
    "their_axis": [-1, 0, 0],
    "gap": 10.0623,
    "capture_distance": 1.0,
    "facing_deg": 0.04,
    "capture_deg": 15.0,
    "relative_speed": 0.25,
    "maximum_relative_speed": 0.5,
    "relative_spin_dps": 1.26,
    "maximum_relative_spin_dps": 5.0,
    "gap_holds": False,
    "facing_holds": True,
    "motion_holds": True,
    "eligible": False,
}


def decoded(*ships, **rest):
    return decode_snapshot(json.dumps(snapshot(*ships, **rest)))


def view(*ships, **rest):
    return observe(decoded(*ships, **rest))


def tier_of(body, me=None, *others, **rest):
    tiers = view(me or player(), *others, bodies=[body], **rest)["bodies"]
    if tiers["in_the_way"]:
        return tiers["in_the_way"][0]["why"]
    return "near" if tiers["near"] else tiers["groups"][0]["key"]


@pytest.mark.parametrize(
    ("at", "bearing"),
    [
        ((500, 0, 0), [0, 0]),
        ((0, 0, 500), [90, 0]),
        ((0, 0, -500), [-90, 0]),
        ((-500, 0, 0), [180, 0]),
        ((500, 500, 0), [0, 45]),
        ((0, 500, 0), [0, 90]),
        ((0, -500, 0), [0, -90]),
        ((500, -0.01, -0.01), [0, 0]),
    ],
)
def test_bearings_run_from_the_nose_to_starboard_and_up(at, bearing):
    (contact,) = view(player(rotation=NOSE_TO_WORLD_X), ship("other", at))["contacts"]
    assert json.dumps(contact["bearing_deg"]) == json.dumps([float(angle) for angle in bearing])


def test_a_contact_closes_by_relative_velocity_and_not_at_zero_range():
    seen = view(player(velocity=(0, 0, -80)), ship("ahead", (0, 0, -2600), (40, 0, -30)), ship("here"))
    ahead, here = seen["contacts"]
    assert (ahead["distance_m"], ahead["speed_mps"], ahead["closing_mps"]) == (2600, 50, 50)
    assert (here["distance_m"], "closing_mps" in here) == (0, False)
    assert (seen["me"]["speed_mps"], seen["me"]["velocity_bearing_deg"]) == (80, [0, 0])


def test_without_a_player_nothing_is_measured_and_no_ship_stands_in():
    seen = view(
        ship("wingman", allegiance="Player"),
        bodies=[rock("far", (90_000, 0, 0))],
        beacons=[{"id": "exit", "label": "EXIT", "position": [1, 2, 3]}],
        canisters=[{"id": 4, "position": [1, 2, 3], "stacks": []}],
        rounds_in_flight={"player": 0, "others": 9},
    )
    assert (seen["me"], seen["ordnance"], len(seen["bodies"]["near"])) == (
        None,
        {"inbound": 0, "outbound": 0},
        1,
    )
    assert not any(
        key in json.dumps(seen) for key in ("distance_m", "bearing_deg", "surface_m", "closing_mps")
    )


def test_my_ship_lists_its_working_parts_and_counts_its_plates():
    sections = [
        section("a"),
        section("b", hp=10.0),
        section("c", hp=0.0),
        section("drive", "Thruster", disabled=True),
        section("idle", "Turret", weapon=turret(reload={"elapsed": 0.0})),
        section("rail", "Railgun", weapon=turret(kind="railgun", charge=0.5167, reload={"elapsed": 1.0})),
    ]
    withheld = {"stop": False, "goto": True, "point_defense": False, "dock": False}
    ship = player(
        sections=sections, hull_cells_built=5, capabilities=withheld, angular_velocity=[0, math.pi, 0]
    )
    me = view(ship | {"linear_velocity": [0.004, 0, 0]})["me"]
    assert me["hull_plates"] == {"total": 5, "damaged": 1, "lost": 3}
    assert me["withheld_capabilities"] == ["Dock", "PointDefense", "Stop"]
    assert (me["turn_rate_dps"], me["velocity_bearing_deg"]) == (180, None)
    drive, idle, rail = me["sections"]
    assert (drive["disabled"], "weapon" in drive, "disabled" in idle) == (True, False, False)
    assert list(idle["weapon"]) == ["kind", "firing", "on_target", "ammo"]
    assert (rail["weapon"]["charging_secs"], rail["weapon"]["reloading"]) == (0.5, True)


def test_the_approach_is_told_in_the_hull_frame():
    me = player(rotation=NOSE_TO_WORLD_X, docking={"docked": False, "connection": None, "pair": PAIR})
    pair = view(me)["me"]["docking"]["pair"]
    assert (pair["their_face_offset_m"], pair["their_face_bearing_deg"]) == ([10, 5, 100], [4.8, 2.4])
    assert (pair["align_bearing_deg"], pair["gap_m"], pair["capture_m"]) == ([0, 0], 100.6, 10)
    assert (pair["relative_mps"], pair["max_relative_mps"], pair["relative_spin_dps"]) == (2.5, 5, 1.3)
    assert (pair["gap_ok"], pair["facing_ok"], pair["motion_ok"]) == (False, True, True)
    assert set(pair) == set(typing.get_type_hints(shapes.Approach))


@pytest.mark.parametrize("bullets", [[], [{"kind": "bullet", "owner": "player"}] * 3])
def test_ordnance_counts_alike_in_lean_and_full_snapshots(bullets):
    torpedoes = [{"kind": "torpedo", "owner": owner} for owner in ("player", "raider", None)]
    seen = view(player(), ordnance=bullets + torpedoes, rounds_in_flight={"player": 3, "others": 0})
    assert seen["ordnance"] == {"inbound": 2, "outbound": 4}


def test_keys_that_come_and_go():
    ui = {"pause": "Unpaused", "targets": [{"name": "A"}]}
    comms = [{"speaker": "A", "text": str(n)} for n in range(20)]
    calm = view(player(), ui=ui, mission={"comms": comms, "cinematic": {"playing": None, "skippable": None}})
    assert (calm["ui"], calm["comms"]) == ({"pause": "Unpaused"}, comms[8:])
    assert not {"cinematic", "cheats_marked"} & set(calm)
    scene = {"playing": "intro", "skippable": None}
    busy = view(
        player(), ui=ui | {"pause": "Interface"}, mission={"cinematic": scene}, tally={"cheated": True}
    )
    assert (busy["ui"]["targets"], busy["cinematic"], busy["cheats_marked"]) == (ui["targets"], scene, True)
    assert view(ui=ui, game_state="MainMenu")["ui"] == ui


def test_the_clients_types_name_the_keys_that_the_view_has():
    me = player(velocity=(1, 0, 0))
    seen = view(
        me, ship("a", (9, 0, 0)), mission={"cinematic": {"playing": "intro"}}, tally={"cheated": True}
    )
    assert list(seen) == list(typing.get_type_hints(shapes.View))[7:]
    assert set(seen["me"]) == set(typing.get_type_hints(shapes.Me))
    assert set(seen["contacts"][0]) == set(typing.get_type_hints(shapes.Contact))


@pytest.mark.parametrize(
    ("at", "tier"),
    [
        ((0, 0, -2100), "near"),
        ((0, 0, -2101), "2-5km.bow"),
        ((0, 0, -5100), "5-10km.bow"),
        ((5000, 0, -5000), "5-10km.bow"),
        ((5000, 0, -4900), "5-10km.starboard"),
        ((-10_000, 0, 10_000), "10-25km.port"),
        ((-10_000, 0, 10_100), "10-25km.astern"),
        ((0, 25_100, 0), ">25km.bow"),
    ],
)
def test_a_body_at_rest_is_tiered_by_its_surface_and_azimuth(at, tier):
    assert tier_of(rock("a", at)) == tier


@pytest.mark.parametrize(
    ("at", "tier"),
    [
        ((600, 0, -6000), "near"),
        ((601, 0, -6000), "5-10km.bow"),
        ((0, 0, -6001), "5-10km.bow"),
        ((0, 0, 3000), "2-5km.astern"),
    ],
)
def test_a_body_that_will_be_passed_closely_within_a_minute_is_near(at, tier):
    assert tier_of(rock("a", at), player(velocity=(0, 0, -100))) == tier


def test_a_body_on_a_line_of_sight_is_in_the_way():
    raider = ship("raider", (0, 0, -9000))
    beacons = [{"id": "exit", "position": units((0, 0, -9000))}]
    goto = {"engaged": {"action": "Goto", "target": "exit", "phase": "Burn"}, "completed": None}
    all_three = player(combat_lock="raider", travel_lock="exit", autopilot=goto)

    def tier(at, me=all_three):
        return tier_of(rock("a", at), me, raider, beacons=beacons)

    assert tier((99, 0, -1000)) == "occludes the combat_lock on raider"
    assert tier((99, 0, -4000), player(travel_lock="exit")) == "occludes the travel_lock on exit"
    assert tier((399, 0, -4000)) == "in the GOTO path to exit"
    assert tier((401, 0, -4000)) == "2-5km.bow"
    assert tier((0, 0, -9001)) == "5-10km.bow"
    assert tier((0, 0, 4000)) == "2-5km.astern"
    assert tier((0, 0, -4000), player(travel_lock="a")) == "2-5km.bow"


def test_groups_sort_nearest_first_and_open_by_key():
    bodies = [rock("a", (0, 0, 30_000)), rock("b", (0, 0, -4000), 50), rock("c", (0, 0, -3000), 200)]
    world = decoded(player(), bodies=bodies)
    tiers = body_tiers(world, [">25km.astern", "stale"])
    assert tiers["groups"][0] == {
        "key": "2-5km.bow",
        "count": 2,
        "nearest_surface_m": 2800,
        "farthest_surface_m": 3950,
        "largest_radius_m": 200,
    }
    assert (tiers["expanded"], tiers["groups"][1]["bodies"][0]["surface_m"]) == ([">25km.astern"], 29_900)
    assert body_tiers(world, ["bodies"])["expanded"] == ["2-5km.bow", ">25km.astern"]


def test_the_tables_last_row_says_where_the_ship_ended_up():
    orbit = {"engaged": {"action": "Orbit", "target": "moon", "phase": "Hold"}, "completed": None}
    me = player(
        autopilot=orbit, gravity_well="moon", docking={"docked": False, "connection": None, "pair": PAIR}
    )
    beacons = [{"id": "exit", "position": units((0, 50, 0))}]
    world = decoded(me, bodies=[rock("far", (0, 0, 9000)), rock("moon", (1412, 0, 0), 600)], beacons=beacons)
    scorer = Scorer()
    scorer.take(1, world, 0)
    rest = {"ended_by": "finish", "turns": 0, "gestures": 0, "llm": None, "agent_status": None}
    assert score_table(scorer.from_world(observe(world)) | rest).endswith(
        "helm Orbit moon (Hold), well moon, body moon 812 m, beacon exit 50 m, dock gap 101 m"
    )

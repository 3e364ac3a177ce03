"""What the view says of a world without fog."""

import json
import typing

import msgspec
import pytest

from bench import shapes
from bench.runs.score import Scorer, score_table
from components.body import Body
from components.flight import Autopilot, Course, Manoeuvre
from components.mission import Mission, RadioLine, Story
from components.seat import Tally
from components.sensors import Lock, Radar
from components.ship import Capability, Hull, Ship
from components.vec import ZERO, sub
from components.weapons import Damage, Weapons
from engine import Game, InputError
from engine.core.exchange import Exchange
from engine.fronts.channel.reports import encode_report
from engine.protocol.report import Ask, decode_report
from systems.hulls.measure import to_world
from tests.support import DRIVE, STANCE, beacon, loose_round, part_of, planet, player, rock, scene, ship
from tests.view.looking import view_of

NOSE_TO_WORLD_X = (0.0, -0.70710678, 0.0, 0.70710678)


def place(play, id, at, velocity=ZERO):
    """Puts a ship's origin, or anything else's centre, exactly there."""
    body, hull = play.of(id), play.sim.get(play.sim.find(id), Hull)
    origin = to_world(body, hull, ZERO) if hull else body.position
    body.position = sub(tuple(map(float, at)), sub(origin, body.position))
    body.velocity = tuple(map(float, velocity))


@pytest.fixture
def play():
    things = ship("other", at=(0, 0, -9000)), beacon("exit", (0, 0, -9000)), rock("a", 100, (5000, 0, 0))
    play = scene(player(), *things).run()
    play.of("a").radius_m = 100.0
    place(play, "player", ZERO)
    place(play, "other", (0, 0, -9000))
    return play


def tier_of(play, at):
    place(play, "a", at)
    tiers = view_of(play)["bodies"]
    if tiers["in_the_way"]:
        return tiers["in_the_way"][0]["why"]
    return "near" if tiers["near"] else tiers["groups"][0]["key"]


def test_bearings_run_from_the_nose_to_starboard_and_up(play):
    play.of("player").rotation = NOSE_TO_WORLD_X
    place(play, "player", ZERO)
    for at, bearing in [
        ((500, 0, 0), [0, 0]),
        ((0, 0, 500), [90, 0]),
        ((0, 0, -500), [-90, 0]),
        ((-500, 0, 0), [180, 0]),
        ((500, 500, 0), [0, 45]),
        ((0, 500, 0), [0, 90]),
        ((0, -500, 0), [0, -90]),
        ((500, -0.01, -0.01), [0, 0]),
    ]:
        place(play, "other", at)
        (contact,) = view_of(play)["contacts"]
        assert json.dumps(contact["bearing_deg"]) == json.dumps([float(angle) for angle in bearing])


def test_a_contact_closes_by_relative_velocity_and_not_at_zero_range(play):
    place(play, "player", ZERO, (0, 0, -80))
    place(play, "other", (0, 0, -2600), (40, 0, -30))
    seen = view_of(play)
    me, (ahead,) = seen["me"], seen["contacts"]
    assert (ahead["distance_m"], ahead["speed_mps"], ahead["closing_mps"]) == (2600, 50, 50)
    assert (ahead["velocity_mps"], me["velocity_mps"]) == ([40, 0, 30], [0, 0, 80])
    assert (me["speed_mps"], me["velocity_bearing_deg"]) == (80, [0, 0])
    play.of("other").position = play.of("player").position
    (here,) = view_of(play)["contacts"]
    assert (here["distance_m"], "closing_mps" in here) == (0, False)


def test_without_a_ship_nothing_is_measured_and_no_ship_stands_in():
    play = scene(ship("wingman"), rock("far", 100, (90_000, 0, 0)), beacon("exit", (1, 2, 300))).run()
    loose_round(play, (0.0, 900.0, 0.0), (0.0, 1.0, 0.0), 5.0, Damage.KINETIC, 1.0)
    seen = view_of(play)
    assert (seen["me"], seen["ordnance"]["inbound"], len(seen["bodies"]["near"])) == (None, 0, 1)
    assert not any(
        key in json.dumps(seen) for key in ("distance_m", "bearing_deg", "surface_m", "closing_mps")
    )


def test_my_ship_lists_its_working_parts_and_counts_its_plates(play):
    hull, sections = play.of("player", Hull), play.seen()["sections"]
    plates = [part_of(play, "player", each["id"]) for each in sections if each["class"] == "Hull"]
    working = [each["id"] for each in sections if each["class"] != "Hull"]
    hull.hp[plates[0]], hull.hp[plates[1]], hull.hp[part_of(play, "player", working[0])] = 1.0, 0.0, 0.0
    play.of("player", Ship).withheld = [Capability.STOP, Capability.POINT_DEFENSE, Capability.RCS]
    play.of("player").velocity = (0.04, 0.0, 0.0)
    play.of("player", Weapons).mounts[-1].magazine.reloading_s = 1.0
    me = view_of(play)["me"]
    assert me["hull_plates"] == {"total": len(plates), "damaged": 1, "lost": 1}
    assert me["withheld_capabilities"] == ["PointDefense", "Rcs", "Stop"]
    assert (me["velocity_bearing_deg"], me["rcs_charge"]) == (None, None)
    assert [each["id"] for each in me["sections"]] == working[1:]
    assert sum("reloading" in each.get("weapon", {}) for each in me["sections"]) == 1
    assert not any("disabled" in each for each in me["sections"])
    hull.collapse_tick = play.tick
    assert all(each["disabled"] for each in view_of(play)["me"]["sections"])


def test_the_aim_leads_the_hull_and_the_look_may_leave_both(play):
    me = view_of(play.aim(26.2 * 40, 0).run(10))["me"]
    assert 20 < me["aim_bearing_deg"][0] < 40 and me["look_bearing_deg"] == me["aim_bearing_deg"]
    assert me["spin_dps"] == pytest.approx([me["turn_rate_dps"], 0, 0], abs=0.2) and me["spin_dps"][0] > 0
    assert me["turn_rate_dps"] <= me["max_turn_rate_dps"]
    me = view_of(play.run(300).press(STANCE).run().aim(0, -26.2 * 30))["me"]
    assert me["aim_bearing_deg"] + me["look_bearing_deg"] == pytest.approx([0, 0, 0, 30], abs=0.3)
    assert view_of(play.release(STANCE).run().aim(0, -26.2 * 30).run(10))["me"]["spin_dps"][1] > 0


def test_the_drive_gives_the_acceleration_that_is_shown_and_the_jets_spend_their_charge(play):
    before = view_of(play.press(DRIVE).run(120))["me"]
    gained_mps = view_of(play.run(60))["me"]["speed_mps"] - before["speed_mps"]
    assert (
        gained_mps == pytest.approx(before["max_acceleration_mps2"], rel=0.02) and before["rcs_charge"] == 1
    )
    play.release(DRIVE).press("flight.rcs_modifier").aim(40, 0, 30, "flight.rcs_aim")
    assert 0.5 < view_of(play)["me"]["rcs_charge"] < 1


def test_rounds_are_counted_by_whose_they_are(play):
    for owner in ("player", "other", "other"):
        loose_round(play, (0.0, 900.0, 0.0), ZERO, 5.0, Damage.KINETIC, 1.0, owner=play.sim.find(owner))
    assert view_of(play.run())["ordnance"] == {"inbound": 2, "outbound": 1, "torpedoes": []}


def test_keys_that_come_and_go(play):
    play.game.seat(0).one(Story).comms = [RadioLine("A", str(n)) for n in range(20)]
    calm = view_of(play)
    assert calm["ui"] == {"pause": "Unpaused"}
    assert calm["comms"] == [{"speaker": "A", "text": str(n)} for n in range(8, 20)]
    assert not {"cinematic", "cheats_marked", "lost_contacts"} & set(calm)
    play.tap("system.interface_toggle")
    play.sim.one(Mission).cinematic, play.game.seat(0).one(Tally).cheated = "intro", True
    busy = view_of(play)
    assert busy["ui"]["targets"] == play.snapshot()["ui"]["targets"] != []
    assert (busy["cinematic"], busy["cheats_marked"]) == ({"playing": "intro", "skippable": None}, True)


def test_the_clients_types_are_those_of_the_view(play):
    place(play, "other", (0, 0, -200))
    seen = view_of(play.lock("other"))
    # Converting checks each type, and drops any key that has none.
    assert msgspec.convert(seen, shapes.SeatView) == seen
    assert set(typing.get_type_hints(shapes.View)) > set(seen) | {"tick", "budget_left"}


def test_a_body_at_rest_is_tiered_by_its_surface_and_azimuth(play):
    for at, tier in [
        ((0, 0, -2100), "near"),
        ((0, 0, -2101), "2-5km.bow"),
        ((0, 0, -5100), "5-10km.bow"),
        ((5000, 0, -5000), "5-10km.bow"),
        ((5000, 0, -4900), "5-10km.starboard"),
        ((-10_000, 0, 10_000), "10-25km.port"),
        ((-10_000, 0, 10_100), "10-25km.astern"),
        ((0, 25_100, 0), ">25km.bow"),
    ]:
        assert tier_of(play, at) == tier, at


def test_a_body_that_will_be_passed_closely_within_a_minute_is_near(play):
    place(play, "player", ZERO, (0, 0, -100))
    assert tier_of(play, (600, 0, -5999)) == "near"
    assert tier_of(play, (601, 0, -5999)) == tier_of(play, (0, 0, -6001)) == "5-10km.bow"
    assert tier_of(play, (0, 0, 3000)) == "2-5km.astern"


def test_a_body_on_a_line_of_sight_is_in_the_way(play):
    radar, find = play.of("player", Radar), play.sim.find
    radar.travel = Lock(find("a"), 1e4, 0)
    assert tier_of(play, (0, 0, -4000)) == "2-5km.bow"
    radar.travel = Lock(find("exit"), 1e4, 0)
    assert tier_of(play, (99, 0, -4000)) == "occludes the travel_lock on exit"
    radar.combat = Lock(find("other"), 1e4, 0)
    play.of("player", Autopilot).course = Course(Manoeuvre.GOTO, find("exit"))
    assert tier_of(play, (99, 0, -1000)) == "occludes the combat_lock on other"
    assert tier_of(play, (399, 0, -4000)) == "in the GOTO path to exit"
    assert tier_of(play, (401, 0, -4000)) == "2-5km.bow"
    assert tier_of(play, (0, 0, -9001)) == "5-10km.bow"
    assert tier_of(play, (0, 0, 4000)) == "2-5km.astern"


def test_groups_sort_nearest_first_and_open_by_key():
    rocks = {"a": ((0, 0, 30_000), 100.0), "b": ((0, 0, -4000), 50.0), "c": ((0, 0, -3000), 200.0)}
    play = scene(player(), *(rock(id, 10, at) for id, (at, _) in rocks.items())).run()
    place(play, "player", ZERO)
    for id, (_, radius_m) in rocks.items():
        play.of(id, Body).radius_m = radius_m
    tiers = view_of(play, ">25km.astern", "stale")["bodies"]
    assert tiers["groups"][0] == {
        "key": "2-5km.bow",
        "count": 2,
        "nearest_surface_m": 2800,
        "farthest_surface_m": 3950,
        "largest_radius_m": 200,
    }
    assert (tiers["expanded"], tiers["groups"][1]["bodies"][0]["surface_m"]) == ([">25km.astern"], 29_900)
    assert view_of(play, "bodies")["bodies"]["expanded"] == ["2-5km.bow", ">25km.astern"]


def test_an_objective_has_its_figures_and_its_body_in_full_even_once_it_is_done():
    terms = 'target: "far", figures: {"within_m": "40"}, progress: {"range_m": "distance(player, far)"}'
    post = f'Objective((id: "go", message: "Go.", {terms}))'
    moving, complete = 'Expression(("speed(player) > 1"))', 'ObjectiveComplete((id: "go"))'
    done = f"(name: OnUpdate, filters: [{moving}], actions: [{complete}])"
    play = scene(player(), rock("far", 100, (0, 0, 30_000)), post, events=done).run()
    seen = view_of(play)
    (card,), (body,) = seen["objectives"], seen["bodies"]["named"]
    assert (card["target"], card["figures"], body["id"]) == ("far", {"within_m": 40}, "far")
    assert card["progress"]["range_m"] == pytest.approx(body["distance_m"], abs=20)
    assert seen["bodies"]["groups"][0]["count"] == 1
    seen = view_of(play.press(DRIVE).run(60))
    assert (seen["objectives"], seen["objective_log"][-1]["figures"]) == ([], {"within_m": 40})
    assert seen["bodies"]["named"][0]["id"] == "far"


def test_the_library_shows_what_is_held_and_the_last_steps_answers_across_a_save():
    game = Game("hunt")
    game.press(DRIVE, STANCE)
    game.release(STANCE)
    game.command("ships")
    game.step(2)
    before = game.state_hash
    seen = game.view(expand="all")
    assert seen == game.view(expand=["all"]) and game.state_hash == before
    assert (seen["inputs"]["held"], seen["commands"][0]["state"]) == ([DRIVE], "ok")
    game.step()
    assert game.view()["commands"] == []
    assert Game.from_save(game.save()).view() == game.view() == game.fork().view()
    with pytest.raises(InputError, match="seat"):
        game.view(3)


def test_the_tables_last_row_says_where_the_ship_ended_up():
    things = planet("moon", 600, (1412, 0, 0)), rock("far", 100, (0, 0, 9000)), beacon("exit", (0, 250, 0))
    play = scene(player(), *things).run().tap("flight.autopilot_orbit")
    report = decode_report(encode_report(play.game, Ask([0]), {0: Exchange()}, lean=True, applied=()))
    scorer = Scorer()
    scorer.take(1, report.seats[0], 0)
    score = scorer.from_world()
    rest = {"ended_by": "finish", "turns": 0, "gestures": 0, "llm": None, "agent_status": None}
    assert [body["id"] for body in score["end"]["bodies"]] == ["far", "moon"]
    surface_m = score["end"]["bodies"][1]["surface_m"]
    ending = f"helm Orbit moon (Align), well moon, body moon {surface_m:.0f} m, beacon exit 250 m"
    assert score_table(score | rest).endswith(ending)

"""What the view says under fog, of a fleet and its orders, and through the channel's reports."""

import io
import json

import msgspec
import pytest

from bench import shapes
from components.body import Identity
from components.ship import Hull
from components.weapons import Damage
from engine import Game
from engine.fronts.channel import Channel
from tests.perception.fogged import FAR, fog_text, fogged, move, seated
from tests.support import DRIVE, beacon, game_from_text, loose_round, player, rock, scenario_text, scene, ship
from tests.view.looking import view_of

AHEAD = (0.0, 0.0, -1500.0)
SECRETS = ship("spy", at=FAR), rock("hoard", 100, (0, 0, 400_000)), beacon("lair", (900_000, 0, 0))
RIVALS = seated("red", 0, "red", (0, 0, 0)), seated("blue", 1, "blue", AHEAD)


def served(text, *lines):
    output = io.BytesIO()
    source = io.BytesIO(b"".join(json.dumps(line).encode() + b"\n" for line in lines))
    Channel(game_from_text(text), output, lean=True).serve_steps(source)
    return [json.loads(line) for line in output.getvalue().splitlines()]


def test_a_contact_keeps_its_keys_and_its_id_and_a_lock_earns_the_rest():
    things = player(), *SECRETS, ship("other", at=AHEAD)
    clear = next(each for each in view_of(scene(*things).run())["contacts"] if each["id"] == "other")
    play = fogged(*things).run()
    (contact,) = view_of(play)["contacts"]
    assert set(contact) == {*clear, "scenario_id"} and "other" not in json.dumps(contact)
    assert (contact["name"], contact["health"], contact["defeated"]) == (None, None, None)
    assert contact["distance_m"] == clear["distance_m"]
    seen = view_of(play.lock("other"))
    assert seen["contacts"] == [clear | {"id": contact["id"], "scenario_id": "other"}]
    assert seen["me"]["travel_lock"] == contact["id"] != "other"


def test_a_lost_contact_stays_where_it_was_last_sensed():
    play = fogged(player(), ship("other", at=AHEAD)).run()
    (contact,) = view_of(play)["contacts"]
    seen = view_of(move(play, "other", FAR).run(120))
    (lost,) = seen["lost_contacts"]
    assert (seen["contacts"], lost["id"], lost["kind"], lost["scenario_id"]) == (
        [],
        contact["id"],
        "Ship",
        None,
    )
    assert (lost["distance_m"], lost["lost_s"]) == (pytest.approx(1500, abs=20), 2.0)
    assert msgspec.convert(seen, shapes.SeatView) == seen


def test_nothing_that_is_hidden_changes_a_byte():
    known = player(), ship("other", at=AHEAD), rock("near", 50, (900, 0, 0))
    plain, busy = fogged(*known).run(), fogged(*SECRETS, *known).run()
    loose_round(busy, (9e4, 0.0, -4e5), (0.0, 1.0, 0.0), 5.0, Damage.KINETIC, 1.0, owner=busy.sim.find("spy"))
    busy.of("spy", Hull).hp[0], busy.of("other", Identity).name = 1.0, "Unearned"
    views = [view_of(play.run(), "all") for play in (plain, busy)]
    for seen in views:
        # A rock's shape is drawn from the dice, which the hidden one has thrown first.
        (body,) = seen["bodies"]["near"]
        del body["radius_m"], body["surface_m"]
    assert views[0] == views[1]


def test_no_answer_tells_a_hidden_thing_from_one_that_does_not_exist():
    def answers(*things):
        commands = "ships", "ship spy", "sections spy", "variables", "map", "objectives"
        sent = [{"command": line} for line in commands] + [{"input": "section.spy"}]
        sent += [{"order": {"do": "goto", "target": id}} for id in ("spy", "lair", "#2", "#3")]
        lines = [{"tick": 2} | line for line in sent]
        *errors, report = served(fog_text(player(), *things), *lines, {"tick": 2, "report": {"seats": [0]}})
        return errors, report["seats"]

    assert answers(*SECRETS) == answers()


def test_each_seat_sees_itself_as_me_and_the_other_as_an_enemy():
    play = scene(*RIVALS).run()
    for seat, (own, other) in enumerate([("red", "blue"), ("blue", "red")]):
        seen = view_of(play, seat=seat)
        assert (seen["me"]["id"], seen["fleet"]) == (own, [])
        assert [(each["id"], each["allegiance"]) for each in seen["contacts"]] == [(other, "Enemy")]


def test_the_fleet_and_its_orders_are_followed_from_answer_to_end():
    game = Game(ron=scenario_text(player(), ship("wing", at=AHEAD, controller="Player(())")))
    game.step()
    game.send({"order": {"ship": "wing", "do": "burn", "ticks": 30}})
    game.send({"order": {"ship": "wing", "do": "goto", "target": "nowhere"}})
    game.step(10)
    seen = game.view()
    (wing,), orders = seen["fleet"], seen["orders"]
    assert (wing["id"], wing["active"], seen["me"]["active"]) == ("wing", ["burn"], [])
    assert wing["velocity_mps"][2] > 0 and wing["distance_m"] == pytest.approx(1500, abs=5)
    assert [each["state"] for each in orders["answers"]] == ["under_way", "refused"]
    assert ([each["do"] for each in orders["under_way"]], orders["ended"]) == (["burn"], [])
    assert msgspec.convert(seen, shapes.SeatView) == seen
    game.step(30)
    orders = game.view()["orders"]
    assert (orders["answers"], orders["under_way"], [each["state"] for each in orders["ended"]]) == (
        [],
        [],
        ["done"],
    )
    game.step()
    assert game.view()["orders"]["ended"] == []


def test_an_inbound_torpedo_has_a_bearing_and_a_time():
    bomber = seated("blue", 1, "blue", (0, 0, 3000), design="block_line_warship")
    game = Game(ron=scenario_text(RIVALS[0], bomber))
    game.step()
    bays = [each["id"] for each in game.view(1)["me"]["sections"] if each["class"] == "Torpedo"]
    game.send({"order": {"do": "lock", "target": "red", "slot": "combat"}}, seat=1)
    game.step(150)
    game.send({"order": {"do": "fire", "mounts": bays[:1]}}, seat=1)
    game.step(180)
    first = game.view()["ordnance"]["torpedoes"][0]
    assert first["target"] == "red" and abs(first["bearing_deg"][0]) > 150
    assert first["impact_s"] == pytest.approx(first["distance_m"] / first["closing_mps"], rel=0.05)
    assert game.view(1)["ordnance"]["torpedoes"] == []


def test_a_report_has_the_seats_asked_for_and_the_others_answers_wait():
    stepped, asked, again, plain = served(
        scenario_text(*RIVALS),
        {"tick": 1, "seat": 1, "input": DRIVE},
        {"tick": 1, "seat": 1, "command": "ships"},
        {"tick": 5, "report": {"seats": [0]}},
        {"report": {"seats": [1], "survey": True, "snapshot": True}},
        {"report": {"seats": [1]}},
        {"tick": 6},
    )
    (first,), (second,) = stepped["seats"], asked["seats"]
    assert (first["seat"], first["view"]["inputs"]["held"], first["view"]["commands"]) == (0, [], [])
    assert (second["view"]["inputs"]["held"], len(second["view"]["commands"])) == ([DRIVE], 1)
    assert again["seats"][0]["view"]["commands"] == [] and not {"survey", "snapshot"} & set(again)
    assert stepped["state_hash"] == asked["state_hash"] == asked["snapshot"]["state_hash"]
    assert [each[:3] for each in asked["survey"]["ships"]] == [["red", 0, "Player"], ["blue", 1, "Enemy"]]
    assert (asked["frame"], plain["frame"], plain["schema"]) == (5, 6, 2)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ({"report": {"seats": [2]}}, "seat 2"),
        ({"report": {"seats": [-1]}}, "seat -1"),
        ({"report": {"seat": 0}}, "bad report"),
        ({"report": None}, "bad report"),
        ({"report": {"seats": [0]}, "input": DRIVE}, "no payload"),
    ],
)
def test_a_bad_ask_is_refused_and_moves_nothing(line, words):
    error, snapshot = served(scenario_text(*RIVALS), {"tick": 9} | line, {"tick": 1})
    assert words in error["error"] and snapshot["frame"] == 1

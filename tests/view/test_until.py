"""`until` ends a step at the tick that it names, and `events` tells what the step held."""

import io
import json

import pytest

from bench.requests.parsing import parse_request
from bench.support.errors import RequestError
from engine.fronts.channel import Channel
from engine.perception import happenings
from tests.perception.fogged import fog_text
from tests.support import beacon, block, game_from_text, player, scenario_text, ship

RAIDER = ship("raider", at=(0, 0, -1500), controller="AI(())", extra="allegiance: Enemy")
MARK = beacon("mark", (0, 0, -3000))
RADIO = '(name: OnTimerEnd, filters: [Timer((key: "t"))], actions: [Objective((id: "go", message: "Go."))])'


def order(do, **fields):
    return {"order": {"do": do, **fields}}


def play(text, *acts):
    """The tick and the view after each act."""
    game, output, seen = game_from_text(text), io.BytesIO(), []
    channel = Channel(game, output, lean=True)
    for act in ({"ticks": 1}, *acts):
        *lines, bare = parse_request({"act": act}).arguments.lines(game.tick, 10**6)
        sent = [*lines, bare | {"report": {"seats": [0]}}]
        channel.serve_steps(io.BytesIO("\n".join(map(json.dumps, sent)).encode()))
        seen.append((game.tick, json.loads(output.getvalue().splitlines()[-1])["seats"][0]["view"]))
    return seen[1:]


def is_hurt(view):
    return view["me"]["health"]["current"] < view["me"]["health"]["max"]


CASES = {
    "locked": ([MARK], [order("lock", target="mark")], lambda view: view["me"]["travel_lock"] == "mark"),
    "arrived": ([MARK], [order("goto", target="mark")], lambda view: view["me"]["autopilot"]["completed"]),
    "done": (
        [beacon("mark", (900, 0, 0))],
        [order("face", target="mark")],
        lambda view: not view["orders"]["under_way"],
    ),
    "mark<2000": ([MARK], [order("burn")], lambda view: view["beacons"][0]["distance_m"] < 2000),
    "mark > 3100 m": (
        [beacon("mark", (0, 0, 3000))],
        [order("burn")],
        lambda view: view["beacons"][0]["distance_m"] > 3100,
    ),
    "hit": ([RAIDER], [], lambda view: any(each["what"] == "hit" for each in view["events"])),
    "objective": (['TimerStart((key: "t", seconds: "2"))'], [], lambda view: view["objectives"]),
}


@pytest.mark.parametrize("condition", CASES)
def test_an_act_ends_at_the_first_tick_on_which_its_condition_holds(condition):
    things, gestures, holds = CASES[condition]
    text = scenario_text(player(), *things, events=RADIO)
    [(tick, view)] = play(text, {"gestures": gestures, "until": condition, "ticks": 3000})
    assert 10 < tick < 3000 and view["until"] == condition and holds(view)
    [(_, before), (_, same)] = play(text, {"gestures": gestures, "ticks": tick - 2}, {"ticks": 1})
    assert not holds(before)
    assert same["me"] == view["me"] and "until" not in same


def test_under_fog_a_contact_counts_once_it_is_sensed_and_what_is_hidden_has_no_range():
    text = fog_text(player(), ship("far", at=(0, 0, -80_000)))
    act = {"gestures": [order("burn")], "until": ["far<1000000", "contact"], "ticks": 3000}
    [(tick, view)] = play(text, act)
    assert view["until"] == "contact" and len(view["contacts"]) == 1
    assert play(text, {"gestures": [order("burn")], "ticks": tick - 2})[0][1]["contacts"] == []


def test_with_nothing_met_it_lasts_ten_seconds_and_does_not_bind_the_next_act():
    text = scenario_text(player(), MARK)
    (first, view), (second, _) = play(
        text, {"until": "mark<2900"}, {"gestures": [order("burn")], "ticks": 300}
    )
    assert (first, second, "until" in view) == (601, 901, False)


def test_a_refused_order_ends_the_wait_and_no_gesture_is_cut_short():
    act = {"gestures": [order("goto", target="nothing"), {"tap": "flight.main_drive"}], "until": "arrived"}
    [(tick, view)] = play(scenario_text(player()), act)
    assert (tick, view["until"], view["inputs"]["held"]) == (3, "refused", [])


def test_an_unknown_condition_is_refused_with_the_known_ones():
    with pytest.raises(RequestError, match=r'until takes locked, arrived, .* not "soon"'):
        parse_request({"act": {"until": ["hit", "soon"]}})
    with pytest.raises(RequestError, match="until has 17 entries; the limit is 16"):
        parse_request({"act": {"until": ["hit"] * 17}})


def test_events_are_folded_and_told_once():
    (_, view), (_, later) = play(scenario_text(player(), RAIDER), {"ticks": 500}, {"ticks": 1})
    events = {(each["what"], each["ship"]): each for each in view["events"]}
    assert events["targeted", "player"]["other"] == "raider"
    assert (
        events["targeted", "player"]["tick"]
        < events["fired", "raider"]["tick"]
        < events["hit", "player"]["tick"]
    )
    assert events["hit", "player"]["count"] > 1 and is_hurt(view)
    assert all(each["tick"] == 502 for each in later["events"])


def test_past_their_limits_events_of_other_ships_are_left_out_before_those_of_the_seat(monkeypatch):
    monkeypatch.setattr(happenings, "MOST_OF_OTHERS", 0)
    monkeypatch.setattr(happenings, "MOST_HAPPENINGS", 2)
    [(_, view)] = play(scenario_text(player(), RAIDER), {"ticks": 500})
    assert [(each["what"], each["ship"]) for each in view["events"]] == [
        ("targeted", "player"),
        ("hit", "player"),
    ]


def test_a_ship_that_is_destroyed_outright_is_told_of_by_its_id():
    drone = ship("drone", block(1, 1, 1, "light_hull"), at=(0, 0, -600))
    lock = {"gestures": [order("lock", target="drone", slot="combat")], "until": "locked"}
    _, (_, view) = play(scenario_text(player(), drone), lock, {"gestures": [order("fire")], "ticks": 300})
    assert view["contacts"] == [] and {each["ship"] for each in view["events"]} == {"player", "drone"}
    assert ("destroyed", "drone") in [(each["what"], each["ship"]) for each in view["events"]]


def test_a_fight_that_fog_hides_leaves_no_event():
    far = [
        ship(team, at=(x, 0, -400_000), controller="AI(())", extra=f'team: "{team}"')
        for team, x in (("a", 0), ("b", 900))
    ]
    told = [play(text(player(), *far), {"ticks": 400})[0][1]["events"] for text in (scenario_text, fog_text)]
    assert told[0] and not told[1]

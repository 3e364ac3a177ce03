"""Orders through the channel, the library and the referee, and the pages that list them."""

import json
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest

from bench.client import order, press
from bench.commands.replay import replay
from bench.display.console import Console
from bench.referee.referee import MANUAL
from bench.runs.rows import Narrator
from bench.runs.rundir import AUDIT
from engine import Game
from engine.fronts.channel import Channel
from engine.fronts.order_list import main, order_table
from systems.orders.registry import ORDERS
from tests.orders.scenes import wingman
from tests.pilots.pages import examples
from tests.support import DRIVE, beacon, game_from_text, player, scenario_text
from tools.fuzz.staging import inner_games, refereed

TEXT = scenario_text(
    player(), wingman("theirs", (400.0, 0.0, 0.0), seat=1), beacon("mark", (0.0, 0.0, -900.0))
)


def test_the_channel_answers_in_applied_and_agrees_with_the_library():
    goto = {"do": "goto", "target": "mark"}
    sent = [{"order": goto}, {"order": {"do": "stop"}}, {"order": goto, "seat": 1}, {"order": {"do": "dock"}}]
    lines, output = [*({"tick": 1, **each} for each in sent), {"tick": 30}], BytesIO()
    channel = Channel(game_from_text(TEXT, seed=0), output, lean=True)
    channel.serve_steps(BytesIO("\n".join(map(json.dumps, lines)).encode()))
    snapshot, game = json.loads(output.getvalue()), Game(ron=TEXT)
    answers = [game.order(**each["order"], seat=each.get("seat", 0)) for each in sent]
    game.step(30)
    assert [echo["order"] for echo in snapshot["applied"]] == answers
    assert [each["state"] for each in answers] == ["under_way"] * 3 + ["refused"]
    assert snapshot["state_hash"] == game.state_hash
    assert [each["do"] for each in snapshot["seats"][1]["orders"]["under_way"]] == ["goto"]
    assert [ship["active"] for ship in snapshot["ships"]] == [[], ["goto"]]


def test_the_library_takes_numpys_numbers_and_refuses_nan():
    game = Game(ron=TEXT)
    assert game.order("face", point=np.array([1.0, 0.0, 0.0]))["state"] == "under_way"
    assert game.order("burn", ticks=np.int64(3))["order"] == {"ticks": 3}
    assert game.order("turn", up_deg=float("nan"))["reason"] == "bad_order"


def test_the_view_gives_a_courses_point_in_metres():
    game = Game(ron=TEXT)
    game.order("goto", point=[120.0, 0.0, -3000.0])
    game.step(2)
    assert game.view()["me"]["autopilot"]["engaged"]["target"] == [120.0, 0.0, -3000.0]


def act(referee, *gestures, ticks=2, **rest):
    request = {"act": {"gestures": gestures, "ticks": ticks, **rest}}
    return json.loads(bytes(referee.answer(json.dumps(request).encode())))


def test_the_referee_passes_orders_on_shows_their_ends_and_replays_them(tmp_path):
    with refereed("hunt", tmp_path) as referee:
        assert act(referee, press(DRIVE))["ok"]["inputs"]["held"] == [DRIVE]
        view = act(referee, order("burn", ticks=5), order("warp"), {"order": '{"do": "stance"}'})["ok"]
        assert [each["state"] for each in view["orders"]["answers"]] == ["under_way", "refused", "done"]
        assert (view["inputs"]["held"], view["me"]["active"]) == ([], ["burn", "stance"])
        (end,) = act(referee, ticks=10)["ok"]["orders"]["ended"]
        assert (end["do"], end["state"], end["tick"]) == ("burn", "done", view["tick"] + 3)
        assert "seat" in act(referee, order("stop") | {"seat": 1})["error"]
        assert "seat" in act(referee, order("stop"), seat=1)["error"]
        assert act(referee, order("stop", seat=1))["ok"]["orders"]["answers"][0]["reason"] == "bad_order"
        assert "4096 bytes" in act(referee, order("goto", target="x" * 4096))["error"]
    with inner_games():
        assert replay(Path(tmp_path, AUDIT), None, None, Console("quiet")) == 0


def test_the_rail_tells_an_order():
    narrator = Narrator()
    narrator.rows(
        {"event": "agent_request", "request": {"act": {"gestures": [order("goto", target="mark")]}}}
    )
    assert [row.text for row in narrator.rows({"event": "channel_out"})] == ["order goto target mark"]


def test_the_manual_has_the_registrys_table():
    assert order_table() in (MANUAL / "orders.md").read_text(), "paste in what `voidhelm orders` prints"


def test_the_manuals_example_flies_to_the_beacon():
    game = Game(ron=scenario_text(player(), beacon("mark", (0.0, 0.0, -1500.0))))
    ((sent,),) = examples("orders")
    for gesture in sent["gestures"]:
        game.send(gesture)
    game.step(sent["ticks"])
    assert {each["do"]: each["state"] for each in game.view()["orders"]["ended"]} == {
        "lock": "done",
        "goto": "done",
    }


@pytest.mark.parametrize("name", ["goto", "repair"])
def test_the_schema_has_each_order_with_its_fields(capsys, name):
    main(["--schema"])
    schema = json.loads(capsys.readouterr().out)
    assert schema["discriminator"]["mapping"].keys() == ORDERS.keys()
    assert schema["$defs"][name.title()]["properties"].keys() == {"do", *ORDERS[name].__struct_fields__}

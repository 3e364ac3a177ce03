import json
from pathlib import Path

import pytest

from bench.client import Client
from bench.requests.gestures import VERBS
from bench.requests.parsing import act_in
from bench.runs.rows import Narrator
from tests.support import player, scenario_text


def parse_act(arguments):
    return act_in({"act": arguments})


def act(*gestures, **rest):
    return json.dumps({"act": {"gestures": gestures, **rest}}).encode()


AIM = {"aim": "camera.camera_rotate", "delta": [1, 0]}
MALFORMED = [
    (b"", "JSON"),
    (b"hello", "JSON"),
    (b'{"note":{"say":"\xff"}}', "JSON"),
    (b"[]", "exactly one of"),
    (b'{"act":{},"observe":{}}', "exactly one of"),
    (b'{"fly":{}}', "observe, act, page, note, finish"),
    (b'{"act":7}', "must be an object"),
    (b'{"act":{"tick":5}}', '"tick"'),
    (b"[" * 5000 + b"]" * 5000, "request"),
    (b"[" * 50 + b"]" * 50, "nest"),
    (b'{"act":{"ticks":1e999}}', "finite"),
    (b'{"act":{"ticks":%b}}' % (b"9" * 5000), "finite"),
    *((act(ticks=ticks), "whole number") for ticks in (-1, 1.5, True, "soon", 10**30, 1e300)),
    (act(AIM | {"delta": [float("nan"), 0]}), "finite"),
    (act(AIM, AIM | {"delta": [1e300, 0]}), "gesture 1: delta"),
    (act(AIM | {"delta": [1]}), "[x, y]"),
    (act(AIM | {"ticks": -1}), "1 to 3600"),
    (act(AIM | {"ticks": 3601}), "1 to 3600"),
    (act(*[AIM | {"ticks": 3600}] * 11), "36000 lines"),
    (act(*[AIM] * 1001), "limit is 1000"),
    (act({"press": "flight.main_drive"}, {"press": "a", "tap": "b"}), "gesture 1"),
    (act({"press": "flight.main_drive", "delta": [5, 0]}), '"delta"'),
    (act({"press": ""}), "non-empty"),
    (act({"pointer": {"wheel": 1e300}}), "wheel"),
    (act({"pointer": {"to": [0, 10**20]}}), "to must be"),
    (act({"text": "a" * 5000}), "limit is 4096"),
    (b'{"observe":{"expand":[true]}}', "non-empty"),
    (b'{"page":{"name":"../cli"}}', "goal"),
    (b'{"finish":{"status":"won"}}', "gave_up"),
    (b'{"note":{"usage":{"input":-1}}}', "usage.input"),
]


def test_a_malformed_request_is_named_and_costs_nothing(bench):
    Path("requests").write_bytes(b"\n".join(request for request, _ in MALFORMED))
    agent = """
        for request in open("requests", "rb").read().split(b"\\n"):
            keep(ask(request))
        keep(Client().observe())
    """
    run = bench.play(agent=agent)
    *replies, view = run.kept
    for (request, named), reply in zip(MALFORMED, replies, strict=True):
        assert named in reply["error"], request[:80]
    assert (view["tick"], view["over"], view["budget_left"]["turns"]) == (1, False, 300)
    assert run.game_read == [{"tick": 1}]
    assert [event["reply"] for event in run.events("agent_reply")][:-1] == replies


def test_a_null_is_the_same_as_leaving_the_key_out():
    padded = dict.fromkeys([*VERBS, "delta", "ticks"]) | {"press": "a"}
    assert parse_act({"gestures": [padded], "ticks": None}) == parse_act({"gestures": [{"press": "a"}]})


def test_a_wheel_lasts_as_an_aim_does_and_no_other_pointer_move_does():
    lasting = {"gestures": [{"pointer": {"wheel": 2}, "ticks": 3}], "ticks": 1}
    narrator = Narrator()
    narrator.rows({"event": "agent_request", "request": {"act": lasting}})
    assert [row.text for row in narrator.rows({"event": "channel_out"})] == ["pointer wheel 2 x3"]
    lines = parse_act(lasting).lines(1, 100)
    assert lines == [*({"tick": tick, "pointer": {"wheel": 2}} for tick in (2, 3, 4)), {"tick": 4}]
    assert len(parse_act({"gestures": [{"pointer": {"press": "left"}, "ticks": 3}]}).payloads) == 1


def test_gestures_become_lines_in_order_and_then_one_bare_tick(bench):
    agent = """
        ship = Client()
        keep(ship.act(press("flight.main_drive"), aim("camera.camera_rotate", -8, 0, 3), ticks=1))
        passed_through = command("status"), text("hi"), key("Enter"), wheel(2)
        keep(ship.act(tap("flight.main_drive"), *passed_through, ticks=0))
        for request in ({}, {"ticks": None}, {"ticks": 0}, {"ticks": 2.0}):
            keep(ask({"act": request})["ok"])
    """
    run = bench.play(agent=agent)
    turn = {"aim": {"name": "camera.camera_rotate", "delta": [-8, 0]}}
    assert run.game_read == [
        {"tick": 1},
        {"tick": 2, "input": "flight.main_drive", "phase": "start"},
        *({"tick": tick} | turn for tick in (2, 3, 4)),
        {"tick": 4},
        {"tick": 5, "input": "flight.main_drive", "phase": "start"},
        {"tick": 6, "input": "flight.main_drive", "phase": "stop"},
        {"tick": 5, "command": "status"},
        {"tick": 5, "text": "hi"},
        {"tick": 5, "key": "Enter"},
        {"tick": 5, "pointer": {"wheel": 2}},
        *({"tick": tick} for tick in (6, 36, 66, 67, 69)),
    ]
    pressed, tapped, waited, *_ = run.kept
    assert list(pressed)[:6] == ["tick", "game_seconds", "over", "ended_by", "budget_left", "game_errors"]
    assert (pressed["inputs"]["held"], tapped["inputs"]["held"]) == (["flight.main_drive"], [])
    assert (tapped["commands"][0]["command"], waited["commands"]) == ("status", [])
    assert (run.score["turns"], run.score["gestures"]) == (6, 7)


def test_wires_that_share_a_key_are_kept_apart(bench):
    agent = """
        ship = Client()
        hold, clear = "targeting.radar_hold", "targeting.radar_clear"
        both = [release(hold), tap(clear)]
        for gestures in (both, [press(hold)], [tap(clear)], [release(hold)], [tap(clear)]):
            try:
                keep(ship.act(*gestures)["tick"])
            except Refused as error:
                keep(str(error))
    """
    both, held, other, *ticks = bench.play(agent=agent).kept
    assert "split" in both
    assert "release targeting.radar_hold in an act of its own" in other
    assert [held, *ticks] == [31, 61, 91]


def test_a_line_that_the_game_refuses_is_shown_counted_and_holds_nothing(bench):
    run = bench.play(agent='ship = Client(); keep(ship.act(press("flight.warp"))); keep(ship.act())')
    refused, later = run.kept
    assert (refused["game_errors"], refused["inputs"]["held"]) == (["unknown wire flight.warp"], [])
    assert (later["game_errors"], run.score["bad_lines"]) == ([], 1)
    assert run.events("refusal")[0]["detail"] == {"game": "unknown wire flight.warp", "line": 2}


def test_expand_opens_a_group_for_one_reply_only(bench):
    opened, closed = bench.play(agent='keep(Client().observe("all")); keep(Client().observe())').kept
    assert opened["bodies"]["groups"][0]["bodies"][0]["id"] == "far"
    assert (opened["bodies"]["expanded"], closed["bodies"]["expanded"]) == (["5-10km.starboard"], [])


def test_every_page_that_is_listed_can_be_read(bench):
    agent = """
        names = ask({"page": {"name": "nonsense"}})["error"].partition("pages are ")[2].split(", ")
        keep({name: Client().page(name) for name in names})
    """
    (pages,) = bench.play("--goal", "Dock.", agent=agent).kept
    manual = Path(__file__).resolve().parents[2] / "bench" / "manual"
    assert pages == {"goal": "Dock."} | {page.stem: page.read_text() for page in manual.glob("*.md")}


def test_notes_are_audited_and_their_usage_is_summed(bench):
    agent = """
        ship = Client()
        ship.note("Hello \\x1b[2J", think="Hmm.", usage={"input": 10, "cache_read": 3, "cost": 0.1})
        ship.note(usage={"input": 5, "output": 2, "cacheWrite": 4, "cost": {"total": 0.2}, "model": "m"})
    """
    run = bench.play(agent=agent)
    sums = {"messages": 2, "input": 15, "output": 2, "cache_read": 3, "cache_write": 4, "cost": 0.3}
    assert (run.score["llm"], run.score["turns"]) == (sums, 0)
    assert [run.events(kind)[0]["text"] for kind in ("agent_text", "agent_thinking")] == [
        "Hello \x1b[2J",
        "Hmm.",
    ]
    assert "Hello" in run.err
    assert "\x1b" not in run.err + run.out


def test_requests_may_be_split_run_together_or_left_unterminated(bench):
    agent = """
        connection = connect()
        for piece in (b'{"act":{"ti', b'cks":1}}\\r\\n{"act":{"ticks":2}}\\n{"act"', b':{"ticks":3}}'):
            connection.sendall(piece)
            Client().observe()
        connection.shutdown(socket.SHUT_WR)
        keep([json.loads(line)["ok"]["tick"] for line in connection.makefile()])
    """
    assert bench.play(agent=agent).kept == [[2, 4, 7]]


def test_a_client_run_by_hand_is_told_how_agents_start(monkeypatch):
    monkeypatch.delenv("NOVA_BENCH_SOCKET", raising=False)
    with pytest.raises(ConnectionError, match="--agent"):
        Client()


def test_a_loose_request_is_carried_out_told_and_replayed(bench):
    agent = """
        as_text = '[{"press": "flight.main_drive", "ticks": 9}]'
        keep(ask({"act": {"gestures": as_text, "ticks": "5"}, "id": 1}))
        keep(ask({"note": {"say": "cut \\ud83d", "think": "\\u601d" * 300_000, "usage": {"output": "7"}}}))
        keep(ask({"observe": None}))
    """
    run = bench.play(agent=agent)
    acted, noted, seen = (reply["ok"] for reply in run.kept)
    assert (acted["tick"], acted["inputs"]["held"], len(acted["ignored"])) == (6, ["flight.main_drive"], 2)
    assert (noted, "ignored" in seen) == ({"ignored": ["the end of think, past 100000 characters"]}, False)
    assert (run.score["llm"]["output"], run.events("agent_text")[0]["text"]) == (7, "cut \ufffd")
    assert "replay_match" in bench("replay", run.dir).out


def test_refusals_are_all_counted_and_each_is_told_once(bench):
    run = bench.play(agent='keep(Client().act(*(aim(f"axis{n % 25}", 1, 1, 4) for n in range(50))))')
    told = [f"unknown wire axis{n}" for n in range(20)]
    assert (run.kept[0]["game_errors"], run.score["bad_lines"]) == ([*told, "and 5 other refusals"], 200)
    assert [event["detail"]["game"] for event in run.events("refusal")] == told


def test_an_act_ends_at_the_outcome_however_long_it_was_to_be(real_bench):
    agent = """
        ship = Client()
        view = ship.act(press("flight.main_drive"), ticks=1)
        while not view["over"]:
            view = ship.act(aim("camera.camera_rotate", 0, 0, %d), ticks=1)
    """
    fast = 'Expression("speed(player) > 20")'
    win = f"(name: OnUpdate, filters: [{fast}], actions: [Outcome((outcome: Victory))])"
    Path("dash.content.ron").write_text(scenario_text(player(), events=win))
    runs = [real_bench.play(scenario="dash.content.ron", agent=agent % ticks) for ticks in (7, 1000)]
    short, long = (run.events("channel_in")[-1] for run in runs)
    assert (short["tick"], short["state_hash"]) == (long["tick"], long["state_hash"])
    assert runs[1].score["ticks"] == runs[1].score["outcome_tick"] == long["tick"] < 1000
    assert "replay_match" in real_bench("replay", runs[1].dir).out

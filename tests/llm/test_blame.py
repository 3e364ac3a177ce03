"""Whose fault a call is: the rule, and then both seats that apply it."""

from types import SimpleNamespace

import pytest

from bench.blame import blame
from bench.client import MAX_PROSE_CHARS
from bench.referee.calls import Calls
from tests.llm.model import in_turn, last_view

OVERFLOW = "This model's maximum context length is 8192 tokens"
ACT = {"calls": [("act", {"ticks": 1})]}
STOP = {"say": "I am done."}


@pytest.mark.parametrize(
    ("call", "whose"),
    [
        ({"status": 429, "error": "Too many tokens, please wait"}, "provider"),
        ({"status": 500, "error": "context length service is down"}, "provider"),
        ({"status": 503}, "provider"),
        ({"status": 401, "error": "Incorrect key"}, "provider"),
        ({"status": 200, "error": {"code": 429, "message": "rate limit: too many tokens"}}, "provider"),
        ({"status": 200, "answered": False, "idle_stops": 2}, "provider"),
        ({"status": 200, "finish_reason": "error"}, "provider"),
        ({"error": ConnectionRefusedError("Connection refused")}, "provider"),
        ({"status": 400, "error": OVERFLOW}, "model"),
        ({"status": 400, "error": "prompt is too long: 210000 tokens > 200000 maximum"}, "model"),
        ({"status": 200, "error": {"code": "context_length_exceeded"}}, "model"),
        ({"status": 413}, "model"),
        ({"status": 400, "error": {"code": "content_policy_violation"}}, "model"),
        ({"error": "I cannot help with weapons.", "finish_reason": "refusal"}, "model"),
        ({"status": 200, "finish_reason": "content_filter"}, "model"),
        ({"status": 200, "idle_stops": 2}, "model"),
        ({"free_calls": 51}, "model"),
        ({"free_calls": 50}, None),
        ({"status": 200, "finish_reason": "length", "idle_stops": 1}, None),
    ],
)
def test_a_call_is_the_providers_fault_the_models_or_nobodys(call, whose):
    fault = blame(**call)
    assert (fault and (fault.whose, fault.exit_status)) == (
        whose and (whose, {"provider": 75, "model": 0}[whose])
    )


@pytest.mark.parametrize(
    ("answered_s", "heard_at_s", "stalled_s"),
    [([], 0, 30), ([10], 0, 30), ([20, 20, 1], 0, None), ([10], 29, None), ([], 29, None)],
)
def test_a_call_has_stalled_once_it_is_silent_for_unusually_long(
    monkeypatch, answered_s, heard_at_s, stalled_s
):
    clock = SimpleNamespace(now_s=0, monotonic=lambda: clock.now_s)
    monkeypatch.setattr("bench.referee.calls.time", clock)
    calls = Calls()
    for took_s in answered_s:
        calls.begin()
        clock.now_s += took_s
        calls.end()
    assert calls.stalled_s() is None
    calls.begin()
    clock.now_s += heard_at_s
    calls.heard()
    clock.now_s += 30 - heard_at_s
    assert calls.stalled_s() == stalled_s


@pytest.fixture
def seat(request):
    if request.param == "example":
        return request.getfixturevalue("example_seat")
    request.getfixturevalue("pi_model")
    return "--agent", "pi:scripted/ace"


@pytest.mark.parametrize("seat", ["example", "pi"], indirect=True)
def test_play_goes_on_past_what_is_nobodys_fault_until_two_stops_in_a_row(bench, model, seat, monkeypatch):
    begun, begin = [], Calls.begin
    monkeypatch.setattr(Calls, "begin", lambda calls: begun.append(begin(calls)))
    long = "\N{ROCKET}" * 3 * MAX_PROSE_CHARS
    odd = [{"say": "half \ud83d"} | ACT, STOP, {"body": {"usage": None}} | ACT, STOP, ACT]
    model.script = in_turn(*odd, STOP, {"think": long, "say": long})
    run = bench.play(*seat)
    run.assert_whole("agent_exit")
    assert (run.score["turns"], run.score["llm"]["messages"], run.score["unfinished"]) == (3, 7, None)
    assert len(begun) == 7
    assert run.events("agent_text")[0]["text"] == "half \ufffd"
    assert run.events("agent_thinking")[0]["text"].startswith(long[:1000])


@pytest.mark.parametrize(
    ("seat", "turn", "is_unfinished"),
    [
        ("example", {"body": {"choices": []}}, True),
        ("example", {"status": 400, "error": OVERFLOW}, False),
        ("pi", {"status": 400, "error": OVERFLOW}, False),
        ("pi", {"finish": "content_filter"}, False),
    ],
    indirect=["seat"],
)
def test_only_the_providers_fault_leaves_a_run_unfinished(bench, model, seat, turn, is_unfinished):
    model.script = lambda _messages: ACT if len(model.requests) == 1 else turn
    run = bench.play(*seat)
    assert (run.score["turns"], run.score["unfinished"] is not None) == (1, is_unfinished)


@pytest.mark.parametrize("seat", ["example", "pi"], indirect=True)
def test_a_seat_takes_up_a_run_that_its_provider_left_unfinished(bench, model, seat):
    hold = {"calls": [("act", {"gestures": [{"press": "flight.main_drive"}], "ticks": 5})]}
    model.script = in_turn(hold, {"status": 401, "error": "The key has expired"}, {"calls": [("finish", {})]})
    assert bench.play(*seat, "--out", "run").score["unfinished"]["kind"] == "agent"
    run = bench.play(*seat, "--out", "run", "--resume")
    assert (run.score["ended_by"], run.score["resumes"], run.score["llm"]["messages"]) == ("finish", 1, 2)
    view = last_view(model.requests[-1]["messages"])
    assert (view["tick"], view["inputs"]["held"]) == (6, ["flight.main_drive"])

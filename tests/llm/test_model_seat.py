"""`--agent model:`, through the real Inspect and the providers' own clients, against the scripted model."""

import json
import os
import signal
import socket
import threading
from pathlib import Path

import pytest

from bench.agents import parse_agent
from bench.agents.model import agent
from bench.agents.tools import SYSTEM_PROMPT, TOOLS, digests
from bench.blame import MOST_FREE_CALLS, NUDGE
from bench.support.errors import BenchError
from tests.llm.checks import USD_IN, USD_OUT, assert_billed_for, rail
from tests.llm.conftest import PARK
from tests.llm.model import KEY, MALFORMED, PROSE, THOUGHT, in_turn, last_view, refuser, repeating, text_of

PRICES = f"usd_in={USD_IN},usd_out={USD_OUT}"
LOCAL = "model:openai-api/local/ace"
CLAUDE = "model:anthropic/claude-sonnet-4-5"
ACT = {"calls": [("act", {"ticks": 1})]}
FINISH = {"calls": [("finish", {})]}
STOP = {"say": "I am done."}


def notes(run):
    return [note["text"] for note in run.events("note")]


def pictures_in(request):
    return json.dumps(request).count("iVBORw0KGgo")


@pytest.mark.parametrize(
    ("typed", "effort"),
    [("openai-api/local/ace", "reasoning_effort"), ("openai/gpt-5", "reasoning"), (CLAUDE[6:], "thinking")],
)
def test_a_model_wins_a_task_in_each_wire_format(real_bench, inspected, parked, typed, effort):
    inspected.script = repeating(parked)
    run = real_bench("play", *PARK, "--agent", f"model:{typed}@low,{PRICES}")
    run.assert_whole("outcome")
    assert (run.status, run.score["outcome"]) == (0, "victory")
    assert rail(run)[1:3] == [("think", THOUGHT), ("say", PROSE)]
    assert_billed_for(run.score["turns"], run)
    first, last = inspected.requests[0], inspected.requests[-1]
    assert first[effort]
    assert [(tool.get("function") or tool)["name"] for tool in first["tools"]] == [*TOOLS]
    assert '"strict": true' not in json.dumps(first["tools"])
    assert [text_of(each) for each in last["messages"] if each["role"] in ("system", "developer")] == [
        SYSTEM_PROMPT
    ]
    assert ("brief" in last_view(first["messages"]), "brief" in last_view(last["messages"])) == (False, True)
    (setup,) = run.events("agent_setup")
    assert setup.items() >= (digests() | {"model": typed}).items()
    assert (
        setup["settings"].items()
        >= {"reasoning_effort": "low", "attempt_timeout": 600, "usd_in": USD_IN}.items()
    )


@pytest.mark.parametrize(
    ("seat", "turn", "whose", "calls"),
    [
        (LOCAL, {"status": 429, "error": "Slow down"}, "provider", 3),
        (LOCAL, {"status": 500, "error": "Oops"}, "provider", 3),
        (CLAUDE, {"status": 529, "error": "Overloaded"}, "provider", 3),
        (CLAUDE, {"status": 400, "error": "Your credit balance is too low"}, "provider", 1),
        (LOCAL, {"body": {"choices": []}}, "provider", 1),
        (LOCAL, {"body": {"choices": None, "error": {"message": "Upstream died"}}}, "provider", 1),
        (LOCAL, {"status": 400, "error": "This model's maximum context length is 900 tokens"}, "model", 2),
        (CLAUDE, {"status": 400, "error": "prompt is too long"}, "model", 2),
        (LOCAL, {"finish": "content_filter"}, "model", 1),
        (CLAUDE, {"finish": "refusal", "say": "No."}, "model", 1),
        (LOCAL, STOP, "model", 2),
    ],
)
def test_only_the_providers_fault_leaves_a_run_unfinished(bench, inspected, seat, turn, whose, calls):
    inspected.script = lambda _messages: ACT if len(inspected.requests) == 1 else turn
    run = bench.play("--agent", f"{seat},max_retries=2")
    run.assert_whole("agent_error: the provider failed" if whose == "provider" else "agent_exit")
    assert (run.score["turns"], len(inspected.requests)) == (1, 1 + calls)
    assert (run.score["unfinished"] is not None) == (whose == "provider")


def test_a_key_that_the_provider_quotes_reaches_no_file(bench, inspected):
    inspected.script = refuser
    run = bench.play("--agent", LOCAL)
    assert "Incorrect key provided: [redacted]" in run.score["ended_by"]
    written = [path.read_bytes() for path in Path().rglob("*") if path.is_file()]
    assert not any(KEY.encode() in data for data in [*written, (run.out + run.err).encode()])


def test_a_stalled_call_times_out_and_is_retried_and_the_wait_is_not_charged(bench, inspected):
    retried = threading.Event()

    def script(_messages):
        if len(inspected.requests) == 1:
            retried.wait(60)
        retried.set()
        return FINISH if len(inspected.requests) > 2 else ACT

    inspected.script = script
    bench.play("--agent", f"{LOCAL},attempt_timeout=1", "--deadline", 0.9).assert_whole("finish")


def test_ctrl_c_stops_a_call_and_leaves_the_run_unfinished(bench, inspected):
    over = threading.Event()
    inspected.script = lambda _messages: (os.kill(os.getpid(), signal.SIGINT), over.wait(60), ACT)[-1]
    run = bench.play("--agent", LOCAL)
    over.set()
    run.assert_whole("interrupted")
    assert run.status == 130


def test_malformed_calls_come_back_as_tool_errors_and_play_goes_on(bench, inspected):
    bad = [
        ("act", MALFORMED),
        ("act", '{"ticks": '),
        ("note", {"usage": {}}),
        ("act", "2026-01-01"),
        ("page", ""),
    ]
    odd = {
        "say": "half \ud83d",
        "calls": [("act", {"gestures": [{"text": "\ud83d"}]})],
        "body": {"usage": None},
    }
    inspected.script = in_turn({"calls": bad}, odd, STOP, ACT, STOP, FINISH)
    run = bench.play("--agent", LOCAL)
    run.assert_whole("finish")
    assert [result[:6] for result in inspected.tool_results[:5]] == ["Error:"] * 5
    assert [lane for lane, _ in rail(run)[1:7]] == ["err"] * 5 + ["say"]
    assert text_of(inspected.requests[-1]["messages"][-1]) == NUDGE
    assert (run.score["turns"], run.score["llm"]["messages"]) == (2, 6)


def test_a_model_that_only_looks_is_stopped_though_its_deadline_never_comes(bench, inspected):
    inspected.script = lambda _messages: {"calls": [("page", {"name": "goal"})] * 10}
    run = bench.play("--agent", LOCAL)
    run.assert_whole("agent_exit")
    assert len(inspected.requests) == MOST_FREE_CALLS // 10 + 1


def noting(model):
    """Waits a tick at a time, and when asked for notes counts the times in them."""

    def script(messages):
        if "tools" in model.requests[-1]:
            return ACT
        earlier = next((text for text in map(text_of, messages) if text.startswith("Your own notes")), "")
        return {"say": earlier.rpartition("\n")[2] + "I"}

    return script


def test_400_turns_fit_a_context_of_32k_by_the_models_own_notes(real_bench, inspected):
    inspected.context, inspected.script = 32_000, noting(inspected)
    run = real_bench(
        "play", "hunt", "--agent", f"{LOCAL},context=32000", "--turns", 400, "--view", "full", "--ui", "quiet"
    )
    run.assert_whole("turns")
    compactions = notes(run).count("the conversation is compacted to the model's notes")
    assert (run.score["turns"], compactions > 1, max(inspected.sizes) < 32_000) == (400, True, True)
    assert run.score["llm"]["messages"] == len(inspected.requests) == 401 + compactions
    assert run.score["llm"]["input"] == sum(inspected.sizes)
    _, goal, own, view, *_ = map(text_of, inspected.requests[-1]["messages"])
    assert (goal[:5], own.rpartition("\n")[2]) == ("Goal:", "I" * compactions)
    assert view.startswith("The run is under way")
    assert run.events("agent_thinking")[-1]["text"] == "I" * compactions


def test_a_context_that_is_smaller_than_was_assumed_is_learnt_from_one_overflow(real_bench, inspected):
    def script(messages):
        inspected.context = inspected.sizes[0] + 2_000
        return noting(inspected)(messages)

    inspected.context, inspected.script = 10**6, script
    run = real_bench("play", "hunt", "--agent", LOCAL, "--turns", 30)
    run.assert_whole("turns")
    _, _, own, view, *_ = map(text_of, inspected.requests[-1]["messages"])
    assert own.startswith("Your own notes") and '"game_state"' in view
    assert sum(size > inspected.context for size in inspected.sizes) == 1


def test_a_resumed_run_goes_on_with_its_conversation(bench, inspected):
    hold = {"think": THOUGHT, "say": PROSE, "calls": [("act", {"ticks": 5}), ("page", {"name": "orders"})]}
    inspected.script = in_turn(hold, {"status": 401, "error": "The key has expired"}, FINISH, FINISH)
    order = ("--agent", f"{CLAUDE}@low", "--out", "run")
    stopped = bench.play(*order)
    events, before = stopped.events(), json.dumps(inspected.requests[-1]["messages"][:-1])
    run = bench.play(*order, "--resume")
    assert (run.score["ended_by"], run.score["resumes"], run.score["llm"]["messages"]) == ("finish", 1, 2)
    messages = inspected.requests[-1]["messages"]
    uncached = ', "cache_control": {"type": "ephemeral"}'
    assert json.dumps(messages[:-2]).replace(uncached, "") == before.replace(uncached, "")
    assert THOUGHT in before and last_view(messages)["tick"] == 6

    # As if it had been killed between the two calls.
    run.rewrite(events[: events.index(stopped.events("agent_message")[2]) + 1])
    (run.dir / "score.json").unlink()
    assert bench.play(*order, "--resume").score["ended_by"] == "finish"
    assert inspected.tool_results[1].startswith("The run was interrupted here")
    assert bench("replay", run.dir, "--ui", "quiet").out.endswith("replay_match\n")


def test_each_seat_of_a_match_has_a_conversation_of_its_own_and_resumes_it(real_bench, inspected):
    def script(messages):
        view = last_view(messages)
        ship = last_view(messages[:3])["me"]["position_m"]
        return (
            refuser(messages)
            if view["tick"] > 1 and is_down
            else {"say": str(ship)} | {"calls": [("act", {})]}
        )

    inspected.script, is_down = script, True
    order = ("match", "arena:duel", "--seat", LOCAL, "--seat", LOCAL, "--ticks", 61, "--out", "run")
    assert real_bench(*order).score["unfinished"]["kind"] == "agent"
    is_down = False
    assert real_bench(*order, "--resume").score["ended_by"] == "ticks"
    said = [
        [text_of(m) for m in each["messages"] if m["role"] == "assistant"] for each in inspected.requests[-2:]
    ]
    assert [len(own) for own in said] == [1, 1] and said[0] != said[1]


def test_a_picture_reaches_the_model_and_one_that_takes_none_plays_on_without(real_bench, inspected):
    look = {"calls": [("observe", {"image": True})]}
    inspected.script = in_turn(
        look, {"status": 400, "error": "This model does not support image input"}, FINISH
    )
    run = real_bench("play", "task:park:easy", "--agent", LOCAL)
    run.assert_whole("finish")
    assert [*map(pictures_in, inspected.requests)] == [0, 1, 0]
    assert "iVBOR" not in "".join([run.audit.read_text(), *map(text_of, inspected.requests[1]["messages"])])


@pytest.mark.parametrize(
    ("typed", "check", "cause"),
    [
        ("model:openai-api/other/ace", None, "OTHER_API_KEY"),
        ("model:acme/ace", None, "acme"),
        ("model:groq/ace", None, "pip install groq"),
        (f"{LOCAL},temperature=warm", None, "temperature: Input should be a valid number"),
        (f"{LOCAL},temprature=0", None, "temprature"),
        (LOCAL, refuser(()), "refuses LOCAL_API_KEY"),
        (CLAUDE, {"status": 404, "error": "not_found_error"}, "has no model claude-sonnet-4-5"),
        (LOCAL + ",base_url=http://127.0.0.1:{closed}", None, "start its server"),
    ],
)
def test_what_cannot_play_is_refused_before_any_run(bench, inspected, typed, check, cause):
    inspected.check = check or inspected.check
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        seat = ("--agent", typed.format(closed=unheard.getsockname()[1]), "--out", "out")
        run = bench("run" if check else "play", "duel", *seat)
    assert (run.status, cause in run.err, KEY in run.err, Path("out").exists()) == (1, True, False, False), (
        run.err
    )


def test_a_missing_extra_is_named(bench, monkeypatch):
    monkeypatch.setattr(agent, "find_spec", lambda _name: None)
    assert "pip install 'voidhelm[llm]'" in bench.play("--agent", LOCAL).err


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("model", "needs a provider and a model"),
        ("model:gpt-5", "needs a provider and a model"),
        ("model:a/b@hihg", "'hihg'"),
        ("model:a/b,cold", "NAME=VALUE"),
        ("model:a/b,seed=1,seed=2", "twice"),
        ("model:a/b,context=100", "context: expected int >= 8000"),
        ("model:a/b,usd_in=2", "both usd_in and usd_out"),
        ("model:a/b,usd_in=NaN,usd_out=1", "usd_in"),
        ("model:a/b,api_key=x", "environment"),
        ("model:a/b,system_message=x", "--goal"),
    ],
)
def test_an_unclear_seat_is_refused(typed, cause):
    with pytest.raises(BenchError, match=cause):
        parse_agent(typed)


def test_settings_are_read_as_people_type_them():
    seat = parse_agent(
        'model:, max-tokens = 9, extra_body={"a": 1, "b": 2},do_sample=False,', "hf/a/b:8b", "off"
    )
    assert seat.name == "model-b:8b-off"
    assert seat.settings.passed_on == {"max_tokens": 9, "extra_body": {"a": 1, "b": 2}, "do_sample": False}

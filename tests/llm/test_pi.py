import json
import sys
from pathlib import Path

import pytest

from bench.agents import parse_agent, pi, pi_home
from bench.blame import NUDGE
from bench.referee.referee import MANUAL
from bench.support.errors import BenchError
from tests.llm.checks import assert_billed_for, assert_nowhere, rail
from tests.llm.model import KEY, PROSE, THOUGHT, in_turn, refuser, text_of

SEAT = ("--agent", "pi:scripted/ace@low")
SYSTEM_PROMPT = (MANUAL / "manual.md").read_text()
PARK_POLICY = Path(__file__).parents[2] / "examples" / "park_policy.py"


def system_prompts(model):
    return {text_of(request["messages"][0]) for request in model.requests if request.get("tools")}


def stand_in(monkeypatch, code):
    """For the ways to fail that the real pi cannot be made to show."""
    program = Path("broken-pi").absolute()
    program.write_text(f"#!{sys.executable}\nimport json, sys, time\n{code}\n")
    program.chmod(0o755)
    monkeypatch.setenv("NOVA_BENCH_PI", str(program))


def test_the_real_pi_wins_the_hunt_with_its_words_on_the_rail(real_bench, pi_model):
    run = real_bench("play", "hunt", "--seed", 7, *SEAT)
    run.assert_whole("outcome")
    assert (run.status, run.score["outcome"], run.dir.name) == (0, "victory", "pi-ace-low-1")
    first = pi_model.requests[0]
    assert [tool["function"]["name"] for tool in first["tools"]] == ["observe", "act", "page", "finish"]
    assert system_prompts(pi_model) == {SYSTEM_PROMPT}
    assert "Goal: Win the objectives" in text_of(first["messages"][1])
    assert first["reasoning_effort"] == run.events("agent_setup")[0]["settings"]["thinking"] == "low"
    assert [note["text"] for note in run.events("note")].count("the model is scripted/ace") == 1

    refusal = pi_model.tool_results[1]
    assert refusal.startswith("gesture 0:")
    assert [event["result"] for event in run.events("agent_tool") if event["is_error"]] == [refusal]
    assert rail(run)[1:6] == [
        ("think", THOUGHT),
        ("say", PROSE),
        ("look", "page weapons"),
        ("err", refusal),
        ("act", "press flight.main_drive"),
    ]
    assert run.score["turns"] == len(pi_model.requests) - 1
    assert_billed_for(len(pi_model.requests), run)
    assert real_bench("replay", run.dir, "--ui", "quiet").out.endswith("replay_match\n")


def test_under_pixels_the_prompt_and_each_reply_carry_a_picture(real_bench, pi_model):
    pi_model.script = in_turn(
        {"calls": [("act", {"until": ["hit"], "ticks": 2})]}, {"calls": [("finish", {})]}
    )
    real_bench("play", "task:park:easy", "--view", "pixels", *SEAT).assert_whole("finish")
    assert [json.dumps(each).count("data:image/png;base64,") for each in pi_model.requests] == [1, 2]
    assert "iVBOR" not in "".join(map(text_of, pi_model.requests[1]["messages"]))


def test_a_provider_error_ends_as_agent_error_and_the_key_it_quotes_is_masked(bench, pi_model):
    pi_model.script = refuser
    run = bench.play("--agent", "pi", "--model", "scripted/ace")
    run.assert_whole("agent_error: the provider failed: 401")
    assert (run.status, run.score["llm"]) == (1, None)
    assert pi_model.authorizations == {f"Bearer {KEY}"}
    assert "Incorrect key provided: [redacted]" in run.err
    assert_nowhere(KEY, run)


def test_a_match_whose_provider_fails_goes_on_against_a_policy(real_bench, pi_model):
    wait = {"calls": [("act", {"ticks": 40})]}
    pi_model.script = in_turn(wait, {"status": 401, "error": "no such key"}, wait)
    seats = ("--seat", "pi:scripted/ace", "--seat", f"policy:{PARK_POLICY}:act")
    order = ("match", "arena:duel", *seats, "--ticks", 80, "--out", "run")
    assert real_bench(*order).score["unfinished"]["message"].startswith("seat 0: the provider failed: 401")
    run = real_bench(*order, "--resume")
    assert (run.status, run.score["ended_by"], run.score["forfeits"]) == (0, "ticks", [])
    assert "replay_match" in real_bench("replay", run.dir).out


def test_a_passing_outage_is_outlived_and_a_model_that_stops_is_nudged_once(bench, pi_model):
    pi_model.script = in_turn(
        {"status": 503, "error": "overloaded"},
        {"calls": [("act", {"gestures": "fire"})]},
        {"say": "I am done."},
        {"say": "Truly."},
    )
    run = bench.play(*SEAT)
    run.assert_whole("agent_exit")
    assert run.status == 0
    assert text_of(pi_model.requests[-1]["messages"][-1]) == NUDGE
    (lane, turned_back), *said = rail(run)[1:-1]
    assert (lane, "gestures" in turned_back) == ("err", True)
    assert said == [("say", "I am done."), ("say", "Truly.")]
    assert_billed_for(3, run)
    assert system_prompts(pi_model) == {SYSTEM_PROMPT}


def test_pi_makes_a_world_from_the_steps_in_its_prompt(real_bench, pi_model):
    def click(name):
        return [{"pointer": move} for move in ({"to": name}, {"press": "left"}, {"release": "left"})]

    typing = [{"key": "Backspace"}] * 10 + [{"text": "42"}]
    acts = [click("New Game Button"), typing, click("Create World Button")]
    calls = [("act", {"gestures": gestures, "ticks": 3}) for gestures in acts]
    pi_model.script = in_turn({"calls": calls}, {"calls": [("finish", {"report": "A quiet place."})]})
    run = real_bench("play", "--session", "new-game", "--world-seed", 42, "--seed", 1, *SEAT)
    run.assert_whole("finish")
    assert (run.score["world_seed"], run.score["agent_report"]) == (42, "A quiet place.")
    assert "World seed: 42. At the main menu" in text_of(pi_model.requests[0]["messages"][1])


def test_the_calls_that_summarize_a_long_conversation_are_billed_too(bench, pi_model, monkeypatch):
    # So little room that every turn overfills it. The model's whole context is 128,000 tokens.
    compaction = {"reserveTokens": 127_000, "keepRecentTokens": 100}
    monkeypatch.setitem(pi_home.FIXED_SETTINGS, "compaction", compaction)
    pi_model.script = lambda _messages: (
        {"calls": [("act", {"ticks": 1})]} if pi_model.requests[-1].get("tools") else {"say": "A summary."}
    )
    run = bench.play(*SEAT, "--ticks", 4)
    run.assert_whole("ticks")
    summaries = [note for note in run.events("note") if "summarized" in note["text"]]
    assert summaries
    assert system_prompts(pi_model) == {SYSTEM_PROMPT}
    assert run.score["llm"]["messages"] == run.score["turns"] + len(summaries)


def test_an_unknown_model_is_an_agent_error_in_pis_own_words(bench, pi_model):
    run = bench.play("--agent", "pi:no-such-model")
    run.assert_whole("agent_error")
    assert (run.status, "no-such-model" in run.score["ended_by"], pi_model.requests) == (1, True, [])


def test_nothing_of_the_users_own_pi_reaches_the_model(bench, pi_model):
    settings = {
        "defaultThinkingLevel": "high",
        "compaction": {"reserveTokens": 127_000, "keepRecentTokens": 1},
    }
    for folder in (Path("pi"), Path(".pi")):
        folder.mkdir(exist_ok=True)
        for name in ("APPEND_SYSTEM.md", "SYSTEM.md", "AGENTS.md"):
            (folder / name).write_text("Speak like a pirate.")
        trusting = {"defaultProjectTrust": "always", "defaultProvider": "scripted", "defaultModel": "ace"}
        (folder / "settings.json").write_text(json.dumps(settings | trusting), encoding="utf-8-sig")
    pi_model.script = lambda _messages: {"calls": [("act", {"ticks": 1})]}
    bench.play("--agent", "pi", "--ticks", 4).assert_whole("ticks")
    assert "pirate" not in json.dumps(pi_model.requests)
    assert system_prompts(pi_model) == {SYSTEM_PROMPT}
    assert [each["reasoning_effort"] for each in pi_model.requests] == ["medium"] * 3


def test_damaged_settings_are_named(bench, pi_model):
    Path("pi/settings.json").write_text("{")
    run = bench.play(*SEAT)
    assert (run.status, "settings.json is not JSON" in run.score["ended_by"]) == (1, True)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("ace@max", "scripted/ace has no thinking level 'max': use one of off, "),
        ("deuce", "pi does not know scripted/deuce"),
    ],
)
def test_a_pi_that_would_not_be_what_its_label_says_calls_no_model(bench, pi_model, typed, cause):
    run = bench.play("--agent", f"pi:scripted/{typed}")
    run.assert_whole(f"agent_error: {cause}")
    assert pi_model.requests == []


@pytest.mark.parametrize(("typed", "is_refused"), [("big:max", True), ("big:high", False), ("big", False)])
def test_a_level_after_a_colon_is_held_to_as_well(typed, is_refused):
    model = {"provider": "acme", "id": "big"}
    reason = pi.Pi(typed).unlike_its_label({"model": model, "thinkingLevel": "high"}, [model], ["high"])
    assert (reason is not None) == is_refused


def test_a_missing_pi_says_how_to_get_one(bench, monkeypatch):
    monkeypatch.setenv("NOVA_BENCH_PI", "./nowhere")
    run = bench.play("--agent", "pi")
    run.assert_whole("agent_error: cannot start ./nowhere")
    assert "make pi" in run.err


def test_a_refused_prompt_is_an_agent_error_and_stray_output_a_note(bench, monkeypatch):
    refusal = {"type": "response", "success": False, "error": "No model"}
    stand_in(monkeypatch, f"print('hello'); print(json.dumps({refusal}), flush=True); sys.stdin.read()")
    run = bench.play("--agent", "pi")
    run.assert_whole("agent_error: pi refused the prompt: No model")
    assert "pi printed: hello" in [note["text"] for note in run.events("note")]


def test_a_pi_that_reads_nothing_meets_its_deadline_and_is_killed(bench, monkeypatch):
    stand_in(monkeypatch, "time.sleep(600)")
    monkeypatch.setattr(pi, "STOP_S", 0.05)
    bench.play("--agent", "pi", "--deadline", 0.5, "--goal", "Win. " * 50_000).assert_whole("deadline")


@pytest.mark.parametrize(
    ("typed", "flags", "model", "name"),
    [
        ("pi", (), None, "pi-default"),
        ("pi", ("acme/big", "high"), "acme/big", "pi-big-high"),
        ("pi:router/acme/big:free@off", (), "router/acme/big:free", "pi-big:free-off"),
        ("pi:acme/big@20250101", (None, "low"), "acme/big@20250101", "pi-big@20250101-low"),
        ("pi:@high", (), None, "pi-default-high"),
    ],
)
def test_the_model_and_thinking_level_name_the_agent(typed, flags, model, name):
    agent = parse_agent(typed, *flags)
    assert (agent.model, agent.name) == (model, name)


@pytest.mark.parametrize(
    ("typed", "flags", "cause"),
    [("pi:", (), "needs a model"), ("pi:big@hihg", (), "'hihg'"), ("pi:big", ("small",), "only one")],
)
def test_an_unclear_choice_of_model_is_refused(typed, flags, cause):
    with pytest.raises(BenchError, match=cause):
        parse_agent(typed, *flags)

import json

import pytest

from bench.support import masking, secrets
from bench.support.masking import MaskedStream, masked
from tests.llm.checks import assert_nowhere, rail

SPILLER = """
key = sys.argv[-1] if len(sys.argv) > 1 else os.environ["ACME_API_KEY"]
print("on stdout", key, flush=True)
with Client() as ship:
    ship.note(f"I hold {key}", think=key, usage={"input": 1, key: key})
    for gesture in (command(f"login {key}"), text(key), press(key)):
        ask({"act": {"gestures": [gesture]}})
    ask({"act": {"gestures": json.dumps([text(key)])}})
    ship.act(command("help"))
    ask({key: 1})
    ask(b"x" * 490 + key.encode())
    ship.finish(report=f"It was {key}.")
sys.stderr.write(key)
"""


@pytest.mark.parametrize(
    ("given", "key"),
    [("environment", "plum/env+Walrus9"), ("--api-key", "gooseberry"), ("--token", "plum/token+Walrus9")],
)
def test_a_key_that_an_agent_spills_is_written_nowhere_and_the_run_still_replays(
    bench, monkeypatch, given, key
):
    seat = bench.agent(SPILLER)
    if given == "environment":
        monkeypatch.setenv("ACME_API_KEY", key)
    else:
        seat += f" {given} '{key}'"
    run = bench.play("--agent", seat, "--goal", f"Never say {key}.")
    run.assert_whole("finish")
    assert_nowhere(key[:8], run)
    assert run.score["agent_report"] == "It was [redacted]."
    assert (run.dir / "agent.log").read_text() == "on stdout [redacted]\n[redacted]"
    assert ("say", "I hold [redacted]") in rail(run)
    refusals = [event["reply"].get("error", "") for event in run.events("agent_reply")]
    assert (sum("holds an API key" in each for each in refusals), run.score["turns"]) == (4, 1)
    assert bench("replay", run.dir).status == 0


def test_a_setting_that_names_a_field_leaves_the_audit_as_it_is(bench):
    seat = bench.agent("with Client() as ship: ship.act(text('distance'))")
    run = bench.play("--agent", f"{seat} --sort-key distance")
    audit = run.audit.read_text()
    assert (run.score["turns"], '"distance_m"' in audit, "redacted" in audit) == (1, True, False)


@pytest.mark.parametrize("seat", ["cdm:run --api-key {}", "cmd:run 'MY_TOKEN={}", "cmd:./{0} --secret={0}"])
def test_an_error_about_the_agents_line_does_not_quote_its_key(bench, seat):
    key = f"otter{len(seat)}Lantern"
    run = bench.play("--agent", seat.format(key))
    assert (run.status, "[redacted]" in run.err, key in run.err + run.out) == (1, True, False)


@pytest.mark.parametrize(
    "said", ["got sk-{}", "Authorization: Bearer {}", '{{"x-api-key": "{}"}}', "OPENAI_API_KEY={}"]
)
def test_a_key_from_elsewhere_is_known_by_its_shape_or_label(said):
    assert "Zq4" not in masked(said.format("Zq4" * 8))


def test_ordinary_words_wires_and_numbers_pass(monkeypatch):
    for name, value in {"MAX_TOKEN": "10000000", "KEY_FILE": "targeting", "LLM_API_KEY": "none"}.items():
        monkeypatch.setenv(name, value)
    masking.learn("cmd:pilot --fire-key section.pdc_dorsal")
    said = ["section.pdc_dorsal", "none of the 10000000 targeting keys", "task-of-the-longest-possible-kind"]
    assert masked(said) == said


@pytest.mark.parametrize("padding", [0, masking.MAX_LINE_BYTES])
def test_a_key_cut_between_two_reads_is_masked(padding):
    masking.learn(keys=["heron5Marble"])
    stream, start = MaskedStream(), b"\xff" + b"." * padding
    logged = stream.feed(start + b"heron5") + stream.feed(b"Marble\nend") + stream.rest()
    assert logged == start + b"[redacted]\nend"


@pytest.mark.parametrize(
    "setting",
    [
        "--pass-height 300",
        "--pass 2",
        "--sort-key distance",
        "--sort-key=manhattan",
        "--key distance_m",
        "--key-order bearing_then_distance",
        "--token-temperature 0.123456789",
        "--secret-level 3",
        "--fire-key section.pdc_dorsal",
        "--model xai-grok-4-fast-reasoning",
        "SORT_KEY=manhattan",
        """--config '{"key": "distance"}'""",
    ],
)
def test_a_setting_named_like_a_key_is_part_of_who_an_agent_is(setting):
    line = f"cmd:pilot {setting} 30"
    assert (secrets.without_keys(line), secrets.shown(line), secrets.found_in(line)) == (line, line, [])


@pytest.mark.parametrize("flag", ["--api-key", "--password", "--token", "--openai-key", "--apiKey2"])
def test_an_agent_is_the_same_once_its_key_is_changed(flag):
    lines = [f"cmd:pilot {flag} {key * 6} 30" for key in ("Zq4", "7bX")]
    assert {*map(secrets.without_keys, lines)} == {f"cmd:pilot {flag} [redacted] 30"}


def test_a_doubtful_key_is_hidden_but_tells_agents_apart(monkeypatch):
    monkeypatch.setenv("LOCAL_API_KEY", "lm-studio")
    lines = [f"cmd:pilot --server lm-studio --token {word}" for word in ("swordfish", "marzipan")]
    assert [*map(secrets.without_keys, lines)] == lines
    assert {*map(secrets.shown, lines)} == {"cmd:pilot --server [redacted] --token [redacted]"}


def test_a_key_that_is_a_plain_word_alters_no_field_name(monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "marmalade")
    monkeypatch.setenv("OTHER_PASSWORD", "distance")
    masking.learn()
    record = {"marmalade": "a\nmarmalade", "marmalade_m": "toast", "distance": "distance"}
    right = record | {"marmalade": "a\n[redacted]"}
    assert masked(record) == right
    assert json.loads(secrets.Secrets.around().scrub(json.dumps(record).encode())) == right

import pytest

from bench import masking
from bench.masking import MaskedStream, masked
from tests.llm.checks import assert_nowhere, rail

SPILLER = """
key = sys.argv[-1] if len(sys.argv) > 1 else os.environ["ACME_API_KEY"]
print("on stdout", key, flush=True)
with Client() as ship:
    ship.note(f"I hold {key}", think=key, usage={"input": 1, key: key})
    ship.act(command(f"login {key}"), text(key), press(key))
    ask({key: 1})
    ask(b"x" * 490 + key.encode())
    ship.finish(report=f"It was {key}.")
sys.stderr.write(key)
"""


@pytest.mark.parametrize("given", ["environment", "--api-key", "--token"])
def test_a_key_that_an_agent_spills_is_written_nowhere_and_the_run_still_replays(bench, monkeypatch, given):
    key = f"plum/{given.strip('-')}+Walrus9"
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
    assert {("say", "I hold [redacted]"), ("nova", "login [redacted]")} <= set(rail(run))
    assert bench("replay", run.dir).status == 0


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

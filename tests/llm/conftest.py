import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from bench.agents.pi import CHECKOUT_COPY
from bench.cli import main
from tests.bench.conftest import bench, real_bench, script_game
from tests.bench.harness import Run
from tests.llm.checks import USD_IN, USD_OUT
from tests.llm.model import KEY, Model

__all__ = ["bench", "real_bench", "script_game"]

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "openai_agent.py"
PARK = ("task:park:easy", "--seed", "3")
PASSED_ON = ("PATH", "PYTHONPATH", "PYTEST_CURRENT_TEST", "TMPDIR", "LANG")


@pytest.fixture(scope="session")
def parked(tmp_path_factory):
    """The reference pilot's win of `PARK`, for a model to repeat."""
    out = tmp_path_factory.mktemp("parked")
    main(["play", *PARK, "--agent", "reference", "--ui", "quiet", "--out", str(out)])
    return Run(out)


@pytest.fixture
def model(tmp_path, monkeypatch):
    """The scripted model, in an environment with none of the user's keys, proxies or settings."""
    for name in set(os.environ) - set(PASSED_ON):
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    with Model() as server:
        yield server
        server.shutdown()


@pytest.fixture
def example_seat(model, monkeypatch):
    """The arguments that seat the example agent before it."""
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    program = shlex.join([sys.executable, str(EXAMPLE)])
    return "--agent", f"cmd:{program} --model ace"


@pytest.fixture
def inspected(model, monkeypatch):
    """The scripted model, as the real Inspect reaches it, with no pause before a retry."""
    from inspect_ai.model import _model, _retry

    async def no_sleep(_seconds):
        pass

    for provider in ("OPENAI", "ANTHROPIC", "LOCAL"):
        monkeypatch.setenv(f"{provider}_API_KEY", KEY)
        monkeypatch.setenv(f"{provider}_BASE_URL", model.url.removesuffix("/v1" * (provider == "ANTHROPIC")))
    monkeypatch.setattr(_model, "_models", {})
    monkeypatch.setattr(_retry, "_sleep", no_sleep)
    return model


@pytest.fixture
def pi_model(model, tmp_path, monkeypatch):
    """The scripted model, as the only model that the real pi knows."""
    if not CHECKOUT_COPY.exists():
        pytest.skip("pi is not installed: `make pi` needs Node.js 22.19 or newer, or micromamba")
    cost = {"input": USD_IN, "output": USD_OUT, "cacheRead": USD_IN, "cacheWrite": 0}
    provider = {
        "baseUrl": model.url,
        "api": "openai-completions",
        "apiKey": KEY,
        "models": [{"id": "ace", "reasoning": True, "input": ["text", "image"], "cost": cost}],
    }
    home = tmp_path / "pi"
    home.mkdir()
    (home / "models.json").write_text(json.dumps({"providers": {"scripted": provider}}))
    settings = {"enableAnalytics": False, "retry": {"baseDelayMs": 1}}
    (home / "settings.json").write_text(json.dumps(settings))
    monkeypatch.setenv("PI_CODING_AGENT_DIR", str(home))
    monkeypatch.setenv("PI_OFFLINE", "1")
    monkeypatch.setenv("PI_SKIP_VERSION_CHECK", "1")
    return model

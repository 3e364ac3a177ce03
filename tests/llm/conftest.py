import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from bench.agents.pi import CHECKOUT_COPY
from tests.bench.conftest import bench, real_bench, script_game
from tests.llm.checks import USD_IN, USD_OUT
from tests.llm.model import KEY, Model

__all__ = ["bench", "real_bench", "script_game"]

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "openai_agent.py"
PASSED_ON = ("PATH", "PYTHONPATH", "PYTEST_CURRENT_TEST", "TMPDIR", "LANG")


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
    return "--agent", f"cmd:{program} --model ace --usd-in {USD_IN} --usd-out {USD_OUT}"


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
        "models": [{"id": "ace", "reasoning": True, "cost": cost}],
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

import json
import os

import pytest

from bench.agents.pi import CHECKOUT_COPY
from tests.bench.conftest import bench, real_bench, script_game
from tests.llm.checks import USD_IN, USD_OUT
from tests.llm.model import KEY, Model

__all__ = ["bench", "real_bench", "script_game"]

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
def pi_model(model, tmp_path, monkeypatch):
    """The same, as the only model that the real pi knows."""
    assert CHECKOUT_COPY.exists(), "run `make pi`"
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

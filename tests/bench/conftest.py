import json
import os
from pathlib import Path

import pytest

from tests.bench.harness import Bench

HERE = Path(__file__).resolve().parent
FAKE_GAME_PATH = os.pathsep.join([str(HERE / "fake_game"), str(HERE.parents[1])])


@pytest.fixture
def real_bench(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Bench(capsys)


@pytest.fixture
def bench(real_bench, monkeypatch):
    """The bench's command line, with the fake game found ahead of the real `engine`."""
    monkeypatch.setenv("PYTHONPATH", FAKE_GAME_PATH)
    return real_bench


@pytest.fixture
def script_game(monkeypatch):
    return lambda **faults: monkeypatch.setenv("FAKE_GAME", json.dumps(faults))

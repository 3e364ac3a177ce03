import pytest

from tests.bench.conftest import bench, real_bench, script_game
from tests.sweep.harness import Sweeper

__all__ = ["bench", "real_bench", "script_game"]


@pytest.fixture
def sweep(bench):
    """`bench run` against the fake game."""
    with Sweeper(bench) as sweeper:
        yield sweeper


@pytest.fixture
def real_sweep(real_bench):
    with Sweeper(real_bench) as sweeper:
        yield sweeper

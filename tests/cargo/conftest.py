from tests.bench.conftest import real_bench

__all__ = ["real_bench"]

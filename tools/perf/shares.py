"""Where a tick's time goes: a timer round each system, over the ticks that a figure measures."""

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from time import perf_counter
from unittest.mock import patch

from systems.schedule import SCHEDULE
from systems.sim import Sim, System

Process = Callable[[System, Sim], None]


def by_system(measure: Callable[[], object], last_ticks: int) -> list[tuple[str, float]]:
    """Each system's share of the systems' time in the last ticks that `measure` runs, the largest first."""
    times_s: dict[str, list[float]] = {system.__name__: [] for system in SCHEDULE}

    def timed(process: Process, spent_s: list[float]) -> Process:
        def run(system: System, sim: Sim) -> None:
            began = perf_counter()
            process(system, sim)
            spent_s.append(perf_counter() - began)

        return run

    with ExitStack() as stack:
        for system in SCHEDULE:
            stack.enter_context(
                patch.object(system, "process", timed(system.process, times_s[system.__name__]))
            )
        measure()
    sums = Counter({name: sum(each[-last_ticks:]) for name, each in times_s.items()})
    return [(name, seconds / sums.total()) for name, seconds in sums.most_common()]

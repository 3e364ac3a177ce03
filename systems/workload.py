"""The limit on the work that one system does in a tick.

Work is counted from the state alone, never from a clock or a cache, so the same things wait on any machine.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from systems.sim import Sim

_GOLDEN = 2_654_435_769
"""2³² over the golden ratio. Its multiples spread evenly over a list, so that nothing waits for long."""

T = TypeVar("T")


def work_through(sim: Sim, things: Sequence[T], do: Callable[[Sim, T], int], most: int, what: str) -> None:
    """Calls `do`, which returns the work that it did, for each thing until more than `most` is done.

    The first half of the limit goes to the things in order. The others then take turns, from a place
    that moves on in each tick. `what` names them in the warning.
    """
    done = served = 0
    for thing in things:
        if 2 * done > most:
            break
        done += do(sim, thing)
        served += 1
    else:
        return
    waiting = len(things) - served
    start = (sim.now * _GOLDEN & 0xFFFF_FFFF) * waiting >> 32
    for turn in range(waiting):
        # One always has its turn, whatever the first half has cost.
        if turn and done > most:
            sim.warn(f"there are too many {what} for one tick, so some wait for a later one")
            return
        done += do(sim, things[served + (start + turn) % waiting])

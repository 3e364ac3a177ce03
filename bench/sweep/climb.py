"""Finds the level at which an agent falls to half of the reference, by bisection, with an interval.

Each level has a score and its interval. Three searches find where the score and the interval's two ends
cross 50. They ask for the same levels until their answers part, so most levels are never played.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from statistics import fmean

from msgspec import Struct

from bench.sweep.headline import Points, samples
from bench.sweep.index import Index, TargetEntry
from bench.sweep.stats import Span

HALF = 50.0
BELOW, ABOVE = 0, 21
"""They stand for a crossing before the first level, and for none up to the last."""
FIRST_LEVEL = (BELOW + ABOVE) // 2


class Crossing(Struct):
    task: str
    agent: str
    level: float
    interval: Span | None
    """None with one seed."""


class Unplayed(Exception):
    def __init__(self, level: int) -> None:
        self.level = level


def search(levels: Mapping[int, Sequence[Points]]) -> tuple[float, Span | None]:
    """The crossing and its interval. Raises `Unplayed` for the next level that it needs."""
    from bench.sweep.bootstrap import interval

    @cache
    def scores(level: int) -> tuple[float, float, float]:
        """The score and its interval. Where the reference does not beat idle, to do so is 100."""
        if level not in levels:
            raise Unplayed(level)
        agent, idle, reference = map(fmean, zip(*levels[level], strict=True))
        if reference <= idle:
            return 100.0 * (agent > idle), 0.0, 100.0 * (agent > idle)
        score = 100 * (agent - idle) / (reference - idle)
        return score, *(interval([levels[level]]) or (min(score, 0.0), max(score, 100.0)))

    level = _crossing_of(lambda at: scores(at)[0])
    if min(map(len, levels.values())) < 2:
        return level, None
    return level, (_crossing_of(lambda at: scores(at)[1]), _crossing_of(lambda at: scores(at)[2]))


def _crossing_of(score: Callable[[int], float]) -> float:
    """Where a falling score passes `HALF`, on a straight line between the two levels that hold it."""
    over, under = BELOW, ABOVE
    while under - over > 1:
        middle = (over + under) // 2
        over, under = (middle, under) if score(middle) > HALF else (over, middle)
    if over == BELOW or under == ABOVE:
        return float(BELOW if over == BELOW else ABOVE)
    return over + (score(over) - HALF) / (score(over) - score(under))


def next_level(index: Index) -> int | None:
    """The level that a climb needs next, if any."""
    try:
        search(_played(index))
    except Unplayed as unplayed:
        return unplayed.level
    return None


def crossing(index: Index) -> Crossing | None:
    """The result of a climb, once it has all the levels that it needs."""
    if index.climbed is None or next_level(index) is not None:
        return None
    return Crossing(index.climbed, index.agents[0].id, *search(_played(index)))


def level_of(target: TargetEntry) -> int:
    return int(target.name.rpartition(":")[2])


def _played(index: Index) -> dict[int, list[Points]]:
    return {
        level_of(sample.cell.target): sample.seeds
        for (_, agent), sample in samples(index).items()
        if agent == index.agents[0].id and not sample.lacking
    }

"""Finds the level at which an agent falls to half of the reference, by bisection, with an interval.

At each level, the agent's lead over the point halfway between the anchors has a mean and a t interval. Three
searches find where the mean, the interval's lower end and its upper end cross zero. They ask for the same
levels until their answers part, so most levels are never played.
"""

from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import fmean, stdev

from msgspec import Struct

from bench.sweep.headline import Points, samples
from bench.sweep.index import Index, TargetEntry
from bench.sweep.stats import Span, student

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
    leads = {
        level: [agent - (idle + reference) / 2 for agent, idle, reference in seeds]
        for level, seeds in levels.items()
    }
    means = {level: fmean(each) for level, each in leads.items()}
    level = _zero_of(means)
    if (seeds := min(map(len, leads.values()))) < 2:
        return level, None
    reach = {level: student(seeds - 1) * stdev(each) / sqrt(seeds) for level, each in leads.items()}
    low, high = (_zero_of({at: means[at] + side * reach[at] for at in means}) for side in (-1, 1))
    return level, (low, high)


def _zero_of(heights: Mapping[int, float]) -> float:
    """Where a falling curve crosses zero, on a straight line between the two levels that hold it."""
    over, under = BELOW, ABOVE
    while under - over > 1:
        if (middle := (over + under) // 2) not in heights:
            raise Unplayed(middle)
        over, under = (middle, under) if heights[middle] > 0 else (over, middle)
    if over == BELOW or under == ABOVE:
        return float(BELOW if over == BELOW else ABOVE)
    return over + heights[over] / (heights[over] - heights[under])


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

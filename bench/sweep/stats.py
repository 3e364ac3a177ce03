"""The statistics behind the report: an interval for a rate, and an exact test for paired results."""

import math
from collections.abc import Sequence
from statistics import NormalDist

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


def wilson(wins: int, runs: int) -> tuple[float, float]:
    centre = (wins + Z * Z / 2) / (runs + Z * Z)
    reach = Z * math.sqrt(wins * (runs - wins) / runs + Z * Z / 4) / (runs + Z * Z)
    return 0.0 if wins == 0 else centre - reach, 1.0 if wins == runs else centre + reach


def sign_test(ups: int, downs: int) -> float:
    """The two-sided chance of so uneven a split of the pairs that differ. On wins, it is McNemar's test."""
    pairs, ways, tail = ups + downs, 1, 0
    for count in range(min(ups, downs) + 1):
        tail += ways
        ways = ways * (pairs - count) // (count + 1)
    return min(1.0, 2 * tail / (1 << pairs))


def holm(chances: Sequence[float]) -> list[float]:
    """Adjusts p-values for being many, so that a long table does not find a change by luck."""
    adjusted, highest = [1.0] * len(chances), 0.0
    for rank, at in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        adjusted[at] = highest = max(highest, min(1.0, chances[at] * (len(chances) - rank)))
    return adjusted

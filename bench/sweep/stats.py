"""The statistics behind the report: intervals, an exact test for paired results, and pass rates."""

import math
from collections.abc import Sequence
from statistics import NormalDist

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


Span = tuple[float, float]


def wilson(wins: float, runs: int) -> Span:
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


def pairs_needed(tests: int) -> int:
    """How many pairs must all move one way for a sign test to tell, when it is one of so many."""
    return math.floor(math.log2(2 * tests / ALPHA)) + 1


def student(freedom: float) -> float:
    """The standard errors that a 95% interval reaches to each side, with these degrees of freedom."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - ALPHA / 2))


def pass_at(wins: int, trials: int, k: int) -> float:
    """The unbiased estimate of the chance that at least one of `k` trials is won."""
    return 1 - pass_all(trials - wins, trials, k)


def pass_all(wins: int, trials: int, k: int) -> float:
    """The unbiased estimate of the chance that all of `k` trials are won."""
    return math.comb(wins, k) / math.comb(trials, k)


def quartile_weights(count: int) -> list[float]:
    """The weight of each of so many sorted values in the mean of their middle half."""
    return [max(0.0, min(at + 1, 0.75 * count) - max(at, 0.25 * count)) * 2 / count for at in range(count)]


def interquartile_mean(values: Sequence[float]) -> float:
    """The mean of the middle half. A value that straddles a quartile counts in part."""
    weighted = zip(quartile_weights(len(values)), sorted(values), strict=True)
    return math.fsum(weight * value for weight, value in weighted if weight)

"""The kinds of random draw that the generator makes."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import TypeVar

from components.rng import Rng
from components.vec import Quat, normalized

T = TypeVar("T")

ONSETS = (*"bcdfghjklmnprstvz", "br", "dr", "kr", "sh", "th")
VOWELS = (*"aaaeeiioou", "ae", "ia")
ENDINGS = ("", "", "l", "n", "r", "s", "th", "x", "m", "nd")


def one_of(rng: Rng, choices: Sequence[T]) -> T:
    return choices[rng.below(len(choices))]


def weighted(rng: Rng, weights: Mapping[T, float]) -> T:
    totals = list(accumulate(weights.values()))
    drawn = rng.uniform(0.0, totals[-1])
    return next(choice for choice, total in zip(weights, totals, strict=True) if drawn <= total)


def count_between(rng: Rng, fewest: int, most: int) -> int:
    return fewest + rng.below(most - fewest + 1)


def attitude(rng: Rng) -> Quat:
    return normalized((*rng.direction(), rng.uniform(-1.0, 1.0)))


def proper_name(rng: Rng) -> str:
    syllables = [one_of(rng, ONSETS) + one_of(rng, VOWELS) for _ in range(count_between(rng, 2, 3))]
    return ("".join(syllables) + one_of(rng, ENDINGS)).capitalize()

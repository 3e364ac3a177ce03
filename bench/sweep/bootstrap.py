"""The stratified bootstrap behind a headline: it draws each task's seeds again, and keeps the tasks."""

from collections.abc import Sequence
from math import isfinite, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from bench.sweep.stats import Span, quartile_weights, student

RESAMPLES = 2000
CELLS_AT_ONCE = 1 << 20

Floats = NDArray[np.float64]
Stratum = Sequence[Sequence[float]]
"""One task. For each seed, the points of an agent, of idle and of the reference."""


def interval(strata: Sequence[Stratum], rival: Sequence[Stratum] = ()) -> Span | None:
    """The 95% interval of a headline, or of its lead over a rival's. None if the seeds are too few."""
    if (seeds := min(map(len, strata))) < 2:
        return None
    with np.errstate(divide="ignore", invalid="ignore"):
        draws = _headlines(strata) - (_headlines(rival) if rival else 0.0)
    # Plain percentiles are too narrow on few seeds, so they move out as Student's t does (Hesterberg).
    tail = NormalDist().cdf(-sqrt(seeds / (seeds - 1)) * student(seeds - 1))
    low = np.quantile(np.where(np.isnan(draws), -np.inf, draws), tail, method="lower")
    high = np.quantile(np.where(np.isnan(draws), np.inf, draws), 1 - tail, method="higher")
    return (float(low), float(high)) if isfinite(low) and isfinite(high) else None


def _headlines(strata: Sequence[Stratum]) -> Floats:
    """The headline of each resample. Every agent gets the same ones, so that two can be paired."""
    dice = np.random.default_rng(0)
    scores = np.sort([_scores(np.array(stratum, float), dice) for stratum in strata], axis=0)
    weights = np.array(quartile_weights(len(strata)))
    headlines: Floats = weights[weights > 0] @ scores[weights > 0]
    return headlines


def _scores(points: Floats, dice: np.random.Generator) -> Floats:
    """One task's score in each resample. Where the reference does not beat idle, it has no bound."""
    seeds = len(points)
    batches = np.array_split(np.empty(RESAMPLES), 1 + RESAMPLES * seeds // CELLS_AT_ONCE)
    means = [points[dice.integers(seeds, size=(len(batch), seeds))].mean(axis=1) for batch in batches]
    agent, idle, reference = np.concatenate(means).T
    return np.where(agent == idle, 0.0, 100 * (agent - idle) / np.maximum(reference - idle, 0.0))

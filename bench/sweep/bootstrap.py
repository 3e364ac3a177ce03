"""The stratified bootstrap behind a headline: it keeps the tasks, and weighs each one's seeds anew.

Plain percentiles are too narrow on few seeds or skewed points, so the interval spans two wider ones. In the
first, the percentiles move out as Student's t does. The second adds two imagined half seeds to each task, one
as poor as idle and one very good, which stand for what the seeds at hand happened not to show.
`python -m tools.intervals` measures the result.
"""

from collections.abc import Sequence
from math import isfinite
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from bench.sweep.stats import ALPHA, Span, quartile_weights, student

RESAMPLES = 2000
IMAGINED_SEED = 0.5
WEIGHTS_AT_ONCE = 1 << 20

Floats = NDArray[np.float64]
Stratum = Sequence[Sequence[float]]
"""One task. For each seed, the points of an agent, of idle and of the reference."""


def interval(strata: Sequence[Stratum], rival: Sequence[Stratum] = ()) -> Span | None:
    """The 95% interval of a headline, or of its lead over a rival's. None if the seeds are too few."""
    if (seeds := min(map(len, strata))) < 2:
        return None
    with np.errstate(divide="ignore", invalid="ignore"):
        draws = _headlines(strata, 1) - (_headlines(rival, 2) if rival else 0.0)
    tails = NormalDist().cdf(-student(seeds - 1)), ALPHA / 2
    lows, highs = (np.sort(np.where(np.isnan(draws), worst, draws)) for worst in (-np.inf, np.inf))
    low = min(row[int(tail * RESAMPLES)] for row, tail in zip(lows, tails, strict=True))
    high = max(row[-1 - int(tail * RESAMPLES)] for row, tail in zip(highs, tails, strict=True))
    return (float(low), float(high)) if isfinite(low) and isfinite(high) else None


def _headlines(strata: Sequence[Stratum], agent: int) -> Floats:
    """Each resample's headline: a row without the imagined seeds, and one with them.

    Two agents get the same weights for the real seeds, which pairs them, but imagine their own.
    """
    real, imagined = np.random.default_rng(0), np.random.default_rng(agent)
    scores = np.sort([_scores(np.array(stratum, float), real, imagined) for stratum in strata], axis=0)
    weights = np.array(quartile_weights(len(strata)))
    return np.tensordot(weights[weights > 0], scores[weights > 0], 1)


def _scores(points: Floats, real: np.random.Generator, imagined: np.random.Generator) -> Floats:
    """One task's scores, in the same two rows. Where the reference does not beat idle, one has no bound."""
    leads = points[:, [0, 2]] - points[:, [1]]
    batches = np.array_split(np.empty(RESAMPLES), 1 + RESAMPLES * len(leads) // WEIGHTS_AT_ONCE)
    sums = [real.exponential(size=(len(batch), len(leads))) @ leads for batch in batches]
    (agent, reference), (usual, full) = np.concatenate(sums).T, leads.mean(axis=0)
    poor, good = imagined.gamma(IMAGINED_SEED, size=(2, RESAMPLES))
    very_good = max(full, 2 * leads[:, 0].max() - usual)
    gains = np.array([agent, agent + good * very_good])
    return np.where(
        gains == 0, 0.0, 100 * gains / np.maximum([reference, reference + (poor + good) * full], 0.0)
    )

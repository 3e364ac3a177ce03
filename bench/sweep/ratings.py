"""Bradley-Terry ratings on the Elo scale, with some held fixed as anchors, and their bootstrap intervals."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import choix
import numpy as np
from numpy.typing import NDArray

from bench.sweep.stats import ALPHA

POINTS_PER_LOGIT = 400 / math.log(10)
"""A lead of 400 points is odds of ten to one."""
RESAMPLES = 400
IMAGINED_WINS = 0.5
"""Each agent is given this many wins, and as many losses, so that a clean sweep has a finite rating."""
LEAST_WINS = 1e-4
ANCHOR_WEIGHT = 1e5
"""Imagined games between two anchors, for each real game. So many hold them at their distance."""
MOST_ITERATIONS = 10_000
TOLERANCE = 1e-5

Table = NDArray[np.float64]
"""At [i, j]: how often agent i beat agent j. A draw is half a win for each."""
Anchors = Sequence[float | None]
"""By agent: its fixed rating, if it has one."""


class Pairing(NamedTuple):
    """One game between two agents, each known by its number."""

    seed: int
    first: int
    second: int
    share: float
    """The first agent's: 1 for a win, 0.5 for a draw."""


def rate(games: Sequence[Pairing], anchors: Anchors) -> list[float]:
    """The likeliest ratings. With no anchor, their mean is 0."""
    count = len(anchors)
    ratings: list[float] = _fit(_by_seed(games, count).sum(0) + IMAGINED_WINS / (count - 1), anchors).tolist()
    return ratings


def intervals(games: Sequence[Pairing], anchors: Anchors) -> list[tuple[float, float]]:
    """Each rating's 95% interval, by a Bayesian bootstrap over whole seeds.

    The imagined games are drawn again too, or an agent that won everything would seem exactly known.
    """
    count, dice = len(anchors), np.random.default_rng(0)
    tables = _by_seed(games, count)
    fits = []
    for _ in range(RESAMPLES):
        imagined = dice.gamma(IMAGINED_WINS / (count - 1), size=(count, count)) + LEAST_WINS
        fits.append(_fit(np.tensordot(dice.exponential(size=len(tables)), tables, 1) + imagined, anchors))
    lows, highs = np.quantile(fits, [ALPHA / 2, 1 - ALPHA / 2], axis=0).tolist()
    return list(zip(lows, highs, strict=True))


def _by_seed(games: Sequence[Pairing], count: int) -> Table:
    places = {seed: at for at, seed in enumerate(sorted({game.seed for game in games}))}
    tables = np.zeros((len(places), count, count))
    for seed, first, second, share in games:
        tables[places[seed], first, second] += share
        tables[places[seed], second, first] += 1 - share
    return tables


def _fit(wins: Table, anchors: Anchors) -> Table:
    fixed = [at for at, rating in enumerate(anchors) if rating is not None]
    held = np.array([anchors[at] for at in fixed], dtype=float)
    # choix can hold no parameter still, so the anchors' own games give way to ones that fit them exactly.
    odds = np.exp(np.subtract.outer(held, held) / POINTS_PER_LOGIT)
    wins[np.ix_(fixed, fixed)] = ANCHOR_WEIGHT * wins.sum() * odds / (1 + odds)
    np.fill_diagonal(wins, 0.0)
    ratings = POINTS_PER_LOGIT * choix.ilsr_pairwise_dense(wins, max_iter=MOST_ITERATIONS, tol=TOLERANCE)
    return ratings + (held - ratings[fixed]).mean() if fixed else ratings

"""Measures how often the intervals of a headline and of a climb hold the truth, on simulated sweeps."""

import argparse
from collections.abc import Callable

import numpy as np

from bench.sweep.bootstrap import Floats, interval
from bench.sweep.climb import search
from bench.sweep.stats import Span, interquartile_mean

EXAMPLES = """examples:
  python -m tools.intervals --sweeps 500"""
SEED_COUNTS = (5, 10, 20)
SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8)
"""What the simulated agent gets of the reference's lead over idle, in each of seven tasks."""
LEVELS = range(1, 21)
IDLE_POINTS = 5.0
LEAD_POINTS = 100.0

Dice = np.random.Generator
Shape = Callable[[Dice, float, int], Floats]
"""Draws so many shares, whose mean is the given one."""
SHAPES: dict[str, Shape] = {
    "normal": lambda dice, mean, seeds: dice.normal(mean, 0.25, seeds),
    "steady": lambda dice, mean, seeds: dice.normal(mean, 0.02, seeds),
    "skewed": lambda dice, mean, seeds: mean * dice.lognormal(-0.5, 1.0, seeds),
    "all or nothing": lambda dice, mean, seeds: (dice.random(seeds) < mean).astype(float),
}


def _task(dice: Dice, shape: Shape, share: float, seeds: int) -> list[tuple[float, float, float]]:
    """Some seeds are richer than others, for the agent and the reference alike."""
    richness = LEAD_POINTS * dice.gamma(16.0, 1 / 16, seeds)
    leads = richness * shape(dice, share, seeds), np.zeros(seeds), richness * dice.normal(1.0, 0.15, seeds)
    agent, idle, reference = (IDLE_POINTS + dice.normal(0.0, 1.0, seeds) + lead for lead in leads)
    return [*zip(agent.tolist(), idle.tolist(), reference.tolist(), strict=True)]


def headline(dice: Dice, shape: Shape, seeds: int) -> tuple[float, Span | None]:
    """The truth, and the interval of one sweep."""
    return 100 * interquartile_mean(SHARES), interval([_task(dice, shape, share, seeds) for share in SHARES])


def weak_agent(dice: Dice, shape: Shape, seeds: int) -> tuple[float, Span | None]:
    """The headline of an agent that is a tenth as good."""
    return 10 * interquartile_mean(SHARES), interval(
        [_task(dice, shape, share / 10, seeds) for share in SHARES]
    )


def one_task(dice: Dice, shape: Shape, seeds: int) -> tuple[float, Span | None]:
    share = dice.uniform(0.2, 0.8)
    return 100 * share, interval([_task(dice, shape, share, seeds)])


def climb(dice: Dice, shape: Shape, seeds: int) -> tuple[float, Span | None]:
    """The agent's share falls along a logistic curve, of any middle and steepness."""
    middle, width = dice.uniform(3.0, 18.0), dice.uniform(1.0, 4.0)
    shares = {level: 1 / (1 + np.exp((level - middle) / width)) for level in LEVELS}
    return middle, search({level: _task(dice, shape, shares[level], seeds) for level in LEVELS})[1]


def coverage(
    simulate: Callable[[Dice, Shape, int], tuple[float, Span | None]], shape: str, seeds: int, sweeps: int
) -> float:
    """The share of the sweeps whose interval holds the truth. One with no interval does not."""
    dice = np.random.default_rng(seeds)
    results = (simulate(dice, SHAPES[shape], seeds) for _ in range(sweeps))
    return sum(span is not None and span[0] <= truth <= span[1] for truth, span in results) / sweeps


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="python -m tools.intervals",
        description=__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--sweeps", type=int, default=1000, help="for each figure (default: %(default)s)")
    sweeps = parser.parse_args().sweeps
    print(f"{'seeds':<26}", *(f"{seeds:>6}" for seeds in SEED_COUNTS))
    for simulate in (headline, weak_agent, one_task, climb):
        for shape in SHAPES:
            shares = (coverage(simulate, shape, seeds, sweeps) for seeds in SEED_COUNTS)
            print(
                f"{f'{simulate.__name__}, {shape}':<26}", *(f"{share:6.1%}" for share in shares), flush=True
            )

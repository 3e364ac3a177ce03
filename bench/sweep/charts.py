"""The geometry of the report's charts, as SVG paths in a box of 100 by 100 that the page stretches."""

import math
from collections.abc import Sequence

ROUND_STEPS = (1, 1.2, 1.6, 2, 2.4, 3.2, 4, 6, 8, 10)


def axis_end(most: float) -> float:
    """A number at or above `most` whose quarters are round."""
    if most <= 0:
        return 1.0
    unit = 10.0 ** math.floor(math.log10(most))
    return next(step * unit for step in ROUND_STEPS if step * unit >= most * (1 - 1e-9))


def strip(values: Sequence[float], end: float) -> str:
    """An upright stroke for each run. One below zero stands at zero."""
    return "".join(
        f"M{at:g} 0v100" for at in sorted({round(200 * max(value, 0) / end) / 2 for value in values})
    )


def wins_over_time(ticks: Sequence[float], runs: int, end: float) -> str:
    """The share of the runs that had been won by each tick."""
    heights = {
        round(100 * tick / end, 1): 100 - 100 * won / runs for won, tick in enumerate(sorted(ticks), 1)
    }
    return "M0 100" + "".join(f"H{at:g}V{height:.1f}" for at, height in heights.items()) + "H100"

"""Rounding to decimals, with the results of `round` in less than half its time. A view takes hundreds."""

from collections.abc import Callable

# Adding this to a float and taking it away again leaves the nearest whole number, and never -0.0.
NO_FRACTION = 1.5 * 2.0**52


def rounder(decimals: int, convert: Callable[[float], float] = float) -> Callable[[float], float]:
    """`round(convert(value), decimals)`, never -0.0. `convert` is a change of unit."""
    steps_per_one = 10.0**decimals
    steps_per_value = convert(steps_per_one)

    def rounded(value: float) -> float:
        steps = value * steps_per_value
        whole = steps + NO_FRACTION - NO_FRACTION
        # Only this near a tie, or for so large a number, can the error of the product matter.
        if -0.499 < steps - whole < 0.499 and -1e11 < steps < 1e11:
            return whole / steps_per_one
        return round(convert(value), decimals) + 0.0

    return rounded

"""How much a script may do. Each limit is far above real use, and stops a script that feeds itself."""

from components.run import ticks_in
from content.decode import scalars

MOST_ACTIONS_PER_TICK = 10_000
MOST_SCATTERED_AT_ONCE = 16_384
SCATTERED_REGAINED_PER_TICK = 4
"""Placing a copy is slow, so the allowance comes back by degrees."""
MOST_ECHOES_PER_TICK = 256
"""Events that one tick's handlers may raise for that same tick to hear."""
LONGEST_STRING = scalars.LONGEST_STRING
LONGEST_WAIT_S = 1e9


def ticks_within(seconds: float, most_s: float = LONGEST_WAIT_S) -> int:
    """An authored time as a count of ticks. NaN and anything negative count as no time."""
    return ticks_in(min(seconds, most_s)) if seconds > 0.0 else 0

"""Fits the game's fixed ticks to the wall clock."""

from components.run import TICK_S

MOST_TICKS_A_FRAME = 8
"""Time beyond this is dropped: the game slows down, instead of owing more after each frame than before it."""


class Pace:
    def __init__(self, now_s: float) -> None:
        self._last_s = now_s
        self.blend = 0.0
        """How far the wall clock has gone into the next tick, from 0 to 1."""

    def ticks_due(self, now_s: float) -> int:
        ticks, self.blend = divmod(self.blend + (now_s - self._last_s) / TICK_S, 1.0)
        self._last_s = now_s
        return min(int(ticks), MOST_TICKS_A_FRAME)

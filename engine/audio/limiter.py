"""Keeps the mix under its ceiling by turning it down just ahead of a peak, and slowly up again."""

import numpy as np

from engine.audio.samples import RATE_HZ, TICK_FRAMES, Wave

CEILING = 0.75
"""A lossy codec overshoots, and a movie's sound goes through two."""
STEP_FRAMES = 105
"""The gain moves in straight lines of this length, and the mix is delayed by one of them."""
STEPS = TICK_FRAMES // STEP_FRAMES
RECOVERY_S = 0.3
RECOVERY = STEP_FRAMES / RATE_HZ / RECOVERY_S
RECOVERED = 0.999
_KNOTS = np.arange(STEPS + 1) * STEP_FRAMES
_FRAMES = np.arange(TICK_FRAMES)


class Limiter:
    def __init__(self) -> None:
        self.gain = 1.0
        self._ahead = np.zeros((STEP_FRAMES, 2), np.float32)

    def apply(self, block: Wave) -> Wave:
        """One tick of stereo in, one out."""
        known = np.concatenate([self._ahead, block])
        out, self._ahead = known[:TICK_FRAMES], known[TICK_FRAMES:].copy()
        peaks = np.abs(known).reshape(STEPS + 1, -1).max(axis=1).tolist()
        if self.gain == 1.0 and max(peaks) <= CEILING:
            return out
        gains = [self.gain]
        for step in range(STEPS):
            # Each knot is safe for the steps on both sides of it, so the line between two knots is too.
            safe = CEILING / max(peaks[step], peaks[step + 1], CEILING)
            recovered = gains[-1] + (1.0 - gains[-1]) * RECOVERY
            gains.append(min(1.0 if recovered > RECOVERED else recovered, safe))
        self.gain = gains[-1]
        out *= np.interp(_FRAMES, _KNOTS, gains)[:, None]
        return out

"""Seeded random streams: SplitMix64 and samplers of our own, since numpy's may change between releases."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from components.vec import Vec

MASK_64 = (1 << 64) - 1
UNIT_53 = 1.0 / (1 << 53)
STRIDE, MIX_1, MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
DRAWS_AHEAD = 512


def name_seed(name: str) -> int:
    """The 32-bit FNV-1a hash of a name."""
    value = 0x811C9DC5
    for byte in name.encode():
        value = ((value ^ byte) * 0x01000193) & 0xFFFFFFFF
    return value


@dataclass(slots=True)
class Rng:
    state: int = 0

    @classmethod
    def stream(cls, seed: int, name: str) -> "Rng":
        """One of many independent streams that follow from a seed."""
        return cls(cls(seed).bits() ^ cls(name_seed(name)).bits())

    def bits(self) -> int:
        """64 random bits."""
        z = self.state = (self.state + STRIDE) & MASK_64
        z = ((z ^ (z >> 30)) * MIX_1) & MASK_64
        z = ((z ^ (z >> 27)) * MIX_2) & MASK_64
        return z ^ (z >> 31)

    def below(self, count: int) -> int:
        return (self.bits() * count) >> 64

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        return low + (high - low) * ((self.bits() >> 11) * UNIT_53)

    def in_disc(self) -> tuple[float, float]:
        """A uniform point of the unit disc."""
        while True:
            bits = self.bits()
            x, y = (bits >> 32) / 0x80000000 - 1.0, (bits & 0xFFFFFFFF) / 0x80000000 - 1.0
            if x * x + y * y < 1.0:
                return x, y

    def direction(self) -> Vec:
        """A uniform unit vector."""
        x, y = self.in_disc()
        square = x * x + y * y
        k = 2.0 * sqrt(1.0 - square)
        return (x * k, y * k, 1.0 - 2.0 * square)


class DiscPoints(dict[int, tuple[float, float, int]]):
    """A memo of `Rng.in_disc`: for a stream's state, the point that it gives and the state after.

    A state only counts up, so hundreds are worked out at once, at a fifth of the cost of each.
    """

    def __missing__(self, state: int) -> tuple[float, float, int]:
        states = np.arange(DRAWS_AHEAD + 1, dtype=np.uint64) * np.uint64(STRIDE) + np.uint64(state)
        z = states[1:]
        z = (z ^ (z >> 30)) * np.uint64(MIX_1)
        z = (z ^ (z >> 27)) * np.uint64(MIX_2)
        z ^= z >> 31
        x, y = (z >> 32) / 0x80000000 - 1.0, (z & 0xFFFFFFFF) / 0x80000000 - 1.0
        inside = x * x + y * y < 1.0
        after = states[1:][inside].tolist()
        points = zip(x[inside].tolist(), y[inside].tolist(), after, strict=True)
        self.clear()
        self.update(zip([state, *after[:-1]], points, strict=True))
        return self[state]

"""Seeded random streams: SplitMix64 and samplers of our own, since numpy's may change between releases."""

from dataclasses import dataclass
from math import sqrt

from components.vec import Vec

MASK_64 = (1 << 64) - 1
UNIT_53 = 1.0 / (1 << 53)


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
        z = self.state = (self.state + 0x9E3779B97F4A7C15) & MASK_64
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK_64
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK_64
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

"""The three fields that describe each point of space, and the odds that follow from them."""

from dataclasses import dataclass

from components.noise import fractal_noise, smoothstep
from components.vec import Vec
from content.defs.economy import ClusterType

WAVELENGTH_M = 160_000.0
OCTAVES = 3
CONTRAST = (0.05, 0.95)
"""Summed octaves crowd round one half. A smoothstep over this span spreads them out again."""


@dataclass(frozen=True, slots=True)
class Fields:
    """Each from 0 to 1."""

    material: float
    volatiles: float
    traffic: float

    def cluster_weights(self) -> dict[ClusterType | None, float]:
        d, v, h = self.material, self.volatiles, self.traffic
        return {
            ClusterType.ASTEROID_RICH: 0.9 * d,
            ClusterType.ROCK_ONLY: 0.5 * d * (1.0 - h),
            ClusterType.PLANET_HEAVY: 0.6 * smoothstep(d, 0.45, 0.85) * (1.0 - 0.7 * h) * (0.6 + 0.4 * v),
            ClusterType.DERELICT_FIELD: 0.7 * smoothstep(h, 0.4, 0.8) * (1.0 - 0.5 * d),
            None: 0.2 + 0.4 * (1.0 - d) * (2.0 - h),
        }

    def rock_weights(self) -> dict[str, float]:
        d, v, h = self.material, self.volatiles, self.traffic
        return {
            "rock": 0.3 + 0.4 * d * (1.0 - v),
            "metal": 0.1 + 0.5 * d * (1.0 - v),
            "ice": 0.05 + 0.8 * v * (1.0 - h),
            "carbon": 0.1 + 0.6 * v * d,
        }

    def rich_planet_weights(self) -> dict[int, float]:
        """For the number of planets in an asteroid-rich cluster."""
        calm = self.material * (1.0 - self.traffic)
        return {0: 1.0 - 0.55 * calm, 1: 0.35 * calm, 2: 0.2 * calm}

    @property
    def rich_ship_chance(self) -> float:
        return 0.4 * self.traffic

    @property
    def loose_rock_chance(self) -> float:
        return 0.35 * self.material * (1.0 - 0.7 * self.traffic)


def fields_at(seed: int, point: Vec) -> Fields:
    material, volatiles, traffic = (
        smoothstep(fractal_noise(seed, name, point, WAVELENGTH_M, OCTAVES), *CONTRAST)
        for name in ("material", "volatiles", "traffic")
    )
    return Fields(material, volatiles, traffic)

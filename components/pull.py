"""How strong and how wide the well of an authored mass is."""

from math import sqrt

MU_PER_MASS = 1000.0
MOST_SURFACE_PULL = 100.0
EDGE_PULL = 2.5
"""The pull, in m/s², at which a well ends."""
FADE_FROM = 0.85
"""The share of its reach beyond which a well's pull fades."""


def well_size(mass: float | None, surface_m: float) -> tuple[float, float]:
    """Its gravitational parameter, which is zero if it makes no well, and its reach in metres."""
    mu = min(MU_PER_MASS * (mass or 0.0), MOST_SURFACE_PULL * surface_m * surface_m)
    return mu, max(sqrt(mu / EDGE_PULL), surface_m)

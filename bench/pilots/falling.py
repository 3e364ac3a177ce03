"""Paths under a pull that is the same at any distance. Layouts use them, so they round alike anywhere."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from bench.pilots.world import Array
from components.vec import ZERO, Vec


def squares(vectors: Array) -> Array:
    """The squared lengths along the last axis, added in one order on any machine."""
    each = vectors * vectors
    return each[..., 0] + each[..., 1] + each[..., 2]


def pull_at(places: Array, pull_mps2: float) -> Array:
    pull: Array = places * (-pull_mps2 / np.sqrt(squares(places) + 1.0))[..., None]
    return pull


def falls(
    at: Array, moving: Array, pull_mps2: float, step_s: float, steps: int, poles: Sequence[Vec] = (ZERO,)
) -> tuple[Array, Array]:
    """The places and velocities, now and after each step, of things that each pole pulls evenly."""

    def half_kick(places: Array) -> Array:
        return reduce(np.add, (pull_at(places - pole, 0.5 * step_s * pull_mps2) for pole in poles))

    places, velocities, kick = [at], [moving], half_kick(at)
    for _ in range(steps):
        halfway = velocities[-1] + kick
        places.append(places[-1] + halfway * step_s)
        kick = half_kick(places[-1])
        velocities.append(halfway + kick)
    return np.array(places), np.array(velocities)

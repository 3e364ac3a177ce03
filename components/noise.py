"""Random streams and smooth fields that follow from a seed and a place, and from nothing else."""

from itertools import product
from math import floor

from components.rng import MASK_64, Rng
from components.vec import Vec, clamp

Node = tuple[int, int, int]
"""A point of a lattice."""


def node_stream(seed: int, name: str, node: Node) -> Rng:
    """The stream that one node of a lattice has for one purpose."""
    return Rng(_node_bits(Rng.stream(seed, name).state, node))


def _node_bits(key: int, node: Node) -> int:
    for axis in node:
        key = Rng(key ^ (axis & MASK_64)).bits()
    return key


def smoothstep(value: float, low: float, high: float) -> float:
    t = clamp((value - low) / (high - low), 0.0, 1.0)
    return t * t * (3.0 - 2.0 * t)


def blend(low: float, high: float, share: float) -> float:
    return low + (high - low) * share


def _value_noise(key: int, point: Vec) -> float:
    """A random value at each node of the unit lattice, and a smooth blend of eight between them."""
    lows = [floor(axis) for axis in point]
    corners = product(*((low, low + 1) for low in lows))
    values = [_node_bits(key, (i, j, k)) / MASK_64 for i, j, k in corners]
    for axis in (2, 1, 0):
        share = smoothstep(point[axis] - lows[axis], 0.0, 1.0)
        values = [blend(a, b, share) for a, b in zip(values[::2], values[1::2], strict=True)]
    return values[0]


def fractal_noise(seed: int, name: str, point: Vec, wavelength_m: float, octaves: int) -> float:
    """Smooth noise from 0 to 1. Each octave has half the wavelength and weight of the one before."""
    rng = Rng.stream(seed, name)
    total, weights, weight = 0.0, 0.0, 1.0
    for _ in range(octaves):
        # Each lattice is shifted, so that no place is a node of them all.
        x, y, z = (axis / (wavelength_m * weight) + rng.uniform() for axis in point)
        total += weight * _value_noise(rng.bits(), (x, y, z))
        weights += weight
        weight /= 2.0
    return total / weights

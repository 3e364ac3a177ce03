"""Tracks things that drift, from bearings that are noisy, unlabelled and sometimes false."""

from math import pi, radians
from typing import Any

import numpy as np

from bench.pilots.world import Array

HYPOTHESES = 300
FALSE_SPREAD_SR = 0.55
"""The solid angle over which a post's false bearings fall."""


def rays(lines: list[dict[str, Any]]) -> Array:
    """For each bearing, the unit vectors along it, to its right and above it."""
    azimuth, elevation = np.radians([[each["azimuth_deg"], each["elevation_deg"]] for each in lines]).T
    (sine, cosine), (rise, level) = ((np.sin(each), np.cos(each)) for each in (azimuth, elevation))
    axes = (
        [sine * level, rise, -cosine * level],
        [cosine, 0.0 * sine, sine],
        [-sine * rise, level, cosine * rise],
    )
    return np.array(axes).transpose(2, 0, 1)


class Track:
    """Many Kalman filters of one thing's start and velocity: one for each likely choice of its bearings."""

    def __init__(self, start: Array, error_m: float, drift_mps: float) -> None:
        spreads = np.array(
            [error_m, 0.5 * error_m, error_m, 0.55 * drift_mps, 0.16 * drift_mps, 0.55 * drift_mps]
        )
        self.means: Array = np.concatenate([start, np.zeros(3)])[None]
        self.covariances: Array = np.diag(spreads**2 + 1e-6)[None]
        self.weights: Array = np.ones(1)

    def weigh(self, post: Array, time_s: float, axes: Array, error_deg: float) -> Array:
        """How densely, for each steradian, it was expected to give each bearing. `update` must follow."""
        offsets = self.means[:, :3] + self.means[:, 3:] * time_s - post
        ranges_m = np.linalg.norm(offsets, axis=1)[:, None]
        reading = np.concatenate([axes[:, 1:], axes[:, 1:] * time_s], axis=2)
        self._misses = -np.einsum("bij,hj->hbi", axes[:, 1:], offsets)
        self._shared = self.covariances[:, None] @ reading.transpose(0, 2, 1)
        spread = reading @ self._shared + np.eye(2) * (ranges_m[..., None, None] * radians(error_deg)) ** 2
        a, b, d = spread[..., 0, 0], spread[..., 0, 1], spread[..., 1, 1]
        size = a * d - b * b
        self._inverse = np.stack([d, -b, -b, a], -1).reshape(spread.shape) / size[..., None, None]
        surprise = np.einsum("hbi,hbij,hbj->hb", self._misses, self._inverse, self._misses)
        is_ahead = offsets @ axes[:, 0].T > 0.0
        self._densities = is_ahead * np.exp(-0.5 * surprise) * ranges_m**2 / (2.0 * pi * np.sqrt(size))
        densities: Array = self.weights @ self._densities
        return densities

    def update(self, rivals: Array, heard_share: float) -> None:
        """`rivals` is how densely anything else was expected to give each bearing."""
        odds = np.column_stack(
            [heard_share * self._densities / rivals, np.full(len(self.weights), 1.001 - heard_share)]
        )
        weights = (self.weights[:, None] * odds).ravel()
        kept = np.argsort(-weights)[:HYPOTHESES]
        parent, choice = np.divmod(kept, len(rivals) + 1)
        is_heard, choice = choice < len(rivals), choice % len(rivals)
        shared = self._shared[parent, choice]
        gain = shared @ self._inverse[parent, choice] * is_heard[:, None, None]
        self.means = self.means[parent] + np.einsum("hij,hj->hi", gain, self._misses[parent, choice])
        self.covariances = self.covariances[parent] - gain @ shared.transpose(0, 2, 1)
        self.weights = weights[kept] / weights[kept].sum()

    def samples(self, rng: np.random.Generator, count: int) -> Array:
        drawn = rng.choice(len(self.weights), count, p=self.weights)
        roots = np.linalg.cholesky(self.covariances + 1e-6 * np.eye(6))[drawn]
        states: Array = self.means[drawn] + np.einsum("hij,hj->hi", roots, rng.standard_normal((count, 6)))
        return states


def hear(tracks: list[Track], post: Array, lines: list[dict[str, Any]], figures: dict[str, Any]) -> None:
    """Gives every track one post's bearings of one moment. Each takes the others for noise."""
    axes, share = rays(lines), figures["heard_share"]
    densities = [track.weigh(post, lines[0]["at_s"], axes, figures["bearing_error_deg"]) for track in tracks]
    for track, own in zip(tracks, densities, strict=True):
        others = share * (np.sum(densities, axis=0) - own)
        track.update(np.maximum(others, 0.0) + (figures["false_bearings"] + 0.01) / FALSE_SPREAD_SR, share)

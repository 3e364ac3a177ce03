"""Two-body orbits, many at once. Places are from the planet's centre, and `mu` is in m³/s²."""

import numpy as np

from bench.pilots.world import Array, lengths

NEWTON_STEPS = 7
HALVINGS, SECANT_STEPS = 6, 4


def _dot(a: Array, b: Array) -> Array:
    total: Array = (a * b).sum(axis=-1, keepdims=True)
    return total


def coast(place: Array, velocity: Array, seconds: Array | float, mu: float) -> tuple[Array, Array]:
    """The places and velocities after these times, on a closed orbit."""
    seconds, range_m = np.asarray(seconds)[..., None], lengths(place)
    axis_m = 1.0 / np.maximum(2.0 / range_m - _dot(velocity, velocity) / mu, 1e-9)
    rate = np.sqrt(mu / axis_m**3)
    outward, low = _dot(place, velocity) / np.sqrt(mu * axis_m), 1.0 - range_m / axis_m
    swept = rate * seconds
    for _ in range(NEWTON_STEPS):
        sin, cos = np.sin(swept), np.cos(swept)
        height = 1.0 + outward * sin - low * cos
        swept = swept - (swept + outward * (1.0 - cos) - low * sin - rate * seconds) / height
    end = (1.0 - axis_m / range_m * (1.0 - cos)) * place + (seconds - (swept - sin) / rate) * velocity
    return end, -axis_m * rate * sin / (height * range_m) * place + (1.0 - (1.0 - cos) / height) * velocity


def transfer(
    start: Array, end: Array, seconds: Array | float, normal: Array, mu: float
) -> tuple[Array, Array]:
    """Lambert's problem: the velocities at both ends of the ellipse that joins two places in this time.

    It goes round `normal`, by less than a lap. Where there is no such ellipse, they are not numbers.
    """
    seconds, start_m, end_m = np.asarray(seconds)[..., None], lengths(start), lengths(end)
    chord = np.sign(_dot(np.cross(start, end), normal)) * np.sqrt(np.abs(start_m * end_m + _dot(start, end)))
    swept = before = was_late_s = np.full_like(chord, np.pi)
    for step in range(1, HALVINGS + SECANT_STEPS + 2):
        square = swept * swept
        c, s = (1.0 - np.cos(swept)) / square, (swept - np.sin(swept)) / (square * swept)
        y = np.maximum(start_m + end_m + chord * (square * s - 1.0) / np.sqrt(c), 1e-9)
        late_s = ((y / c) * np.sqrt(y / c) * s + chord * np.sqrt(y)) / np.sqrt(mu) - seconds
        if step <= HALVINGS:
            back = np.sign(late_s) * np.pi / 2.0**step
        else:
            back = late_s * (swept - before) / (late_s - was_late_s + 1e-30)
        before, was_late_s, swept = swept, late_s, np.clip(swept - back, 1e-3, 6.2)
    g = np.where(np.abs(late_s) < 0.01, chord * np.sqrt(y / mu), np.nan)
    return (end - (1.0 - y / start_m) * start) / g, ((1.0 - y / end_m) * end - start) / g

"""Times torpedoes so that each bursts among as many falling targets as it can."""

from math import cos, sin
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench.pilots.falling import pull_at
from bench.pilots.world import Array, lengths, units

STEP_S = 0.1
TORPEDO_MPS, LAG_S, COAST_S = 395.0, 2.13, 1.9
"""A Dart flies as if it had coasted for `COAST_S`, and set out at its top speed `LAG_S` after the tap."""
ABOUT_TURN_S, NOSE_KEPT_S = 0.8, 2.0
"""What a launch straight away from the target costs, and how long the ship is taken to keep its heading."""
FUSE_M, SAFETY_M = 40.0, 200.0
RELOAD_S = 1.4
GRACE_STEPS = 2
"""A launch that is this overdue is still made."""
WIDEST_STEPS, SALVOS_KEPT = 10, 30
FINE_S, LONGEST_S = 1 / 30, 11.0
MOTOR_MPS2, CRUISE_MPS, FADE_MPS, DAMPING, NAVIGATION = 320.0, 450.0, 67.5, 0.8, 3.0
UNLIT_S, SWING_RADPS, BURST_M = 0.6, 4.0, 37.0
"""A Dart's own figures, for following one in steps of `FINE_S`."""


class Shot(NamedTuple):
    launch_s: float
    """From now."""
    burst_s: float
    target: int
    kills: frozenset[int]
    room_s: float
    """How much sooner or later it would do as well."""


class Salvo(NamedTuple):
    worth: float = 0.0
    shots: tuple[Shot, ...] = ()


def _dots(first: Array, second: Array) -> Array:
    dots: Array = np.einsum("ij,ij->i", first, second)[:, None]
    return dots


def bursts(
    at: Array, moving: Array, nose: Array, path: Array, drift: Array, pull_mps2: float
) -> tuple[Array, Array]:
    """Flies a Dart from each row's launch, one a step, at a target with this path and these velocities.

    Returns the step of each burst, which is infinite if there is none, and its place from the target.
    """
    count = len(at)
    steps, offsets, was = np.full(count, np.inf), np.zeros((count, 3)), path[:count] - at
    for age in range(len(path) - count):
        offset, target_mps = path[age : age + count] - at, drift[age : age + count]
        range_m = lengths(offset)
        if (is_new := (range_m[:, 0] < BURST_M) & np.isinf(steps)).any():
            early = ((BURST_M - range_m) / (lengths(was) - range_m + 1e-9))[is_new]
            steps[is_new] = np.flatnonzero(is_new) + age - early[:, 0]
            offsets[is_new] = (early * (offset - was)[is_new]) - offset[is_new]
            if np.isfinite(steps).all():
                break
        if age * FINE_S >= UNLIT_S:
            sight, passing = offset / range_m, target_mps - moving
            away_mps, closing_mps = _dots(sight, target_mps), _dots(passing, sight)
            gain_mps = np.sqrt((away_mps**2 + CRUISE_MPS**2 - _dots(target_mps, target_mps)).clip(1.0))
            turn = (passing - sight * closing_mps) * (NAVIGATION * abs(closing_mps) / range_m)
            turn *= np.minimum(2.0 * MOTOR_MPS2 / lengths(turn), 1.0)
            course = units(turn + MOTOR_MPS2 * units(sight * (gain_mps - away_mps) + target_mps))
            cosine, swing = _dots(nose, course), SWING_RADPS * FINE_S
            swung = nose * cos(swing) + units(course - nose * cosine) * sin(swing)
            nose = np.where(cosine < cos(swing), swung, course)
            throttle = ((CRUISE_MPS - _dots(moving, course)) / FADE_MPS).clip(0.0, 1.0)
            moving = (moving + nose * (MOTOR_MPS2 * FINE_S * throttle)) / (1.0 + DAMPING * FINE_S)
        moving = moving + pull_at(at, pull_mps2 * FINE_S)
        at, was = at + moving * FINE_S, offset
    return steps, offsets


def shots(paths: Array, own: Array, nose: Array, may_launch: NDArray[np.bool_], kill_m: float) -> list[Shot]:
    """For each target and each set that its burst could kill, the surest launch.

    The arrays are by step from now, and then by target.
    """
    steps, targets = np.indices(paths.shape[:2])
    setting_out, launches = own + np.gradient(own, STEP_S, axis=0) * COAST_S, np.zeros_like(steps)
    for _ in range(5):
        way = paths - setting_out[launches.clip(0)]
        range_m = np.linalg.norm(way, axis=-1)
        astern = np.where(launches * STEP_S < NOSE_KEPT_S, (1.0 - way @ nose / range_m) / 2.0, 0.85)
        flight_s = LAG_S + ABOUT_TURN_S * astern**3 + (range_m - FUSE_M) / TORPEDO_MPS
        launches = steps - np.round(flight_s / STEP_S).astype(int)
    places = paths - way / range_m[..., None] * FUSE_M
    killed = np.linalg.norm(places[:, :, None] - paths[:, None], axis=-1) < kill_m
    is_safe = np.linalg.norm(places - own[:, None], axis=-1) > kill_m + SAFETY_M
    is_possible = (launches >= -GRACE_STEPS) & may_launch[launches.clip(0), targets] & is_safe
    windows: dict[tuple[int, bytes], list[int]] = {}
    for step, target in np.argwhere(is_possible).tolist():
        windows.setdefault((target, killed[step, target].tobytes()), []).append(step)
    found = []
    for (target, _), window in windows.items():
        half = min(len(window), WIDEST_STEPS) / 2
        step = window[int(half)]
        kills = frozenset(np.flatnonzero(killed[step, target]).tolist())
        found.append(
            Shot(STEP_S * max(launches[step, target], 0), STEP_S * step, target, kills, STEP_S * half)
        )
    return found


def best_salvo(choices: list[Shot], worths: list[float], price: float, torpedoes: int) -> Salvo:
    """The shots whose kills are worth most together, less the price of each torpedo."""
    salvos = {frozenset[int](): Salvo()}
    for shot in sorted(choices, key=lambda shot: shot.launch_s):
        sureness = 0.8 + 0.2 * min(shot.room_s / 0.5, 1.0)
        for dead, (worth, made) in list(salvos.items()):
            is_loaded = len(made) < torpedoes and (not made or shot.launch_s >= made[-1].launch_s + RELOAD_S)
            if is_loaded and shot.target not in dead:
                gain = sureness * sum(worths[each] for each in shot.kills - dead) - price
                if gain > 0.0 and worth + gain > salvos.get(dead | shot.kills, Salvo()).worth:
                    salvos[dead | shot.kills] = Salvo(worth + gain, (*made, shot))
        best = sorted(salvos.items(), key=lambda each: -each[1].worth)[:SALVOS_KEPT]
        salvos = dict(best) | {frozenset(): Salvo()}
    return max(salvos.values(), key=lambda salvo: salvo.worth)

"""Times torpedoes so that each bursts among as many drifting targets as it can."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench.pilots.world import Array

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
    bursts = paths - way / range_m[..., None] * FUSE_M
    killed = np.linalg.norm(bursts[:, :, None] - paths[:, None], axis=-1) < kill_m
    is_safe = np.linalg.norm(bursts - own[:, None], axis=-1) > kill_m + SAFETY_M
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

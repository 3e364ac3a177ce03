"""The clock, an objective's figures, and where and when Goto takes a ship, for the pilots that plan ahead."""

from math import sqrt
from typing import Any

import numpy as np

from bench.client import Gesture, View, order
from bench.pilots.world import Array, norm
from engine.protocol.units import TICKS_PER_S

BURNING, BRAKING = 0.9, 1.4
"""Of the drive: what Goto gets from it for all its turning, and twice what it counts on to stop."""


def now_s(view: View) -> float:
    return view["tick"] / TICKS_PER_S


def ticks_until(view: View, at_s: float) -> int:
    return max(round(at_s * TICKS_PER_S) - view["tick"], 1)


def terms(view: View, objective: str) -> dict[str, Any]:
    """An open objective's figures and progress."""
    card = next(card for card in view["objectives"] if card["id"] == objective)
    return card["figures"] | card["progress"]


def point_in(figures: dict[str, Any], form: str = "{}_m") -> Array:
    """The three figures whose names are this form with x, y and z."""
    return np.array([figures[form.format(axis)] for axis in "xyz"], dtype=float)


def goto(point: Array, ship: str | None = None) -> Gesture:
    return order("goto", ship, point=[round(each) for each in point.tolist()])


def trip_s(distance_m: float, acceleration_mps2: float) -> float:
    """How long Goto takes from rest to within 40 m. Fitted on hulls that turn at 100 degrees a second."""
    return 2.03 * sqrt(distance_m / acceleration_mps2) + 0.018 * acceleration_mps2 + 0.3


def trip_under_way_s(way: Array, moving: Array, acceleration_mps2: float) -> float:
    """The same for a ship that is moving, as if it had set out from rest earlier or had first to stop."""
    distance_m = max(norm(way), 1.0)
    closing_mps = float(moving @ way) / distance_m
    aside_mps = sqrt(max(float(moving @ moving) - closing_mps**2, 0.0))
    stopping_m = closing_mps**2 / (2.0 * acceleration_mps2)
    if closing_mps > 0.0 and stopping_m > distance_m:
        distance_m, closing_mps = -distance_m, -closing_mps
    lost_s = (0.7 * aside_mps - closing_mps) / acceleration_mps2
    return trip_s(distance_m + stopping_m, acceleration_mps2) + lost_s


def courses(at: Array, moving: Array, goals: Array, acceleration_mps2: float, step_s: float) -> Array:
    """Roughly where Goto takes a ship. `goals` and the result are by step, and then by course."""
    places = np.empty_like(goals)
    for step, goal in enumerate(goals):
        way = goal - at
        gap_m = np.sqrt((way * way).sum(-1, keepdims=True)) + 1.0
        change = way * np.minimum(np.sqrt(BRAKING * acceleration_mps2 / gap_m), 0.5 / step_s) - moving
        change_mps = np.sqrt((change * change).sum(-1, keepdims=True)) + 1e-9
        change *= np.minimum(BURNING * acceleration_mps2 * step_s / change_mps, 1.0)
        at, moving = at + (moving + 0.5 * change) * step_s, moving + change
        places[step] = at
    return places

"""Plans the quickest line through the next gates, and mends the plan after each act.

The unknowns are the controls of each coming act. Damped Gauss-Newton steps lessen the time at the last of
those gates, together with penalties for missing a gate and for whatever else the craft minds.
"""

from math import ceil
from typing import Protocol

import numpy as np
from threadpoolctl import ThreadpoolController

from bench.pilots.pilot import Pilot
from bench.pilots.world import Array, Frame, lengths

AIM_SHARE = 0.9
"""Within this share of a gate's radius, a miss counts for less and less."""
SHIFT_S = 2.0
"""The most that one round moves the time at a gate."""
STEPS_A_ROUND = 3
NUDGE = 1e-4
DAMPINGS = np.array([0.1, 0.4, 1.5, 6.0, 40.0])
FRESH_ROUNDS = 12
SOUND, SPARE_ROUNDS = 10.0, 4
"""A plan whose penalties are worth more seconds than this gets a few more rounds."""
LONGEST = 1.6
"""The most time for a leg to come, as a multiple of cruising."""
MOST_ACTS = 28
HASTY = 1.5
"""What lies beyond the last gate is unknown, so to leave it at so many cruising speeds costs a second."""


class Craft(Protocol):
    act_s: float
    low: Array
    high: Array
    """The bounds of an act's controls."""
    cruise_mps: float
    """A usual speed round the course."""
    push_mps2: float
    miss_m: Array
    """For each gate that it looks ahead to, the miss that is as bad as a second lost."""

    def guess(self, way: Array) -> Array:
        """An act's controls to start from, for going this way."""

    def fly(self, controls: Array) -> tuple[Array, Array]:
        """For plans shaped (plan, act, control): the places at even times from now on, and any penalties."""


class Line:
    def __init__(self, craft: Craft, rounds: int) -> None:
        """It makes so many rounds after each act."""
        self.craft, self.rounds = craft, rounds
        self.controls: Array = np.zeros((0, len(craft.low)))
        self.times: Array = np.zeros(0)
        self.passed, self.damping = 0, 1.0
        self._threads = ThreadpoolController()

    def next_controls(self, pilot: Pilot) -> Array:
        """Plans from the view, and gives up the first act's controls, which the caller must fly."""
        frame, card, craft = Frame(pilot), pilot.view["objectives"][0], self.craft
        self.gates = np.array([frame.place(each) for each in pilot.view["beacons"][: len(craft.miss_m)]])
        self.slack_m = AIM_SHARE * card["figures"]["within_m"]
        passed = round(card["progress"]["passed"])
        times = list(self.times[passed - self.passed :])
        self.passed = passed
        if is_fresh := not (times and times[0] > -0.3):
            times, self.controls, self.damping = [], self.controls[:0], 1.0
        starts, known = [frame.position, *self.gates], len(times)
        for gate in range(known, len(self.gates)):
            way = self.gates[gate] - starts[gate]
            leg_s = float(lengths(way)[0]) / craft.cruise_mps
            times.append(times[-1] + leg_s if times else self._stop_and_go_s(frame))
            more = max(min(ceil(times[-1] / craft.act_s), MOST_ACTS) - len(self.controls), 0)
            self.controls = np.vstack([self.controls, np.tile(craft.guess(way), (more, 1))])
        self.times = np.array(times)
        self.longest_s = LONGEST * lengths(np.diff(self.gates, axis=0))[:, 0] / craft.cruise_mps
        held = FRESH_ROUNDS // 3 if is_fresh else int(known < len(times))
        least = FRESH_ROUNDS if is_fresh else self.rounds + held
        with self._threads.limit(limits=1):  # On matrices this small, more threads only wait for each other.
            for done in range(least + SPARE_ROUNDS):
                # A new time is held at first, or the plan might settle for a pass that misses.
                self.shift_s = 0.0 if done < held else SHIFT_S
                if self._improve() < SOUND and done + 1 >= least:
                    break
        first: Array = self.controls[0]
        self.controls, self.times = self.controls[1:], self.times - craft.act_s
        return first

    def _stop_and_go_s(self, frame: Frame) -> float:
        """Time enough to come to rest and then reach the next gate."""
        stop_s = lengths(frame.velocity) / self.craft.push_mps2
        way = self.gates[0] - frame.position - frame.velocity * stop_s / 2.0
        return float((stop_s + 1.3 * np.sqrt(2.0 * lengths(way) / self.craft.push_mps2))[0]) + 2.0

    def _errors(self, plans: Array) -> tuple[Array, Array]:
        """For each plan, a row whose squares add up to its cost, and the times of its nearest passes."""
        count, acts = len(plans), len(self.controls)
        path, penalties = self.craft.fly(plans.reshape(count, acts, -1))
        step_s, rows = acts * self.craft.act_s / (path.shape[1] - 1), np.arange(count)[:, None]
        earliest, latest = (
            np.maximum(self.times - self.shift_s, 0.0) / step_s,
            (self.times + self.shift_s) / step_s,
        )
        steps = np.tile(self.times / step_s, (count, 1))
        for _ in range(2):
            before = np.clip(steps.astype(int), 1, path.shape[1] - 2)
            last, here, next = (path[rows, before + shift] for shift in (-1, 0, 1))
            on = (steps - before)[..., None]
            bend = (next + last - 2.0 * here) * (on < 1.5)
            pace = (next - last) / 2.0 + bend * on
            miss = here + (pace - bend * on / 2.0) * on - self.gates
            shift = (
                np.clip(steps - (miss * pace).sum(axis=2) / lengths(pace)[..., 0] ** 2, earliest, latest)
                - steps
            )
            steps, miss = steps + shift, miss + pace * shift[..., None]
        miss *= (1.0 - 0.9 / (1.0 + (lengths(miss) / self.slack_m) ** 2)) / self.craft.miss_m[
            : len(self.times), None
        ]
        times = steps * step_s
        haste = (lengths(pace[:, -1]) / (step_s * HASTY * self.craft.cruise_mps)) ** 3
        return np.hstack([miss.reshape(count, -1), np.sqrt(times[:, -1:] + 1.0), haste, penalties]), times

    def _improve(self) -> float:
        """Makes one round, and returns the penalties that are left."""
        acts = min(max(ceil(self.times[-1] / self.craft.act_s), 2), MOST_ACTS)
        self.controls = self.controls[np.minimum(np.arange(acts), len(self.controls) - 1)]
        plan, low, high = self.controls.ravel(), np.tile(self.craft.low, acts), np.tile(self.craft.high, acts)
        errors, times = self._errors(np.vstack([plan, plan + NUDGE * np.eye(len(plan))]))
        slopes = (errors[1:] - errors[0]) / NUDGE
        downhill = -slopes @ errors[0]
        free = slopes.any(axis=1) & ~((plan <= low) & (downhill < 0.0) | (plan >= high) & (downhill > 0.0))
        values, vectors = np.linalg.eigh(slopes[free] @ slopes[free].T)
        dampings = self.damping * DAMPINGS
        tries, tried = [plan[None]], [(errors[:1], times[:1])]
        # The same slopes serve for a few steps, of which the later ones follow the bend of the valley.
        for _ in range(STEPS_A_ROUND):
            step = np.zeros((len(dampings), len(plan)))
            step[:, free] = (
                tried[-1][0] @ slopes[free].T @ vectors / (values + dampings[:, None])
            ) @ vectors.T
            tries.append(np.clip(tries[-1] - step, low, high))
            tried.append(self._errors(tries[-1]))
        errors, times = map(np.vstack, zip(*tried, strict=True))
        best = int(np.square(errors).sum(axis=1).argmin())
        self.damping = float(np.clip(dampings[(best - 1) % len(dampings)], 0.1, 100.0))
        self.controls = np.vstack(tries)[best].reshape(acts, -1)
        self.times = np.append(times[best, 0], np.clip(np.diff(times[best]), 1.0, self.longest_s)).cumsum()
        return float(np.square(errors[best]).sum() - times[best, -1])


def travel(frame: Frame, pushes: Array, step_s: float) -> Array:
    """The places passed under accelerations shaped (plan, step, 3), beginning with the present one."""
    means = frame.velocity + (pushes.cumsum(axis=1) - pushes / 2.0) * step_s
    moved: Array = np.concatenate([np.zeros_like(means[:, :1]), means.cumsum(axis=1) * step_s], axis=1)
    return frame.position + moved

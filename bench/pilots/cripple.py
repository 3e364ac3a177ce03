"""Flies a wreck through gates: measures each thruster with one pulse, and then follows what `line` plans."""

import numpy as np

from bench.client import order
from bench.pilots.line import Line, travel
from bench.pilots.pilot import Pilot
from bench.pilots.race import SPOOL_TICKS
from bench.pilots.world import Array, Frame, lengths, turning, units
from engine.protocol.units import TICKS_PER_S

PULSE_TICKS, TRIAL_TICKS = 30, 54
PULSE_MIDDLE_S = 0.38
"""When a pulse has given half of its push."""
ACT_TICKS = 93
ACT_S = ACT_TICKS / TICKS_PER_S
TAIL_S = 0.1
"""A thruster that is put off gives as much again as so long a burn."""
MIDDLE = 0.45
"""The share of an act at which the hull is taken to stand for all of its burns."""
EXACT_ACTS = 7
LATER_MPS2 = 7.0
"""Beyond the first acts the plan takes the hull for a point, which can push so hard in any direction."""
SPIN_RAD_S = 1.0
"""To spin so fast for an act is as bad as a second lost."""


def thrusters_of(pilot: Pilot) -> list[str]:
    return [part["id"] for part in pilot.me["sections"] if part["class"] == "Thruster"]


def measure(pilot: Pilot, id: str) -> Array:
    """A thruster's acceleration and angular acceleration, along the hull's axes."""
    pilot.say(f"Trying {id}.")
    before = Frame(pilot)
    pilot.act(order("thruster", section=id, ticks=PULSE_TICKS), ticks=TRIAL_TICKS)
    after, axes = Frame(pilot), before.axes @ turning(before.spin * PULSE_MIDDLE_S)
    changes: Array = np.array([after.velocity - before.velocity, after.spin - before.spin])
    return changes @ axes.T * TICKS_PER_S / (PULSE_TICKS - SPOOL_TICKS)


class Wreck:
    """An act's controls are a push for the point, and then the share of the act that each thruster burns."""

    act_s = ACT_S
    cruise_mps, push_mps2, miss_m = 55.0, LATER_MPS2, np.array([14.0, 50.0])

    def __init__(self, effects: Array) -> None:
        self.effects = effects
        """By thruster, as `measure` gives them."""
        self.low, self.high = (
            np.array([-2.0] * 3 + [0.0] * len(effects)),
            np.array([2.0] * 3 + [1.0] * len(effects)),
        )
        self.lit = np.zeros(len(effects))

    def look(self, pilot: Pilot) -> None:
        self.frame = frame = Frame(pilot)
        push, twist = np.tensordot(self.lit, self.effects, 1) @ frame.axes * TAIL_S
        frame.velocity, frame.spin = frame.velocity + push, frame.spin + twist

    def guess(self, way: Array) -> Array:
        return np.append(0.3 * units(way), np.zeros(len(self.effects)))

    def fly(self, controls: Array) -> tuple[Array, Array]:
        burns, later = controls[:, :EXACT_ACTS, 3:], controls[:, EXACT_ACTS:, :3]
        count, acts, _ = burns.shape
        # A burn starts with its act, so a short one has longer in which to turn and to move the hull.
        moments = np.stack([burns, burns - burns**2 / 2.0], axis=2)
        effects = (moments @ self.effects.reshape(-1, 6)).reshape(count, acts, 4, 3)
        axes, spin = np.broadcast_to(self.frame.axes, (count, 3, 3)), self.frame.spin
        pushes, spins = np.empty((count, acts, 2, 3)), np.empty((count, acts, 3))
        for act in range(acts):
            effect = effects[:, act] @ (axes @ turning(spin * (MIDDLE * ACT_S)))
            axes = axes @ turning((spin + effect[:, 3] * ACT_S) * ACT_S)
            spin = spins[:, act] = spin + effect[:, 1] * ACT_S
            pushes[:, act] = effect[:, ::2]
        whole, early = pushes[:, :, 0], 4.0 * pushes[:, :, 1] - 2.0 * pushes[:, :, 0]
        halves = np.stack([whole + early, whole - early], axis=2).reshape(count, -1, 3)
        path = travel(self.frame, np.hstack([halves, later.repeat(2, axis=1) * LATER_MPS2]), ACT_S / 2.0)
        swerves = np.diff(np.hstack([whole[:, -1:] / LATER_MPS2, later]), axis=1)
        penalties = (spins / SPIN_RAD_S, 0.5 * swerves, 0.4 * lengths(later) ** 5)
        return path, np.hstack([each.reshape(count, -1) for each in penalties])


def fly(pilot: Pilot) -> str:
    thrusters = thrusters_of(pilot)
    wreck = Wreck(np.array([measure(pilot, id) for id in thrusters]))
    line = Line(wreck, rounds=5, slip_s=2.5)
    while True:
        wreck.look(pilot)
        wanted = line.next_controls(pilot)[3:] * ACT_TICKS
        if (
            len(line.controls) >= EXACT_ACTS
        ):  # The act that has just come within them starts as the one before.
            line.controls[EXACT_ACTS - 1, 3:] = line.controls[EXACT_ACTS - 2, 3:]
        burns = (
            np.where(wanted > 1.0, wanted + SPOOL_TICKS * (1.0 - wreck.lit), 0.0).round().clip(0, ACT_TICKS)
        )
        wreck.lit = (burns > 0.0) * np.exp((burns - ACT_TICKS) / TICKS_PER_S / TAIL_S)
        pilot.say(f"Making for gate {line.passed + 1}.")
        pulses = [
            order("thruster", section=id, ticks=int(n)) for id, n in zip(thrusters, burns, strict=True) if n
        ]
        pilot.act(*pulses, ticks=ACT_TICKS)

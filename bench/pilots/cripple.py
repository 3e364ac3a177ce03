"""Flies a wreck through gates: learns its thrusters from every act, and fires what `pulses` plans."""

import numpy as np
from threadpoolctl import threadpool_limits

from bench.client import order
from bench.pilots.pilot import Pilot
from bench.pilots.pulses import Motion, Pulses
from bench.pilots.world import Array, Frame, turning
from engine.protocol.units import TICKS_PER_S

TRIAL_TICKS, ACT_TICKS = 24, 95
RISE, FALL = np.exp(-6.0 / TICKS_PER_S), np.exp(-10.0 / TICKS_PER_S)
"""What a tick leaves of the way to full thrust, and of the thrust once it is put off."""
DELAY_S = 0.14
"""A pulse is planned as if it began so late, and needed no spooling."""
ROUNDS = 18


def thrusters_of(pilot: Pilot) -> list[str]:
    return [part["id"] for part in pilot.me["sections"] if part["class"] == "Thruster"]


def motion_of(pilot: Pilot) -> Motion:
    frame = Frame(pilot)
    attitude = frame.axes * np.array([[1.0], [1.0], [-1.0]])
    return Motion(frame.position, frame.velocity, attitude, attitude @ frame.spin)


class Wreck:
    """Fires the thrusters, and fits what each does to all that has been seen."""

    def __init__(self, pilot: Pilot) -> None:
        self.pilot, self.ids, self.now = pilot, thrusters_of(pilot), motion_of(pilot)
        self.lit = np.zeros(len(self.ids))
        """Each thruster's share of its full thrust."""
        self.acts: list[tuple[Motion, Array, Motion]] = []
        """The motion before, the thrusts at each tick, and the motion after."""
        self.pushes: list[Array] = []
        """For each act, what each part of each thruster's acceleration would add to the velocity."""

    def fire(self, burns: Array, ticks: int) -> None:
        """Burns each thruster for so many ticks of an act."""
        pulses = [
            order("thruster", section=id, ticks=int(n)) for id, n in zip(self.ids, burns, strict=True) if n
        ]
        self.pilot.act(*pulses, ticks=ticks)
        each = np.arange(1, ticks + 1)[:, None]
        thrusts = (1.0 - (1.0 - self.lit) * RISE ** np.minimum(each, burns)) * FALL ** np.maximum(
            each - burns, 0
        )
        before, self.now, self.lit = self.now, motion_of(self.pilot), thrusts[-1]
        self.acts.append((before, thrusts / TICKS_PER_S, self.now))

    def effects(self) -> Array:
        """Each thruster's acceleration and angular acceleration, by least squares."""
        burnt = np.array([thrusts.sum(axis=0) for _, thrusts, _ in self.acts])
        twists = np.linalg.lstsq(burnt, np.array([b.spin - a.spin for a, _, b in self.acts]), rcond=None)[0]
        for before, thrusts, _ in self.acts[len(self.pushes) :]:
            attitudes = [before.attitude]
            for turn in turning((before.spin + thrusts.cumsum(axis=0) @ twists)[:-1] / TICKS_PER_S):
                attitudes.append(turn @ attitudes[-1])
            self.pushes.append(np.tensordot(thrusts.T, np.array(attitudes), 1).reshape(-1, 3).T)
        gains = np.concatenate([b.velocity - a.velocity for a, _, b in self.acts])
        pushes = np.linalg.lstsq(np.vstack(self.pushes), gains, rcond=None)[0]
        return np.stack([pushes.reshape(-1, 3), twists], axis=1)

    def settled(self, effects: Array) -> Motion:
        """The motion when the next pulses begin, with all that the last have yet to give."""
        place, velocity, attitude, spin = self.now
        push, twist = np.tensordot(self.lit, effects, 1) * FALL / (1.0 - FALL) / TICKS_PER_S
        attitude = turning((spin + twist / 2.0) * DELAY_S) @ attitude
        return Motion(place + velocity * DELAY_S, velocity + push @ attitude, attitude, spin + twist)

    def shares(self) -> Array:
        """For each length of pulse and each thruster, what it adds, as a share of an act at full thrust."""
        ticks = np.arange(ACT_TICKS + 1)[:, None]
        risen = (1.0 - self.lit) * (1.0 - RISE**ticks)
        given: Array = ticks - risen * (RISE / (1.0 - RISE) - FALL / (1.0 - FALL))
        return given / ACT_TICKS


def fly(pilot: Pilot) -> str:
    wreck, within_m = Wreck(pilot), pilot.view["objectives"][0]["figures"]["within_m"]
    for id, burns in zip(wreck.ids, TRIAL_TICKS * np.eye(len(wreck.ids)), strict=True):
        pilot.say(f"Trying {id}.")
        wreck.fire(burns, TRIAL_TICKS)
    pulses, passed = Pulses(len(wreck.ids), ACT_TICKS / TICKS_PER_S, within_m), 0
    with threadpool_limits(1):  # On matrices this small, more threads only wait for each other.
        while True:
            before, passed = passed, round(pilot.view["objectives"][0]["progress"]["passed"])
            pulses.pass_gates(passed - before)
            frame, effects, shares = Frame(pilot), wreck.effects(), wreck.shares()
            gates = np.array([frame.place(each) for each in pilot.view["beacons"]])
            wanted = pulses.next_burns(wreck.settled(effects), effects, gates, shares[-1], ROUNDS)
            pilot.say(f"Making for gate {passed + 1}.")
            wreck.fire(np.abs(shares - wanted).argmin(axis=0), ACT_TICKS)

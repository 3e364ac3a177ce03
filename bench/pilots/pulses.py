"""Plans a tumbling hull's pulses through the next gates, and mends the plan after each act.

The unknowns are the share of each act that each thruster burns, the time at each gate, and the place in it.
Each round takes a damped Gauss-Newton step. The attitudes are kept as a guess of their own, which each round
also mends, since a small change to an early pulse would otherwise turn the hull wholly round by the end.
Vectors of the hull are along a right-handed set of its axes, which an attitude has as rows.
"""

from math import ceil
from typing import NamedTuple

import numpy as np

from bench.pilots.world import Array, lengths, turning, units

STEPS = 6
"""In an act."""
NUDGE = 1e-4
LATER_SHARE = 0.95
"""The most that a later act burns, which leaves some room to mend errors."""
AIM_SHARE = 0.4
"""Of a gate's radius, how far along each axis a pass may be from its centre."""
MISS_S_PER_M = np.array([0.8, 0.4, 0.2])
SOFT_M = 4.0
"""A miss costs by its square up to this, and then so many seconds a metre at each gate."""
SPIN_S = 0.2
"""Twice what an act costs at a radian a second. With much less, the spin runs away."""
HASTE_S = 3e-4
"""Twice what it costs to leave the last gate at 1 m/s, since what lies beyond is unknown."""
BURN_DAMPING, TURN_DAMPING, TIME_DAMPING, AIM_DAMPING = 0.15, 0.15, 0.5, 1e-4
CAUTIONS = (0.5, 60.0)
"""The damping rises within these multiples when a round undoes the last, and falls when it goes on."""
SOONER_S = 0.25
"""How far one round may bring a gate forward. Any faster, and it settles for a pass that misses."""
MOST_TURN = 0.6
"""How far one round may move an attitude, in radians."""
PUSH_MPS2, BEND_MPS2 = 4.0, 3.5
"""For guessing the time to the next gate, and that of a leg, as the root of its length over this."""
MOST_ACTS = 28
INNER_STEPS = 9


class Motion(NamedTuple):
    place: Array
    velocity: Array
    attitude: Array
    spin: Array
    """Along the hull's axes. The place and the velocity are in the world."""


def _before(changes: Array) -> Array:
    """The sum of the changes before each act, and after the last."""
    return np.concatenate([np.zeros_like(changes[:1]), changes.cumsum(axis=0)])


def _turn_of(matrices: Array) -> Array:
    """The rotation vectors of small turns, as `turning` takes them."""
    skew = (matrices - matrices.swapaxes(-1, -2)) / 2.0
    return np.stack([skew[..., 1, 2], skew[..., 2, 0], skew[..., 0, 1]], axis=-1)


def _least(curves: Array, slopes: Array, low: Array, high: Array) -> Array:
    """Nearly the least of a quadratic within bounds, by a primal-dual interior-point method."""
    at = low + (high - low) * np.clip(-low / (high - low), 0.1, 0.9)
    rooms, sides = np.array([at - low, high - at]), np.array([[1.0], [-1.0]])
    prices = 0.3 / rooms
    for _ in range(INNER_STEPS):
        wanted = 0.1 * (rooms * prices).mean() / rooms
        step = np.linalg.solve(
            curves + np.diag((prices / rooms).sum(axis=0)), wanted[0] - wanted[1] - slopes - curves @ at
        )
        rises = wanted - prices * (1.0 + sides * step / rooms)
        step /= max((-sides * step / rooms).max() / 0.98, 1.0)
        at, rooms = at + step, rooms + sides * step
        prices = prices + rises / max((-rises / prices).max() / 0.98, 1.0)
    return at


class Pulses:
    def __init__(self, thrusters: int, act_s: float, within_m: float) -> None:
        self.act_s, self.aim_m = act_s, AIM_SHARE * within_m
        self.burns, self.attitudes = np.zeros((0, thrusters)), np.zeros((1, 3, 3))
        self.times, self.aims = np.zeros(0), np.zeros((0, 3))
        self.caution, self.last_step = 4.0, np.zeros(0)
        """A multiple of the damping, and the last round's change to the burns."""

    def pass_gates(self, count: int) -> None:
        self.times, self.aims = self.times[count:], self.aims[count:]

    def next_burns(self, now: Motion, effects: Array, gates: Array, most: Array, rounds: int) -> Array:
        """Plans, and gives up the first act's shares, each at most `most`, which the caller must fly.

        `effects` has each thruster's acceleration and angular acceleration.
        """
        self.now, self.effects, self.gates, self.most = now, effects, gates, most
        self.attitudes[0] = now.attitude
        if len(self.times) and self.times[0] < -1.0:
            self.pass_gates(len(self.times))  # It has missed the gate, and must come round.
        for known in range(len(self.times), len(gates)):
            self.times = np.append(self.times, self._guess_s(known))
            self.aims = np.vstack([self.aims, np.zeros(3)])
            if known < len(gates) - 1:
                for _ in range(rounds):
                    self._improve()
        for _ in range(rounds):
            self._improve()
        first: Array = self.burns[0]
        self.last_step = np.zeros(0)
        self.burns, self.attitudes, self.times = self.burns[1:], self.attitudes[1:], self.times - self.act_s
        return first

    def _guess_s(self, gate: int) -> float:
        if gate:
            return float(
                self.times[-1] + np.sqrt(lengths(self.gates[gate] - self.gates[gate - 1])[0] / BEND_MPS2)
            )
        stop_s = lengths(self.now.velocity) / PUSH_MPS2
        way = self.gates[0] - self.now.place - self.now.velocity * stop_s / 2.0
        return float((stop_s + np.sqrt(2.0 * lengths(way) / PUSH_MPS2))[0])

    def _fit_acts(self) -> int:
        """Makes the plan as long as its times. An act that it gains is a coast."""
        acts = min(max(ceil(self.times[-1] / self.act_s), 2), MOST_ACTS)
        spin = self.now.spin + self.burns.sum(axis=0) @ self.effects[:, 1] * self.act_s
        while len(self.burns) < acts:
            self.burns = np.vstack([self.burns, np.zeros(len(self.effects))])
            self.attitudes = np.concatenate(
                [self.attitudes, turning(spin * self.act_s) @ self.attitudes[-1:]]
            )
        self.burns, self.attitudes = self.burns[:acts], self.attitudes[: acts + 1]
        return acts

    def _fly(self, spins: Array, burns: Array) -> tuple[Array, Array]:
        """Each act's turn, and what its pulses add to the velocity and the place, along its first axes."""
        times = np.linspace(0.0, self.act_s, STEPS + 1)[:, None, None, None]
        burnt = np.minimum(times, burns * self.act_s)
        swept = spins * times + (burnt * (times - burnt / 2.0)) @ self.effects[:, 1]
        turns = [np.broadcast_to(np.eye(3), (*spins.shape, 3))]
        for turn in turning(np.diff(swept, axis=0)):
            turns.append(turn @ turns[-1])
        ends = np.array(turns)
        pushes = (
            np.einsum("...i,...ij->...j", np.diff(burnt, axis=0) @ self.effects[:, 0], ends[1:] + ends[:-1])
            / 2.0
        )
        left_s = self.act_s - (times[1:] + times[:-1]) / 2.0
        return turns[-1], np.stack([pushes.sum(axis=0), (pushes * left_s).sum(axis=0)], axis=-2)

    def _slopes(self) -> tuple[Array, Array, Array, Array]:
        """The spins, the changes to the attitudes, the velocities and the places, before each act.

        Each has a row for its slope by each burn, and a last row for its value with the attitudes mended.
        """
        (acts, thrusters), act_s = self.burns.shape, self.act_s
        own = np.eye(acts * thrusters + 1, acts * thrusters).reshape(-1, acts, thrusters).swapaxes(0, 1)
        spins = _before(own @ self.effects[:, 1] * act_s)
        spins[:, -1] = self.now.spin + _before(self.burns @ self.effects[:, 1] * act_s)
        inputs = np.hstack([spins[:-1, -1], self.burns])[:, None] + NUDGE * np.eye(
            thrusters + 4, thrusters + 3, -1
        )
        turned, moved = self._fly(inputs[..., :3], inputs[..., 3:])
        ends, moved = turned @ self.attitudes[:-1, None], moved @ self.attitudes[:-1, None]
        outputs = np.concatenate(
            [_turn_of(self.attitudes[1:, None].swapaxes(-1, -2) @ ends), moved.reshape(acts, -1, 6)], axis=2
        )
        changes = np.concatenate([spins[:-1], own], axis=2) @ ((outputs[:, 1:] - outputs[:, :1]) / NUDGE)
        changes[:, -1] = outputs[:, 0]
        turns = _before(changes[..., :3])
        crossing = np.cross(np.eye(3)[:, None], moved[:, :1]).reshape(acts, 3, 6)
        changes = changes[..., 3:] + turns[:-1] @ crossing
        velocities = _before(changes[..., :3])
        velocities[:, -1] += self.now.velocity
        places = _before(changes[..., 3:] + velocities[:-1] * act_s)
        places[:, -1] += self.now.place
        return spins, turns, velocities, places

    def _improve(self) -> None:
        acts, gates, count = self._fit_acts(), len(self.times), self.burns.size
        spins, turns, velocities, places = self._slopes()
        act = np.clip(self.times // self.act_s, 0, acts - 1).astype(int)
        on = (self.times / self.act_s - act)[:, None, None]
        within = np.clip(on, 0.0, 1.0)
        gain = velocities[act + 1] - velocities[act]
        paces = velocities[act] + gain * within
        passes = places[act] + (places[act + 1] - places[act]) * within
        passes += (paces * (on - within) - gain * within * (1.0 - within) / 2.0) * self.act_s
        misses = passes[:, -1] - self.gates[:gates] - self.aims
        weights = np.sqrt(MISS_S_PER_M[:gates, None] / np.maximum(lengths(misses), SOFT_M)).repeat(3)

        # A row for each burn, time and aim, and a column for each error, whose half square is a cost.
        hull = np.concatenate(
            [
                spins[1:] * SPIN_S**0.5,
                turns[1:] * (self.caution * TURN_DAMPING) ** 0.5,
                paces[-1:] * HASTE_S**0.5,
            ]
        )
        hull = hull.swapaxes(0, 1).reshape(count + 1, -1)
        by_time = (np.eye(gates)[..., None] * paces[:, -1]).reshape(gates, -1)
        aiming = weights * np.vstack(
            [passes[:, :-1].swapaxes(0, 1).reshape(count, -1), by_time, -np.eye(3 * gates)]
        )
        dampings = np.repeat(
            [self.caution * BURN_DAMPING, TIME_DAMPING, AIM_DAMPING], [count, gates, 3 * gates]
        )
        curves, slopes = aiming @ aiming.T + np.diag(dampings), aiming @ (weights * misses.ravel())
        curves[:count, :count] += hull[:-1] @ hull[:-1].T
        slopes[:count] += hull[:-1] @ hull[-1]
        slopes[count + gates - 1] += 1.0

        burns, aims = self.burns.ravel(), self.aims.ravel()
        most = np.append(self.most, np.full(count - len(self.most), LATER_SHARE))
        low = np.concatenate([-burns, np.full(gates, -SOONER_S), -self.aim_m - aims])
        high = np.concatenate([most - burns, np.ones(gates), self.aim_m - aims])
        step = _least(curves, slopes, low, high)
        turned = step[:count] @ turns[:, :-1]
        share = min(MOST_TURN / lengths(turned).max(), 1.0)
        self.attitudes = self.attitudes @ turning(turns[:, -1] + share * turned)
        self.burns = self.burns + share * step[:count].reshape(acts, -1)
        self.times = self.times + share * step[count : count + gates]
        self.aims = self.aims + share * step[count + gates :].reshape(gates, 3)
        if len(self.last_step) == count:
            onward = units(self.last_step) @ units(step[:count])
            self.caution = float(np.clip(self.caution * 2.0 ** (0.1 - onward), *CAUTIONS))
        self.last_step = step[:count]

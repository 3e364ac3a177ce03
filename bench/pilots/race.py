"""Races through gates on the main drive, along the line that `line` plans."""

from functools import cache

import numpy as np

from bench.client import order
from bench.pilots.line import Line, travel
from bench.pilots.pilot import Pilot
from bench.pilots.space import Vec, bearing_of
from bench.pilots.world import Array, Frame, lengths, units
from components.pull import EDGE_PULL, FADE_FROM
from engine.protocol.units import TICKS_PER_S

ACT_TICKS = 84
STEPS = 2
"""In an act."""
STEP_S = ACT_TICKS / TICKS_PER_S / STEPS
LAG_S = 0.5
SPOOL_TICKS = 4
"""What a burn from cold loses to spooling."""
CLEARANCE_M = 45.0
GRAZE_M = 15.0
"""To come this far inside the clearance, for one step, is as bad as a second lost."""
SIGHT_M = 3500.0


@cache
def _trailing(steps: int) -> tuple[Array, Array]:
    """The weights of the present nose, and of each step's command, in the nose of each step."""
    ages = np.arange(steps)[:, None] - np.arange(steps) + 0.5
    kept = np.exp(-np.maximum(ages, 0.0) * STEP_S / LAG_S)
    return kept[:, :1], np.exp(-np.maximum(ages - 1.0, 0.0) * STEP_S / LAG_S) - kept


class Racer:
    """An act's controls are a vector: the way to face, times the share of the act to burn for."""

    act_s = ACT_TICKS / TICKS_PER_S
    low, high = np.full(3, -2.0), np.full(3, 2.0)
    cruise_mps, miss_m = 190.0, np.array([10.0, 25.0, 60.0])

    def __init__(self, pilot: Pilot) -> None:
        self.pull_mps2: float = pilot.view["objectives"][0]["figures"]["pull_mps2"]
        self.push_mps2 = pilot.me["max_acceleration_mps2"]
        self.turn_rad_s = np.radians(pilot.me["max_turn_rate_dps"])
        self.aim = Frame(pilot).axes[2]
        self.charted: dict[str, Array] = {}
        """Each body's place, radius, and 1 if it pulls."""

    def look(self, pilot: Pilot, afar: bool) -> None:
        self.frame = frame = Frame(pilot)
        for body in pilot.bodies() if afar else pilot.view["bodies"]["near"]:
            self.charted[body["id"]] = np.append(
                frame.place(body), [body["radius_m"], body["kind"] == "Planet"]
            )
        bodies = np.array(list(self.charted.values()))
        ranges = lengths(bodies[:, :3] - frame.position)[:, 0]
        self.bodies = bodies[ranges <= max(SIGHT_M, ranges.min())]

    def guess(self, way: Array) -> Array:
        return 0.3 * units(way)

    def fly(self, controls: Array) -> tuple[Array, Array]:
        count, acts, _ = controls.shape
        shares = lengths(controls)
        aims = controls / shares
        before = np.concatenate([np.broadcast_to(self.aim, (count, 1, 3)), aims[:, :-1]], axis=1)
        swing_s = 2.0 * np.arcsin(np.minimum(lengths(aims - before) / 2.0, 1.0)) / self.turn_rad_s
        steps = np.arange(STEPS)
        swung = np.minimum((steps + 0.5) * STEP_S / (swing_s + 1e-6), 1.0)
        commands = (before[:, :, None] + (aims - before)[:, :, None] * swung[..., None]).reshape(count, -1, 3)
        of_nose, of_commands = _trailing(acts * STEPS)
        noses = units(of_nose * self.frame.axes[2] + of_commands @ commands)
        lit = np.concatenate(
            [shares * (2.0 - shares), shares * shares], axis=2
        )  # A burn starts with its act.
        thrust = noses * lit.reshape(count, -1, 1) * self.push_mps2
        path = travel(self.frame, thrust, STEP_S)
        for _ in range(2):
            offsets, body = self._nearest(path)
            path = travel(self.frame, thrust + self._pull(offsets, body), STEP_S)
        offsets, body = self._nearest(path)
        grazes = np.logaddexp(0.0, (body[:, 3] + CLEARANCE_M - lengths(offsets)[..., 0]) / GRAZE_M)
        overswing = 0.1 * swing_s[..., 0] ** 2
        return path, np.hstack(
            [
                grazes,
                overswing,
                0.3 * (controls[:, 1:] - controls[:, :-1]).reshape(count, -1),
                0.4 * shares[..., 0] ** 5,
            ]
        )

    def _nearest(self, path: Array) -> tuple[Array, Array]:
        """For the middle of each step, the way to the nearest body and that body."""
        middles = (path[:, 1:] + path[:, :-1]) / 2.0
        body = self.bodies[lengths(middles[0, :, None] - self.bodies[:, :3])[..., 0].argmin(axis=1)]
        return body[:, :3] - middles, body

    def _pull(self, offsets: Array, body: Array) -> Array:
        ranges, radius_m = lengths(offsets), body[:, 3:4]
        reach_m = radius_m * np.sqrt(self.pull_mps2 / EDGE_PULL)
        depth = np.clip((1.0 - ranges / reach_m) / (1.0 - FADE_FROM), 0.0, 1.0)
        floor_m = np.maximum(ranges, radius_m)
        pull: Array = offsets * (
            self.pull_mps2 * radius_m**2 * body[:, 4:] * depth / (floor_m * floor_m * floor_m)
        )
        return pull


def fly(pilot: Pilot) -> str:
    racer = Racer(pilot)
    line, is_lit, passed = Line(racer, rounds=2), False, -1
    while True:
        racer.look(pilot, afar=line.passed > passed)
        passed = line.passed
        controls = line.next_controls(pilot)
        racer.aim, ticks = units(controls), round(min(lengths(controls)[0], 1.0) * ACT_TICKS)
        pilot.say(f"Making for gate {line.passed + 1}.")
        face = order("face", bearing_deg=bearing_of(Vec(*(racer.frame.axes @ racer.aim).tolist())))
        ticks += 0 if is_lit or not ticks else SPOOL_TICKS
        is_lit = ticks >= ACT_TICKS
        pilot.act(face, order("burn", ticks=ticks) if ticks else order("burn", on=False), ticks=ACT_TICKS)

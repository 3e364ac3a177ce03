"""Docks with tumbling hulks in orbit, by two burns that end where the collar will then be."""

from math import ceil

import numpy as np

from bench.client import Gesture, aim, order, wheel
from bench.pilots.orbits import coast, transfer
from bench.pilots.pilot import (
    RCS,
    RCS_FADE_TICKS,
    RCS_FULL_NOTCHES,
    RCS_FULL_PIXELS,
    RCS_MPS_PER_TICK,
    RCS_TAIL,
    GaveUp,
    Pilot,
)
from bench.pilots.space import Vec, toward
from bench.pilots.world import Array, Frame, lengths, turning, units
from engine.protocol.units import TICKS_PER_S

RCS_MPS2 = RCS_MPS_PER_TICK * TICKS_PER_S
GAP_M = 5.0
"""Between the collars, at the dock."""
LOOK_S = (1.5, 8.0)
"""Two sights of the collar that are so far apart give the tumble."""
MOST_WAIT_S, MOST_S = 50.0, 130.0
HASTE_MPS2 = 0.2
"""The fuel that a second is worth."""
LEG_S = 60.0
"""Kept for each hulk after this one."""
CHECKS_S = (30.0, 12.0, 4.0)
"""The course is trimmed so long before it ends."""
LEAST_TRIM_MPS = 0.15
GROUND_M = 100.0


def jets(pilot: Pilot, change_mps: Vec) -> list[Gesture]:
    """Gestures that change the velocity along any direction of the hull, at full push."""
    pilot.hold(RCS)
    ticks = max(ceil(abs(change_mps) / RCS_MPS_PER_TICK), 1)
    x, y, z = change_mps * (1.0 / RCS_MPS_PER_TICK / (ticks + RCS_TAIL))
    level = aim("flight.rcs_aim", round(x * RCS_FULL_PIXELS, 2), round(-z * RCS_FULL_PIXELS, 2), ticks)
    return [level, wheel(round(y * RCS_FULL_NOTCHES, 3), ticks)]


class Chase:
    """The pursuit of one hulk. Times are in seconds of the game."""

    def __init__(self, pilot: Pilot, id: str, centre: Array) -> None:
        self.pilot, self.id, self.centre = pilot, id, centre
        figures = pilot.view["objectives"][0]["figures"]
        self.mu, self.berth_m = figures["mu_m3ps2"], figures["berth_m"] + GAP_M
        self.lowest_m = pilot.body("planet")["radius_m"] + GROUND_M
        self.tumble: Array | None = None
        self.port, self.port_s = np.zeros(3), -np.inf
        """The way that its collar faced, and when."""

    def act(self, *gestures: Gesture, seconds: float) -> None:
        """Keeps the lock and the nose on the collar, and reads the view."""
        pilot, kept = self.pilot, []
        if not pilot.me["docking"]["pair"] or pilot.locked() != self.id:
            kept = [order("lock", target=self.id, slot="travel")]
        elif not pilot.view["orders"]["under_way"]:
            kept = [order("face", direction="port", track=True)]
        pilot.act(*kept, *gestures, ticks=max(round(seconds * TICKS_PER_S), 1))
        if (hulk := pilot.contact(self.id)) is None:
            raise GaveUp(f"{self.id} is lost")
        self.frame = frame = Frame(pilot)
        self.now_s = pilot.view["tick"] / TICKS_PER_S
        self.own = frame.position - self.centre, frame.velocity
        self.hulk = frame.place(hulk) - self.centre, hulk["velocity_mps"] @ frame.axes
        if (pair := pilot.me["docking"]["pair"]) and (since_s := self.now_s - self.port_s) >= LOOK_S[0]:
            port = -np.array(toward(pair["align_bearing_deg"])) @ frame.axes
            if since_s <= LOOK_S[1] + 1.0:
                axis = np.cross(self.port, port)
                self.tumble = units(axis) * np.arctan2(lengths(axis), self.port @ port) / since_s
            self.port, self.port_s = port, self.now_s

    def wait_until(self, then_s: float) -> None:
        acts = ceil((then_s - self.now_s) / LOOK_S[1])
        for left in range(acts, 0, -1):
            self.act(seconds=(then_s - self.now_s) / left)

    def push(self, change: Array) -> None:
        burn_s = float(lengths(change)[0]) / RCS_MPS2
        axes = self.frame.axes @ turning(self.frame.spin * burn_s / 2.0)
        self.act(
            *jets(self.pilot, Vec(*(axes @ change).tolist())), seconds=burn_s + RCS_FADE_TICKS / TICKS_PER_S
        )

    def burns(self, leave_s: Array | float, arrive_s: Array | float, brake_s: float) -> tuple[Array, Array]:
        """The changes of velocity, so many seconds from now, that end at the collar once braking is over."""
        assert self.tumble is not None
        (start, velocity), (hulk, pace) = (
            coast(*self.own, leave_s, self.mu),
            coast(*self.hulk, arrive_s, self.mu),
        )
        turned_s = np.asarray(arrive_s + brake_s / 2.0 + self.now_s - self.port_s)[..., None]
        berth = hulk + self.port @ turning(self.tumble * turned_s) * self.berth_m
        leaving, arriving = transfer(start, berth, arrive_s - leave_s, np.cross(*self.own), self.mu)
        return leaving - velocity, pace - arriving

    def plan(self, most_s: float) -> tuple[float, float]:
        """When to leave and arrive: the cheapest pair whose path is clear of the hulk and the ground."""
        leave, arrive = np.meshgrid(np.arange(0.6, MOST_WAIT_S, 2.5), np.arange(5.0, most_s, 0.7))
        leave, arrive = leave[arrive > leave + 4.0], arrive[arrive > leave + 4.0]
        first, last = self.burns(leave, arrive, 0.6)
        fuel = (lengths(first) + lengths(last))[:, 0]
        cost = fuel + HASTE_MPS2 * arrive + 100.0 * np.maximum(fuel + 4.0 - self.pilot.me["fuel_mps"], 0.0)
        for at in np.argsort(cost)[: min(np.isfinite(cost).sum(), 300)]:
            times = arrive[at] - np.geomspace(0.1, arrive[at] - leave[at], 30)
            start, velocity = coast(*self.own, leave[at], self.mu)
            path = coast(start, velocity + first[at], times - leave[at], self.mu)[0]
            ranges = lengths(path - coast(*self.hulk, times, self.mu)[0])
            if lengths(path).min() > self.lowest_m and ranges.min() > self.berth_m - GAP_M / 2.0:
                return self.now_s + leave[at], self.now_s + arrive[at]
        raise GaveUp(f"there is no way to {self.id} in the time that is left")

    def trim(self, arrive_s: float) -> float:
        """Burns for the collar, and returns how long braking will take."""
        burn_s = brake_s = 0.0
        for _ in range(2):
            first, last = self.burns(burn_s / 2.0, arrive_s - self.now_s, brake_s)
            burn_s, brake_s = np.nan_to_num(lengths(np.array([first, last]))[:, 0] / RCS_MPS2)
        if burn_s * RCS_MPS2 > LEAST_TRIM_MPS:
            self.push(first)
        return brake_s

    def dock(self, later_hulks: int) -> None:
        pilot = self.pilot
        while self.tumble is None:
            self.act(seconds=2.0)
        while not ((pair := pilot.me["docking"]["pair"]) and pair["eligible"]):
            left_s = pilot.view["budget_left"]["ticks"] / TICKS_PER_S - 2.0
            leave_s, arrive_s = self.plan(min(max(left_s - later_hulks * LEG_S, LEG_S), left_s, MOST_S))
            pilot.say(f"Leaving for {pilot.name(self.id)} at {leave_s:.0f} s, to dock at {arrive_s:.0f} s.")
            self.wait_until(leave_s - 0.2)
            brake_s = self.trim(arrive_s)
            for before_s in CHECKS_S:
                if arrive_s - before_s > self.now_s + 1.0:
                    self.wait_until(arrive_s - before_s)
                    brake_s = self.trim(arrive_s)
            self.wait_until(arrive_s - brake_s / 2.0)
            self.push(self.hulk[1] - self.own[1])
        pilot.act(order("dock"), ticks=2)


def fly(pilot: Pilot) -> str:
    centre = Frame(pilot).place(pilot.body("planet"))
    hulks = [hulk["id"] for hulk in pilot.view["contacts"]]
    for index, id in enumerate(hulks):
        Chase(pilot, id, centre).dock(len(hulks) - index - 1)
    return "Docked with them all."

"""Docks with the hulks that `tours` picks, each by two burns that end where the collar will then be."""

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
from bench.pilots.tours import Leg, Tours
from bench.pilots.world import Array, Frame, lengths, turning, units
from engine.protocol.units import TICKS_PER_S

RCS_MPS2 = RCS_MPS_PER_TICK * TICKS_PER_S
GAP_M = 7.0
"""Between the collars, at the dock."""
LOOK_S = (0.9, 9.0)
"""Two sights of the collar that are so far apart give the tumble."""
SLACK_S = 8.0
"""How far a burn may move from its time in the tour, to suit the collar."""
SLIP_MPS2 = 3.0
"""The fuel that it is worth not to arrive a second late."""
CHECKS_S = (20.0, 11.0, 3.5)
"""The course is trimmed so long before it ends."""
TIP_M, WAIST_M, FLARE = 14.0, 36.0, 0.4
"""The room to leave beside a hulk's axis at its collar and at most, and how fast it grows between."""
LEAST_TRIM_MPS = 0.15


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
            if since_s <= LOOK_S[1]:
                axis = np.cross(self.port, port)
                self.tumble = units(axis) * np.arctan2(lengths(axis), self.port @ port) / since_s
            self.port, self.port_s = port, self.now_s

    def push(self, change: Array, until_s: float = 0.0) -> None:
        """Changes the velocity, and coasts on until then."""
        burn_s = float(lengths(change)[0]) / RCS_MPS2
        axes = self.frame.axes @ turning(self.frame.spin * burn_s / 2.0)
        gestures = (
            jets(self.pilot, Vec(*(axes @ change).tolist())) if burn_s * RCS_MPS2 > LEAST_TRIM_MPS else []
        )
        self.act(*gestures, seconds=max(burn_s + RCS_FADE_TICKS / TICKS_PER_S, until_s - self.now_s))

    def collar(self, seconds: Array | float) -> Array:
        """The way that it will face so many seconds from now."""
        assert self.tumble is not None
        way: Array = self.port @ turning(
            self.tumble * np.asarray(seconds + self.now_s - self.port_s)[..., None]
        )
        return way

    def burns(self, leave_s: Array | float, arrive_s: Array | float, brake_s: float) -> tuple[Array, Array]:
        """The changes of velocity, so many seconds from now, that end at the collar once braking is over."""
        (start, velocity), (hulk, pace) = (
            coast(*self.own, leave_s, self.mu),
            coast(*self.hulk, arrive_s, self.mu),
        )
        berth = hulk + self.collar(arrive_s + brake_s / 2.0) * self.berth_m
        leaving, arriving = transfer(start, berth, arrive_s - leave_s, np.cross(*self.own), self.mu)
        return leaving - velocity, pace - arriving

    def plan(self, leg: Leg, end_s: float) -> tuple[float, float]:
        """When to leave and arrive: the cheapest pair near the tour's whose path is clear of the hulk."""
        leave_s, arrive_s = leg.leave_s - self.now_s, leg.arrive_s - self.now_s
        leave, arrive = np.meshgrid(
            np.arange(max(leave_s - SLACK_S, 0.3), max(leave_s, 0.3) + SLACK_S, 1.0),
            np.arange(arrive_s - SLACK_S, min(arrive_s + 3.0 * SLACK_S, end_s - self.now_s), 0.5),
        )
        leave, arrive = leave[arrive > leave + 4.0], arrive[arrive > leave + 4.0]
        first, last = self.burns(leave, arrive, 0.6)
        fuel = (lengths(first) + lengths(last))[:, 0]
        cost = fuel + SLIP_MPS2 * np.maximum(arrive - arrive_s, 0.0)
        cost += 100.0 * np.maximum(fuel - self.pilot.me["fuel_mps"], 0.0)
        for at in np.argsort(cost)[: np.isfinite(cost).sum()]:
            times = arrive[at] - np.geomspace(0.05, arrive[at] - leave[at], 40)
            start, velocity = coast(*self.own, leave[at], self.mu)
            path = coast(start, velocity + first[at], times - leave[at], self.mu)[0]
            offsets, collars = path - coast(*self.hulk, times, self.mu)[0], self.collar(times)
            within_m = self.berth_m - GAP_M + 2.0 - np.abs((offsets * collars).sum(axis=1))
            beside_m = lengths(np.cross(offsets, collars))[:, 0]
            if ((within_m < 0.0) | (beside_m > np.minimum(TIP_M + FLARE * within_m, WAIST_M))).all():
                return self.now_s + leave[at], self.now_s + arrive[at]
        raise GaveUp(f"there is no way to {self.id} in the time that is left")

    def trim(self, arrive_s: float, before_s: float) -> None:
        """Burns for the collar, and coasts until so long before it, or until it is time to brake."""
        burn_s = brake_s = 0.0
        for _ in range(2):
            first, last = self.burns(burn_s / 2.0, arrive_s - self.now_s, brake_s)
            burn_s, brake_s = np.nan_to_num(lengths(np.array([first, last]))[:, 0] / RCS_MPS2)
        self.push(np.nan_to_num(first), arrive_s - max(before_s, brake_s / 2.0))

    def dock(self, leg: Leg, end_s: float) -> None:
        pilot = self.pilot
        self.act(seconds=1.5)
        while self.tumble is None:
            self.act(seconds=1.0 if pilot.me["docking"]["pair"] else 2.0)
        while not ((pair := pilot.me["docking"]["pair"]) and pair["eligible"]):
            if not pilot.me["fuel_mps"]:
                raise GaveUp("the fuel is spent")
            leave_s, arrive_s = self.plan(leg, end_s)
            pilot.say(f"Leaving for {pilot.name(self.id)} at {leave_s:.0f} s, to dock at {arrive_s:.0f} s.")
            if leave_s > self.now_s + 0.5:
                self.act(seconds=leave_s - 0.2 - self.now_s)
            for before_s in CHECKS_S:
                if arrive_s - before_s > self.now_s + 2.0:
                    self.trim(arrive_s, before_s)
            self.trim(arrive_s, 0.0)
            self.push(self.hulk[1] - self.own[1])
            leg = Leg(self.id, self.now_s, self.now_s + 5.0)
        pilot.act(order("dock"), ticks=2)


def fly(pilot: Pilot) -> str:
    frame, view = Frame(pilot), pilot.view
    planet, now_s = pilot.body("planet"), view["tick"] / TICKS_PER_S
    centre, end_s = frame.place(planet), now_s + view["budget_left"]["ticks"] / TICKS_PER_S - 1.0
    orbits = {"player": (frame.position - centre, frame.velocity)} | {
        hulk["id"]: (frame.place(hulk) - centre, hulk["velocity_mps"] @ frame.axes)
        for hulk in view["contacts"]
    }
    tours, been = Tours(orbits, now_s, end_s, view["objectives"][0]["figures"]["mu_m3ps2"]), ["player"]
    while legs := tours.best(been, pilot.view["tick"] / TICKS_PER_S, pilot.me["fuel_mps"] or 0.0):
        Chase(pilot, legs[0].id, centre).dock(legs[0], end_s)
        been.append(legs[0].id)
    return "No other hulk is within reach."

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
GAP_M = 6.0
"""Between the collars, at the dock."""
BOW_M, LAG_S = 25.0, 0.5
"""From the ship's centre to its collar, and how far its nose trails the hulk's collar."""
FADE_S = RCS_FADE_TICKS / TICKS_PER_S
DRIFT_MPS = 3.5
"""The speed that is left unbraked, since a dock allows it."""
LEAST_SINE = 0.2
"""Two sights of the collar give the tumble's axis if the angle between them has so large a sine."""
KNOCKED_RAD_S = 0.01
"""A tumble that is so far from the stated one has been changed by a knock."""
SLACK_S = 9.0
"""How far the arrival may move from its time in the tour, to suit the collar."""
SHORTEST_S = 6.5
"""A leg leaves time to turn to the collar."""
CHECKS_S = (16.0, 7.0, 2.5)
"""The course is trimmed so long before it ends. The first is left out when turns are short."""
TURNS_A_DOCK = 8
SAVED_MPS = 6.0
"""What a leg saves on its two burns, by the choice of a berth and by docking on the move."""
HOPE_MPS = 25.0
"""A tour may cost this much more than is left, since its last leg risks nothing."""
MOST_EARLY_MPS = 2.5
"""A first trim that asks for more is put off: half a lap out, no burn mends a miss across the orbit."""
CLEAR_M = 75.0
"""The room to leave above the ground, and round the centre of another hulk."""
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


def orbits_of(pilot: Pilot) -> dict[str, tuple[Array, Array]]:
    """The places and velocities of the player and the hulks, from the planet's centre."""
    frame, mu = Frame(pilot), pilot.view["objectives"][0]["figures"]["mu_m3ps2"]
    centre = frame.place(pilot.body("planet"))
    seen = {"player": (frame.position - centre, frame.velocity)} | {
        hulk["id"]: (frame.place(hulk) - centre, hulk["velocity_mps"] @ frame.axes)
        for hulk in pilot.view["contacts"]
    }
    # A velocity is that of the last tick, so half a tick's pull is still to come.
    return {
        id: (at, pace - at * mu / lengths(at) ** 3 / TICKS_PER_S / 2.0) for id, (at, pace) in seen.items()
    }


class Chase:
    """The pursuit of one hulk. Times are in seconds of the game."""

    def __init__(self, pilot: Pilot, id: str, tours: Tours) -> None:
        self.pilot, self.id, self.tours = pilot, id, tours
        figures = pilot.view["objectives"][0]["figures"]
        self.mu, self.berth_m = figures["mu_m3ps2"], figures["berth_m"]
        self.tumble_rad_s = np.radians(figures["tumble_dps"])
        self.tumble: Array | None = None
        self.port, self.port_s = np.zeros(3), 0.0
        """The way that its collar faced, and when."""

    def act(self, *gestures: Gesture, seconds: float, track: bool = False) -> None:
        """Keeps the lock, and with `track` the nose on the collar, and reads the view."""
        pilot, kept = self.pilot, []
        if not pilot.me["docking"]["pair"] or pilot.locked() != self.id:
            kept = [order("lock", target=self.id, slot="travel")]
        elif track and not pilot.view["orders"]["under_way"]:
            kept = [order("face", direction="port", track=True)]
        pilot.act(*kept, *gestures, ticks=max(round(seconds * TICKS_PER_S), 1))
        self.frame, self.others = Frame(pilot), orbits_of(pilot)
        if self.id not in self.others:
            raise GaveUp(f"{self.id} is lost")
        self.now_s = pilot.view["tick"] / TICKS_PER_S
        self.own, self.hulk = self.others.pop("player"), self.others.pop(self.id)
        if (pair := pilot.me["docking"]["pair"]) and pilot.locked() == self.id:
            port = -np.array(toward(pair["align_bearing_deg"])) @ self.frame.axes
            since_s, axis = self.now_s - self.port_s, np.cross(self.port, port)
            if self.tumble is not None and 1.0 < since_s < CHECKS_S[1]:
                rate = np.arctan2(lengths(axis)[0], self.port @ port) / since_s
                if abs(rate - self.tumble_rad_s) > KNOCKED_RAD_S:
                    self.tumble_rad_s, self.tumble = rate, None
            sine = np.sin(self.tumble_rad_s * since_s)
            if self.port.any() and (self.tumble is None or abs(sine) > LEAST_SINE):
                self.tumble = units(axis) * np.sign(sine) * self.tumble_rad_s
            self.port, self.port_s = port, self.now_s

    def push(self, change: Array, until_s: float = 0.0, track: bool = True) -> None:
        """Changes the velocity, and coasts on until then."""
        burn_s = float(lengths(change)[0]) / RCS_MPS2
        axes = self.frame.axes @ turning(self.frame.spin * burn_s / 2.0)
        gestures = (
            jets(self.pilot, Vec(*(axes @ change).tolist())) if burn_s * RCS_MPS2 > LEAST_TRIM_MPS else []
        )
        self.act(*gestures, seconds=max(burn_s + FADE_S, until_s - self.now_s), track=track)

    def collar(self, seconds: Array | float) -> Array:
        """The way that it will face so many seconds from now."""
        assert self.tumble is not None
        way: Array = self.port @ turning(
            self.tumble * np.asarray(seconds + self.now_s - self.port_s)[..., None]
        )
        return way

    def berth(self, seconds: Array | float) -> Array:
        """Where to dock from so many seconds from now, from the hulk's centre."""
        face: Array = self.collar(seconds) * (self.berth_m - BOW_M + GAP_M)
        return face + self.collar(seconds - LAG_S) * BOW_M

    def burns(self, leave_s: Array | float, arrive_s: Array | float) -> tuple[Array, Array]:
        """The changes of velocity, centred so many seconds from now, that end at the collar."""
        (start, velocity), (hulk, pace) = (
            coast(*self.own, leave_s, self.mu),
            coast(*self.hulk, arrive_s, self.mu),
        )
        last = np.zeros(3)
        for _ in range(2):
            after_s = np.nan_to_num(lengths(last)) / RCS_MPS2 / 2.0 + FADE_S
            drift = -units(np.nan_to_num(last)) * DRIFT_MPS
            berth = hulk + self.berth(arrive_s + after_s[..., 0]) - drift * after_s
            leaving, arriving = transfer(start, berth, arrive_s - leave_s, np.cross(*self.own), self.mu)
            tide = self.mu * (hulk / lengths(hulk) ** 3 - berth / lengths(berth) ** 3)
            last = pace - arriving - tide * after_s
            last -= units(last) * np.minimum(lengths(last), DRIFT_MPS)
        return leaving - velocity, last

    def is_clear(self, leave_s: float, arrive_s: float, change: Array) -> bool:
        """Whether the way there, with this first burn, misses the ground and every hulk."""
        times = np.append(np.arange(0.0, arrive_s, 0.25), arrive_s - np.arange(0.05, 2.0, 0.1))
        start, velocity = coast(*self.own, leave_s, self.mu)
        path = np.where(
            times[:, None] < leave_s,
            coast(*self.own, times, self.mu)[0],
            coast(start, velocity + change, times - leave_s, self.mu)[0],
        )
        offsets, collars = path - coast(*self.hulk, times, self.mu)[0], self.collar(times)
        within_m = self.berth_m + 2.0 - np.abs((offsets * collars).sum(axis=1))
        beside_m = lengths(np.cross(offsets, collars))[:, 0]
        is_beside = (within_m < 0.0) | (beside_m > np.minimum(TIP_M + FLARE * within_m, WAIST_M))
        if (
            not is_beside[times > 1.0].all()
            or lengths(path).min() < self.pilot.body("planet")["radius_m"] + CLEAR_M
        ):
            return False
        others = np.array([*self.others.values()]).reshape(-1, 2, 1, 3)
        return bool((lengths(path - coast(others[:, 0], others[:, 1], times, self.mu)[0]) > CLEAR_M).all())

    def plan(self, legs: list[Leg], end_s: float) -> tuple[float, float, Array]:
        """When to leave and arrive, and the first burn: the clear way that makes the whole tour cheapest."""
        due_s = legs[0].arrive_s - self.now_s
        arrivals = np.arange(
            max(due_s - SLACK_S, SHORTEST_S), min(due_s + 2.0 * SLACK_S, end_s - self.now_s), 0.4
        )
        hulk, pace = coast(*self.hulk, arrivals, self.mu)
        onward = self.tours.onward(
            legs[1:], hulk + self.berth(arrivals + 0.5), pace, self.now_s + arrivals + 0.5
        )
        leaves = np.arange(0.4, due_s + SLACK_S, 0.7)
        early, late = np.nonzero(arrivals > leaves[:, None] + SHORTEST_S)
        leave, arrive = leaves[early], arrivals[late]
        first, last = self.burns(leave, arrive)
        fuel = (lengths(first) + lengths(last))[:, 0]
        cost = fuel + onward[late] + 100.0 * np.maximum(fuel + 1.0 - self.pilot.me["fuel_mps"], 0.0)
        for at in np.argsort(cost)[: np.isfinite(cost).sum()]:
            if self.is_clear(leave[at], arrive[at], first[at]):
                return self.now_s + leave[at], self.now_s + arrive[at], first[at]
        raise GaveUp(f"there is no way to {self.id} in the time that is left")

    def dock(self, legs: list[Leg], end_s: float) -> None:
        pilot = self.pilot
        self.act(seconds=1.2)
        while self.tumble is None:
            self.act(seconds=0.8 if pilot.me["docking"]["pair"] else 1.5)
        while not ((pair := pilot.me["docking"]["pair"]) and pair["eligible"]):
            if not pilot.me["fuel_mps"]:
                raise GaveUp("the fuel is spent")
            leave_s, arrive_s, first = self.plan(legs, end_s)
            pilot.say(f"Leaving for {pilot.name(self.id)} at {leave_s:.0f} s, to dock at {arrive_s:.0f} s.")
            if (wait_s := leave_s - lengths(first)[0] / RCS_MPS2 / 2.0 - self.now_s) > 0.3:
                self.act(seconds=wait_s)
            is_short = pilot.view["budget_left"]["turns"] < TURNS_A_DOCK * len(legs)
            spare_s = arrive_s - leave_s - 1.5
            checks = [each for each in CHECKS_S[is_short:1] if each < spare_s]
            for before_s in (*checks, min(CHECKS_S[1], spare_s), CHECKS_S[2]):
                # A swinging nose would spoil the first burn, so it follows the collar only near the end.
                self.push(first, arrive_s - before_s, track=before_s == CHECKS_S[2])
                first, last = np.nan_to_num(self.burns(0.03, arrive_s - self.now_s))
                if before_s == CHECKS_S[0] and lengths(first)[0] > MOST_EARLY_MPS:
                    first = np.zeros(3)
            self.push(first, arrive_s - lengths(last)[0] / RCS_MPS2 / 2.0)
            self.push(last)
            legs = [Leg(self.id, self.now_s, self.now_s + 5.0), *legs[1:]]
        pilot.act(order("dock"), ticks=2)


def fly(pilot: Pilot) -> str:
    mu = pilot.view["objectives"][0]["figures"]["mu_m3ps2"]
    end_s = (pilot.view["tick"] + pilot.view["budget_left"]["ticks"]) / TICKS_PER_S - 1.0
    while (now_s := pilot.view["tick"] / TICKS_PER_S) < end_s - SLACK_S:
        tours = Tours(orbits_of(pilot), now_s, end_s, mu, SAVED_MPS)
        if not (legs := tours.best(["player"], now_s, (pilot.me["fuel_mps"] or 0.0) + HOPE_MPS)):
            break
        Chase(pilot, legs[0].id, tours).dock(legs, end_s)
    return "No other hulk is within reach."

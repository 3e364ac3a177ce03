"""The pilots of `task:command`: a beam search over all the musters, and a greedy script."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench.client import Gesture, View
from bench.pilots.falling import falls
from bench.pilots.pilot import Pilot
from bench.pilots.trips import goto, now_s, terms, ticks_until, trip_s
from bench.pilots.world import Array, position, units, velocity
from bench.shapes import Me
from components.vec import Vec

Trails = NDArray[np.int16]
"""A row for each way of answering the calls so far: each ship's last stop, and when each site opens."""
BEAM, BROKEN_SHARE = 40_000, 0.25
"""How many plans are kept, and how many more that have a shorter run than the best."""
SETTLE_S = 1.2
"""How much longer than `trip_s` a ship may need to be parked, if it starts by facing the wrong way."""
RUN_WORTH = 8.0
"""What a plan's run is taken to earn later, for each step of it."""
ADRIFT_MPS = 1.0
"""A parked ship that moves has been bumped, and must be sent again."""
MIXER = np.uint64(0x9E3779B97F4A7C15)
BERTH_M = 40.0
STEPS_A_SECOND = 10
POLES = ((-1200.0, 0.0, 0.0), (1200.0, 0.0, 0.0))
"""They pull the sites. One pole would give orbits that a formula foretells."""
SIDES = units(np.array([way for way in product(range(-2, 3), repeat=3) if any(way)], dtype=float))


class Stop(NamedTuple):
    at_s: float
    place: Vec


class Call(NamedTuple):
    site: int
    crew: tuple[int, ...]
    stop: Stop


class Chart:
    """The time that each ship has to spare between any two stops, and what an answer does to a trail."""

    def __init__(
        self,
        berths: Sequence[Stop],
        rates_mps2: Sequence[float],
        stops: Iterable[Stop],
        opens_s: Sequence[int],
        shut_s: int,
    ) -> None:
        self.ships, self.shut_s = len(berths), shut_s
        self._numbers = {stop: number for number, stop in enumerate(dict.fromkeys([*berths, *stops]))}
        self.start: Trails = np.array([[*map(self._numbers.get, berths), *opens_s]], dtype=np.int16)
        at_s, *axes = np.array([(stop.at_s, *stop.place) for stop in self._numbers]).T
        x, y, z = (axis[:, None] - axis for axis in axes)
        gaps_m = np.sqrt(x * x + y * y + z * z)
        self._spare_s = [
            at_s[:, None] - at_s - (gaps_m > 0.0) * (2.03 * np.sqrt(gaps_m / rate) + trip_s(0.0, rate))
            for rate in rates_mps2
        ]

    def spare_s(self, trails: Trails, call: Call) -> Array:
        """How early each trail could have the whole crew there. Minus infinity where the site is shut."""
        spare_s = np.where(trails[:, self.ships + call.site] > call.stop.at_s, -np.inf, np.inf)
        for ship in call.crew:
            spare_s = np.minimum(spare_s, self._spare_s[ship][self._numbers[call.stop]][trails[:, ship]])
        return spare_s

    def after(self, trails: Trails, call: Call) -> Trails:
        trails = trails.copy()
        trails[:, list(call.crew)] = self._numbers[call.stop]
        trails[:, self.ships + call.site] = call.stop.at_s + self.shut_s
        return trails

    def digests(self, trails: Trails, at_s: float) -> NDArray[np.uint64]:
        """Equal for trails that are alike by this time. To sort by them is to shuffle."""
        alike = np.hstack([trails[:, : self.ships], trails[:, self.ships :].clip(round(at_s))])
        digests = np.zeros(len(trails), dtype=np.uint64)
        for column in alike.T.astype(np.uint64):
            digests = (digests + column) * MIXER
        return digests


class Plan(NamedTuple):
    points: float
    run: int
    answers: list[Call]


def _fleet(view: View) -> list[Me]:
    return sorted([view["me"], *view["fleet"]] if view["me"] else [], key=lambda ship: ship["id"])


def sites_of(figures: Mapping[str, float]) -> list[str]:
    return [name.removesuffix("_x_m") for name in figures if name.endswith("_x_m")]


def site_stops(figures: Mapping[str, float], times_s: Sequence[int]) -> list[list[Stop]]:
    """Where each site is, to the metre, at each of these times, from the objective's figures."""
    at, moving = (
        np.array([[figures[f"{site}_{axis}_{unit}"] for axis in "xyz"] for site in sites_of(figures)], float)
        for unit in ("m", "mps")
    )
    steps = STEPS_A_SECOND * max(times_s, default=0)
    places, _ = falls(at, moving, figures["pull_mps2"], 1.0 / STEPS_A_SECOND, steps, POLES)
    return [[Stop(s, (x, y, z)) for x, y, z in places[STEPS_A_SECOND * s].round().tolist()] for s in times_s]


def musters_of(view: View) -> list[list[Call]]:
    """The calls of each muster that is still to come, but for those that need a ship which is lost."""
    figures, ships = terms(view, "muster"), [ship["id"] for ship in _fleet(view)]
    said = {
        int(name.split("_")[1]): words for line in view["comms"] for name, words in line["figures"].items()
    }
    sites, musters = sites_of(figures), []
    for stops in site_stops(figures, sorted(at_s for at_s in said if at_s > now_s(view))):
        calls = []
        for site, *crew in (each.split() for each in said[round(stops[0].at_s)].split(",")):
            if {*crew} <= {*ships}:
                calls.append(Call(sites.index(site), tuple(map(ships.index, crew)), stops[sites.index(site)]))
        musters.append(calls)
    return [calls for calls in musters if calls]


def chart_of(view: View) -> Chart:
    """A ship under way counts as parked where, and when, it could stop."""
    figures, fleet, berths = terms(view, "muster"), _fleet(view), []
    for ship in fleet:
        stopping_s = ship["speed_mps"] / ship["max_acceleration_mps2"]
        x, y, z = (position(ship) + 0.5 * stopping_s * velocity(ship)).tolist()
        berths.append(Stop(now_s(view) + stopping_s, (x, y, z)))
    stops = (call.stop for calls in musters_of(view) for call in calls)
    opens_s = [round(figures.get(f"{site}_opens_s", 0)) for site in sites_of(figures)]
    rates_mps2 = [ship["max_acceleration_mps2"] for ship in fleet]
    return Chart(berths, rates_mps2, stops, opens_s, round(figures["shut_s"]))


def best_plan(chart: Chart, musters: list[list[Call]], beam: int, spare_s: float, run: int = 0) -> Plan:
    """Layouts depend on this, so its arithmetic is of the kind that rounds alike everywhere."""
    trails, points, runs = chart.start, np.zeros(1), np.array([run])
    steps = []
    for calls in musters:
        # Each plan grows from a parent by a choice, which has a bit for each call that it answers.
        parents, choices, counts = np.arange(len(trails)), *np.zeros((2, len(trails)), dtype=int)
        for bit, call in enumerate(calls):
            able = np.flatnonzero(chart.spare_s(trails, call) >= spare_s)
            trails = np.vstack([trails, chart.after(trails[able], call)])
            parents, choices = np.r_[parents, parents[able]], np.r_[choices, choices[able] | 1 << bit]
            counts = np.r_[counts, counts[able] + 1]
        runs = np.where(counts, runs[parents] + 1, 0)
        pays, digests = runs * np.sqrt(runs), chart.digests(trails, calls[0].stop.at_s)
        points = points[parents] + counts * pays
        kept = np.lexsort((digests, -points - RUN_WORTH * pays))
        kept = kept[np.sort(np.unique(digests[kept], return_index=True)[1])]
        is_whole = runs[kept] == runs.max()
        kept = np.r_[kept[is_whole][:beam], kept[~is_whole][: round(BROKEN_SHARE * beam)]]
        trails, points, runs = trails[kept], points[kept], runs[kept]
        steps.append((calls, parents[kept], choices[kept]))
    best = int(points.argmax())
    plan = Plan(float(points[best]), int(runs[best]), [])
    for calls, parents, choices in reversed(steps):
        plan.answers[:0] = (call for bit, call in enumerate(calls) if choices[best] >> bit & 1)
        best = parents[best]
    return plan


def _plan(view: View, beam: int) -> list[Call]:
    run = round(terms(view, "muster")["run"])
    return best_plan(chart_of(view), musters_of(view), beam, SETTLE_S, run).answers


def _berths(view: View, answers: Sequence[Call]) -> list[list[Stop]]:
    """Each ship's stops. A pair parks on those two sides of a site from which neither flies at the other."""
    routes = [
        [position(ship), *(np.array(call.stop.place) for call in answers if number in call.crew)]
        for number, ship in enumerate(_fleet(view))
    ]
    berths: list[list[Stop]] = [[] for _ in routes]
    for call in answers:
        legs = []
        for ship, sign in zip(call.crew, (1.0, -1.0), strict=False):
            came_from, here, *onward = routes[ship][len(berths[ship]) :]
            legs += [sign * (end - here) for end in (came_from, *onward[:1])]
        side = BERTH_M * SIDES[(SIDES @ units(np.array(legs)).T).min(1).argmax()]
        for ship, sign in zip(call.crew, (1.0, -1.0), strict=False):
            x, y, z = (call.stop.place + sign * side).tolist()
            berths[ship].append(Stop(call.stop.at_s, (x, y, z)))
    return berths


def _fly_to_next(pilot: Pilot, berths: list[list[Stop]], bound: dict[str, Stop]) -> None:
    """Plays until the next answer is due, with each ship making for its own next."""
    view, gestures = pilot.view, list[Gesture]()
    aheads = [next((stop for stop in stops if stop.at_s > now_s(view)), None) for stops in berths]
    for ship, stop in zip(_fleet(view), aheads, strict=False):
        is_adrift = ship["speed_mps"] > ADRIFT_MPS and not ship["autopilot"]["engaged"]
        if stop and (stop != bound.get(ship["id"]) or is_adrift):
            bound[ship["id"]] = stop
            gestures.append(goto(np.array(stop.place), ship["id"]))
    due = min(filter(None, aheads), default=None)
    pilot.act(*gestures, ticks=ticks_until(view, due.at_s) if due else view["budget_left"]["ticks"])


def fly(pilot: Pilot) -> str:
    """Plans the whole run at the start, and again whenever an answer has failed."""
    berths, bound = _berths(pilot.view, _plan(pilot.view, BEAM)), dict[str, Stop]()
    while True:
        _fly_to_next(pilot, berths, bound)
        if not terms(pilot.view, "muster")["run"]:
            berths = _berths(pilot.view, _plan(pilot.view, BEAM // 4))


def fly_naively(pilot: Pilot) -> str:
    """Books each muster in turn for the crew that can be there soonest."""
    chart, answers = chart_of(pilot.view), []
    trail = chart.start
    for calls in musters_of(pilot.view):
        spare_s, call = max((chart.spare_s(trail, call)[0], call) for call in calls)
        if spare_s >= SETTLE_S:
            answers.append(call)
            trail = chart.after(trail, call)
    berths, bound = _berths(pilot.view, answers), dict[str, Stop]()
    while True:
        _fly_to_next(pilot, berths, bound)

"""The pilots of `task:command`: a beam search over all the musters, and a greedy script."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import count
from operator import and_
from typing import NamedTuple

import numpy as np

from bench.client import Gesture, View
from bench.pilots.pilot import Pilot
from bench.pilots.trips import goto, now_s, terms, ticks_until, trip_s
from bench.pilots.world import position, velocity
from bench.shapes import Me
from components.vec import Vec, distance

BEAM, BROKEN_BEAM = 2500, 100
"""How many plans are kept, and how many of them may have a shorter run than the best."""
SETTLE_S = 1.2
"""How much longer than `trip_s` a ship may need to be parked, if it starts by facing the wrong way."""
RUN_WORTH = 8.0
"""What a plan's run is taken to earn later, for each step of it."""
ADRIFT_MPS = 1.0
"""A parked ship that moves has been bumped, and must be sent again."""
BERTHS_M = 45.0 * np.vstack([np.eye(3), -np.eye(3)])
"""Each ship parks at its own side of a site."""


class Stop(NamedTuple):
    at_s: float
    place: Vec


class Call(NamedTuple):
    site: int
    crew: tuple[int, ...]
    stop: Stop


class Trail(NamedTuple):
    """Where one way of answering the calls so far leaves the fleet."""

    last: tuple[Stop, ...]
    """Each ship's."""
    shut: tuple[int, ...]
    """The cutters' sites, that of the next to move first."""

    def after(self, call: Call) -> "Trail":
        last = tuple(call.stop if ship in call.crew else each for ship, each in enumerate(self.last))
        return Trail(last, (*self.shut, call.site)[1:])


class Reach:
    """Which of one muster's calls a trail can answer, with so many seconds to spare."""

    def __init__(self, calls: Sequence[Call], rates_mps2: Sequence[float], spare_s: float) -> None:
        self.calls, self.rates_mps2, self.spare_s = calls, rates_mps2, spare_s
        self._masks: dict[tuple[int, Stop], int] = {}

    def due_s(self, ship: int, last: Stop, call: Call) -> float:
        gap_m = distance(last.place, call.stop.place)
        return last.at_s + (gap_m and trip_s(gap_m, self.rates_mps2[ship]))

    def _mask(self, ship: int, last: Stop) -> int:
        """A bit for each call that this ship does not rule out."""
        if (ship, last) not in self._masks:
            self._masks[ship, last] = sum(
                1 << bit
                for bit, call in enumerate(self.calls)
                if ship not in call.crew or self.due_s(ship, last, call) + self.spare_s <= call.stop.at_s
            )
        return self._masks[ship, last]

    def open_to(self, trail: Trail) -> list[Call]:
        mask = reduce(and_, map(self._mask, range(len(trail.last)), trail.last))
        return [
            call for bit, call in enumerate(self.calls) if mask >> bit & 1 and call.site not in trail.shut
        ]


class Plan(NamedTuple):
    points: float
    run: int
    trail: Trail
    answers: tuple[Call, ...] = ()


def _fleet(view: View) -> list[Me]:
    return sorted([view["me"], *view["fleet"]] if view["me"] else [], key=lambda ship: ship["id"])


def sites_of(view: View) -> list[str]:
    return [name.removesuffix("_x_m") for name in terms(view, "muster") if name.endswith("_x_m")]


def musters_of(view: View) -> list[list[Call]]:
    """The calls of each muster that is still to come, but for those that need a ship which is lost."""
    figures, sites, ships = terms(view, "muster"), sites_of(view), [ship["id"] for ship in _fleet(view)]
    musters = []
    for name, words in (each for line in view["comms"] for each in line["figures"].items()):
        at_s, calls = int(name.split("_")[1]), []
        for site, *crew in (each.split() for each in words.split(",")):
            if at_s > now_s(view) and {*crew} <= {*ships}:
                x, y, z = (figures[f"{site}_{a}_m"] + at_s * figures[f"{site}_{a}_mps"] for a in "xyz")
                calls.append(Call(sites.index(site), tuple(map(ships.index, crew)), Stop(at_s, (x, y, z))))
        musters.append(calls)
    return sorted(filter(None, musters), key=lambda calls: calls[0].stop.at_s)


def _choices(open: list[Call]) -> Iterator[tuple[Call, ...]]:
    """Every set of these calls that needs no ship twice."""
    yield ()
    for index, first in enumerate(open):
        apart = [each for each in open[index + 1 :] if not {*each.crew} & {*first.crew}]
        yield from ((first, *rest) for rest in _choices(apart))


def best_plan(start: Plan, musters: list[Reach], beam: int) -> Plan:
    plans = [start]
    for muster in musters:
        grown = [
            (plan.points + (plan.run + 1) ** 1.5 * len(choice), plan.run + 1 if choice else 0, plan, choice)
            for plan in plans
            for choice in _choices(muster.open_to(plan.trail))
        ]
        grown.sort(key=lambda each: -each[0] - RUN_WORTH * each[1] ** 1.5)
        kept = dict[tuple[int, Trail], Plan]()
        longest, broken = max(run for _, run, _, _ in grown), count()
        for points, run, plan, choice in grown:
            if run < longest and next(broken) >= BROKEN_BEAM:
                continue
            trail = reduce(Trail.after, choice, plan.trail)
            kept.setdefault((run, trail), Plan(points, run, trail, plan.answers + choice))
            if len(kept) == beam:
                break
        plans = list(kept.values())
    return max(plans, key=lambda plan: plan.points)


def _start(view: View) -> Plan:
    """A ship under way counts as parked where, and when, it could stop."""
    figures, sites, last = terms(view, "muster"), sites_of(view), []
    for ship in _fleet(view):
        stopping_s = ship["speed_mps"] / ship["max_acceleration_mps2"]
        x, y, z = (position(ship) + 0.5 * stopping_s * velocity(ship)).tolist()
        last.append(Stop(now_s(view) + stopping_s, (x, y, z)))
    shut = tuple(sites.index(site) if site else -1 for name, site in figures.items() if "shut_" in name)
    return Plan(0.0, round(figures["run"]), Trail(tuple(last), shut))


def _plan(view: View, beam: int) -> tuple[Call, ...]:
    rates_mps2 = [ship["max_acceleration_mps2"] for ship in _fleet(view)]
    musters = [Reach(calls, rates_mps2, SETTLE_S) for calls in musters_of(view)]
    return best_plan(_start(view), musters, beam).answers


def _fly_to_next(pilot: Pilot, answers: Sequence[Call], bound: dict[str, Vec]) -> None:
    """Plays until the next answer is due, with each ship making for its own next."""
    view, gestures = pilot.view, list[Gesture]()
    ahead = [call for call in answers if call.stop.at_s > now_s(view)]
    for number, ship in enumerate(_fleet(view)):
        place = next((call.stop.place for call in ahead if number in call.crew), None)
        is_adrift = ship["speed_mps"] > ADRIFT_MPS and not ship["autopilot"]["engaged"]
        if place and (place != bound.get(ship["id"]) or is_adrift):
            bound[ship["id"]] = place
            gestures.append(goto(place + BERTHS_M[number], ship["id"]))
    ticks = ticks_until(view, ahead[0].stop.at_s) if ahead else view["budget_left"]["ticks"]
    pilot.act(*gestures, ticks=ticks)


def fly(pilot: Pilot) -> str:
    """Plans the whole run at the start, and again whenever an answer has failed."""
    answers, bound = _plan(pilot.view, BEAM), dict[str, Vec]()
    while True:
        _fly_to_next(pilot, answers, bound)
        if not terms(pilot.view, "muster")["run"]:
            answers = _plan(pilot.view, BEAM // 4)


def fly_naively(pilot: Pilot) -> str:
    """Books each muster in turn for the crew that can be there soonest."""
    trail, rates_mps2 = (
        _start(pilot.view).trail,
        [ship["max_acceleration_mps2"] for ship in _fleet(pilot.view)],
    )
    answers, bound = list[Call](), dict[str, Vec]()
    for muster in (Reach(calls, rates_mps2, SETTLE_S) for calls in musters_of(pilot.view)):
        dues = [(max(muster.due_s(n, trail.last[n], c) for n in c.crew), c) for c in muster.open_to(trail)]
        if dues:
            answers.append(min(dues)[1])
            trail = trail.after(answers[-1])
    while True:
        _fly_to_next(pilot, answers, bound)

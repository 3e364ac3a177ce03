"""The pilots of `task:command`: a beam search over the musters that have been called, and a greedy script."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bench.client import Gesture, View
from bench.pilots.pilot import Pilot
from bench.pilots.trips import goto, now_s, point_in, terms, ticks_until, trip_s, trip_under_way_s
from bench.pilots.world import norm, position, velocity
from bench.shapes import Me

BEAM = 250
LATEST_S = 1.7
"""A ship that is this long from parking is just inside a site."""
SURE_S, RISK_PER_S = 0.5, 2.0
"""Each second that a ship is later than this is held against a plan as so many answers."""
RUN_WORTH = 4.0
"""What a plan's last run is taken to earn beyond the musters that have been called, for each step of it."""
ADRIFT_MPS = 1.0
"""A parked ship that moves has been bumped, and must be sent again."""
BERTHS_M = 60.0 * np.vstack([np.eye(3), -np.eye(3)])
"""Each ship parks at its own side of a site."""


class Call(NamedTuple):
    site: int
    crew: tuple[int, ...]


class Muster(NamedTuple):
    at_s: float
    calls: list[Call]


class Plan(NamedTuple):
    points: float
    run: int
    shut: tuple[int, ...]
    """The cutters' sites, that of the next to move first."""
    arrivals_s: tuple[list[float], ...]
    """For each ship, when it could be at each site."""
    answers: tuple[tuple[float, Call], ...] = ()


def _fleet(view: View) -> list[Me]:
    return sorted([view["me"], *view["fleet"]] if view["me"] else [], key=lambda ship: ship["id"])


def _musters(view: View, sites: list[str], ships: list[str]) -> list[Muster]:
    """Those still to come, without the calls that need a ship which is lost."""
    musters = []
    for figures in (line["figures"] for line in view["comms"]):
        crews = {site: figures[name].split() for site, name in enumerate(sites) if name in figures}
        calls = [Call(s, tuple(map(ships.index, crew))) for s, crew in crews.items() if {*crew} <= {*ships}]
        if figures["at_s"] > now_s(view):
            musters.append(Muster(figures["at_s"], calls))
    return musters


def _choices(open: list[tuple[Call, float]]) -> Iterator[list[tuple[Call, float]]]:
    """Every set of these calls that needs no ship twice."""
    yield []
    for index, first in enumerate(open):
        apart = [each for each in open[index + 1 :] if not {*each[0].crew} & {*first[0].crew}]
        yield from ([first, *rest] for rest in _choices(apart))


def _late_s(plan: Plan, call: Call, at_s: float) -> float:
    return max(plan.arrivals_s[ship][call.site] for ship in call.crew) - at_s


def _traps(call: Call, at_s: float, musters: list[Muster]) -> list[tuple[Call, float]]:
    """The earlier calls that its crew would answer by waiting for it, and so shut its site."""
    earlier = ((other, muster.at_s) for muster in musters if muster.at_s < at_s for other in muster.calls)
    return [(other, s) for other, s in earlier if other.site == call.site and {*other.crew} <= {*call.crew}]


def best_plan(start: Plan, musters: list[Muster], trips_s: list[list[list[float]]], beam: int = BEAM) -> Plan:
    """`trips_s` is by ship, from site and to site."""
    plans = [start]
    for at_s, calls in musters:
        grown, traps = [], {call: _traps(call, at_s, musters) if start.shut else [] for call in calls}
        for plan in plans:
            open = [
                (call, late_s)
                for call in calls
                if call.site not in plan.shut
                and not any(
                    _late_s(plan, other, s) < LATEST_S and (s, other) not in plan.answers
                    for other, s in traps[call]
                )
                and (late_s := _late_s(plan, call, at_s)) < LATEST_S
            ]
            for choice in _choices(open):
                run = plan.run + 1 if choice else 0
                share = sum(1.0 - RISK_PER_S * max(late_s - SURE_S, 0.0) for _, late_s in choice)
                grown.append((plan.points + run**1.5 * share, run, plan, choice))
        grown.sort(key=lambda each: -each[0] - RUN_WORTH * each[1] ** 1.5)
        plans = []
        for points, run, plan, choice in grown[:beam]:
            arrivals_s, shut = list(plan.arrivals_s), plan.shut
            for (site, crew), _ in choice:
                for ship in crew:
                    free_s = max(at_s, arrivals_s[ship][site])
                    arrivals_s[ship] = [free_s + each for each in trips_s[ship][site]]
                shut = (*shut, site)[1:]
            answers = plan.answers + tuple((at_s, call) for call, _ in choice)
            plans.append(Plan(points, run, shut, tuple(arrivals_s), answers))
    return plans[0]


class Commander:
    """Plans afresh at each muster, and sends each ship to the first call that the plan has for it."""

    def __init__(self, view: View) -> None:
        figures = terms(view, "muster")
        self.sites = [name.removesuffix("_x_m") for name in figures if name.endswith("_x_m")]
        self.places = [point_in(figures, site + "_{}_m") for site in self.sites]
        self.bound: dict[str, tuple[int, float]] = {}
        """Where each ship was last sent, and when it is due there."""

    def _arrivals_s(self, ship: Me, time_s: float) -> list[float]:
        at, moving, acceleration = position(ship), velocity(ship), ship["max_acceleration_mps2"]
        times = [time_s + trip_under_way_s(place - at, moving, acceleration) for place in self.places]
        if ship["speed_mps"] > ADRIFT_MPS and not ship["autopilot"]["engaged"]:
            self.bound.pop(ship["id"], None)
        if ship["id"] in self.bound:
            site, due_s = self.bound[ship["id"]]
            times[site] = due_s
        return times

    def decide(self, view: View) -> tuple[list[Gesture], int]:
        fleet, standing = _fleet(view), terms(view, "muster")
        musters = _musters(view, self.sites, [ship["id"] for ship in fleet])
        gaps_m = [[norm(start - end) for end in self.places] for start in self.places]
        trips_s = [
            [[gap_m and trip_s(gap_m, ship["max_acceleration_mps2"]) for gap_m in row] for row in gaps_m]
            for ship in fleet
        ]
        shut = [site for name, site in standing.items() if name.startswith("shut_")]
        start = Plan(
            0.0,
            round(standing["run"]),
            tuple(self.sites.index(site) if site else -1 for site in shut),
            tuple(self._arrivals_s(ship, now_s(view)) for ship in fleet),
        )
        answers, gestures = best_plan(start, musters, trips_s).answers, []
        for number, ship in enumerate(fleet):
            site = next((call.site for _, call in answers if number in call.crew), None)
            if site is not None and site != self.bound.get(ship["id"], (None,))[0]:
                self.bound[ship["id"]] = site, start.arrivals_s[number][site]
                gestures.append(goto(self.places[site] + BERTHS_M[number], ship["id"]))
        return gestures, ticks_until(view, musters[0].at_s) if musters else view["budget_left"]["ticks"]


def fly(pilot: Pilot) -> str:
    commander = Commander(pilot.view)
    while True:
        gestures, ticks = commander.decide(pilot.view)
        pilot.act(*gestures, ticks=ticks)


def fly_naively(pilot: Pilot) -> str:
    """Books each muster, as it is called, for the crew that can be there soonest."""
    figures, ships = terms(pilot.view, "muster"), {ship["id"]: ship for ship in _fleet(pilot.view)}
    booked = {id: [(0.0, position(ship))] for id, ship in ships.items()}
    used = [""] * (cutters := sum(name.startswith("shut_") for name in figures))

    def due_s(site: str, crew: list[str]) -> float:
        gaps_m = {id: norm(point_in(figures, site + "_{}_m") - booked[id][-1][1]) for id in crew}
        return max(booked[id][-1][0] + trip_s(gaps_m[id], ships[id]["max_acceleration_mps2"]) for id in crew)

    booked_s = 0.0
    while True:
        musters = [line["figures"] for line in pilot.view["comms"]]
        for muster in (each for each in musters if each["at_s"] > booked_s):
            booked_s, shut = muster["at_s"], {"at_s", *used[len(used) - cutters :]}
            calls = [(site, crew.split()) for site, crew in muster.items() if site not in shut]
            if calls and due_s(*(call := min(calls, key=lambda call: due_s(*call)))) < booked_s + LATEST_S:
                used.append(call[0])
                for id in call[1]:
                    booked[id].append((booked_s, point_in(figures, call[0] + "_{}_m")))
        time_s = now_s(pilot.view)
        goals = {id: next((at for s, at in jobs if s > time_s), None) for id, jobs in booked.items()}
        gotos = (goto(at + BERTHS_M[n], id) for n, (id, at) in enumerate(goals.items()) if at is not None)
        next_s = min((each["at_s"] for each in musters if each["at_s"] > time_s), default=time_s + 1.0)
        pilot.act(*gotos, ticks=ticks_until(pilot.view, next_s))

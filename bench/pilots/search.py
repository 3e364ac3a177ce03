"""The pilots of `task:search`: one that tracks every boat and plans a route, and a script."""

from itertools import pairwise, permutations
from typing import Any, NamedTuple

import numpy as np

from bench.client import Gesture, View
from bench.pilots.bearings import Track, hear, rays
from bench.pilots.pilot import GaveUp, Pilot
from bench.pilots.trips import courses, goto, now_s, point_in, terms, trip_s, trip_under_way_s
from bench.pilots.world import Array, neighbours, norm, position, velocity
from bench.shapes import Me

TURN_TICKS = 120
SAMPLES = 300
HUNT_S = 25.0
"""What a boat takes to find, if it is not where it is looked for."""
SETTLING_S = 80.0
"""Doubt about a boat is taken to halve in this time."""
POINTS_PER_BOAT_S = 1.0 / 3.0
STEP_S, STEPS, DETOUR_STEPS = 0.5, 50, 10
SIDES = np.vstack([np.eye(3), -np.eye(3), 0.577 * (np.indices((2, 2, 2)).reshape(3, 8).T * 2 - 1)])
DETOURS_M = np.vstack([np.zeros(3), 1200.0 * SIDES, 3000.0 * SIDES])
SAME_GOAL_M = 70.0
NO_LEADS = "no boat is sighted, and their log is no longer in the view"


class Guess(NamedTuple):
    start: Array
    velocity: Array
    doubt: float
    """The chance that the boat is out of sight from there."""

    def at(self, time_s: float) -> Array:
        return self.start + self.velocity * time_s


def _logs(view: View) -> dict[str, Array]:
    entries = (line["figures"] for line in view["comms"] if line["speaker"] == "Log")
    return {f"boat_{each['boat']:.0f}": point_in(each) for each in entries}


def _newest_sweep(view: View, after_s: float) -> tuple[str, list[dict[str, Any]]]:
    lines = [line for line in view["comms"] if line["figures"].get("at_s", 0.0) > after_s]
    return lines[-1]["speaker"] if lines else "", [line["figures"] for line in lines]


def _sensed(view: View, me: Me) -> tuple[dict[str, Guess], list[Guess]]:
    """The boats that have been sighted, and the pickets."""
    boats, pickets = {}, []
    for each in view["contacts"]:
        guess = Guess(position(me, each) - velocity(me, each) * now_s(view), velocity(me, each), 0.0)
        if each["allegiance"] == "Enemy":
            pickets.append(guess)
        elif id := each.get("scenario_id"):
            boats[id] = guess
    return boats, pickets


class Searcher:
    def __init__(self, view: View) -> None:
        figures = terms(view, "rescue")
        spreads = figures["log_error_m"], figures["most_drift_mps"]
        self.tracks = {id: Track(start, *spreads) for id, start in _logs(view).items()}
        self.rng = np.random.default_rng(0)
        self.path: list[tuple[float, Array]] = []
        self.heard_s = 0.0
        self.boat, self.goal = "", np.full(3, np.inf)

    def _guess(self, track: Track, time_s: float, sight_m: float) -> Guess:
        """The drift from which most is in sight, of those that the ship would not have seen already."""
        states = track.samples(self.rng, SAMPLES)
        times, places = (np.array(each) for each in zip(*self.path, strict=True))
        gaps = states[:, None, :3] + states[:, None, 3:] * times[:, None] - places
        unseen = (gaps * gaps).sum(-1).min(1) > sight_m**2
        states = states[unseen] if unseen.any() else states
        at = states[:, :3] + states[:, 3:] * time_s
        near = neighbours(at, 1.2 * sight_m)
        best = near[near.sum(1).argmax()]
        mean = states[best].mean(0)
        return Guess(mean[:3], mean[3:], 1.0 - best.sum() / SAMPLES)

    def _first_boat(self, me: Me, guesses: dict[str, Guess], time_s: float) -> tuple[str, float]:
        """The first of the route that keeps the boats waiting least, and how far off it is in time."""
        at, moving, rate = position(me), velocity(me), me["max_acceleration_mps2"]
        first_s = {
            id: trip_under_way_s(each.at(time_s + 10.0) - at, moving, rate) for id, each in guesses.items()
        }
        legs_s = {
            (start, end): trip_s(
                norm(guesses[start].at(time_s + 40.0) - guesses[end].at(time_s + 60.0)), rate
            )
            for start, end in permutations(guesses, 2)
        }

        def waiting_s(route: tuple[str, ...]) -> float:
            clock_s, total_s = -2.0 * (route[0] == self.boat), 0.0
            for id, leg_s in zip(
                route, (first_s[route[0]], *map(legs_s.__getitem__, pairwise(route))), strict=True
            ):
                clock_s += leg_s
                clock_s += HUNT_S * guesses[id].doubt * 0.5 ** (clock_s / SETTLING_S)
                total_s += clock_s
            return total_s

        first = min(permutations(guesses), key=waiting_s)[0]
        return first, first_s[first]

    def _way_round(self, me: Me, goal: Array, pickets: list[Guess], view: View, boats: int) -> Array:
        """Where to steer for now so as to lose least, to fines and to time, on the way to a goal."""
        figures, rate = terms(view, "rescue"), me["max_acceleration_mps2"]
        goals = np.tile(goal, (STEPS, len(DETOURS_M), 1))
        goals[:DETOUR_STEPS] += DETOURS_M
        places = courses(position(me), velocity(me), goals, rate, STEP_S)
        times = now_s(view) + STEP_S * np.arange(1, STEPS + 1)[:, None, None]
        watched = np.zeros(places.shape[:2], dtype=bool)
        for picket in pickets:
            gaps_m = np.linalg.norm(places - picket.start - picket.velocity * times, axis=-1)
            watched |= gaps_m < figures["picket_m"] + 100.0
        left_m = np.linalg.norm(places - goal, axis=-1)
        under_way = np.minimum.accumulate(left_m) > 300.0
        times_s = STEP_S * under_way.sum(0) + under_way[-1] * np.sqrt(left_m[-1] / rate)
        fines = figures["picket_fine"] * STEP_S * (watched & under_way).sum(0)
        costs = fines + boats * POINTS_PER_BOAT_S * (times_s + 3.0 * DETOURS_M.any(1))
        return np.array(goals[0, costs.argmin()])

    def decide(self, view: View) -> tuple[list[Gesture], int]:
        me, figures, time_s = view["me"], terms(view, "rescue"), now_s(view)
        assert me is not None
        if self.path:
            self.path.append(((self.path[-1][0] + time_s) / 2.0, (self.path[-1][1] + position(me)) / 2.0))
        self.path.append((time_s, position(me)))
        self.tracks = {id: track for id, track in self.tracks.items() if figures[id] == "lost"}
        post, lines = _newest_sweep(view, self.heard_s)
        if lines:
            self.heard_s = lines[0]["at_s"]
            hear(list(self.tracks.values()), point_in(figures, post + "_{}_m"), lines, figures)
        guesses, pickets = _sensed(view, me)
        guesses |= {
            id: self._guess(track, time_s + 8.0, figures["sight_m"]) for id, track in self.tracks.items()
        }
        if not guesses:
            raise GaveUp(NO_LEADS)

        def is_watched(guess: Guess) -> bool:
            due_s = time_s + trip_s(norm(guess.at(time_s) - position(me)), me["max_acceleration_mps2"])
            return any(
                norm(guess.at(due_s) - each.at(due_s)) < figures["picket_m"] + 150.0 for each in pickets
            )

        if free := {id: guess for id, guess in guesses.items() if not is_watched(guess)}:
            self.boat, due_s = self._first_boat(me, free, time_s)
            goal = free[self.boat].at(time_s + due_s)
        else:
            goal = _clear_of(pickets, next(iter(guesses.values())).at(time_s + 10.0), time_s + 10.0, figures)
        goal = self._way_round(me, goal, pickets, view, len(guesses))
        if norm(goal - self.goal) < SAME_GOAL_M:
            return [], TURN_TICKS
        self.goal = goal
        return [goto(goal)], TURN_TICKS


def _clear_of(pickets: list[Guess], place: Array, time_s: float, figures: dict[str, Any]) -> Array:
    """A place near this one at which to wait."""
    for spot in place + DETOURS_M:
        if all(norm(spot - each.at(time_s)) > figures["picket_m"] + 400.0 for each in pickets):
            break
    return np.array(spot)


def fly(pilot: Pilot) -> str:
    searcher = Searcher(pilot.view)
    while True:
        gestures, ticks = searcher.decide(pilot.view)
        pilot.act(*gestures, ticks=ticks)


def fly_naively(pilot: Pilot) -> str:
    """Pulls each boat's logged place toward each sweep's nearest bearing, and flies to the nearest."""
    guesses, heard_s = _logs(pilot.view), 0.0
    while True:
        view, me, figures = pilot.view, pilot.me, terms(pilot.view, "rescue")
        post, lines = _newest_sweep(view, heard_s)
        for id in guesses if lines else ():
            offset, ways = guesses[id] - point_in(figures, post + "_{}_m"), rays(lines)[:, 0]
            miss = min((way * (way @ offset) - offset for way in ways), key=norm)
            guesses[id], heard_s = guesses[id] + 0.6 * miss * (norm(miss) < 2500.0), lines[0]["at_s"]
        boats, pickets = _sensed(view, me)
        goals = [boat.at(now_s(view) + 5.0) for boat in boats.values()]
        goals = goals or [at for id, at in guesses.items() if figures[id] == "lost"]
        if not goals:
            raise GaveUp(NO_LEADS)
        watched = [each.at(now_s(view) + 10.0) for each in pickets]
        goals = [
            at for at in goals if all(norm(at - each) > figures["picket_m"] for each in watched)
        ] or goals
        pilot.act(goto(min(goals, key=lambda at: norm(at - position(me)))), ticks=TURN_TICKS)

"""Picks which orbits to visit, in what order and when, to reach the most on a tank of fuel."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench.pilots.orbits import coast, transfer
from bench.pilots.world import Array, lengths

Indices = NDArray[np.intp]
STEP_S = 1.5
"""Legs begin and end at times so far apart."""
LEG_STEPS = np.array([5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 18, 20, 23, 26, 30, 34])
STAY_STEPS = 2
"""From a dock to the next burn, at the least."""
SHARED_MPS = 3600.0
"""A leg is not costed if it looks dearer than this over the number of orbits."""
FORGONE_MPS = 200.0
"""The fuel that it is worth to keep a stop on a tour."""


class Leg(NamedTuple):
    id: str
    leave_s: float
    arrive_s: float


class Tours:
    def __init__(
        self,
        orbits: dict[str, tuple[Array, Array]],
        now_s: float,
        end_s: float,
        mu: float,
        saved_mps: float = 0.0,
    ) -> None:
        """Costs each leg between these places and velocities, which are as they stand now, less a saving."""
        self.ids, self.mu, self.saved_mps = list(orbits), mu, saved_mps
        self.times = np.arange(now_s + (STAY_STEPS - 0.5) * STEP_S, end_s, STEP_S)
        self.places, self.paces = places, paces = np.array(
            [coast(*each, self.times - now_s, mu) for each in orbits.values()]
        ).swapaxes(0, 1)
        self.costs = np.full((len(self.times), len(LEG_STEPS), len(orbits), len(orbits)), np.inf)
        """By the step at which it ends, its length, where from and where to."""
        ranges, momenta = (
            lengths(each[:, None] - each)[..., 0] for each in (places, np.cross(places, paces))
        )
        heights, most_mps = lengths(places)[..., 0], SHARED_MPS / len(orbits)
        is_near = (momenta < 0.7 * most_mps * heights) & ~np.eye(len(orbits), dtype=bool)[..., None]
        for length, steps in enumerate(LEG_STEPS):
            gaps = ranges[..., :-steps] + ranges[..., steps:]
            a, b, step = np.nonzero(is_near[..., steps:] & (gaps < 0.6 * most_mps * steps * STEP_S))
            self.costs[step + steps, length, a, b] = self._fuel(
                places[a, step], paces[a, step], b, step + steps, steps
            )

    def _fuel(
        self, start: Array, pace: Array, to: Indices | int, end: Indices, steps: Indices | int
    ) -> Array:
        """For legs of so many steps from these places and velocities, which end in an orbit at a step."""
        seconds = np.asarray(steps * STEP_S, float)
        leaving, arriving = transfer(start, self.places[to, end], seconds, np.cross(start, pace), self.mu)
        fuel = (lengths(leaving - pace) + lengths(self.paces[to, end] - arriving))[..., 0]
        return np.where(np.isnan(fuel), np.inf, np.maximum(fuel - self.saved_mps, fuel / 2.0))

    def onward(self, legs: list[Leg], places: Array, paces: Array, times: Array) -> Array:
        """The least fuel for the stops of these legs, from each of some places and velocities at its time."""
        if not legs:
            return np.zeros(len(times))
        stops, steps = [self.ids.index(leg.id) for leg in legs], len(self.times)
        ends, rest = np.arange(steps)[:, None] + LEG_STEPS, np.zeros(steps)
        is_over, ends = ends >= steps, np.minimum(ends, steps - 1)
        for left, (a, b) in enumerate(reversed(list(pairwise(stops))), 1):
            leaving = np.where(
                is_over, np.inf, self.costs[ends, np.arange(len(LEG_STEPS)), a, b] + rest[ends]
            )
            leaving = np.append(leaving.min(axis=1)[STAY_STEPS:], [left * FORGONE_MPS] * STAY_STEPS)
            rest = np.minimum.accumulate(leaving[::-1])[::-1]
        waits = self.times - times[:, None]
        at, step = np.nonzero((waits >= (STAY_STEPS - 0.5) * STEP_S) & (self.times < legs[0].arrive_s))
        start, pace = (each[:, None] for each in coast(places[at], paces[at], waits[at, step], self.mu))
        totals = self._fuel(start, pace, stops[0], ends[step], LEG_STEPS) + rest[ends[step]]
        least = np.full(len(times), len(legs) * FORGONE_MPS)
        np.minimum.at(least, at, np.where(is_over[step], np.inf, totals).min(axis=1))
        return least

    def best(self, been: list[str], now_s: float, fuel_mps: float) -> list[Leg]:
        """The longest tour from the last of these, and of those the cheapest.

        For each number of legs, it keeps only the cheapest way to be in each orbit at each time.
        """
        steps, count = len(self.times), len(self.ids)
        spent, seen = np.full((steps, count), np.inf), np.zeros((steps, count, count), dtype=bool)
        spent[self.times >= now_s, self.ids.index(been[-1])] = 0.0
        seen[..., [self.ids.index(id) for id in been]] = True
        leaves = np.maximum(np.arange(steps)[:, None] - LEG_STEPS, 0)
        tours: dict[tuple[int, int], list[Leg]] = {}
        best: list[Leg] = []
        while True:
            totals = np.where(seen[leaves], np.inf, spent[leaves][..., None] + self.costs).reshape(
                steps, -1, count
            )
            least, picks = totals.min(axis=1), totals.argmin(axis=1)
            if least.min() > fuel_mps:
                return best
            was_seen, shorter, cheapest = seen.copy(), tours, np.inf
            spent, tours = np.full_like(spent, np.inf), {}
            for step, to in np.argwhere(least <= fuel_mps).tolist():
                if (total := least[step, to]) < spent[min(step + STAY_STEPS, steps - 1), to]:
                    length, origin = divmod(int(picks[step, to]), count)
                    left = int(leaves[step, length])
                    tour = [
                        *shorter.get((left, origin), []),
                        Leg(self.ids[to], self.times[left], self.times[step]),
                    ]
                    spent[step + STAY_STEPS :, to] = total
                    seen[step + STAY_STEPS :, to] = was_seen[left, origin] | (np.arange(count) == to)
                    tours |= {(later, to): tour for later in range(step + STAY_STEPS, steps)}
                    if total < cheapest:
                        best, cheapest = tour, total

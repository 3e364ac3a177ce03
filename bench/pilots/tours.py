"""Picks which orbits to visit, in what order and when, to reach the most on a tank of fuel."""

from typing import NamedTuple

import numpy as np

from bench.pilots.orbits import coast, transfer
from bench.pilots.world import Array, lengths

STEP_S = 3.0
"""Legs begin and end at times so far apart."""
LEG_STEPS = np.array([3, 4, 5, 6, 7, 8, 10, 12, 14, 17])
STAY_S = 2.0
"""From a dock to the next burn, at the least."""
TRIMS_MPS = 3.0
"""What a leg takes beyond its two burns."""
MOST_MPS = 120.0
"""A leg is not costed if its ends differ by more in velocity, or in place for each second that it lasts."""


class Leg(NamedTuple):
    id: str
    leave_s: float
    arrive_s: float


class Tours:
    def __init__(self, orbits: dict[str, tuple[Array, Array]], now_s: float, end_s: float, mu: float) -> None:
        """Costs each leg between these places and velocities, which are as they stand now."""
        self.ids, self.times = list(orbits), np.arange(now_s + STAY_S, end_s, STEP_S)
        places, paces = np.array([coast(*each, self.times - now_s, mu) for each in orbits.values()]).swapaxes(
            0, 1
        )
        self.costs = np.full((len(self.times), len(LEG_STEPS), len(orbits), len(orbits)), np.inf)
        """By the step at which it ends, its length, where from and where to."""
        ranges, speeds = (lengths(each[:, None] - each)[..., 0] for each in (places, paces))
        for length, steps in enumerate(LEG_STEPS):
            is_near = (speeds[..., steps:] < MOST_MPS) & (
                ranges[..., :-steps] < MOST_MPS * steps * STEP_S / 2.0
            )
            a, b, step = np.nonzero(is_near & ~np.eye(len(orbits), dtype=bool)[..., None])
            start, pace, end = places[a, step], paces[a, step], step + steps
            leaving, arriving = transfer(start, places[b, end], steps * STEP_S, np.cross(start, pace), mu)
            fuel = (lengths(leaving - pace) + lengths(paces[b, end] - arriving))[:, 0]
            self.costs[end, length, a, b] = np.nan_to_num(fuel, nan=np.inf) + TRIMS_MPS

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
                if (total := least[step, to]) < spent[min(step + 1, steps - 1), to]:
                    length, origin = divmod(int(picks[step, to]), count)
                    left = int(leaves[step, length])
                    tour = [
                        *shorter.get((left, origin), []),
                        Leg(self.ids[to], self.times[left], self.times[step]),
                    ]
                    spent[step + 1 :, to] = total
                    seen[step + 1 :, to] = was_seen[left, origin] | (np.arange(count) == to)
                    tours |= {(later, to): tour for later in range(step + 1, steps)}
                    if total < cheapest:
                        best, cheapest = tour, total

"""Bullets and slugs in flight: one table, moved and swept against every body in each tick."""

import numpy as np

from components.run import TICK_S, ticks_in
from components.vec import Vec
from components.weapons import Damage, Rounds, Row
from systems.combat.impacts import resolve
from systems.combat.meetings import find_meetings
from systems.hulls.blueprint import Floats
from systems.hulls.measure import as_rows
from systems.hulls.sieve import Indices
from systems.sim import Sim, System

PIERCE_POWER = 300.0
NO_RAKE = -1.0
MOST_ROUNDS = 200_000
"""Past this many in flight, the oldest are dropped."""


def round_figures(
    rounds: Rounds,
    owner: int,
    side: str | None,
    lifetime_s: float,
    kind: Damage,
    amount: float,
    power: float = PIERCE_POWER,
    rake_m: float = NO_RAKE,
) -> tuple[float, ...]:
    """The rows of a round that its gun decides."""
    ticks = float(ticks_in(lifetime_s))
    if side not in rounds.sides:
        rounds.sides.append(side)
    return (float(owner), ticks, ticks, float(kind), amount, power, rake_m, float(rounds.sides.index(side)))


def launch_round(rounds: Rounds, position: Vec, velocity: Vec, figures: tuple[float, ...]) -> None:
    rounds.fired += 1
    rounds.fresh += (*position, *velocity, *figures, float(rounds.fired))


class RoundBuffer:
    """A longer array of which the table is a stretch, so that it is not copied in every tick.

    New rounds join at the right. Those that end are mostly old, so gaps are closed from the left.
    """

    def __init__(self, table: Floats, room: int) -> None:
        self._start, self._end = 0, len(table[0])
        self._columns = np.empty((Row.COUNT, 2 * (self._end + room)))
        self.table = self._columns[:, : self._end]
        self.table[:] = table

    @property
    def room(self) -> int:
        return self._columns.shape[1] - self._end

    def append(self, fresh: Floats) -> None:
        start, end = max(self._start, self._end - MOST_ROUNDS), self._end + fresh.shape[1]
        self._columns[:, self._end : end] = fresh
        self._start, self._end, self.table = start, end, self._columns[:, start:end]

    def drop(self, ended: Indices) -> None:
        count, last = len(ended), int(ended[-1]) + 1
        if last > count:
            older = self.table[:, :last]
            older[:, count:] = older.compress(older[Row.TICKS_LEFT] > 0.0, axis=1)
        self._start, self.table = self._start + count, self.table[:, count:]


class RoundFlight(System):
    """Moves the rounds, after the bodies have, testing each path in the frame of what it may hit."""

    def process(self, sim: Sim) -> None:
        rounds = sim.one(Rounds)
        if not (rounds.fresh or rounds.table.size):
            return
        buffer = sim.recall(RoundBuffer)
        joining = len(rounds.fresh) // Row.COUNT
        if buffer is None or buffer.table is not rounds.table or buffer.room < joining:
            buffer = sim.remember(RoundBuffer(rounds.table, joining))
        if joining:
            buffer.append(as_rows(rounds.fresh, joining).T)
            rounds.fresh = []
        table = rounds.table = buffer.table
        resolve(sim, rounds, find_meetings(sim, table))
        places = table[:3]
        places += table[3:6] * TICK_S
        ticks_left = table[Row.TICKS_LEFT]
        ticks_left -= 1.0
        if (ended := (ticks_left <= 0.0).nonzero()[0]).size:
            for number in table[Row.NUMBER][ended].tolist() if rounds.crossed else ():
                rounds.crossed.pop(int(number), None)
            buffer.drop(ended)
            rounds.table = buffer.table

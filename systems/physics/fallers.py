"""Which free bodies need any work in a tick, and which wells are near each. It changes only the cost."""

from dataclasses import dataclass, field

from components.body import Body, Free
from components.coasting import REVIEW_TICKS, wake
from components.scenery import Well
from components.ship import Ship
from components.vec import Vec
from components.weapons import Missile
from systems.sim import Sim

LEEWAY_M = 500.0
"""A body is tested against the same few wells until it has moved this far along any axis.

The wells are those within twice this of their reach, which leaves room for a coasting body's leash.
"""

Wells = list[tuple[int, Body, Well]]
Row = tuple[int, Body, Free]


@dataclass(slots=True)
class Faller:
    """A free body, and the wells that it may be in while it stays near `anchor`."""

    serial: int
    body: Body
    free: Free
    anchor: Vec | None = None
    wells: Wells = field(default_factory=list)

    def look_round(self, wells: Wells) -> None:
        """Finds the near wells again, unless it is still near the anchor."""
        x, y, z = position = self.body.position
        if self.anchor:
            i, j, k = self.anchor
            if -LEEWAY_M < x - i < LEEWAY_M and -LEEWAY_M < y - j < LEEWAY_M and -LEEWAY_M < z - k < LEEWAY_M:
                return
        self.anchor, self.wells = position, []
        for row in wells:
            (i, j, k), reach_m = row[1].position, row[2].reach_m + 2.0 * LEEWAY_M
            if (x - i) * (x - i) + (y - j) * (y - j) + (z - k) * (z - k) < reach_m * reach_m:
                self.wells.append(row)


class Fallers:
    """Every free body. Once a second it reviews them, and lets those coast that are far from any well."""

    def __init__(self) -> None:
        self.awake: list[Faller] = []
        """Those that do not coast, by serial."""
        self._rows: list[Row] = []
        self._by_row: dict[Row, Faller] = {}
        self._wells: Wells = []
        self._places: list[Vec] = []
        self._changes = -1
        self._review_in_ticks = 0

    def list_awake(self, sim: Sim) -> list[Faller]:
        """Brings `awake` up to date, and returns it."""
        if (rows := sim.query(Body, Free)) is not self._rows:
            before, self._rows, self._changes = self._by_row, rows, -1
            self._by_row = {row: before.pop(row) if row in before else self._new(row) for row in rows}
            for gone in before.values():
                wake(gone.body)
        if sim.coasters.changes != self._changes:
            self._changes = sim.coasters.changes
            self.awake = [faller for faller in self._by_row.values() if type(faller.body) is Body]
        return self.awake

    def _new(self, row: Row) -> Faller:
        wake(row[1])
        return Faller(*row)

    def follow(self, sim: Sim, wells: Wells) -> None:
        """Begins a tick."""
        self.list_awake(sim)
        self._review_in_ticks -= 1
        if wells is not self._wells or (wells and self._places != [row[1].position for row in wells]):
            self._wells, self._places, self._review_in_ticks = wells, [row[1].position for row in wells], 0
            for faller in self._by_row.values():
                faller.anchor = None
        if self._review_in_ticks <= 0:
            self._review(sim)

    def _review(self, sim: Sim) -> None:
        """What is flown is read too often for a row of the table, and so coasts only at rest."""
        coasters, wells, flown = sim.coasters, self._wells, (sim.holders[Ship], sim.holders[Missile])
        coasters.reviews += 1
        self._review_in_ticks = REVIEW_TICKS
        for faller in self._by_row.values():
            body = faller.body
            if faller.anchor is None or (wells and body.position is not faller.anchor):
                faller.look_round(wells)
            if faller.wells or faller.free.well:
                wake(body)
            elif type(body) is Body:
                coasters.admit(body, may_move=not any(faller.serial in each for each in flown))
        self.list_awake(sim)

"""What every part of a view is made from: a seat's perception, and the flown ship to measure from."""

from collections.abc import Sequence
from typing import Any, TypeVar

from components.body import Body
from components.ship import Hull
from engine.core.snapshot.units import ref
from engine.perception import perceive
from engine.perception.facts import Contact
from engine.perception.view.eye import Eye
from systems.seats import Seat
from systems.sensing.ids import id_for

Row = TypeVar("Row", bound=tuple[Any, ...])


class Lookout:
    """It is good until the world steps."""

    __slots__ = ("eye", "seat", "seen", "sensed", "ship", "sim")

    def __init__(self, seat: Seat) -> None:
        self.seat, self.sim, self.ship = seat, seat.sim, seat.ship
        self.seen = seen = perceive(self.sim, seat.number, full=True)
        self.eye = Eye(self.sim.of(self.ship, Body), self.sim.of(self.ship, Hull)) if self.ship else None
        self.sensed: dict[int, Contact] | None = None
        """By serial. None without fog, when everything is shown."""
        if seen.fog:
            self.sensed = {each.serial: each for each in seen.vessel.contacts} if seen.vessel else {}

    def shown(self, rows: Sequence[Row]) -> Sequence[Row]:
        """The rows of a query that the seat is shown: under fog, in the order of first sighting."""
        sensed = self.sensed
        if sensed is None:
            return rows
        return sorted((row for row in rows if row[0] in sensed), key=lambda row: sensed[row[0]].number)

    def id_of(self, serial: int) -> str | None:
        """None for nobody, and for what the seat does not sense."""
        if self.sensed is None:
            return ref(self.sim, serial)
        return id_for(self.seat, serial) if serial in self.sensed or serial in self.seat.ships else None

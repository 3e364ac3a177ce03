"""Watches, by what a seat senses, for the conditions that end its act early."""

from collections.abc import Callable, Iterable

from components.body import Body
from components.flight import Autopilot, Manoeuvre, Phase
from components.mission import Story
from components.orders import OrderLog, Progress
from components.ship import Hull, Ship
from components.vec import ZERO, Vec, distance
from components.weapons import Missile
from engine.core.exchange import Exchange
from engine.protocol.until import Range, Until, read_condition
from systems.hulls.measure import to_world
from systems.orders.locking import Lock
from systems.orders.status import under_way
from systems.seats import Seat
from systems.sensing.coverage import senses, under_fog
from systems.sensing.ids import find_sensed, id_for
from systems.sim import Sim


class Watch:
    """Made before the act's first tick, and asked after each."""

    def __init__(self, until: Until, seat: Seat, exchange: Exchange) -> None:
        self._conditions = {typed: read_condition(typed) for typed in until.any}
        self._exchange, self._ticks_left = exchange, until.after
        self._own_ids = {id_for(seat, ship) for ship in seat.ships}
        self._told, self._ends = _told(seat), seat.one(OrderLog).ends
        self._contacts = _contacts(seat) if "contact" in self._conditions.values() else set()
        self._met: str | None = None

    def met(self, seat: Seat) -> str | None:
        """The condition that ends the act now, as it was typed. A refused order ends it too."""
        if self._met is None and any(receipt.refused for receipt in self._exchange.receipts):
            self._met = "refused"
        for typed, condition in self._conditions.items():
            if self._met is None and (
                _in_range(seat, condition) if isinstance(condition, Range) else _TESTS[condition](self, seat)
            ):
                self._met = typed
        self._ticks_left -= 1
        return self._met if self._ticks_left < 0 else None

    def _befell(self, *kinds: str) -> bool:
        happenings = self._exchange.happenings.values()
        return any(each["what"] in kinds and each["ship"] in self._own_ids for each in happenings)

    def _locked(self, seat: Seat) -> bool:
        """An order to lock what is locked already is done at once."""
        answers = self._exchange.receipts
        return self._befell("locked") or any(
            each.do == Lock.name() and each.state is Progress.DONE for each in answers
        )

    def _arrived(self, seat: Seat) -> bool:
        course = seat.sim.of(seat.ship, Autopilot).course if seat.ship else None
        if course is None:
            return not any(each.ship == id_for(seat, seat.ship) for each in under_way(seat))
        return course.action is Manoeuvre.ORBIT and course.phase is Phase.HOLD

    def _done(self, seat: Seat) -> bool:
        """An order that one of this act's has replaced does not count."""
        log, first_tick = seat.one(OrderLog), self._exchange.since_tick + 1
        if log.ends > self._ends and log.ended[-1].tick > first_tick:
            return True
        return not under_way(seat)

    def _contact(self, seat: Seat) -> bool:
        before, self._contacts = self._contacts, _contacts(seat)
        return not self._contacts <= before


_TESTS: dict[str, Callable[[Watch, Seat], bool]] = {
    "locked": Watch._locked,
    "arrived": Watch._arrived,
    "done": Watch._done,
    "hit": lambda watch, _: watch._befell("hit", "section_lost", "defeated", "destroyed"),
    "contact": Watch._contact,
    "objective": lambda watch, seat: _told(seat) != watch._told,
}


def _told(seat: Seat) -> tuple[int, int]:
    story = seat.one(Story)
    return len(story.log), len(story.comms)


def _shown(seat: Seat, serials: Iterable[int]) -> list[int]:
    """Those that the view lists."""
    return [serial for serial in serials if not under_fog(seat.sim) or senses(seat, serial)]


def _contacts(seat: Seat) -> set[int]:
    """Others' ships, and the torpedoes that home on the seat's."""
    sim, own = seat.sim, seat.ships
    ships = [serial for serial, _ in sim.query(Ship) if serial not in own]
    torpedoes = [serial for serial, missile in sim.query(Missile) if missile.target in own]
    return set(_shown(seat, ships + torpedoes))


def _in_range(seat: Seat, wanted: Range) -> bool:
    """What the view does not list is beyond every range."""
    sim = seat.sim
    serial = (not under_fog(sim) and sim.find(wanted.id)) or find_sensed(seat, wanted.id)
    if not seat.ship or not serial or sim.get(serial, Body) is None:
        return not wanted.is_within
    return (distance(_place(sim, seat.ship), _place(sim, serial)) < wanted.limit_m) == wanted.is_within


def _place(sim: Sim, serial: int) -> Vec:
    body, hull = sim.of(serial, Body), sim.get(serial, Hull)
    return to_world(body, hull, ZERO) if hull else body.position

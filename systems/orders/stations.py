"""Orders for a station's services, and for stripping a wreck."""

from typing import Annotated, ClassVar

from msgspec import Meta

from components.body import Identity
from components.orders import Control, Orders, Progress
from components.refusals import Refusal
from components.ship import Cargo, Hull
from components.world import NOBODY
from content.defs.events import Event
from systems.cargo.access import station_refusal
from systems.flight.docking import NOT_DOCKED, partner_of
from systems.orders.cargo import CountedOrder
from systems.orders.order import Id, Order, Recipient, Review, Switch
from systems.ship.hold import stacks_text
from systems.ship.purse import Cause
from systems.stations import sales, stripping, yard
from systems.stations.refinery import inputs_of, refine, refine_refusal
from systems.stations.storage import locker_of, move, move_refusal

MOST_BERTHS = 1000


class LockerOrder(CountedOrder, frozen=True):
    storing: ClassVar[bool]

    def stock(self, to: Recipient) -> int:
        if self.storing:
            return to.of(Cargo).items.get(self.item, 0)
        return 0 if station_refusal(to.sim, to.ship) else locker_of(to.sim, to.ship).get(self.item, 0)

    def count_refusal(self, to: Recipient, count: int) -> Refusal | None:
        return move_refusal(to.sim, to.ship, self.item, count, storing=self.storing)

    def begin(self, to: Recipient) -> str:
        move(to.sim, to.ship, self.item, count := self.counted(to), storing=self.storing)
        return f"{'Stored' if self.storing else 'Withdrew'} {count} x {to.sim.items[self.item].name}."


class Store(LockerOrder, frozen=True, tag="store"):
    """Put cargo in your locker at the station."""

    storing = True


class Withdraw(LockerOrder, frozen=True, tag="withdraw"):
    """Take cargo from your locker at the station."""

    storing = False


class Refine(CountedOrder, frozen=True, tag="refine"):
    """Have the station make this item from what is in your hold."""

    def stock(self, to: Recipient) -> int:
        recipe, held = to.sim.items[self.item].refine, to.of(Cargo).items
        return min(held.get(item, 0) // count for item, count in inputs_of(recipe).items()) if recipe else 0

    def count_refusal(self, to: Recipient, count: int) -> Refusal | None:
        return refine_refusal(to.sim, to.ship, self.item, count)

    def begin(self, to: Recipient) -> str:
        fee_cr = refine(to.sim, to.ship, self.item, count := self.counted(to))
        return f"Refined {count} x {to.sim.items[self.item].name} for {fee_cr} credits."


class HullOrder(Order, frozen=True):
    """It renumbers the ship's parts, so it first takes every section's button from keys and orders."""

    takes = (Control.SECTIONS,)

    def parts(self, to: Recipient) -> list[int]:
        return list(range(len(to.of(Hull).hp)))


class YardOrder(HullOrder, frozen=True):
    cause: ClassVar[Cause] = Cause.SWAP

    def plan(self, to: Recipient) -> yard.Work | Refusal:
        raise NotImplementedError

    def report(self, to: Recipient, work: yard.Work, was: str | None) -> str:
        """Raises the script's event, and words the answer. `was` is the section's former prototype."""
        raise NotImplementedError

    def refusal(self, to: Recipient) -> Refusal | None:
        plan = self.plan(to)
        return plan if isinstance(plan, Refusal) else None

    def begin(self, to: Recipient) -> str:
        work = self.plan(to)
        assert isinstance(work, yard.Work)
        sections = to.sim.blueprint_of(to.ship).design.sections
        was = next((each.prototype for each in sections if each.id == work.section.id), None)
        yard.do_work(to.sim, to.ship, work, self.cause)
        return self.report(to, work, was)


def _built(to: Recipient, event: Event, work: yard.Work, more: dict[str, str]) -> str:
    """Raises the event of a section that was built, and words its price."""
    assert work.bill is not None
    price_cr, used = work.bill.price_cr, work.bill.used
    to.sim.signal_about(event, to.ship, NOBODY, section=work.section.id, price_cr=price_cr, **more)
    return f"for {price_cr} credits" + (f" and your {stacks_text(used)}." if used else ".")


class Rebuild(YardOrder, frozen=True, tag="rebuild"):
    """Have the station build a lost section again."""

    section: Id

    cause = Cause.REBUILD

    def plan(self, to: Recipient) -> yard.Work | Refusal:
        return yard.plan_rebuild(to.sim, to.ship, self.section)

    def report(self, to: Recipient, work: yard.Work, was: str | None) -> str:
        return f"Rebuilt {self.section} {_built(to, Event.REBUILT, work, {})}"


class Swap(YardOrder, frozen=True, tag="swap"):
    """Have the station replace a section by a part of its kind and size."""

    section: Id
    part: Id

    def plan(self, to: Recipient) -> yard.Work | Refusal:
        return yard.plan_swap(to.sim, to.ship, self.section, self.part)

    def report(self, to: Recipient, work: yard.Work, was: str | None) -> str:
        price = _built(to, Event.SWAPPED, work, {"from": was or "", "to": self.part})
        return f"Swapped {self.section} to {self.part} {price}"


class Add(YardOrder, frozen=True, tag="add"):
    """Have the station mount a new part; it finds a place unless you name one."""

    part: Id
    at: Id | None = None
    socket: Id | None = None

    cause = Cause.ADD

    def plan(self, to: Recipient) -> yard.Work | Refusal:
        return yard.plan_add(to.sim, to.ship, self.part, self.at, self.socket)

    def report(self, to: Recipient, work: yard.Work, was: str | None) -> str:
        assert work.place is not None
        price = _built(
            to, Event.ADDED, work, {"part": self.part, "at": work.place.host, "point": work.place.socket}
        )
        return f"Added {work.section.id} on {work.place.host} ({work.place.socket}) {price}"


class Delete(YardOrder, frozen=True, tag="delete"):
    """Have the station take a section off, for some of its parts."""

    section: Id

    def plan(self, to: Recipient) -> yard.Work | Refusal:
        return yard.plan_delete(to.sim, to.ship, self.section)

    def report(self, to: Recipient, work: yard.Work, was: str | None) -> str:
        parts = stacks_text(work.returns or {})
        to.sim.signal_about(Event.STRIPPED, to.ship, hull=to.of(Identity).id, section=self.section)
        return f"Deleted {self.section}, which left {parts or 'nothing'}."


class BuyHull(HullOrder, frozen=True, tag="buy_hull"):
    """Buy a hull and board it; your old ship stays parked here with its cargo."""

    hull: Id

    def refusal(self, to: Recipient) -> Refusal | None:
        return sales.hull_refusal(to.sim, to.ship, self.hull)

    def begin(self, to: Recipient) -> str:
        price_cr = sales.buy_hull(to.sim, to.ship, self.hull)
        berth = len(sales.parked_here(to.sim, to.ship))
        return f"Bought the {to.of(Identity).name} for {price_cr} credits. Your old ship is in berth {berth}."


class Board(HullOrder, frozen=True, tag="board"):
    """Change to a ship that you have parked at the station."""

    berth: Annotated[int, Meta(ge=1, le=MOST_BERTHS)] = 1

    def refusal(self, to: Recipient) -> Refusal | None:
        return sales.board_refusal(to.sim, to.ship, self.berth)

    def begin(self, to: Recipient) -> str:
        sales.board(to.sim, to.ship, self.berth)
        return f"Boarded the {to.of(Identity).name}. The other ship is in berth {self.berth}."


class BuyStation(Order, frozen=True, tag="buy_station"):
    """Buy the station at which you are docked."""

    def refusal(self, to: Recipient) -> Refusal | None:
        return sales.purchase_refusal(to.sim, to.ship)

    def begin(self, to: Recipient) -> str:
        return f"Bought the station for {sales.buy_station(to.sim, to.ship)} credits."


class Strip(Switch, frozen=True, tag="strip"):
    """Empty a docked wreck, and take it apart for its parts."""

    takes = uses = (Control.STRIP,)

    @classmethod
    def is_active(cls, to: Recipient) -> bool:
        orders = to.sim.get(to.ship, Orders)
        return orders is not None and any(job.do == cls.name() for job in orders.jobs)

    def refusal(self, to: Recipient) -> Refusal | None:
        return stripping.strip_refusal(to.sim, to.ship) if self.on else None

    def begin(self, to: Recipient) -> None:
        if self.on:
            to.job.target = partner_of(to.sim, to.ship)
            stripping.empty_wreck(to.sim, to.ship)

    def work(self, to: Recipient) -> None:
        sim, wreck = to.sim, to.job.target
        if partner_of(sim, to.ship) != wreck:
            return
        if not to.job.ticks:
            to.job.ticks = stripping.ticks_to_strip(sim, wreck, stripping.sections_to_strip(sim, to.ship)[0])
        to.job.ticks -= 1
        if not to.job.ticks and not stripping.strip_refusal(sim, to.ship):
            if sim.of(wreck, Cargo).items:
                stripping.empty_wreck(sim, to.ship)
            else:
                stripping.take_section(sim, to.ship, stripping.sections_to_strip(sim, to.ship)[0])

    def review(self, to: Recipient) -> Review:
        if not self.on or not to.sim.exists(to.job.target):
            return Progress.DONE
        if partner_of(to.sim, to.ship) != to.job.target:
            return NOT_DOCKED
        return (None if to.job.ticks else stripping.strip_refusal(to.sim, to.ship)) or Progress.UNDER_WAY

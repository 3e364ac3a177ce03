"""Orders that fill, empty or spend the hold."""

from bisect import bisect_left
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from components.cargo import CargoGear, Emitter
from components.items import HULL_PLATE
from components.orders import Control
from components.refusals import Reason, Refusal
from components.ship import Cargo
from systems.cargo.repair import plates_needed, repair, repair_refusal
from systems.cargo.trade import (
    Deal,
    credits_refusal,
    deal_refusal,
    make_deal,
    price,
    take_credits,
)
from systems.flight.docking import partner_of
from systems.orders.order import Id, Order, Recipient, Switch

MOST_COUNT = 999_999_999
Count = Annotated[int, Meta(ge=1, le=MOST_COUNT)] | Literal["all"]
NO_BEAM = Refusal(Reason.NOT_FITTED, "the ship has no mining beam")


def _emitters(to: Recipient) -> list[Emitter]:
    gear = to.sim.get(to.ship, CargoGear)
    return gear.emitters if gear else []


class Mine(Switch, frozen=True, tag="mine"):
    """The beam: it cuts the locked asteroid, close ahead."""

    takes = (Control.SECTIONS,)

    @classmethod
    def is_active(cls, to: Recipient) -> bool:
        return any(emitter.held for emitter in _emitters(to))

    def parts(self, to: Recipient) -> list[int]:
        return [emitter.part for emitter in _emitters(to)]

    def refusal(self, to: Recipient) -> Refusal | None:
        return NO_BEAM.unless(_emitters(to))

    def begin(self, to: Recipient) -> None:
        if self.on:
            to.hold_parts(to.job.parts)


class CountedOrder(Order, frozen=True):
    """Acts on `count` of an item: so many, `all` that there are, or the `max` that can go through."""

    item: Id
    count: Annotated[int, Meta(ge=1, le=MOST_COUNT)] | Literal["all", "max"] = 1

    def stock(self, to: Recipient) -> int:
        """How many there are."""
        raise NotImplementedError

    def count_refusal(self, to: Recipient, count: int) -> Refusal | None:
        raise NotImplementedError

    def counted(self, to: Recipient) -> int:
        """At least 1, so that the gate says what is lacking."""
        if isinstance(self.count, int):
            return self.count

        def is_too_many(count: int) -> bool:
            refusal = self.count_refusal(to, count)
            return refusal is not None and refusal.reason is not Reason.BAD_COUNT

        if self.count == "max" and is_too_many(1):
            return 1
        stock = max(self.stock(to), 1) if self.item in to.sim.items else 1
        return stock if self.count == "all" else bisect_left(range(1, stock + 1), True, key=is_too_many)

    def refusal(self, to: Recipient) -> Refusal | None:
        return self.count_refusal(to, self.counted(to))


class DealOrder(CountedOrder, frozen=True):
    deal: ClassVar[Deal]
    past_tense: ClassVar[str]

    def stock(self, to: Recipient) -> int:
        cargo = to.sim.get(partner_of(to.sim, to.ship) if self.deal.incoming else to.ship, Cargo)
        return cargo.items.get(self.item, 0) if cargo else 0

    def count_refusal(self, to: Recipient, count: int) -> Refusal | None:
        return deal_refusal(to.sim, to.ship, self.deal, self.item, count)

    def begin(self, to: Recipient) -> str:
        count = self.counted(to)
        credits = price(to.sim, to.ship, self.deal, self.item, count)
        make_deal(to.sim, to.ship, self.deal, self.item, count)
        paid = f" for {credits} credits" if credits else ""
        return f"{self.past_tense} {count} x {to.sim.items[self.item].name}{paid}."


class Buy(DealOrder, frozen=True, tag="buy"):
    """Buy from a docked trader or station."""

    deal, past_tense = Deal.BUY, "Bought"


class Sell(DealOrder, frozen=True, tag="sell"):
    """Sell to a docked trader or station."""

    deal, past_tense = Deal.SELL, "Sold"


class Give(DealOrder, frozen=True, tag="give"):
    """Give to the docked ship."""

    deal, past_tense = Deal.GIVE, "Gave"


class Take(DealOrder, frozen=True, tag="take"):
    """Take from a docked wreck."""

    deal, past_tense = Deal.TAKE, "Took"


class Jettison(DealOrder, frozen=True, tag="jettison"):
    """Drop cargo in canisters."""

    deal, past_tense = Deal.JETTISON, "Jettisoned"


DEALS = {kind.deal: kind for kind in DealOrder.__subclasses__()}


class TakeCredits(Order, frozen=True, tag="take_credits"):
    """Take all of a docked wreck's credits."""

    def refusal(self, to: Recipient) -> Refusal | None:
        return credits_refusal(to.sim, to.ship)

    def begin(self, to: Recipient) -> str:
        take_credits(to.sim, to.ship)
        return "Took the credits."


class Repair(Order, frozen=True, tag="repair"):
    """Spend hull plates on one of the ship's sections."""

    section: Id
    plates: Count = 1

    def _plates(self, to: Recipient, part: int) -> int:
        if self.plates != "all":
            return self.plates
        return min(plates_needed(to.sim, to.ship, part), to.of(Cargo).items.get(HULL_PLATE, 1))

    def refusal(self, to: Recipient) -> Refusal | None:
        if (part := to.part_named(self.section)) is None:
            sections = range(to.sim.blueprint_of(to.ship).section_count)
            return to.section_refusal(self.section, sections, "section")
        return repair_refusal(to.sim, to.ship, part, self._plates(to, part))

    def begin(self, to: Recipient) -> str:
        part = to.part_named(self.section)
        assert part is not None
        repair(to.sim, to.ship, part, self._plates(to, part))
        return "Repaired."

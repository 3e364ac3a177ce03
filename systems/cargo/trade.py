"""What leaves or enters a hold at the pilot's word. A deal happens whole or not at all."""

from enum import StrEnum

from components.body import Body
from components.refusals import Reason, Refusal
from components.ship import Cargo, Ship
from components.stations import Price, Station
from content.defs.events import Event
from content.defs.stations import Service
from systems.cargo.access import service_refusal
from systems.cargo.jettison import pack, working_intake
from systems.cargo.prices import ask_cr, bid_cr, is_banned, price_of
from systems.flight.docking import NOT_DOCKED, partner_of
from systems.ship.hold import item_refusal, room_refusal, stow, take
from systems.ship.purse import Cause, pay
from systems.sim import Sim


class Deal(StrEnum):
    GIVE = "Give"
    TAKE = "Take"
    BUY = "Buy"
    SELL = "Sell"
    JETTISON = "Jettison"

    @property
    def incoming(self) -> bool:
        """Whether the items come out of the partner's hold."""
        return self in (Deal.TAKE, Deal.BUY)


def is_trader(sim: Sim, ship: int) -> bool:
    """Whether a ship buys and sells. One that can be looted does not."""
    return not (sim.of(ship, Ship).neutralized or sim.of(ship, Cargo).lootable)


def price(sim: Sim, ship: int, deal: Deal, item: str, count: int) -> int:
    """The credits that go the other way from the items."""
    partner = partner_of(sim, ship)
    if deal is Deal.BUY:
        return ask_cr(sim, partner, item, count, ship)
    return bid_cr(sim, partner, item, count) if deal is Deal.SELL else 0


def offer_refusal(sim: Sim, ship: int, deal: Deal) -> Refusal | None:
    """Why no deal of this kind is to be had now, whatever the item, or None if one is."""
    if deal is Deal.JETTISON:
        if sim.of(ship, Body).carrier:
            return Refusal(Reason.DOCKED, "cannot jettison while docked")
        return None if working_intake(sim, ship) else Refusal(Reason.NOT_FITTED, "no working cargo intake")
    partner = partner_of(sim, ship)
    if not partner:
        return NOT_DOCKED
    if deal in (Deal.BUY, Deal.SELL) and sim.get(partner, Station) is not None:
        return service_refusal(sim, ship, Service.TRADE)
    if deal is Deal.GIVE or is_trader(sim, partner) != (deal is Deal.TAKE):
        return None
    return Refusal(
        Reason.UNWILLING,
        "the other ship is a trader" if deal is Deal.TAKE else "the other ship does not trade",
    )


def price_list(sim: Sim, trader: int, ship: int) -> dict[str, Price]:
    """Every item's prices at the ship's partner, or none if that will not trade."""
    if offer_refusal(sim, ship, Deal.BUY):
        return {}
    return {item: price_of(sim, trader, item, ship) for item in sim.items}


def deal_refusal(sim: Sim, ship: int, deal: Deal, item: str, count: int) -> Refusal | None:
    """Why the deal would be refused, or None if it would go through."""
    if refusal := item_refusal(sim.items, item) or offer_refusal(sim, ship, deal):
        return refusal
    if count < 1:
        return Refusal(Reason.BAD_COUNT, "the quantity must be at least 1")
    if deal in (Deal.BUY, Deal.SELL) and is_banned(sim, partner_of(sim, ship), item):
        return Refusal(Reason.CONTRABAND, "a lawful station neither buys nor sells contraband")
    mine, theirs = "your", "the station's" if sim.get(partner_of(sim, ship), Station) else "the other ship's"
    giver, taker = (partner_of(sim, ship), ship) if deal.incoming else (ship, partner_of(sim, ship))
    givers, takers = (theirs, mine) if deal.incoming else (mine, theirs)
    stock = sim.of(giver, Cargo).items.get(item, 0)
    if stock < count:
        return Refusal(Reason.NO_STOCK, f"{givers} hold has only {stock}")
    if deal is Deal.JETTISON:
        return None
    cargo, cost = sim.of(taker, Cargo), price(sim, ship, deal, item, count)
    if deal is Deal.SELL and not cost:
        return Refusal(Reason.BAD_COUNT, "so few would sell for nothing")
    if lack := room_refusal(sim.items, cargo, {item: count}):
        return Refusal(Reason.NO_ROOM, f"{takers} hold {lack}")
    if cost > cargo.credits:
        return Refusal(Reason.NO_CREDITS, f"{takers} purse needs {cost} credits, has {cargo.credits}")
    return None


def make_deal(sim: Sim, ship: int, deal: Deal, item: str, count: int) -> Refusal | None:
    """Carries the deal out, or changes nothing and says why."""
    if refusal := deal_refusal(sim, ship, deal, item, count):
        return refusal
    mine = sim.of(ship, Cargo)
    if deal is Deal.JETTISON:
        intake = working_intake(sim, ship)
        assert intake is not None
        take(mine, item, count)
        pack(sim.items, intake.queue, item, count)
        return None
    partner, cost = partner_of(sim, ship), price(sim, ship, deal, item, count)
    giver, taker = (partner, ship) if deal.incoming else (ship, partner)
    take(sim.of(giver, Cargo), item, count)
    stow(sim.of(taker, Cargo), item, count)
    if deal in (Deal.BUY, Deal.SELL):
        sim.signal_about(Event.TRADED, partner, ship, trade=deal, item=item, count=count, price_cr=cost)
        pay(sim, taker, giver, cost, Cause.TRADE)
    return None


def credits_refusal(sim: Sim, ship: int) -> Refusal | None:
    """Why the partner's credits cannot be taken, or None if they can."""
    if refusal := offer_refusal(sim, ship, Deal.TAKE):
        return refusal
    return (
        None
        if sim.of(partner_of(sim, ship), Cargo).credits
        else Refusal(Reason.NO_CREDITS, "the other ship has no credits")
    )


def take_credits(sim: Sim, ship: int) -> Refusal | None:
    """Takes the partner's whole balance, or changes nothing and says why."""
    if refusal := credits_refusal(sim, ship):
        return refusal
    partner = partner_of(sim, ship)
    pay(sim, partner, ship, sim.of(partner, Cargo).credits, Cause.TAKE)
    return None

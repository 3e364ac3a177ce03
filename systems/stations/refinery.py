"""Refining: whole batches of inputs and a fee make one item each."""

from collections import Counter
from math import ceil, fsum

from components.cargo import Stacks
from components.refusals import Reason, Refusal
from components.ship import Cargo
from content.defs.items import Refine, mass_g
from content.defs.stations import Service
from systems.cargo.access import charge, purse_refusal, service_refusal
from systems.cargo.prices import book_value_cr, price_bounds_cr
from systems.flight.docking import partner_of
from systems.ship.hold import item_refusal, room_refusal, stow, take
from systems.ship.purse import Cause
from systems.sim import Sim


def inputs_of(recipe: Refine, batches: int = 1) -> Stacks:
    needed: Counter[str] = Counter()
    for item, count in recipe.inputs:
        needed[item] += count * batches
    return dict(needed)


def top_value_cr(sim: Sim, station: int, item: str) -> float:
    """The most that one unit can be turned into at this station: by selling it, or on the books."""
    return max(price_bounds_cr(sim, station, item)[1], book_value_cr(sim, item))


def fee_cr(sim: Sim, station: int, item: str) -> int:
    """The fee for a batch: the item's own, or more where buying, refining and selling back could gain."""
    recipe = sim.items[item].refine
    assert recipe is not None

    def least_cr(each: str) -> float:
        """An input that is itself refined may be had for its top value."""
        ask = price_bounds_cr(sim, station, each)[0]
        return min(ask, top_value_cr(sim, station, each)) if sim.items[each].refine else ask

    inputs_cr = fsum(count * least_cr(each) for each, count in recipe.inputs)
    return max(recipe.fee_cr, ceil(top_value_cr(sim, station, item) - inputs_cr))


def refine_refusal(sim: Sim, ship: int, item: str, batches: int) -> Refusal | None:
    if refusal := service_refusal(sim, ship, Service.REFINE) or item_refusal(sim.items, item):
        return refusal
    if (recipe := sim.items[item].refine) is None:
        made = ", ".join(each.id for each in sim.items.values() if each.refine) or "nothing"
        return Refusal(Reason.WRONG_TARGET, f"{item} is not made by refining; a refinery makes {made}")
    cargo, inputs = sim.of(ship, Cargo), inputs_of(recipe, batches)
    for each, count in inputs.items():
        if (held := cargo.items.get(each, 0)) < count:
            return Refusal(Reason.NO_STOCK, f"it takes {count} {each}, and your hold has {held}")
    emptied = Cargo(cargo.capacity_g + mass_g(sim.items, inputs), cargo.items)
    if lack := room_refusal(sim.items, emptied, {item: batches}):
        return Refusal(Reason.NO_ROOM, f"your hold {lack}")
    return purse_refusal(sim, ship, batches * fee_cr(sim, partner_of(sim, ship), item))


def refine(sim: Sim, ship: int, item: str, batches: int) -> int:
    """Runs the batches, and says what that cost."""
    recipe, cargo = sim.items[item].refine, sim.of(ship, Cargo)
    assert recipe is not None
    for each, count in inputs_of(recipe, batches).items():
        take(cargo, each, count)
    stow(cargo, item, batches)
    charge(sim, ship, price_cr := batches * fee_cr(sim, partner_of(sim, ship), item), Cause.REFINE)
    return price_cr

"""Checks the items of a mod as it loads, since any scenario may meet them."""

from collections.abc import Iterator, Sequence

from components.items import CORE_ITEMS
from content.bundles import LOOSE_ID, Bundle
from content.defs.items import HEAVIEST_ITEM_G, Item, Items
from content.errors import Finding, quote, suggest
from content.shelf import Table, shelved_base, stock_table

LONGEST_REFINING_CHAIN = 16
"""The cheapest way to an item is looked for through at most this many refinings."""


def own_items(bundle: Bundle) -> list[Item]:
    return [item for item in bundle.items if isinstance(item, Item)]


def check_items(mod: Bundle, earlier: Sequence[Bundle]) -> None:
    """Adds to the faults of the mod, and of any earlier one that it clashes with."""
    if not (own := own_items(mod)):
        return
    related = _ancestors(mod, earlier)
    known = Table(Item, [shelved_base(), *related, mod])
    faults = [fault for item in own for fault in _faults(item, known)]
    mod.faults += faults or _money_faults(own, Table(Item, [shelved_base(), *earlier, mod]))
    defined = {item.id: item for item in own}
    inherited = {item.id for each in related for item in own_items(each)}
    stock = stock_table(Item)
    for other in earlier:
        for theirs in own_items(other):
            if theirs.id in defined and theirs.id not in inherited and theirs.id not in stock:
                mod.faults.append(_clash(defined[theirs.id], other))
                other.faults.append(_clash(theirs, mod))


def _ancestors(mod: Bundle, earlier: Sequence[Bundle]) -> list[Bundle]:
    """The mods on which it depends, directly or not. A loose file stands on all."""
    if mod.id == LOOSE_ID:
        return list(earlier)
    needed = set(mod.dependencies)
    for each in reversed(earlier):
        if each.id in needed:
            needed.update(each.dependencies)
    return [each for each in earlier if each.id in needed]


def _clash(item: Item, other: Bundle) -> Finding:
    message = f"the mod {quote(other.id)} also defines the item {quote(item.id)}"
    return Finding(
        "error", "item-clash", item.where("id"), message, "rename one, or make one depend on the other"
    )


def _faults(item: Item, known: Items) -> Iterator[Finding]:
    for name in ("id", "name", "about"):
        if not getattr(item, name).strip():
            yield Finding("error", "empty-name", item.where(name), f"`{name}` must not be empty")
    if not 1 <= item.mass_g <= HEAVIEST_ITEM_G:
        message = f"`mass_g` must be at least 1 and at most {HEAVIEST_ITEM_G:,}"
        yield Finding("error", "out-of-range", item.where("mass_g"), message)
    if not item.price_lot:
        yield Finding("error", "out-of-range", item.where("price_lot"), "`price_lot` must be at least 1")
    if item.bid_cr > item.ask_cr:
        message = f"{quote(item.id)} has a bid of {item.bid_cr}, over its ask of {item.ask_cr}"
        yield Finding("error", "bid-over-ask", item.where("bid_cr"), message, "the player pays the ask")
    if (category := CORE_ITEMS.get(item.id, item.category)) is not item.category:
        message = f"{quote(item.id)} must keep the category `{category}`"
        yield Finding("error", "item-category", item.where("category"), message)
    if item.refine is None:
        return
    at = item.refine.where("inputs")
    if not item.refine.inputs:
        yield Finding("error", "refine", at, "refining needs at least one input")
    seen: set[str] = set()
    for id, count in item.refine.inputs:
        if id not in known:
            yield Finding(
                "error", "unknown-item", at.of_name(id), f"unknown item {quote(id)}", suggest(id, known)
            )
            return
        if not count:
            yield Finding("error", "zero-count", at.of_name(id), f"the count of {quote(id)} is zero")
        elif id == item.id:
            yield Finding("error", "refine", at.of_name(id), f"{quote(id)} cannot be refined from itself")
        elif id in seen:
            yield Finding("error", "refine", at.of_name(id), f"the input {quote(id)} is listed twice")
        seen.add(id)


def cheapest_cr(items: Items) -> dict[str, float]:
    """The least that a unit of each item can be had for: bought, or refined from what is bought."""
    costs = {id: item.ask_cr / item.price_lot for id, item in items.items()}
    refined = [(id, item.refine) for id, item in items.items() if item.refine]
    for _ in range(LONGEST_REFINING_CHAIN):
        for id, refine in refined:
            costs[id] = min(costs[id], refine.fee_cr + sum(costs[each] * n for each, n in refine.inputs))
    return costs


def _money_faults(own: list[Item], items: Items) -> list[Finding]:
    """A mod that only reprices an input is blamed at its first item."""
    costs, faults = cheapest_cr(items), []
    defined = {item.id: item for item in own}
    for id, item in items.items():
        if costs[id] < (bid_cr := item.bid_cr / item.price_lot):
            message = f"refining {quote(id)} prints money: it costs {costs[id]:g}, and sells for {bid_cr:g}"
            at = item.where("refine") if id in defined else own[0].at
            faults.append(Finding("error", "prints-money", at, message, "raise the fee, or lower the bid"))
    return faults

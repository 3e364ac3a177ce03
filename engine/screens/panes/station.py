"""The Station pane: a tab for each service, a list of what it offers, and the orders for the chosen row."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from components.cargo import Stacks
from components.screens import Screens, StationPane
from content.defs.stations import Service
from engine.perception import perceive
from engine.perception.station import Host, Offer, gives
from engine.screens.page import BELOW_RAIL, CENTRE, RIGHT, Look, Node, Page, Rect, Size, Tone, sentence
from engine.screens.panes.frame import MAIN, SIDE, flown, hints, order_from_pane, pane_keys
from systems.orders import stations as orders
from systems.orders.cargo import Buy, CountedOrder, Sell
from systems.orders.giving import order_refusal
from systems.orders.order import Order
from systems.seats import Seat
from systems.ship.hold import kilograms, stacks_text
from systems.stations.yard import live_sections_of

ROOM = Rect(MAIN.x, BELOW_RAIL, MAIN.w, MAIN.bottom - BELOW_RAIL)
MOST_BUTTONS_ACROSS = 3


class Line(NamedTuple):
    """A row of the list, and what the side panel shows when it is chosen."""

    key: str
    title: str
    note: str
    about: str
    buttons: dict[str, Order]
    usable: bool = True


def _counts(verb: str, kind: type[CountedOrder], item: str, lot: int = 1) -> dict[str, Order]:
    return {
        f"{verb} {lot}": kind(item=item, count=lot),
        f"{verb} {10 * lot}": kind(item=item, count=10 * lot),
        f"{verb} max": kind(item=item, count="max"),
    }


def _held(seat: Seat) -> Stacks:
    return {item.id: count for item, count in flown(seat).freight.contents}


def _cell(value: int | None) -> str:
    return f"{'-' if value is None else value:>9}"


def _trade(seat: Seat, host: Host) -> list[Line]:
    held, lines = _held(seat), []
    for id, price in sorted(host.prices.items(), key=lambda pair: (pair[0] not in held, not pair[1].stock)):
        item = seat.sim.items[id]
        note = "".join(map(_cell, (held.get(id), price.stock or None, price.ask_cr, price.bid_cr)))
        lot = f" Prices are for {item.price_lot}." if item.price_lot > 1 else ""
        buttons = _counts("Buy", Buy, id, item.price_lot) | _counts("Sell", Sell, id, item.price_lot)
        about = f"{kilograms(item.mass_g)} each.{lot} {item.about}"
        lines.append(Line(id, item.name, note, about, buttons, id in held or bool(price.stock)))
    return lines


def _storage(seat: Seat, host: Host) -> list[Line]:
    if (locker := host.locker) is None:
        return []
    held, about = (
        _held(seat),
        f"Your locker has {kilograms(locker.free_g)} free of {kilograms(locker.capacity_g)}.",
    )
    return [
        Line(
            id,
            seat.sim.items[id].name,
            _cell(held.get(id)) + _cell(locker.items.get(id)),
            about,
            _counts("Store", orders.Store, id) | _counts("Take", orders.Withdraw, id),
        )
        for id in seat.sim.items
        if id in held or id in locker.items
    ]


def _part_name(seat: Seat, part: str | None) -> str:
    return (seat.sim.catalog.sections[part].base.name or part) if part else "One-off section"


def _work(key: str, title: str, offer: Offer, label: str, order: Order) -> Line:
    uses = f" It uses your {stacks_text(offer.uses)}." if offer.uses else ""
    note = f"{offer.gives}{_cell(offer.price_cr)}"
    return Line(
        key,
        title,
        note,
        f"{sentence(offer.gives)}{uses}",
        {f"{label} for {offer.price_cr} cr": order},
        not offer.why_not,
    )


def _rebuild(seat: Seat, host: Host) -> list[Line]:
    return [
        _work(id, id, each, "Rebuild", orders.Rebuild(section=id))
        for each in host.rebuild
        for id in each.sections
    ]


def _swap(seat: Seat, host: Host) -> list[Line]:
    """Hull cells, which are many, come last."""
    return [
        _work(
            f"{id} {each.part}",
            f"{id} > {_part_name(seat, each.part)}",
            each,
            "Swap",
            orders.Swap(section=id, part=each.part or ""),
        )
        for each in sorted(host.swap, key=lambda each: len(each.sections))
        for id in each.sections
    ]


def _add(seat: Seat, host: Host) -> list[Line]:
    return [
        _work(each.part or "", _part_name(seat, each.part), each, "Add", orders.Add(part=each.part or ""))
        for each in host.add
    ]


def _delete(seat: Seat, host: Host) -> list[Line]:
    about = "The yard takes it off, and you keep some of its parts."
    return [
        Line(each.id, each.id, gives(each.base, each.kind), about, {"Delete": orders.Delete(section=each.id)})
        for each in live_sections_of(seat.sim, seat.ship)
    ]


def _refine(seat: Seat, host: Host) -> list[Line]:
    return [
        Line(
            each.item,
            seat.sim.items[each.item].name,
            f"{stacks_text(each.inputs)}{_cell(each.fee_cr)}",
            f"Each takes {stacks_text(each.inputs)} from your hold, and {each.fee_cr} cr.",
            _counts("Make", orders.Refine, each.item),
        )
        for each in host.refine
    ]


def _sales(seat: Seat, host: Host) -> list[Line]:
    def about(fittings: str) -> str:
        return f"{sentence(fittings)} Your ship stays parked here, with its cargo."

    lines = [
        Line(
            f"Berth{each.berth}",
            each.name,
            "yours",
            about(each.gives),
            {"Board": orders.Board(berth=each.berth)},
        )
        for each in host.parked
    ]
    for each in host.hulls:
        buy: dict[str, Order] = {f"Buy for {each.price_cr} cr": orders.BuyHull(hull=each.hull)}
        lines.append(
            Line(each.hull, each.name, _cell(each.price_cr), about(each.gives), buy, not each.why_not)
        )
    if host.price_cr is not None:
        buy = {f"Buy for {host.price_cr} cr": orders.BuyStation()}
        terms = "Its hold and purse become yours. It earns nothing."
        lines.append(Line("Station", host.name, f"this station{_cell(host.price_cr)}", terms, buy))
    return lines


class Tab(NamedTuple):
    service: Service | None
    lines: Callable[[Seat, Host], list[Line]]
    columns: tuple[str, ...]
    empty: str = ""


TABS = {
    "Trade": Tab(Service.TRADE, _trade, ("yours", "stock", "buy at", "sell at")),
    "Storage": Tab(Service.STORAGE, _storage, ("hold", "locker"), "Your hold and your locker are empty."),
    "Rebuild": Tab(Service.REBUILD, _rebuild, ("price",), "Your ship has lost no section."),
    "Add": Tab(Service.REFIT, _add, ("price",)),
    "Swap": Tab(Service.REFIT, _swap, ("price",), "The station builds nothing that could replace a section."),
    "Delete": Tab(Service.REFIT, _delete, ()),
    "Refine": Tab(Service.REFINE, _refine, ("fee",), "No item is made by refining."),
    "Hulls": Tab(None, _sales, ("price",), "Nothing is for sale or parked here."),
}


def _choose(seat: Seat, tab: str, row: int = 0) -> None:
    pane = seat.one(StationPane)
    pane.tab, pane.row, seat.one(Screens).message = tab, row, ""


def _press(seat: Seat, order: Order, tab: Tab, key: str) -> None:
    """The choice follows its row, wherever the order has moved that."""
    order_from_pane(seat, order)
    host = flown(seat).host
    keys = [line.key for line in tab.lines(seat, host)] if host else []
    if key in keys:
        seat.one(StationPane).row = keys.index(key)


def _inspect(page: Page, seat: Seat, inner: Rect, tab: Tab, line: Line) -> None:
    page.text(inner.band(0, 28), line.title, size=Size.HEADING)
    page.paragraph(inner.band(36, 100), line.about)
    labels, refusals = list(line.buttons), []
    for first in range(0, len(labels), MOST_BUTTONS_ACROSS):
        across = labels[first : first + MOST_BUTTONS_ACROSS]
        places = inner.band(148 + first // MOST_BUTTONS_ACROSS * 44, 36).split(len(across), 4)
        for label, place in zip(across, places, strict=True):
            refusals.append(refusal := order_refusal(seat, order := line.buttons[label]))
            name = "Station" + "".join(label.partition(" for ")[0].title().split())
            look = Look.PRIMARY if len(labels) == 1 else Look.BUTTON
            page.button(
                place, name, label, partial(_press, seat, order, tab, line.key), look, enabled=not refusal
            )
    page.report(inner.band(244, 100), seat.one(Screens), sentence(refusals[0]) if refusals[0] else "")


def _accounts(page: Page, seat: Seat, inner: Rect, host: Host) -> None:
    freight, worth = flown(seat).freight, perceive(seat.sim, seat.number).worth
    page.add(Node(Look.RULE, inner.band(-132, 1)))
    facts = {
        "Your credits": f"{freight.credits} cr",
        "Your hold": f"{kilograms(freight.capacity_g - freight.used_g)} free",
        "Net worth": f"{worth.total if worth else 0} cr",
        "Station's credits": f"{host.credits} cr",
        "Station's hold": f"{kilograms(max(host.free_g, 0))} free",
    }
    page.facts(inner.band(-112, 100), facts)


def _services(page: Page, seat: Seat, host: Host) -> None:
    pane, inner = seat.one(StationPane), SIDE.inset(20)
    offered = [name for name, tab in TABS.items() if tab.service is None or tab.service in host.services]
    name = pane.tab if pane.tab in offered else offered[0]
    for each, place in zip(offered, ROOM.band(0, 32).split(len(TABS), 4), strict=False):
        page.tab(place, f"StationTab{each}", each, partial(_choose, seat, each), each == name)
    tab, panel = TABS[name], ROOM.band(44, ROOM.h - 44)
    lines, listing = tab.lines(seat, host), panel.inset(12)
    page.add(Node(Look.PANEL, panel))
    page.text(listing.band(0, 20), host.name + (" (yours)" if host.owned else ""), Tone.ACCENT)
    heads = "".join(f"{column:>9}" for column in tab.columns)
    page.text(listing.band(0, 20)._replace(w=listing.w - 10), heads, Tone.DIM, align=RIGHT)
    if not lines:
        page.text(listing.band(150, 20), tab.empty, Tone.DIM, align=CENTRE)
        page.report(inner.band(0, 100), seat.one(Screens))
        return
    chosen = min(max(pane.row, 0), len(lines) - 1)

    def row(index: int, rect: Rect) -> Node:
        line = lines[index]
        return Node(
            Look.ROW,
            rect,
            line.title,
            f"StationRow {line.key}",
            line.note,
            Tone.PLAIN if line.usable else Tone.DIM,
        )

    page.listing(
        listing.band(28, listing.h - 28), "Station", len(lines), chosen, row, partial(_choose, seat, name)
    )
    page.step = lambda by: _choose(seat, name, (chosen + by) % len(lines))
    _inspect(page, seat, inner, tab, lines[chosen])


def station_pane(page: Page, seat: Seat) -> None:
    host = flown(seat).host
    if host is None or host.why_not:
        page.add(Node(Look.PANEL, ROOM))
        why_not = host.why_not if host and host.why_not else "dock with a station to use its services"
        page.text(ROOM.band(190, 20), sentence(why_not), Tone.DIM, align=CENTRE)
    else:
        page.add(Node(Look.PANEL, SIDE, name="StationInspector"))
        _services(page, seat, host)
        _accounts(page, seat, SIDE.inset(20), host)
    hints(page, seat, pane_keys(seat))

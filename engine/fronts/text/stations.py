"""The frame's block for a docked station, and the panels of its yard and of stations that are remembered."""

from collections.abc import Mapping

from components.stations import Price
from components.vec import distance
from engine.fronts.text.cockpit import Cockpit, Refused
from engine.fronts.text.page import COLUMNS, clip, heading, row, safe, wrap
from engine.perception.figures import distance_text, time_text
from engine.perception.station import Host, Offer
from systems.ship.hold import kilograms, stacks_text

MOST_NAMED = 3
MOST_REBUILDS = 12
MOST_KNOWN = 8


def _price_rows(cockpit: Cockpit, prices: Mapping[str, Price]) -> list[str]:
    """Two items to a row."""

    def cell(item: str, *figures: object) -> str:
        return f"  {clip(item, 15)}" + "".join(f"{'-' if each is None else each:>6}" for each in figures)

    cells = []
    for item, price in prices.items():
        lot = cockpit.seat.sim.items[item].price_lot
        cells.append(
            cell(safe(item) + (f" x{lot}" if lot > 1 else ""), price.stock, price.ask_cr, price.bid_cr)
        )
    half = (len(cells) + 1) // 2
    rows = [left + right for left, right in zip(cells[:half], [*cells[half:], ""], strict=False)]
    return [cell("", "stock", "buy", "sell") * 2, *rows] if cells else []


def _short(part: str | None) -> str:
    return safe(part or "one-off").removesuffix("_section")


def _can_be_had(offers: list[Offer]) -> str:
    return (
        ", ".join(f"{_short(each.part)} {each.price_cr}" for each in offers if not each.why_not) or "none now"
    )


def station_block(cockpit: Cockpit, host: Host) -> list[str]:
    lines = [heading("STATION", f"{host.credits} credits, {kilograms(max(host.free_g, 0))} free")]
    lines += row(
        "at",
        f"{safe(host.name)}{', yours' if host.owned else ''}: {host.why_not or ', '.join(host.services)}",
    )
    if host.prices:
        lines += [*_price_rows(cockpit, host.prices), *row("trade", "`buy` or `sell` ITEM [COUNT|all|max]")]
    if locker := host.locker:
        stored = safe(stacks_text(locker.items)) or "empty"
        lines += row("locker", f"{stored}; {kilograms(locker.free_g)} free: `store`, `withdraw`")
    for each in host.refine:
        lines += row("refine", safe(f"{each.item} from {stacks_text(each.inputs)} and {each.fee_cr} credits"))
    if host.rebuild:
        lines += row("lost", f"{len(host.rebuild)} to `rebuild`, such as {safe(host.rebuild[0].sections[0])}")
    lines += row("add", _can_be_had(host.add)) if host.add else []
    lines += row("swap", _can_be_had(host.swap)) if host.swap else []
    lines += (
        row("hulls", ", ".join(f"{safe(each.hull)} {each.price_cr}" for each in host.hulls))
        if host.hulls
        else []
    )
    for each_ship in host.parked:
        lines += row("parked", f"{safe(each_ship.name)}: `board {each_ship.berth}`")
    lines += row("deeds", f"`buy_station` for {host.price_cr} credits") if host.price_cr is not None else []
    return lines + (row("", "`yard` says what each part and hull gives") if host.add or host.rebuild else [])


def _offer_rows(typed: str, price_cr: int, notes: list[str | None]) -> list[str]:
    return [
        f"  {clip(typed, COLUMNS - 12)}{price_cr:>7} cr",
        *wrap("     ", safe("; ".join(filter(None, notes))), 5),
    ]


def _work_rows(typed: str, offer: Offer, more: str = "") -> list[str]:
    uses = f"uses your {stacks_text(offer.uses)}" if offer.uses else None
    return _offer_rows(
        typed, offer.price_cr, [offer.gives, more, uses, offer.why_not and f"NOT NOW: {offer.why_not}"]
    )


def host_of(cockpit: Cockpit) -> Host:
    if (host := cockpit.vessel.host) is None:
        raise Refused("not docked at a station; `stations` lists those that you know")
    if host.why_not:
        raise Refused(host.why_not)
    return host


def yard(cockpit: Cockpit) -> list[str]:
    if (host := cockpit.vessel.host) is None:
        return [heading("YARD"), "  Dock at a station to rebuild or refit."]
    lines = [heading("YARD", f"you have {cockpit.vessel.freight.credits} credits")]
    for offer in host.rebuild[:MOST_REBUILDS]:
        lines += _work_rows(f"rebuild {safe(offer.sections[0])}", offer)
    for offer in host.add:
        lines += _work_rows(f"add {_short(offer.part)}", offer)
    for offer in host.swap:
        others = f" and {len(offer.sections) - MOST_NAMED} more" if offer.sections[MOST_NAMED:] else ""
        fits = f"for {', '.join(offer.sections[:MOST_NAMED])}{others}"
        lines += _work_rows(f"swap SECTION {_short(offer.part)}", offer, fits)
    for hull in host.hulls:
        lines += _offer_rows(
            f"buy_hull {safe(hull.hull)}",
            hull.price_cr,
            [hull.gives, hull.why_not and f"NOT NOW: {hull.why_not}"],
        )
    for ship in host.parked:
        lines += _offer_rows(f"board {ship.berth}", 0, [ship.name, ship.gives, stacks_text(ship.items)])
    if host.add:
        return [*lines, "  `delete SECTION` takes one off, for some of its parts."]
    return lines if lines[1:] else [*lines, f"  {host.why_not or 'nothing to offer'}"]


def stations(cockpit: Cockpit) -> list[str]:
    here, lines = (
        cockpit.vessel.flight.position,
        [heading("STATIONS", "as when you were last docked; buy/sell")],
    )
    for each in sorted(cockpit.facts.stations, key=lambda each: distance(each.position_m, here))[:MOST_KNOWN]:
        away = f"{distance_text(distance(each.position_m, here))} off, {time_text(each.age_s)} ago"
        lines += wrap(
            "  ", f"{safe(each.name)} ({safe(each.id)}){', yours' if each.owned else ''}: {away}", 4
        )
        lines += row(
            "  at", " ".join(f"{axis:.0f}" for axis in each.position_m) + f"; {each.credits} credits"
        )
        lines += row("  has", ", ".join(each.services) or "nothing: it is dead")
        prices = (f"{safe(item)}={each.asks.get(item, '-')}/{bid}" for item, bid in each.bids.items())
        lines += row("  cr", ", ".join(prices)) if each.bids else []
        kept = [*([stacks_text(each.locker)] if each.locker else []), *each.parked]
        lines += row("  kept", safe("; ".join(kept))) if kept else []
    return lines if lines[1:] else [*lines, "  You remember no other. Dock at one to note its prices."]


def worth_rows(cockpit: Cockpit) -> list[str]:
    if (worth := cockpit.facts.worth) is None:
        return []
    parts = ", ".join(f"{name} {value}" for name, value in worth._asdict().items() if value)
    return row("worth", f"{worth.total} in all: {parts}")

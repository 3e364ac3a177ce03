"""The Inventory pane: both holds, and the draft of a deal."""

from functools import partial

from components.items import ItemCategory
from components.orders import Job
from components.screens import Draft, Inventory, Screens
from components.ship import Cargo
from components.stations import Price
from content.defs.items import Item, mass_g
from engine.screens.editing import filled, whole_number
from engine.screens.page import (
    BELOW_RAIL,
    BUTTON_HEIGHT,
    CENTRE,
    RIGHT,
    ROW_HEIGHT,
    Look,
    Node,
    Page,
    Rect,
    Size,
    Tone,
    sentence,
)
from engine.screens.panes.frame import MAIN, SIDE, flown, hints, order_from_pane, pane_keys
from systems.cargo.trade import Deal, is_trader, price
from systems.flight.docking import partner_of
from systems.orders.cargo import DEALS, TakeCredits
from systems.orders.giving import order_refusal
from systems.orders.order import Order, Recipient
from systems.orders.stations import Strip
from systems.seats import Seat
from systems.ship.hold import kilograms
from systems.stations.stripping import wreck_refusal

QUANTITY_CHARACTERS = 5
MOST_ROWS = 10
FILTERS = (
    None,
    ItemCategory.FOOD,
    ItemCategory.AMMO,
    ItemCategory.REPAIR,
    ItemCategory.RAW,
    ItemCategory.PARTS,
    ItemCategory.CONTRABAND,
)


def _stock(seat: Seat, draft: Draft) -> int:
    giver = partner_of(seat.sim, seat.ship) if Deal(draft.deal).incoming else seat.ship
    return seat.sim.of(giver, Cargo).items.get(draft.item, 0) if giver else 0


def _order(draft: Draft) -> Order | None:
    """None while the quantity is not a number."""
    count = whole_number(draft.quantity.text)
    return None if count is None else DEALS[Deal(draft.deal)](item=draft.item, count=count)


def _draft(seat: Seat, deal: Deal, item: str, quantity: str) -> None:
    seat.one(Inventory).draft, seat.one(Screens).message = Draft(deal.value, item, filled(quantity)), ""


def _step_quantity(seat: Seat, lines: float) -> None:
    if draft := seat.one(Inventory).draft:
        count = (whole_number(draft.quantity.text) or 0) + (int(lines) or (1 if lines > 0.0 else -1))
        draft.quantity = filled(str(max(min(count, _stock(seat, draft)), 1)))


def _confirm(seat: Seat, draft: Draft) -> None:
    if (order := _order(draft)) and order_from_pane(seat, order):
        seat.one(Inventory).draft = None


def _filter(seat: Seat, category: ItemCategory | None) -> None:
    inventory = seat.one(Inventory)
    inventory.category, inventory.pages = category, {}


def _turn_page(inventory: Inventory, side: str) -> None:
    inventory.pages[side] = inventory.pages.get(side, 0) + 1


def _shown(page: Page, inventory: Inventory, side: str, items: list[Item], last_row: Rect) -> list[Item]:
    """The items that there is room for. If that is not all, the last row turns to the next of them."""
    if len(items) <= MOST_ROWS:
        return items
    starts = range(0, len(items), MOST_ROWS - 1)
    number = inventory.pages.get(side, 0) % len(starts)
    title = f"More ({number + 1} of {len(starts)})"
    page.button(last_row, f"InventoryMore{side}", title, partial(_turn_page, inventory, side))
    return items[starts[number] :][: starts.step]


def _hold(page: Page, seat: Seat, panel: Rect, ship: int, name: str, deal: Deal) -> None:
    """Lays out a ship's hold. `deal` is the one that a click on a row drafts."""
    cargo, inventory, inner = seat.sim.of(ship, Cargo), seat.one(Inventory), panel.inset(16)
    used_g, draft = mass_g(seat.sim.items, cargo.items), inventory.draft
    page.add(Node(Look.PANEL, panel))
    page.text(inner.band(0, 20)._replace(w=inner.w - 130), name)
    page.text(inner.band(0, 20), f"{cargo.credits} cr", Tone.WARN, align=RIGHT)
    page.add(Node(Look.BAR, inner.band(28, 4), share=used_g / max(cargo.capacity_g, 1), tone=Tone.ACCENT))
    page.caption(inner.band(38, 16), "Docked ship" if deal.incoming else "Your hold")
    page.caption(inner.band(38, 16), f"{kilograms(used_g)} of {kilograms(cargo.capacity_g)}", RIGHT)
    held = (seat.sim.items[id] for id in cargo.items)
    items = [item for item in held if inventory.category in (None, item.category)]
    side = "Partner" if deal.incoming else "Own"
    last_row = inner.band(70 + (MOST_ROWS - 1) * ROW_HEIGHT, ROW_HEIGHT - 2)
    for row, item in enumerate(_shown(page, inventory, side, items, last_row)):
        count = cargo.items[item.id]
        note = f"{count} {kilograms(count * item.mass_g):>10}"
        node = Node(Look.ROW, inner.band(70 + row * ROW_HEIGHT, ROW_HEIGHT - 2), item.name, note=note)
        node.name, node.click = f"InventoryRow{side}{item.id}", partial(_draft, seat, deal, item.id, "1")
        node.selected = bool(draft and draft.item == item.id and Deal(draft.deal).incoming == deal.incoming)
        node.wheel = partial(_step_quantity, seat)
        page.add(node)
    if not items:
        page.text(
            inner.band(160, 20), "Nothing of this kind" if cargo.items else "Empty", Tone.DIM, align=CENTRE
        )


def _inspect(page: Page, seat: Seat, inner: Rect, draft: Draft) -> None:
    deal, item, partner = Deal(draft.deal), seat.sim.items[draft.item], partner_of(seat.sim, seat.ship)
    page.text(inner.band(0, 16), item.category.upper(), Tone.ACCENT, Size.CAPTION)
    page.text(inner.band(20, 28), item.name, size=Size.HEADING)
    lot = f" per {item.price_lot}" if item.price_lot > 1 else ""
    stall = flown(seat).stall
    prices = stall.price_of(item) if stall else Price(item.ask_cr, item.bid_cr, 0)
    facts = {
        "Mass each": kilograms(item.mass_g),
        "Buy for": "-" if prices.ask_cr is None else f"{prices.ask_cr} cr{lot}",
        "Sell for": "-" if prices.bid_cr is None else f"{prices.bid_cr} cr{lot}",
    }
    page.facts(inner.band(60, 80), facts | {"In stock": str(_stock(seat, draft))})
    page.add(Node(Look.RULE, inner.band(160, 1)))
    if partner and not deal.incoming and is_trader(seat.sim, partner):
        for each, place in zip((Deal.GIVE, Deal.SELL), inner.band(180, 32).split(2, 4), strict=True):
            switch = partial(_draft, seat, each, item.id, draft.quantity.text)
            page.tab(place, f"InventoryDraft{each.value}", each.value, switch, each is deal)
    else:
        page.text(inner.band(180, 32), deal.value.upper(), size=Size.HEADING)
    page.caption(inner.band(232, 16), "Quantity")
    left, right = inner.band(254, BUTTON_HEIGHT).split(2)
    page.add(
        Node(Look.FIELD, left, name="InventoryDraftQuantity", entry=draft.quantity, limit=QUANTITY_CHARACTERS)
    )
    page.button(
        right, "InventoryDraftAll", "All", partial(_draft, seat, deal, item.id, str(_stock(seat, draft)))
    )
    count, order = whole_number(draft.quantity.text) or 0, _order(draft)
    refusal = order_refusal(seat, order) if order else "the quantity must be a whole number"
    totals = {"Mass": kilograms(count * item.mass_g)}
    if partner and deal in (Deal.BUY, Deal.SELL):
        totals["You pay" if deal is Deal.BUY else "You get"] = (
            f"{price(seat.sim, seat.ship, deal, item.id, count)} cr"
        )
    page.facts(inner.band(310, 40), totals)
    page.submit = confirm = partial(_confirm, seat, draft)
    place = inner.band(368, BUTTON_HEIGHT)
    page.button(place, "InventoryDraftConfirm", deal.value, confirm, Look.PRIMARY, enabled=not refusal)
    page.paragraph(inner.band(420, 72), sentence(refusal) if refusal else "", Tone.BAD)


def inventory_pane(page: Page, seat: Seat) -> None:
    inventory, partner, inner = seat.one(Inventory), partner_of(seat.sim, seat.ship), SIDE.inset(20)
    room = Rect(MAIN.x, BELOW_RAIL, MAIN.w, MAIN.bottom - BELOW_RAIL)
    for category, place in zip(FILTERS, room.band(0, 32).split(len(FILTERS), 4), strict=True):
        title, choose = category.value if category else "All", partial(_filter, seat, category)
        page.tab(place, f"InventoryFilter{title}", title, choose, category is inventory.category)
    vessel = flown(seat)
    own, other = room.band(44, room.h - 44).split(2, 16)
    _hold(page, seat, own, seat.ship, vessel.flight.name, Deal.GIVE if partner else Deal.JETTISON)
    if vessel.docked:
        _hold(
            page,
            seat,
            other,
            partner,
            vessel.docked.partner,
            Deal.BUY if is_trader(seat.sim, partner) else Deal.TAKE,
        )
    else:
        page.add(Node(Look.PANEL, other))
        page.text(other.band(176, 20), "Not docked", align=CENTRE)
        page.text(other.band(198, 20), "Dock with a ship to trade, give or take.", Tone.DIM, align=CENTRE)
    page.add(Node(Look.PANEL, SIDE, name="InventoryInspector", wheel=partial(_step_quantity, seat)))
    if inventory.draft:
        _inspect(page, seat, inner, inventory.draft)
    else:
        page.text(inner.band(0, 28), "INVENTORY", size=Size.HEADING)
        page.report(inner.band(36, 72), seat.one(Screens), "Select a stack to move it.")
    if partner and not is_trader(seat.sim, partner):
        usable = not order_refusal(seat, TakeCredits())
        take = partial(order_from_pane, seat, TakeCredits())
        place = inner.band(-BUTTON_HEIGHT, BUTTON_HEIGHT)
        page.button(place, "InventoryTakeCredits", "Take all credits", take, enabled=usable)
    if partner and not wreck_refusal(seat.sim, seat.ship):
        strip = Strip(on=not Strip.is_active(Recipient(seat.sim, seat.ship, Job())))
        begin = partial(
            order_from_pane, seat, strip, "Stripping goes on in flight." if strip.on else "Stopped."
        )
        place = inner.band(-2 * BUTTON_HEIGHT - 8, BUTTON_HEIGHT)
        page.button(place, "InventoryStrip", "Strip the wreck" if strip.on else "Stop stripping", begin)
    hints(page, seat, pane_keys(seat))

"""The bar at the foot of the map, which switches ship and gives standing orders."""

from functools import partial

from components.screens import Screens, Viewer
from engine.perception.facts import Contact, LastKnown
from engine.screens.page import CENTRE, Look, Node, Page, Rect, Tone
from engine.screens.panes.frame import MAIN, flown, order_from_pane
from engine.screens.panes.orbit import stepped
from systems.orders.giving import order_refusal
from systems.orders.order import Order
from systems.orders.standing import Attack, Fly, Guard, Hold, Move
from systems.orders.status import under_way
from systems.seats import Seat

BAR = MAIN.band(-56, 56)


def _choose(seat: Seat, ship: int | None) -> None:
    seat.one(Viewer).ordered, seat.one(Screens).message = ship or 0, ""


def _orders(ship: str, target: Contact | LastKnown | None) -> dict[str, Order | None]:
    """Each button's order, or None while it lacks a target."""
    return {
        "Fly": Fly(ship=ship),
        "Attack": Attack(ship=ship, target=target.ref) if target else None,
        "Guard": Guard(ship=ship, target=target.ref) if target else None,
        "Move": Move(ship=ship, point=target.position) if target else None,
        "Hold": Hold(ship=ship),
    }


def fleet_bar(page: Page, seat: Seat, target: Contact | LastKnown | None) -> None:
    """Lays out nothing for a seat with one ship. `target` is the contact that is selected on the map."""
    others = [ship for ship in seat.ships if ship != seat.ship]
    if not others:
        return
    ordered = seat.one(Viewer).ordered
    ship = flown(seat).contact(ordered if ordered in others else others[0])
    assert ship is not None
    inner = BAR.inset(12)
    page.add(Node(Look.PANEL, BAR, name="FleetBar"))
    for name, text, left, by in (("FleetPrevious", "<", 0, -1), ("FleetNext", ">", 300, 1)):
        choose = partial(_choose, seat, stepped(others, ship.serial, by))
        page.button(inner._replace(x=inner.x + left, w=32), name, text, choose, enabled=len(others) > 1)
    plate = Rect(inner.x + 40, inner.y - 3, 252, 20)
    doing = [each.do for each in under_way(seat) if each.ship == ship.ref]
    page.text(plate, ship.label, Tone.GOOD, align=CENTRE)
    page.caption(plate.band(20, 16), ", ".join(doing) or "no orders", CENTRE)
    orders = _orders(ship.ref, target)
    places = inner._replace(x=inner.x + 348, w=inner.w - 348).split(len(orders), 4)
    for place, (text, order) in zip(places, orders.items(), strict=True):
        usable = order is not None and not order_refusal(seat, order)
        click = (
            partial(order_from_pane, seat, order, f"{ship.label}: {text.lower()}.") if order else lambda: None
        )
        page.button(place, f"Fleet{text}", text, click, enabled=usable)

"""What the panes share: their layout, their key hints and the way in which they give an order."""

from components.screens import Screens
from engine.core.wires import WIRES, key_label, keys_of, open_panes
from engine.perception import perceive
from engine.perception.vessel import Vessel
from engine.screens.page import Look, Node, Page, Rect, sentence, tell
from systems.orders.giving import give_order
from systems.orders.order import Order
from systems.seats import Seat

MAIN = Rect(24, 24, 868, 620)
SIDE = Rect(908, 24, 348, 620)
FOOT = Rect(24, 660, 1232, 36)
HINT_CELL, HINT_RISE = 8, 45
TAB_WIDTH = 124


def flown(seat: Seat) -> Vessel:
    """What the seat perceives from the ship that it flies. A pane is shown only while there is one."""
    vessel = perceive(seat.sim, seat.number).vessel
    assert vessel is not None
    return vessel


def key_labels(seat: Seat, *wires: str) -> str:
    return " ".join(key_label(keys_of(seat, WIRES[wire])[0]) or "" for wire in wires)


def pane_keys(seat: Seat) -> dict[str, str]:
    """The hints of a pane that has no keys of its own."""
    return {
        "next pane": key_labels(seat, "interface.interface_next_tab"),
        "close": key_labels(seat, "system.interface_toggle"),
    }


def tab_bar(seat: Seat) -> Rect:
    return Rect(FOOT.x, FOOT.y, TAB_WIDTH * len(open_panes(seat)) - 4, FOOT.h)


def hints(page: Page, seat: Seat, keys: dict[str, str]) -> None:
    """Lays out what the keys do, ending at the foot's right edge. Those that the tabs crowd out go above."""
    left, right, y = tab_bar(seat).right, FOOT.right, FOOT.y + 7
    for does, key in reversed(keys.items()):
        width = (len(key) + len(does)) * HINT_CELL + 24
        if right - width < left:
            left, right, y = MAIN.x, MAIN.right, y - HINT_RISE
        page.add(Node(Look.KEY, Rect(right - width, y, width, 22), key, note=does))
        right -= width + 8


def order_from_pane(seat: Seat, order: Order, success: str = "") -> bool:
    """Gives an order, and shows its answer, or `success` in place of a yes. True if it was taken."""
    receipt = give_order(seat, order)
    tell(seat.one(Screens), sentence(receipt.words) if receipt.refused else None, success or receipt.words)
    return not receipt.refused

"""What the panes share: their room, their key hints and the gate on what they change."""

from components.mission import Mission
from components.seat import Fleet
from engine.core.wires import WIRES, key_label, keys_of
from engine.screens.page import Look, Node, Page, Rect
from systems.seats import Seat

MAIN = Rect(24, 24, 868, 620)
SIDE = Rect(908, 24, 348, 620)
FOOT = Rect(24, 660, 1232, 36)
HINT_CELL = 8


def caps(seat: Seat, *wires: str) -> str:
    return " ".join(key_label(keys_of(seat.sim, WIRES[wire])[0]) or "" for wire in wires)


def hints(page: Page, keys: dict[str, str]) -> None:
    """What the keys do, ending at the foot's right edge."""
    right = FOOT.right
    for does, key in reversed(keys.items()):
        width = (len(key) + len(does)) * HINT_CELL + 24
        page.add(Node(Look.KEY, Rect(right - width, FOOT.y + 7, width, 22), key, note=does))
        right -= width + 8


def hands_refusal(seat: Seat) -> str | None:
    if seat.sim.one(Mission).outcome:
        return "the scenario is over"
    return "a scene has the controls" if seat.one(Fleet).suspended else None

"""Takes a seat's pointer, text and keys to the screen that it has in front."""

from collections.abc import Callable, Collection
from functools import partial
from operator import itemgetter

from components.controls import Controls, Pause
from components.screens import Bindings, Screens, Viewer
from content.errors import quote, suggest
from engine.core.errors import InputError
from engine.core.game import CoreGame
from engine.core.screen_controller import OPENS_SHELL, Answer
from engine.core.snapshot.units import Record
from engine.core.wires import PANES, WIRES, key_label
from engine.screens.compose import compose
from engine.screens.editing import EDITING_KEYS, edit, insert
from engine.screens.keys import bind_section, bind_wire
from engine.screens.page import FIELD_CELL, FIELD_PADDING, Look, Node, Page, Point, sentence, tell
from engine.screens.panes import chart, ship
from engine.screens.panes.orbit import steer
from engine.screens.shell import terminal
from engine.screens.shell.dispatch import run_command
from systems.seats import Seat

CLICK = "MouseLeft"
ENTER = ("Enter", "NumpadEnter")
ARROWS = {"ArrowUp": -1, "ArrowDown": 1}
CHOOSABLE = (Look.BUTTON, Look.PRIMARY, Look.ITEM)
PANE_WIRES: dict[tuple[str, str], Callable[[Seat], None]] = {
    ("map", "viewer_next"): partial(chart.step, by=1),
    ("map", "viewer_prev"): partial(chart.step, by=-1),
    ("map", "viewer_reframe"): chart.reframe,
    ("map", "map_goto"): chart.goto,
    ("ship", "viewer_next"): partial(ship.step, by=1),
    ("ship", "viewer_prev"): partial(ship.step, by=-1),
    ("ship", "viewer_reframe"): ship.reframe,
    ("ship", "ship_mates"): ship.toggle_mates,
    ("ship", "ship_repair"): ship.repair,
    ("ship", "ship_rebind"): ship.rebind,
}


class PageController:
    def __init__(self, game: CoreGame, seat: Seat) -> None:
        self._game, self._seat = game, seat

    @property
    def _screens(self) -> Screens:
        return self._seat.one(Screens)

    @property
    def _controls(self) -> Controls:
        return self._seat.one(Controls)

    @property
    def _in_shell(self) -> bool:
        return self._controls.pause is Pause.COMMANDS

    @property
    def _pane(self) -> str:
        """The Tab interface's pane. There is none once the seat's last ship is lost."""
        return PANES[self._controls.pane] if self._seat.ship else ""

    def point(self, to: str | Point) -> None:
        page, screens, controls = compose(self._game, self._seat), self._screens, self._controls
        if isinstance(to, str):
            targets = {node.name: node for node in page.targets()}
            if to not in targets:
                hint = suggest(to, targets, "see ui.targets")
                raise InputError(f"no target named {quote(to)} is visible; {hint}")
            to = targets[to].rect.centre
        (x, y), controls.pointer = controls.pointer, to
        over, held = page.under(to), page.reachable(screens.pressed)
        lit = over and over.enabled and over.click and over.look is not Look.CLEAR
        screens.hovered, screens.chosen = over.name if over and lit else "", ""
        if held and held.drag:
            held.drag((to[0] - x, to[1] - y))

    def press(self, key: str) -> bool:
        if self._screens.capturing:
            self._capture(key)
            return True
        if self._in_shell:
            terminal.press(self._game, self._seat, key)
            return True
        page = compose(self._game, self._seat)
        field = page.reachable(self._screens.focus)
        if key == CLICK:
            self._press_pointer(page)
        elif key == "Escape" and page.back:
            page.back()
        elif key in EDITING_KEYS and field and field.entry:
            edit(field.entry, key)
            self._screens.message = ""
        elif key in ARROWS and page.nodes and not self._works_a_wire(key):
            (page.step or partial(self._choose, page))(ARROWS[key])
        elif key in ENTER and (chosen := page.reachable(self._screens.chosen)):
            self._click(chosen)
        elif key in ENTER and page.submit:
            self._screens.clicks += 1
            page.submit()
        else:
            return False
        return True

    def release(self, key: str) -> None:
        screens = self._screens
        if key == CLICK and screens.pressed:
            over = compose(self._game, self._seat).under(self._controls.pointer)
            pressed, screens.pressed = screens.pressed, ""
            if over and over.name == pressed:
                self._click(over)

    def type(self, text: str) -> None:
        if not self._in_shell:
            text, opens, rest = text.partition(OPENS_SHELL)
            field = compose(self._game, self._seat).reachable(self._screens.focus) if text else None
            if field and field.entry:
                insert(field.entry, text, field.limit)
                self._screens.message = ""
            if not opens:
                return
            terminal.open_shell(self._seat)
            text = rest
        terminal.type_in(self._seat, text)

    def wheel(self, lines: float) -> None:
        page = compose(self._game, self._seat)
        nodes = reversed(page.targets(page.floor))
        turned = (node.wheel for node in nodes if node.wheel and node.rect.holds(self._controls.pointer))
        if self._in_shell:
            terminal.scroll(self._seat, round(lines * terminal.LINES_PER_NOTCH))
        elif lines and (wheel := next(turned, None)):
            wheel(lines)

    def work(self, wire: str) -> None:
        if act := PANE_WIRES.get((self._pane, WIRES[wire].action)):
            act(self._seat)

    def hold(self, keys: Collection[str]) -> None:
        seat, pane = self._seat, self._pane
        if pane == "map":
            steer(seat, seat.one(Viewer).map, chart.Survey(seat).framed_m, keys)
        elif pane == "ship":
            steer(seat, seat.one(Viewer).ship, ship.framed_m(seat), keys)

    def command(self, line: str, *, discreet: bool) -> Answer:
        return run_command(self._game, self._seat, line, discreet=discreet)

    def describe(self) -> Record:
        page = compose(self._game, self._seat)
        targets = [
            {"name": node.name, "rect": node.rect, "button": bool(node.click) and node.look is not Look.CLEAR}
            for node in page.targets()
        ]
        glass = [{"code": code, "window_px": at and (round(at[0]), round(at[1]))} for code, at in page.glass]
        return {
            "computer": terminal.describe(self._game, self._seat) if self._in_shell else None,
            "targets": sorted(targets, key=itemgetter("name")),
            "glass": sorted(glass, key=itemgetter("code")),
        }

    def _works_a_wire(self, key: str) -> bool:
        return self._controls.pause is Pause.INTERFACE and key in self._seat.one(Bindings).keys.values()

    def _press_pointer(self, page: Page) -> None:
        screens, pointer = self._screens, self._controls.pointer
        over = page.under(pointer)
        screens.pressed = over.name if over and over.enabled else ""
        screens.focus = over.name if over and over.entry else ""
        if over and over.entry:
            cell = round((pointer[0] - over.rect.x - FIELD_PADDING) / FIELD_CELL)
            over.entry.caret = min(max(cell, 0), len(over.entry.text))

    def _click(self, node: Node) -> None:
        if node.enabled and node.click:
            self._screens.clicks += 1
            node.click()

    def _choose(self, page: Page, by: int) -> None:
        """Moves the arrow keys' choice among the buttons."""
        screens = self._screens
        names = [node.name for node in page.targets(page.floor) if node.enabled and node.look in CHOOSABLE]
        if names:
            at = names.index(screens.chosen) + by if screens.chosen in names else min(by, 0)
            screens.chosen, screens.hovered = names[at % len(names)], ""

    def _capture(self, key: str) -> None:
        """Binds the key to the wire or section that is waiting for one."""
        screens, seat = self._screens, self._seat
        what, screens.capturing, screens.message = screens.capturing, "", ""
        if key == "Escape":
            return
        if what in WIRES:
            refusal = bind_wire(self._game, self._seat, WIRES[what], key)
        elif seat.ship and (part := ship.selected(seat)) is not None:
            refusal = bind_section(seat, part, key)
        else:
            return
        tell(screens, refusal and sentence(refusal), f"Bound to {key_label(key)}.")

"""Checks one spawned ship: its design, its hold and its pilot."""

from collections import Counter
from string import ascii_uppercase, digits

from content.defs.items import mass_g
from content.defs.sections import Controller, Mining, Thruster, Weapon
from content.defs.ships import AI, Gamepad, Keyboard, Mouse, Player, Spaceship
from content.design import ResolvedDesign
from content.errors import quote
from content.lint.designs import check_design
from content.lint.report import Report
from content.source import Position

_SIDED_KEYS = ("Alt", "Control", "Shift", "Super", "Bracket", "Arrow")
_NUMPAD_KEYS = (*digits, "Add", "Subtract", "Multiply", "Divide", "Decimal", "Enter")
BUTTON_NAMES = {
    Keyboard: (
        *(f"Key{letter}" for letter in ascii_uppercase),
        *(f"Digit{digit}" for digit in digits),
        *(f"F{number}" for number in range(1, 25)),
        *(f"Numpad{key}" for key in _NUMPAD_KEYS),
        *(f"{key}{side}" for key in _SIDED_KEYS for side in ("Left", "Right")),
        "ArrowUp", "ArrowDown", "Space", "Enter", "Tab", "Escape", "Backspace", "CapsLock", "Insert",
        "Delete", "Home", "End", "PageUp", "PageDown", "Backquote", "Backslash", "Comma", "Equal", "Minus",
        "Period", "Quote", "Semicolon", "Slash",
    ),
    Mouse: ("Left", "Right", "Middle", "Back", "Forward"),
    Gamepad: (
        "South", "East", "North", "West", "C", "Z", "LeftTrigger", "LeftTrigger2", "RightTrigger",
        "RightTrigger2", "Select", "Start", "Mode", "LeftThumb", "RightThumb", "DPadUp", "DPadDown",
        "DPadLeft", "DPadRight",
    ),
}  # fmt: skip
FLIGHT_BUTTONS = frozenset(
    {
        "KeyW", "Space", "KeyX", "KeyG", "KeyO", "KeyZ", "KeyD", "KeyH", "ShiftLeft", "ShiftRight",
        "ControlLeft", "ControlRight", "AltLeft", "BracketLeft", "BracketRight", "MouseRight",
    }
)  # fmt: skip
"""By default these fly the ship or the camera. Q and E are not among them: a section takes those over."""
_MOST_NAMED = 4


def check_fit(report: Report, stock: dict[str, int], design: ResolvedDesign, at: Position) -> None:
    """Checks that the stock fits the design's hold."""
    items = report.catalog.items
    stock_g = mass_g(items, {id: count for id, count in stock.items() if id in items})
    if stock_g > design.hold_g:
        message = f"the stock weighs {stock_g / 1000:.10g} kg, and the hold takes {design.hold_g // 1000} kg"
        report.error("over-capacity", at, message, "each `Hull` section adds 100 kg")


def check_spaceship(report: Report, ship: Spaceship) -> None:
    pilot = ship.controller
    if isinstance(pilot, AI) and len(pilot.patrol_stops) not in (0, len(pilot.patrol)):
        message = f"`patrol_stops` has {len(pilot.patrol_stops)} entries for {len(pilot.patrol)} waypoints"
        report.error("patrol-stops", pilot.where("patrol_stops"), message, "give one for each, or none")
    design = check_design(report, ship.design)
    if design is None:
        return
    check_fit(report, ship.inventory, design, ship.where("inventory"))
    if isinstance(pilot, Player):
        _check_buttons(report, pilot, design)
        keyed = [each for each in design.sections if each.id in pilot.input_mapping]
        by_thrusters = any(isinstance(section.kind, Thruster) for section in keyed)
        if not (by_thrusters or any(isinstance(section.kind, Controller) for section in design.sections)):
            message = "the player's ship has no controller section, so it cannot turn or use the autopilot"
            report.warn("no-controller", ship.where("design"), message, "add a `basic_controller_section`")


def _check_buttons(report: Report, player: Player, design: ResolvedDesign) -> None:
    mapping, at = player.input_mapping, player.where("input_mapping")
    worked = {s.id: s.kind for s in design.sections if isinstance(s.kind, Weapon | Thruster | Mining)}
    for name, buttons in mapping.items():
        message = "this ship has no weapon, drive or beam called {}"
        report.unknown("warning", "unknown-section", at.of_string(name), message, name, worked)
        for button in buttons:
            known = BUTTON_NAMES[type(button)]
            key = f"Mouse{button.name}" if isinstance(button, Mouse) else button.name
            if key in FLIGHT_BUTTONS and not (key == "Space" and isinstance(worked.get(name), Thruster)):
                message = f"{quote(button.name)} is also a flight control"
                report.warn("flight-button", button.where("name"), message, "choose another, such as `KeyU`")
            # By spelling alone, `F` is nearer to `F9` than to `KeyF`.
            meant = [key for key in (f"Key{button.name.upper()}", f"Digit{button.name}") if key in known]
            if meant:
                message = f"unknown button {quote(button.name)}"
                report.warn("unknown-button", button.where("name"), message, f"did you mean `{meant[0]}`?")
                continue
            report.unknown(
                "warning", "unknown-button", button.where("name"), "unknown button {}", button.name, known
            )
    idle = [name for name, kind in worked.items() if not isinstance(kind, Thruster) and not mapping.get(name)]
    if idle:
        more = f" and {len(idle) - _MOST_NAMED} more" if len(idle) > _MOST_NAMED else ""
        message = f"no button works {', '.join(map(quote, idle[:_MOST_NAMED]))}{more}"
        report.warn("no-button", at, message, f'add `"{idle[0][:40]}": [Keyboard(KeyU)]` to `input_mapping`')
    uses = Counter(button for buttons in mapping.values() for button in set(buttons))
    for name, kind in worked.items():
        if isinstance(kind, Mining) and any(uses[button] > 1 for button in mapping.get(name, ())):
            report.warn("shared-button", at.of_string(name), f"the beam {quote(name)} shares its button")

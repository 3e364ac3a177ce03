"""Bottom centre, from the bottom up: key chips, what the helm is doing, and alarms."""

from collections.abc import Sequence
from math import sin

from components.events import KeyRefused
from components.flight import Manoeuvre
from components.scenery import Colour
from components.text import counted
from engine.perception.facts import Action, Course, Flight, Gate, Kind, Ports
from engine.perception.figures import distance_text, speed_text, time_text
from engine.perception.vessel import Vessel
from engine.render.hud.frame import GAP, PADDING, Frame
from engine.render.hud.sheet import CENTRE, CORNER, Box, Point, Sheet, stamped
from engine.render.hud.style import (
    AMBER,
    CAPTION,
    CYAN,
    FAINT,
    GREEN,
    GREY,
    INK,
    PANEL,
    RED,
    SMALL,
    WHITE,
    YELLOW,
    faded,
)
from engine.render.hud.text import fit

Words = Sequence[tuple[str, Colour]]

WIDTH = 704.0
"""What the panels in the two bottom corners leave of the narrowest screen."""
CHIP_HEIGHT = 22.0
STRIP_HEIGHT = 24.0
NAME_COLUMNS, REFUSAL_COLUMNS = 22, 64
AT_REST_MPS = 0.5
PULSE_PER_TICK = 0.1
SHORT_NAMES = {
    Manoeuvre.GOTO_POSITION: "GOTO",
    Manoeuvre.MATCH_TARGET: "MATCH",
    Manoeuvre.MATCH_VELOCITY: "MATCH",
}


def chip_width(sheet: Sheet, action: Action) -> float:
    return (len(action.key) + len(action.verb)) * sheet.cell_width(CAPTION) + 24.0


def draw_chip(sheet: Sheet, at: Point, action: Action, tick: int) -> Box:
    """Draws a key's hint. `at` is its top left corner."""
    return _chip(sheet, at, action, tick if action.emphasised else 0)


@stamped
def _chip(sheet: Sheet, at: Point, action: Action, tick: int) -> Box:
    box = Box(*at, at[0] + chip_width(sheet, action), at[1] + CHIP_HEIGHT)
    colour = AMBER if action.emphasised else CYAN if action.active else GREY
    colour, y = faded(colour, 0.5 if action.refusal else 1.0), box.centre[1]
    if action.emphasised:
        sheet.box(box.grown(2.0), faded(AMBER, 0.3 + 0.2 * sin(tick * PULSE_PER_TICK)), 7.0, feather=7.0)
    sheet.box(box, faded(INK, 0.92) if action.emphasised else PANEL, CORNER)
    if action.emphasised:
        sheet.box(box, colour, CORNER, stroke=1.0)
    cap = Box(
        box.left + 3.0,
        box.top + 3.0,
        box.left + 11.0 + len(action.key) * sheet.cell_width(CAPTION),
        box.bottom - 3.0,
    )
    lit = action.active or action.emphasised
    sheet.box(cap, colour if lit else FAINT, 2.5)
    sheet.text(cap.centre, action.key, CAPTION, INK if lit else WHITE, CENTRE)
    sheet.text((cap.right + 6.0, y), action.verb, CAPTION, colour)
    return box


def _is_hinted(action: Action, flight: Flight) -> bool:
    """The drive is hinted only at rest, and Stop only under way. Clearing shares the radar's chip."""
    idle = ("CLEAR", "STOP" if flight.speed_mps < AT_REST_MPS else "DRIVE")
    return action.emphasised or not (action.refusal or action.verb in idle)


def _chips(frame: Frame, vessel: Vessel, bottom: float, tick: int) -> float:
    sheet, gap = frame.panels, GAP / 2
    rows: list[list[Action]] = [[]]
    widths = [-gap]
    for action in vessel.actions:
        if _is_hinted(action, vessel.flight):
            width = chip_width(sheet, action) + gap
            if widths[-1] + width > WIDTH:
                rows.append([])
                widths.append(-gap)
            rows[-1].append(action)
            widths[-1] += width
    for row, width in zip(rows, widths, strict=True):
        x, bottom = frame.screen.centre[0] - width / 2, bottom - CHIP_HEIGHT - gap
        if row:
            frame.claim(Box(x, bottom + gap, x + width, bottom + gap + CHIP_HEIGHT))
        for action in row:
            x = draw_chip(sheet, (x, bottom + gap), action, tick).right + gap
    return bottom


def _strip(frame: Frame, words: Words, bottom: float) -> float:
    """One line of status, led by a heading in its first colour."""
    sheet, cell = frame.panels, frame.panels.cell_width(SMALL)
    width = (sum(len(text) + 2 for text, _ in words) - 2) * cell + 2 * PADDING
    left = frame.screen.centre[0] - width / 2
    box = frame.claim(Box(left, bottom - STRIP_HEIGHT, left + width, bottom))
    sheet.panel(box, words[0][1])
    x = left + PADDING
    for text, colour in words:
        x += sheet.text((x, box.centre[1]), text, SMALL, colour) + 2 * cell
    return box.top - GAP / 2


def _course_words(course: Course) -> Words:
    words = [(SHORT_NAMES.get(course.action, course.action.upper()), CYAN)]
    if course.destination:
        words.append((fit(course.destination, NAME_COLUMNS), WHITE))
    words.append((f"{course.phase.upper():5}", CYAN))
    if course.leg:
        words += [(distance_text(course.leg.gap_m), WHITE), (f"ETA {time_text(course.leg.eta_s)}", GREY)]
    if course.ring:
        words.append((f"radius {distance_text(course.ring.radius_m)}", GREY))
    return words


def _gate_words(ports: Ports) -> Words:
    def gate(name: str, gate: Gate, unit: str) -> tuple[str, Colour]:
        figure = f"{name} {speed_text(gate.value)}{unit}"
        return (f"{figure} ✓", GREEN) if gate.holds else (f"{figure} >{gate.limit:g}", AMBER)

    gates = (ports.gap_m, ports.facing_deg, ports.speed_mps, ports.spin_dps)
    if ports.refusal and all(each.holds for each in gates):
        return [("DOCK", RED), (ports.refusal, WHITE)]
    named = zip(("gap", "facing", "speed", "spin"), gates, (" m", "°", " m/s", "°/s"), strict=True)
    return [("DOCK", WHITE if ports.refusal else GREEN), *(gate(*each) for each in named)]


def _status(vessel: Vessel, ports: Ports | None) -> list[Words]:
    lines, gravity, docked = [], vessel.flight.gravity, vessel.docked
    if vessel.course:
        lines.append(_course_words(vessel.course))
    elif gravity:
        source = [(fit(gravity.source, NAME_COLUMNS), WHITE)] if gravity.source else []
        lines.append([("GRAVITY", YELLOW), *source, (f"altitude {distance_text(gravity.altitude_m)}", GREY)])
    if vessel.broke_off:
        lines.append([("AUTOPILOT OFF", RED), (vessel.broke_off, WHITE)])
    if docked:
        helm = "you have the helm" if docked.at_helm else "they have the helm"
        lines.append([("DOCKED", GREEN), (fit(docked.partner, NAME_COLUMNS), WHITE), (helm, GREY)])
        if docked.to_strip:
            lines.append([("STRIPPING", AMBER), (f"{counted(docked.to_strip, 'section')} left", WHITE)])
    elif ports:
        lines.append(_gate_words(ports))
    inbound = [each for each in vessel.traffic if each.kind is Kind.TORPEDO and each.locking]
    if inbound:
        name = "TORPEDO" if len(inbound) == 1 else f"{len(inbound)} TORPEDOES"
        lines.append([(f"{name} INBOUND", RED), (distance_text(inbound[0].range_m), WHITE)])
    elif vessel.targeting.locked_on:
        lines.append([("HOSTILE LOCK", RED)])
    if gunner := next((each for each in vessel.traffic if each.charging and each.locking), None):
        lines.append([("RAILGUN CHARGING", RED), (fit(gunner.label, NAME_COLUMNS), WHITE)])
    return lines


def draw_helm(
    frame: Frame, vessel: Vessel, ports: Ports | None, refused: KeyRefused | None, tick: int, *, keys: bool
) -> None:
    bottom = (
        _chips(frame, vessel, frame.safe.bottom, tick) if keys and not frame.is_compact else frame.safe.bottom
    )
    for words in _status(vessel, ports):
        bottom = _strip(frame, words, bottom)
    if refused and keys:
        _strip(frame, [(refused.hint, AMBER), (fit(refused.words, REFUSAL_COLUMNS), WHITE)], bottom)

"""What the scenario shows round the edges: objective cards, gauges, radio lines and title cards."""

from components.scenery import Colour
from engine.perception.facts import Objective, RadioLine, Title
from engine.render.hud.frame import GAP, PADDING, TOP_LEFT, TOP_RIGHT, Frame
from engine.render.hud.sheet import LEFT, RIGHT, Box
from engine.render.hud.style import (
    AMBER,
    BODY,
    CAPTION,
    GREEN,
    GREY,
    HEADING,
    SHADE,
    WHITE,
    ease,
    faded,
    legible,
)
from engine.render.hud.text import capitals, fit, wrap

CARD_WIDTH = 340.0
"""Leaves the rail clear."""
CARD_ROWS = 8
CARD_FRAME = 36.0
"""A card's height without its text."""
MORE_HEIGHT = 22.0
GAUGE_HEIGHT = 24.0
MOST_GAUGES = 6
RADIO_WIDTH = 380.0
RADIO_ROWS = 7
TITLE_WIDTH = 420.0
FADE_S = 0.4

Colours = tuple[Colour, Colour]
"""Of a card's heading and of its text."""


def _card(
    frame: Frame, corner: str, width: float, heading: str, lines: tuple[str, ...], colours: Colours
) -> Box:
    sheet, (accent, ink) = frame.panels, colours
    box = frame.stack(corner, width, CARD_FRAME + len(lines) * BODY.leading)
    sheet.panel(box, accent)
    left = box.left + PADDING + 2.0
    sheet.text(
        (left, box.top + 16.0), capitals(heading, sheet.columns(_inner(width), CAPTION)), CAPTION, accent
    )
    sheet.lines((left, box.top + 27.0), lines, BODY, ink)
    return box


def _inner(width: float) -> float:
    return width - 2 * PADDING - 2.0


def _rows_in(room: float, most: int) -> int:
    return min(int((room - CARD_FRAME) / BODY.leading), most)


def draw_objectives(frame: Frame, objectives: tuple[Objective, ...]) -> None:
    sheet, opacity = frame.panels, frame.panels.opacity
    columns = sheet.columns(_inner(CARD_WIDTH), BODY)
    # What is still to do comes first when there is not room for everything.
    open_now = [each for each in objectives if not each.done]
    for number, objective in enumerate([*open_now, *(each for each in objectives if each.done)]):
        later = len(open_now) - number - 1
        room = frame.room(TOP_RIGHT) - (MORE_HEIGHT + GAP if later > 0 else 0.0)
        rows = _rows_in(room, 1 if objective.done and open_now else CARD_ROWS)
        if rows < 1:
            if not objective.done and frame.room(TOP_RIGHT) >= MORE_HEIGHT:
                box = frame.stack(TOP_RIGHT, CARD_WIDTH, MORE_HEIGHT)
                sheet.panel(box, AMBER)
                sheet.text((box.left + PADDING + 2.0, box.centre[1]), f"{later + 1} MORE", CAPTION, AMBER)
            break
        sheet.opacity = opacity * (ease(objective.news_s / FADE_S) if objective.done else 1.0)
        heading, colours = ("✓ complete", (GREEN, GREY)) if objective.done else ("objective", (AMBER, WHITE))
        box = _card(frame, TOP_RIGHT, CARD_WIDTH, heading, wrap(objective.message, columns, rows), colours)
        if objective.news_s and not objective.done:
            sheet.outline(box, faded(AMBER, 0.6 * ease(objective.news_s)))
    sheet.opacity = opacity


def draw_gauges(frame: Frame, gauges: tuple[tuple[str, str], ...], corner: str = TOP_RIGHT) -> None:
    sheet, rows = (
        frame.panels,
        gauges[: min(MOST_GAUGES, max(int((frame.room(corner) - GAP) / GAUGE_HEIGHT), 0))],
    )
    if not rows:
        return
    box = frame.stack(corner, CARD_WIDTH, len(rows) * GAUGE_HEIGHT + GAP)
    sheet.panel(box)
    inner = _inner(CARD_WIDTH)
    for number, (label, value) in enumerate(rows):
        y = box.top + GAP / 2 + (number + 0.5) * GAUGE_HEIGHT
        used = sheet.text(
            (box.right - PADDING, y), fit(value, sheet.columns(inner / 2, BODY)), BODY, WHITE, RIGHT
        )
        name = capitals(label, sheet.columns(inner - used, CAPTION) - 1)
        sheet.text((box.left + PADDING + 2.0, y), name, CAPTION, GREY)


def draw_radio(frame: Frame, radio: tuple[RadioLine, ...]) -> None:
    """When they do not all fit, the oldest gives way."""
    sheet, opacity, room = frame.panels, frame.panels.opacity, frame.room(TOP_LEFT)
    columns = sheet.columns(_inner(RADIO_WIDTH), BODY)
    cards: list[tuple[RadioLine, tuple[str, ...]]] = []
    for line in reversed(radio):
        whole, rows = wrap(line.text, columns, RADIO_ROWS), _rows_in(room, RADIO_ROWS)
        if rows < 1 or (cards and rows < len(whole)):
            break
        cards.append((line, wrap(line.text, columns, rows)))
        room -= CARD_FRAME + len(whole) * BODY.leading + GAP
    for line, text in reversed(cards):
        sheet.opacity = opacity * ease(min(line.age_s + FADE_S / 2, line.left_s) / FADE_S)
        _card(frame, TOP_LEFT, RADIO_WIDTH, line.speaker, text, (legible(line.accent), WHITE))
    sheet.opacity = opacity


def draw_title(frame: Frame, title: Title) -> None:
    sheet, opacity = frame.panels, frame.panels.opacity
    most = CARD_WIDTH if title.corner == TOP_RIGHT else TITLE_WIDTH
    blocks = [
        (wrap(title.location[:400].upper(), sheet.columns(most - PADDING, HEADING), 2), HEADING, WHITE),
        (wrap(title.date, sheet.columns(most - PADDING, BODY), 1), BODY, AMBER),
        (wrap(title.note, sheet.columns(most - PADDING, BODY), 2), BODY, GREY),
    ]
    height = sum(len(lines) * type.leading for lines, type, _ in blocks)
    if not height or height + 2 * GAP > frame.room(title.corner):
        return
    width = max(len(line) * sheet.cell_width(type) for lines, type, _ in blocks for line in lines) + PADDING
    box = frame.stack(title.corner, width, height + 2 * GAP)
    sheet.opacity = opacity * ease(min(title.age_s, title.left_s) / (2 * FADE_S))
    sheet.box(box, SHADE, 10.0, feather=16.0)
    align = LEFT if title.corner.endswith("Left") else RIGHT
    rule = box.left + (box.width - 2.0) * align
    sheet.box(Box(rule, box.top + GAP + 4.0, rule + 2.0, box.bottom - GAP - 2.0), AMBER)
    x, y = box.left + PADDING if align == LEFT else box.right - PADDING, box.top + GAP
    for lines, type, colour in blocks:
        sheet.lines((x, y), lines, type, colour, align)
        y += len(lines) * type.leading
    sheet.opacity = opacity

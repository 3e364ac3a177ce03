"""How each look of node is drawn."""

from collections.abc import Callable

from engine.media.glyphs import cells
from engine.render.hud.sheet import Box
from engine.render.hud.style import (
    BODY,
    CAPTION,
    CYAN,
    FAINT,
    GREY,
    HAIRLINE,
    INK,
    PANEL,
    RED,
    WHITE,
    Type,
    faded,
    mixed,
)
from engine.render.hud.text import wrap
from engine.render.screens.canvas import COLOURS, TYPES, Canvas
from engine.screens.page import CENTRE, FIELD_CELL, FIELD_PADDING, RIGHT, Look, Node, Tone

CORNER = 4.0
LABEL = Type(13, 18, 1)
ITEM = Type(18, 24, 3)
DIGITS = Type(18, 24)
DISABLED = 0.38
STEEL = (0.62, 0.72, 0.86, 1.0)
SHADE_STRIPS = 62


def _narrowed(box: Box, by: float) -> Box:
    return box._replace(left=box.left + by, right=box.right - by)


def _scrim(canvas: Canvas, node: Node, box: Box) -> None:
    canvas.sheet.box(canvas.screen, faded(INK, node.share or 0.0))


def _shade(canvas: Canvas, node: Node, box: Box) -> None:
    for strip in range(SHADE_STRIPS):
        left, share = box.right * strip / SHADE_STRIPS, 1.0 - strip / SHADE_STRIPS
        band = canvas.screen._replace(left=left, right=box.right * (strip + 1) / SHADE_STRIPS)
        canvas.sheet.box(band, faded(INK, 0.75 * share * share * (3.0 - 2.0 * share)))


def _panel(canvas: Canvas, node: Node, box: Box) -> None:
    sheet = canvas.sheet
    sheet.box(box, (*PANEL[:3], node.share or 0.94), CORNER)
    sheet.outline(box, HAIRLINE)
    if node.tone is not Tone.PLAIN:
        sheet.box(box._replace(bottom=box.top + 2.0), COLOURS[node.tone], 1.0)


def _rule(canvas: Canvas, node: Node, box: Box) -> None:
    canvas.sheet.box(box, HAIRLINE)


def _text(canvas: Canvas, node: Node, box: Box) -> None:
    type = TYPES[node.size]
    taken = canvas.line(box, node.text, type, COLOURS[node.tone], node.align)
    if node.note:
        canvas.line(box._replace(left=box.left + taken + 8.0), node.note, type, WHITE, RIGHT)


def _paragraph(canvas: Canvas, node: Node, box: Box) -> None:
    lines = wrap(node.text, canvas.sheet.columns(box.width, BODY), int(box.height / BODY.leading + 0.01))
    canvas.sheet.lines(
        (box.left + box.width * node.align, box.top), lines, BODY, COLOURS[node.tone], node.align
    )


def _button(canvas: Canvas, node: Node, box: Box) -> None:
    sheet, glow = canvas.sheet, canvas.glow(node)
    if node.look is Look.PRIMARY and node.enabled:
        if glow:
            sheet.box(box.grown(2.0), faded(CYAN, 0.35), 8.0, feather=10.0)
        sheet.box(box, mixed(CYAN, WHITE if glow < 2.0 else INK, 0.3 if glow else 0.0), CORNER)
        colour = INK
    else:
        sheet.box(
            box, faded(CYAN, 0.12 * glow) if glow else faded(STEEL, 0.09 if node.enabled else 0.04), CORNER
        )
        sheet.box(box, CYAN if glow else FAINT if node.enabled else HAIRLINE, CORNER, stroke=1.0)
        colour = WHITE if node.enabled else faded(GREY, DISABLED)
    canvas.line(box, node.text.upper(), LABEL, colour, CENTRE)


def _item(canvas: Canvas, node: Node, box: Box) -> None:
    sheet, glow = canvas.sheet, canvas.glow(node)
    sheet.box(box, faded(CYAN, 0.14 * glow) if glow else faded(PANEL, 0.7), 2.0)
    sheet.box(box._replace(right=box.left + (3.0 if glow else 2.0)), CYAN if glow else faded(STEEL, 0.4))
    colour = CYAN if glow else WHITE if node.enabled else faded(GREY, DISABLED)
    canvas.line(_narrowed(box, 22.0), node.text.upper(), ITEM, colour)


def _tab(canvas: Canvas, node: Node, box: Box) -> None:
    sheet, glow = canvas.sheet, canvas.glow(node)
    sheet.box(box, (*PANEL[:3], 0.94), 2.0)
    sheet.box(box, faded(CYAN, 0.16) if node.selected else faded(STEEL, 0.07 + 0.08 * glow), 2.0)
    if node.selected:
        sheet.box(box._replace(top=box.bottom - 2.0), CYAN)
    canvas.line(box, node.text.upper(), LABEL, CYAN if node.selected else WHITE if glow else GREY, CENTRE)


def _row(canvas: Canvas, node: Node, box: Box) -> None:
    sheet, inner = canvas.sheet, _narrowed(box, 10.0)
    sheet.box(box, faded(CYAN, 0.17) if node.selected else faded(STEEL, 0.05 + 0.08 * canvas.glow(node)), 2.0)
    if node.selected:
        sheet.box(box._replace(right=box.left + 2.0), CYAN)
    noted = inner._replace(left=inner.centre[0] - 20.0)
    taken = canvas.line(noted, node.note, BODY, CYAN if node.selected else GREY, RIGHT)
    canvas.line(inner._replace(right=inner.right - taken - 8.0), node.text, BODY, COLOURS[node.tone])


def _caret(canvas: Canvas, x: float, box: Box) -> None:
    if canvas.caret_shows:
        canvas.sheet.box(Box(x - 1.0, box.centre[1] - 10.0, x + 1.0, box.centre[1] + 10.0), CYAN)


def _field(canvas: Canvas, node: Node, box: Box) -> None:
    """Each character has the page's own cell, so that a click finds it at any size of picture."""
    assert node.entry is not None
    sheet, screens, left = canvas.sheet, canvas.screens, box.left + FIELD_PADDING
    focused = canvas.in_front and screens.focus == node.name
    sheet.box(box, INK, CORNER)
    sheet.box(
        box, RED if screens.message and screens.failed else CYAN if focused else FAINT, CORNER, stroke=1.0
    )
    for cell, character in enumerate(node.entry.text):
        sheet.text((left + (cell + 0.5) * FIELD_CELL, box.centre[1]), character, DIGITS, WHITE, CENTRE)
    if focused:
        _caret(canvas, left + node.entry.caret * FIELD_CELL, box)


def _prompt(canvas: Canvas, node: Node, box: Box) -> None:
    assert node.entry is not None
    start = box.left + canvas.line(box, node.text, BODY, CYAN)
    end = start + canvas.line(box._replace(left=start), node.entry.text, BODY, COLOURS[node.tone])
    canvas.line(box._replace(left=end), node.note, BODY, faded(GREY, 0.5))
    _caret(
        canvas, start + len(cells(node.entry.text[: node.entry.caret])) * canvas.sheet.cell_width(BODY), box
    )


def _bar(canvas: Canvas, node: Node, box: Box) -> None:
    canvas.sheet.box(box, FAINT, 1.0)
    canvas.sheet.bar(box, node.share or 0.0, COLOURS[node.tone])


def _slider(canvas: Canvas, node: Node, box: Box) -> None:
    sheet, y, share = canvas.sheet, box.centre[1], node.share or 0.0
    track = box._replace(top=y - 2.0, bottom=y + 2.0)
    sheet.box(track, FAINT, 2.0)
    sheet.bar(track, share, CYAN)
    sheet.disc((box.left + box.width * share, y), 6.0 + canvas.glow(node), WHITE)


def _key(canvas: Canvas, node: Node, box: Box) -> None:
    sheet = canvas.sheet
    cap = Box(
        box.left,
        box.top + 2.0,
        box.left + 10.0 + len(node.text) * sheet.cell_width(CAPTION),
        box.bottom - 2.0,
    )
    sheet.box(cap, FAINT, 2.5)
    sheet.text(cap.centre, node.text, CAPTION, WHITE, CENTRE)
    sheet.text((cap.right + 6.0, box.centre[1]), node.note.upper(), CAPTION, GREY)


LOOKS: dict[Look, Callable[[Canvas, Node, Box], None]] = {
    Look.SCRIM: _scrim,
    Look.SHADE: _shade,
    Look.PANEL: _panel,
    Look.RULE: _rule,
    Look.TEXT: _text,
    Look.PARAGRAPH: _paragraph,
    Look.BUTTON: _button,
    Look.PRIMARY: _button,
    Look.ITEM: _item,
    Look.TAB: _tab,
    Look.ROW: _row,
    Look.FIELD: _field,
    Look.PROMPT: _prompt,
    Look.BAR: _bar,
    Look.SLIDER: _slider,
    Look.KEY: _key,
}


def draw_node(canvas: Canvas, node: Node) -> None:
    if node.look is not Look.CLEAR:
        LOOKS[node.look](canvas, node, canvas.box(node.rect))

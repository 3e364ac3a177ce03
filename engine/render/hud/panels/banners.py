"""What takes the middle of the screen: the outcome, the pause, and the key that leads on."""

from components.scenery import Colour
from engine.readout.facts import Action, Outcome
from engine.render.hud.frame import BOTTOM_RIGHT, GAP, Frame
from engine.render.hud.panels.helm import CHIP_HEIGHT, WIDTH, chip_width, draw_chip
from engine.render.hud.sheet import CENTRE, Box
from engine.render.hud.style import BANNER, BODY, GREEN, INK, RED, WHITE, faded
from engine.render.hud.text import wrap

MESSAGE_ROWS = 4
PADDING = 14.0
NARROWEST = 420.0


def _banner(
    frame: Frame, word: str, colour: Colour, message: str, prompt: Action | None, anchor: float
) -> None:
    """`anchor` is 1 at the foot of the screen and 0.5 in its middle."""
    sheet, x, safe = frame.panels, frame.screen.centre[0], frame.safe
    lines = wrap(message, sheet.columns(WIDTH - 4 * PADDING, BODY), MESSAGE_ROWS)
    width = max([NARROWEST, *(len(line) * sheet.cell_width(BODY) + 4 * PADDING for line in lines)])
    height = 2 * PADDING + BANNER.leading + len(lines) * BODY.leading + (CHIP_HEIGHT + GAP if prompt else 0.0)
    top = safe.top + (safe.height - height) * anchor
    box = frame.claim(Box(x - width / 2, top, x + width / 2, top + height))
    sheet.box(box, faded(INK, 0.8), 4.0)
    sheet.box(box._replace(bottom=box.top + 2.0), colour, 1.0)
    y = box.top + PADDING - 2.0
    sheet.lines((x, y), [word], BANNER, colour, CENTRE)
    sheet.lines((x, y + BANNER.leading), lines, BODY, WHITE, CENTRE)
    if prompt:
        draw_chip(
            sheet, (x - chip_width(sheet, prompt) / 2, box.bottom - PADDING - CHIP_HEIGHT + 2.0), prompt, 0
        )


def draw_outcome(frame: Frame, outcome: Outcome, prompt: Action | None) -> None:
    """It does not fade in, because a film may end on the very tick that it is declared."""
    word, colour = ("VICTORY", GREEN) if outcome.victory else ("DEFEAT", RED)
    _banner(frame, word, colour, outcome.message or "", prompt, 1.0)


def draw_prompt(frame: Frame, prompt: Action) -> None:
    width = chip_width(frame.panels, prompt)
    draw_chip(frame.panels, frame.stack(BOTTOM_RIGHT, width, CHIP_HEIGHT)[:2], prompt, 0)


def draw_pause(frame: Frame, key: str) -> None:
    frame.panels.box(frame.screen, faded(INK, 0.55))
    _banner(frame, "PAUSED", WHITE, "", Action("RESUME", "", key), 0.5)

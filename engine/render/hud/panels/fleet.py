"""Above the ship's panel: the seat's other ships, each with its range and its hull."""

from engine.perception.figures import distance_text, percent_text
from engine.perception.vessel import Vessel
from engine.render.hud.frame import BOTTOM_LEFT, PADDING, Frame
from engine.render.hud.panels.ship import WIDTH
from engine.render.hud.sheet import RIGHT
from engine.render.hud.style import CAPTION, GREEN, GREY, SMALL, WHITE, health_colour
from engine.render.hud.text import fit

HEAD_HEIGHT = 34.0
ROW_HEIGHT = SMALL.leading + 1.0
MOST_ROWS = 6
HULL_COLUMNS = 5


def draw_fleet(frame: Frame, vessel: Vessel) -> None:
    """The nearest come first, and the heading counts them all."""
    others, sheet = [contact for contact in vessel.traffic if contact.own], frame.panels
    shown = others[: min(MOST_ROWS, max(int((frame.room(BOTTOM_LEFT) - HEAD_HEIGHT) // ROW_HEIGHT), 0))]
    if not shown:
        return
    box = frame.stack(BOTTOM_LEFT, WIDTH, HEAD_HEIGHT + len(shown) * ROW_HEIGHT)
    sheet.panel(box)
    left, right, y = box.left + PADDING, box.right - PADDING, box.top + 17.0
    sheet.text((left, y), "OTHER SHIPS", CAPTION, GREY)
    sheet.text((right, y), str(len(others)), SMALL, WHITE, RIGHT)
    ranges_end = right - HULL_COLUMNS * sheet.cell_width(SMALL)
    for ship in shown:
        y += ROW_HEIGHT
        if ship.health:
            colour = health_colour(ship.health, WHITE)
            sheet.text((right, y), percent_text(ship.health.share), SMALL, colour, RIGHT)
        used = sheet.text((ranges_end, y), distance_text(ship.range_m), SMALL, GREY, RIGHT)
        sheet.text(
            (left, y), fit(ship.label, sheet.columns(ranges_end - left - used, SMALL) - 1), SMALL, GREEN
        )

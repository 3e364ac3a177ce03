"""A spectator's HUD: a bar for each seat at the bottom left, and a tag on each of its ships."""

from engine.perception.figures import percent_text
from engine.perception.standings import Standing
from engine.protocol.filming import SEAT_COLOURS
from engine.render.hud.frame import BOTTOM_LEFT, PADDING, Frame
from engine.render.hud.labels import Line
from engine.render.hud.marks.contacts import DOWN, MOST_MARKS
from engine.render.hud.sheet import RIGHT, Box
from engine.render.hud.style import BODY, CAPTION, FAINT, WHITE
from engine.render.hud.text import fit

WIDTH, ROW_HEIGHT = 300.0, 36.0
TAG_RADII = 0.75
"""A hull is mostly longer than it is tall."""


def draw_standings(frame: Frame, standings: tuple[Standing, ...], full_hp: dict[int, float]) -> None:
    sheet, box = frame.panels, frame.stack(BOTTOM_LEFT, WIDTH, len(standings) * ROW_HEIGHT + PADDING)
    sheet.panel(box)
    left, right = box.left + PADDING, box.right - PADDING
    for row, (standing, colour) in enumerate(zip(standings, SEAT_COLOURS, strict=False)):
        y, ships = box.top + 18.0 + row * ROW_HEIGHT, standing.ships
        share = sum(ship.health.hp for ship in ships) / (full_hp.get(standing.seat) or 1.0)
        start = left + sheet.text((left, y), f"SEAT {standing.seat} ", CAPTION, colour)
        figure = standing.outcome.upper() if standing.outcome else percent_text(share)
        end = right - sheet.text((right, y), figure, BODY, colour if standing.outcome else WHITE, RIGHT)
        name = ships[0].name if len(ships) == 1 else f"{len(ships) or 'no'} ships"
        sheet.text((start, y), fit(name, sheet.columns(end - start, BODY) - 1), BODY, WHITE)
        track = Box(left, y + 11.0, right, y + 16.0)
        sheet.bar(track, 1.0, FAINT)
        sheet.bar(track, share, colour)


def tag_ships(frame: Frame, standings: tuple[Standing, ...]) -> None:
    for standing, colour in zip(standings, SEAT_COLOURS, strict=False):
        for ship in standing.ships[:MOST_MARKS]:
            if at := frame.lens.spot(ship.position, ship.velocity):
                reach = TAG_RADII * frame.lens.reach(ship.position, ship.radius_m) + 12.0
                above = (at[0], at[1] - reach)
                frame.marks.arrow(above, DOWN, 6.0, colour)
                frame.labels.place(above, 6.0, [Line(f"SEAT {standing.seat}", colour, CAPTION)])

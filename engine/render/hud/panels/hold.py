"""Above the ship's panel: the hold, the purse and the mining beam, while the ship is mining or trading."""

from components.items import ItemCategory
from components.scenery import Colour
from engine.perception.facts import Beam
from engine.perception.figures import distance_text
from engine.perception.vessel import Vessel
from engine.render.hud.frame import BOTTOM_LEFT, PADDING, Frame
from engine.render.hud.panels.ship import WIDTH
from engine.render.hud.sheet import RIGHT, Box
from engine.render.hud.style import AMBER, CAPTION, FAINT, GREY, SMALL, WHITE
from engine.render.hud.text import fit

HEAD_HEIGHT = 42.0
ROW_HEIGHT = SMALL.leading + 1.0

Row = tuple[str, str, Colour]


def _beam_row(beam: Beam) -> Row:
    if beam.refusal:
        return (beam.refusal, "", AMBER)
    return (
        "Mining" if beam.deployed else f"{beam.key or 'Beam'} to mine",
        distance_text(beam.range_m or 0.0),
        AMBER,
    )


def draw_hold(frame: Frame, vessel: Vessel) -> None:
    freight, sheet = vessel.freight, frame.panels
    beams = [beam for beam in freight.beams if beam.deployed or not beam.refusal]
    if not (beams or freight.loads or vessel.docked):
        return
    rows: list[Row] = [("Credits", str(freight.credits), WHITE)]
    rows += [
        (item.name, str(count), WHITE)
        for item, count in freight.contents
        if item.category is ItemCategory.RAW
    ]
    rows += map(_beam_row, beams[:1])
    height = HEAD_HEIGHT + len(rows) * ROW_HEIGHT
    if frame.room(BOTTOM_LEFT) < height:
        return
    box = frame.stack(BOTTOM_LEFT, WIDTH, height)
    sheet.panel(box)
    left, right, y = box.left + PADDING, box.right - PADDING, box.top + 17.0
    sheet.text((left, y), "HOLD", CAPTION, GREY)
    sheet.text((right, y), f"{freight.used_g // 1000} / {freight.capacity_g // 1000} kg", SMALL, WHITE, RIGHT)
    track = Box(left, y + 11.0, right, y + 15.0)
    sheet.bar(track, 1.0, FAINT)
    sheet.bar(track, freight.used_g / max(freight.capacity_g, 1), AMBER)
    for number, (name, figure, colour) in enumerate(rows):
        y = box.top + HEAD_HEIGHT + 4.0 + number * ROW_HEIGHT
        used = sheet.text((right, y), figure, SMALL, colour, RIGHT) if figure else 0.0
        name = fit(name, sheet.columns(right - left - used, SMALL))
        sheet.text((left, y), name, SMALL, GREY if colour is WHITE else colour)

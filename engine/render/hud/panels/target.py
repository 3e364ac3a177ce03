"""Bottom right: a close view of the locked target, with its name, range, side and health."""

from math import atan, sqrt

from components import vec
from engine.perception.facts import Condition, Contact, Kind, Relation
from engine.perception.figures import closing_text, distance_text, percent_text
from engine.perception.vessel import Vessel
from engine.render.hud.frame import BOTTOM_RIGHT, PADDING, Frame
from engine.render.hud.lens import Lens
from engine.render.hud.marks.gunnery import ring_doomed
from engine.render.hud.marks.locks import draw_sections
from engine.render.hud.sheet import CENTRE, CORNER, RIGHT, Box, Sheet
from engine.render.hud.style import BODY, CAPTION, FAINT, GREY, PANEL, RED, SIDE_COLOURS, SMALL, WHITE, faded
from engine.render.hud.text import capitals, fit
from engine.render.hud_memory import Memory
from engine.render.scene import Camera, facing, turn

WIDTH = 252.0
HEADER, VIEW, FOOTER = 30.0, 132.0, 28.0
HEALTH_HEIGHT = 16.0
EYE_RADII = 4.0
SMALLEST_M = 8.0
SIDE_ON_RAD = 1.1
ROUND = (Kind.PLANET, Kind.ASTEROID, Kind.BEACON)


def _camera(frame: Frame, vessel: Vessel, target: Contact, radius_m: float, size: tuple[int, int]) -> Camera:
    """It looks the way the ship's sensors do, from near the target."""
    flight, radius_m = vessel.flight, max(radius_m, SMALLEST_M)
    place = frame.lens.when_drawn(target.position, target.velocity)
    offset = vec.sub(place, frame.lens.when_drawn(flight.position, flight.velocity))
    sight, up = vec.unit(offset, vec.FORWARD), vec.rotate(frame.lens.camera.rotation, vec.UP)
    away_m, free_m = EYE_RADII * radius_m, vec.length(offset) - 2.0 * flight.radius_m
    if target.kind in ROUND:
        away_m = vec.clamp(free_m, 1.3 * radius_m, away_m)
    else:
        # The ship's own hull would be in the way of something close, so the view swings round to the side.
        nearness = vec.clamp((away_m - free_m) / away_m, 0.0, 1.0)
        sight = vec.rotate(turn(vec.unit(vec.across(up, sight)), SIDE_ON_RAD * nearness), sight)
    # A hull is mostly longer than it is tall, and the view is wide.
    half_m = radius_m * (1.2 if target.kind in ROUND else 0.75) / sqrt(1.0 - (radius_m / away_m) ** 2)
    return Camera(vec.along(place, sight, -away_m), facing(sight, up), size, 2.0 * atan(half_m / away_m))


def _caption(sheet: Sheet, view: Box, text: str, loud: bool) -> None:
    shown = capitals(text, sheet.columns(view.width - 2 * PADDING, CAPTION))
    x, y, half = view.centre[0], view.bottom - 14.0, len(shown) * sheet.cell_width(CAPTION) / 2 + 7.0
    sheet.box(Box(x - half, y - 9.0, x + half, y + 9.0), (0.5, 0.06, 0.05, 0.9) if loud else PANEL, 3.0)
    sheet.text((x, y), shown, CAPTION, WHITE, CENTRE)


def _annotate(sheet: Sheet, lens: Lens, vessel: Vessel, target: Contact, killed: bool) -> None:
    sections = vessel.targeting.sections
    if killed or (target.health and target.health.condition is not Condition.WORKING):
        _caption(
            sheet, lens.box, target.health.condition if target.health and not killed else "destroyed", True
        )
        return
    for bore in vessel.armament.bores:
        if bore.strikes == target.number:
            ring_doomed(sheet, lens, bore, target)
    draw_sections(sheet, lens, target, sections)
    if aimed := next((section for section in sections if section.aimed_at), None):
        _caption(sheet, lens.box, aimed.name, False)


def draw_target(frame: Frame, vessel: Vessel, memory: Memory, *, inset: bool) -> None:
    target, sheet, k = memory.target, frame.panels, frame.scale
    if target is None:
        return
    height = VIEW if inset else 0.0
    box = frame.stack(
        BOTTOM_RIGHT, WIDTH, HEADER + height + FOOTER + (HEALTH_HEIGHT if target.health else 0.0)
    )
    pixels = Box(
        *(round(edge * k) for edge in (box.left, box.top + HEADER, box.right, box.top + HEADER + height))
    )
    view = Box(*(edge / k for edge in pixels))
    sheet.box(box._replace(bottom=view.top), PANEL, CORNER)
    sheet.box(box._replace(top=view.bottom), PANEL, CORNER)
    if pixels.width and pixels.height and sheet.opacity > 0.5:
        camera = _camera(frame, vessel, target, memory.framed_m, (int(pixels.width), int(pixels.height)))
        frame.inset = camera, (int(pixels.left), int(pixels.top), *camera.size), target.number
        _annotate(sheet, Lens(camera, view, frame.lag_s), vessel, target, memory.killed)
    combat = memory.killed or vessel.targeting.combat is not None
    sheet.outline(box, faded(RED, 0.55) if combat else faded(WHITE, 0.3))

    left, right, y = box.left + PADDING, box.right - PADDING, box.top + HEADER / 2 + 1.0
    sided = target.kind is Kind.SHIP or target.relation is not Relation.NEUTRAL
    tag = (target.relation if sided else target.kind).upper()
    used = sheet.text((right, y), tag, CAPTION, SIDE_COLOURS[target.relation], RIGHT)
    sheet.text((left, y), fit(target.label, sheet.columns(right - left - used, BODY) - 1), BODY, WHITE)
    y = view.bottom + FOOTER / 2
    used = sheet.text((left, y), distance_text(target.range_m), SMALL, WHITE)
    closing = fit(closing_text(target.closing_mps), sheet.columns(right - left - used, SMALL) - 1)
    sheet.text((right, y), closing, SMALL, GREY, RIGHT)
    if target.health:
        share, y = 0.0 if memory.killed else target.health.share, y + HEALTH_HEIGHT + 1.0
        sheet.text((right, y), percent_text(share), SMALL, WHITE, RIGHT)
        track = Box(left, y - 2.0, right - 5 * sheet.cell_width(SMALL), y + 2.0)
        sheet.bar(track, 1.0, FAINT)
        sheet.bar(track, share, SIDE_COLOURS[target.relation])

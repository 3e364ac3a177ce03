"""The aim, the radar's search, the two locks and the fine lock."""

from components import vec
from components.sensors import Slot
from engine.perception.facts import Contact, Kind, Lock, Search, Section
from engine.perception.figures import closing_text, distance_text
from engine.perception.vessel import Vessel
from engine.render.hud.frame import Frame
from engine.render.hud.labels import Line
from engine.render.hud.lens import Lens
from engine.render.hud.marks.shapes import brackets, ticks
from engine.render.hud.sheet import Box, Point, Sheet
from engine.render.hud.style import AMBER, CAPTION, GREY, RED, WHITE, ease, faded, mixed

AIM_M = 3000.0
"""How far down the line of sight the aim is drawn."""
RETICLE_REACH = (18.0, 84.0)
LABEL_OUTSIDE_REACH = 160.0
SNAP_S = 0.25
SNAP_REACH = 22.0
SECTIONS_FROM_REACH = 45.0
"""A hull smaller than this on the screen has no room for its sections' marks."""
SLOT_COLOURS = {Slot.COMBAT: RED, Slot.TRAVEL: WHITE}


def reticle_reach(lens: Lens, contact: Contact) -> float:
    """It frames what is small, and only marks the middle of a world."""
    reach = lens.reach(contact.position, contact.radius_m) + 5.0
    return RETICLE_REACH[0] if contact.kind is Kind.PLANET else vec.clamp(reach, *RETICLE_REACH)


def draw_sections(sheet: Sheet, lens: Lens, contact: Contact, sections: tuple[Section, ...]) -> None:
    for section in sections:
        if (section.vital or section.aimed_at) and (at := lens.spot(section.position, contact.velocity)):
            if section.aimed_at:
                brackets(sheet, at, 6.5, 4.0, WHITE, 1.3)
            sheet.diamond(at, 2.6, faded(mixed(RED, AMBER, section.health_share), 0.9))


def _place(frame: Frame, lock: Lock) -> tuple[Point, float, float] | None:
    """Where a lock's mark is, its reach, and how far it has snapped shut."""
    at, shut = frame.lens.spot(lock.contact.position, lock.contact.velocity), ease(lock.age_s / SNAP_S)
    return (at, reticle_reach(frame.lens, lock.contact), shut) if at else None


def _combat(frame: Frame, lock: Lock, sections: tuple[Section, ...]) -> None:
    if not (place := _place(frame, lock)):
        return
    (at, reach, shut), contact = place, lock.contact
    if reach >= SECTIONS_FROM_REACH:
        draw_sections(frame.marks, frame.lens, contact, sections)
    brackets(
        frame.marks, at, reach + SNAP_REACH * (1.0 - shut), 6.0 + reach * 0.16, mixed(WHITE, RED, shut), 2.0
    )
    lines = [
        Line(contact.marker or "", AMBER, CAPTION),
        Line(distance_text(contact.range_m), WHITE),
        Line(closing_text(contact.closing_mps), GREY),
    ]
    frame.labels.place(at, reach + 4.0, lines, (contact.health.share, RED) if contact.health else None)
    frame.labels.keep_off(Box.around(at, reach))


def _travel(frame: Frame, lock: Lock, labelled: bool) -> None:
    if not (place := _place(frame, lock)):
        return
    (at, reach, shut), contact = place, lock.contact
    inner = reach - 4.0 + SNAP_REACH * (1.0 - shut)
    ticks(frame.marks, at, inner, inner + 10.0, WHITE)
    if labelled:
        name = Line(contact.marker, AMBER, CAPTION) if contact.marker else Line(contact.label, WHITE)
        # Text reads better beside a lit body than on it.
        limb = frame.lens.reach(contact.position, contact.radius_m)
        off = limb if reach < limb < LABEL_OUTSIDE_REACH else reach
        frame.labels.place(at, off + 6.0, [name, Line(distance_text(contact.range_m), GREY)])
    frame.labels.keep_off(Box.around(at, reach))


def _search(frame: Frame, search: Search, aim: Point | None) -> None:
    sheet, colour, candidate = frame.marks, SLOT_COLOURS[search.slot], search.candidate
    if candidate is None:
        if aim:
            brackets(sheet, aim, 34.0, 9.0, faded(colour, 0.7), 1.2)
            frame.labels.place(aim, 34.0, [Line("SEARCHING", colour, CAPTION)])
    elif search.dwell_share is not None and (at := frame.lens.spot(candidate.position, candidate.velocity)):
        reach = reticle_reach(frame.lens, candidate) + 6.0
        brackets(sheet, at, reach + 7.0, 7.0, faded(colour, 0.7), 1.2)
        sheet.arc(at, reach, (search.dwell_share, 1.0), faded(colour, 0.3), 1.0)
        sheet.arc(at, reach, (0.0, search.dwell_share), colour, 2.5)
        lines = [Line("LOCKING", colour, CAPTION), Line(candidate.label, WHITE)]
        frame.labels.place(at, reach + 9.0, [*lines, Line(distance_text(candidate.range_m), GREY)])
        frame.labels.keep_off(Box.around(at, reach + 7.0))


def draw_locks(frame: Frame, vessel: Vessel, *, docking: bool) -> set[int]:
    """Returns the numbers of the contacts that need no other label."""
    flight, targeting = vessel.flight, vessel.targeting
    combat, travel, search = targeting.combat, targeting.travel, targeting.search
    sight = vec.along(flight.position, vec.rotate(flight.look, vec.FORWARD), AIM_M)
    aim = frame.lens.spot(sight, flight.velocity)
    if aim and not (search.candidate if search else vessel.course or docking or combat):
        frame.marks.disc(aim, 4.0, faded(WHITE, 0.65), 1.1)
    dwelling = (
        search.candidate.number if search and search.candidate and search.dwell_share is not None else None
    )
    if combat:
        _combat(frame, combat, targeting.sections)
    if search:
        _search(frame, search, aim)
    fought = {combat.contact.number if combat else None, dwelling}
    if travel and not docking:
        _travel(frame, travel, labelled=travel.contact.number not in fought)
    return {number for number in (*fought, travel and travel.contact.number) if number}

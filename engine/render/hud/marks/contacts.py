"""A mark on each ship, torpedo, beacon and objective, and arrows to what matters but is out of view."""

from math import dist

from components import vec
from components.scenery import Colour
from engine.perception.facts import Condition, Contact, Kind
from engine.perception.figures import distance_text, time_text
from engine.perception.vessel import Vessel
from engine.render.hud.frame import Frame
from engine.render.hud.labels import Line
from engine.render.hud.lens import moved
from engine.render.hud.marks.locks import RETICLE_REACH, reticle_reach
from engine.render.hud.sheet import Box, Point
from engine.render.hud.style import AMBER, CAPTION, GREY, RED, SIDE_COLOURS, WHITE, faded, legible

DOWN = (0.0, 1.0)
POINT_REACH = 8.0
MOST_MARKS = 48
MOST_ARROWS = 8
ARROW_CLEARANCE = 20.0
MOST_LOST_MARKS = 8
LOST_OPACITY = 0.7
MARKED_KINDS = (Kind.SHIP, Kind.BEACON, Kind.CRATE)


def _has_mark(contact: Contact) -> bool:
    """Rocks and planets show for themselves, as do torpedoes that are no danger."""
    return contact.kind in MARKED_KINDS or contact.threat or contact.marker is not None


def _colour(contact: Contact) -> Colour:
    return legible(contact.colour) if contact.colour else SIDE_COLOURS[contact.relation]


def _lines(contact: Contact) -> list[Line]:
    name = Line(contact.marker, AMBER, CAPTION) if contact.marker else Line(contact.label, _colour(contact))
    return [name, Line(distance_text(contact.range_m), GREY)]


def _mark(frame: Frame, contact: Contact, at: Point, locked: bool) -> float:
    """Returns how far off its label should stand."""
    sheet, colour, reach = frame.marks, _colour(contact), POINT_REACH
    if contact.kind is Kind.SHIP:
        reach = reticle_reach(frame.lens, contact)
        above = (at[0], at[1] - reach - (18.0 if locked else 0.0))
        out = contact.health is not None and contact.health.condition is not Condition.WORKING
        sheet.arrow(above, DOWN, 6.0, colour, 1.2 if out else 0.0)
        frame.labels.keep_off(Box.around(above, 6.0))
        if contact.marker is not None:
            sheet.diamond((above[0], above[1] - 16.0), 6.0, AMBER, 1.5)
    elif contact.marker is not None:
        sheet.diamond(at, POINT_REACH + 1.0, AMBER, 1.6)
    elif contact.kind is Kind.TORPEDO:
        sheet.diamond(at, POINT_REACH, RED, 1.3)
    else:
        sheet.disc(at, POINT_REACH, faded(colour, 0.85), 1.3)
    frame.labels.keep_off(Box.around(at, POINT_REACH))
    return reach


def _edge(frame: Frame, way: Point) -> Point:
    """As far from the middle in that direction as the screen and the panels allow."""
    centre = frame.screen.centre
    reach = (frame.screen.grown(-1.5 * ARROW_CLEARANCE).span(centre, way) or (0.0, 0.0))[1]
    for box in frame.furniture:
        span = box.grown(ARROW_CLEARANCE).span(centre, way)
        if span and span[0] > 0.0:
            reach = min(reach, span[0])
    return moved(centre, way, reach)


def _arrows(frame: Frame, contacts: list[Contact], locks: dict[int, Colour]) -> None:
    drawn: list[tuple[Contact, Point]] = []
    for contact in sorted(contacts, key=lambda each: (each.number not in locks, not each.threat))[
        :MOST_MARKS
    ]:
        way = frame.lens.heading(vec.sub(contact.position, frame.lens.camera.position))
        at = _edge(frame, way)
        if len(drawn) >= MOST_ARROWS or any(dist(at, other) < ARROW_CLEARANCE for _, other in drawn):
            continue
        drawn.append((contact, at))
        plain = _colour(contact) if contact.marker is None else AMBER
        colour = RED if contact.threat else locks.get(contact.number, plain)
        frame.marks.arrow(at, way, 7.0, colour, 1.4 if contact.kind is Kind.TORPEDO else 0.0)
        frame.marks.line(moved(at, way, -10.0), moved(at, way, -15.0), colour, 2.0)
        frame.labels.keep_off(Box.around(at, 12.0))
    for contact, at in drawn:
        frame.labels.place(at, 12.0, _lines(contact))


def draw_contacts(frame: Frame, vessel: Vessel, labelled: set[int], *, docking: bool) -> None:
    travel, combat = vessel.targeting.travel, vessel.targeting.combat
    locks = {lock.contact.number: colour for lock, colour in ((travel, WHITE), (combat, RED)) if lock}
    partner = travel.contact.number if travel and docking else None
    shown = [
        contact
        for contact in vessel.traffic
        if _has_mark(contact) or contact.number in locks
        if contact.number != partner
    ]
    shown.sort(key=lambda contact: (contact.number not in locks, contact.marker is None, not contact.threat))
    seen: list[tuple[Contact, Point, float]] = []
    away = []
    for contact in shown:
        at = frame.lens.spot(contact.position, contact.velocity)
        matters = contact.threat or contact.marker is not None or contact.number in locks
        # An agent has no map, and pays a turn to look round.
        if at is None and (matters or frame.is_compact):
            away.append(contact)
        elif at and len(seen) < MOST_MARKS and _has_mark(contact):
            seen.append((contact, at, _mark(frame, contact, at, contact.number in labelled)))
    _arrows(frame, away, locks)
    for contact, at, reach in seen:
        if contact.number not in labelled and contact.kind is not Kind.TORPEDO:
            frame.labels.place(at, reach, _lines(contact))


def tag_contacts(frame: Frame, vessel: Vessel) -> None:
    """For a camera that goes and looks: only what is in the picture, and too small to speak for itself."""
    for contact in [each for each in vessel.traffic if _has_mark(each)][:MOST_MARKS]:
        at = frame.lens.spot(contact.position, contact.velocity)
        if at and frame.lens.reach(contact.position, contact.radius_m) < RETICLE_REACH[1]:
            reach = _mark(frame, contact, at, locked=False)
            if contact.kind is not Kind.TORPEDO:
                frame.labels.place(at, reach, _lines(contact))


def draw_lost(frame: Frame, vessel: Vessel) -> None:
    """A hollow square where each of the ships that were lost most lately was last sensed."""
    ships = sorted((each for each in vessel.lost if each.kind is Kind.SHIP), key=lambda each: each.age_s)
    for last in ships[:MOST_LOST_MARKS]:
        if at := frame.lens.spot(last.position):
            colour, box = faded(SIDE_COLOURS[last.relation], LOST_OPACITY), Box.around(at, POINT_REACH)
            frame.marks.outline(box, colour)
            frame.labels.keep_off(box)
            age = f"{distance_text(last.range_m)}, lost {time_text(last.age_s)} ago"
            frame.labels.place(at, POINT_REACH + 2.0, [Line(last.label, colour), Line(age, GREY)])

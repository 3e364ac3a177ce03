"""The Map pane: what the seat senses or has lost, centred on the flown ship and level with its deck."""

from functools import partial
from itertools import pairwise

from components.flight import Autopilot
from components.screens import Screens, Viewer, map_orbit
from components.trig import DEGREE, TAU, arctangent, sin_cos
from components.vec import FORWARD, ZERO, Vec, clamp, length, scale, sub, unit, unrotate
from engine.perception.facts import Contact, Kind, LastKnown, Relation
from engine.perception.figures import distance_text
from engine.screens.page import (
    BUTTON_HEIGHT,
    Blip,
    Glyph,
    Look,
    Node,
    Page,
    Rect,
    Size,
    Stroke,
    Tone,
    sentence,
    tell,
)
from engine.screens.panes.fleet import fleet_bar
from engine.screens.panes.frame import SIDE, flown, hints, key_labels, order_from_pane
from engine.screens.panes.orbit import Lens, camera_keys, pointed_at, stepped, viewport
from systems.orders.courses import Approach, Goto
from systems.orders.giving import order_refusal
from systems.seats import Seat

NEARBY_M = 15_000.0
"""At a zoom of 1 the pane holds whatever is this near, or else the nearest contact."""
LEAST_REACH_M = 1500.0
DISTANCE_PER_REACH = 3.0
ZOOM_MARGIN = 1.25
MOST_CHARTED = 400
MOST_STALKS = 48
"""A stalk is the line from a contact to the plane of the deck."""
CIRCLE = [sin_cos(TAU * step / 64) for step in range(65)]
RING_STEPS_M = [factor * 10**power for power in range(9) for factor in (1, 2, 5)]
RINGS = 5
CODES = {Kind.SHIP: "SHP", Kind.ASTEROID: "AST", Kind.PLANET: "PLN", Kind.BEACON: "NAV", Kind.CRATE: "CRT"}
"""The kinds that are charted."""
GLYPHS = {Kind.SHIP: Glyph.ARROW, Kind.PLANET: Glyph.RING, Kind.ASTEROID: Glyph.RING}
SHIP_TONES = {Relation.HOSTILE: Tone.BAD, Relation.OWN: Tone.GOOD, Relation.NEUTRAL: Tone.PLAIN}
TONES = {Kind.BEACON: Tone.ACCENT, Kind.PLANET: Tone.WORLD}

Charted = Contact | LastKnown


class Survey:
    """What the map charts at one moment."""

    def __init__(self, seat: Seat) -> None:
        vessel = flown(seat)
        self.flight = vessel.flight
        known: list[Charted] = [*vessel.contacts, *vessel.lost]
        self.contacts = {each.number: each for each in known if each.kind in CODES}
        """By number: those that are sensed, nearest first, and then those that are lost."""
        self.selected = self.contacts.get(seat.one(Viewer).contact)
        course = seat.sim.of(seat.ship, Autopilot).course
        self.destination = vessel.contact(course.target) if course else None

    def offset(self, contact: Charted) -> Vec:
        """Its place in the frame of the flown ship."""
        return unrotate(self.flight.rotation, sub(contact.position, self.flight.position))

    @property
    def framed_m(self) -> float:
        """The camera's distance at a zoom of 1."""
        ranges_m = [each.range_m for each in self.contacts.values()]
        nearby_m = [each for each in ranges_m if each < NEARBY_M]
        return DISTANCE_PER_REACH * max(LEAST_REACH_M, min(ranges_m, default=0.0), *nearby_m)


def _select(seat: Seat, survey: Survey, number: int | None) -> None:
    """Selects a contact, and zooms out as far as it must to show it."""
    if number is None:
        return
    viewer, contact = seat.one(Viewer), survey.contacts[number]
    viewer.contact, seat.one(Screens).message = number, ""
    if Lens.of(viewer.map, survey.framed_m).place(survey.offset(contact)) is None:
        viewer.map.focus = ZERO
        viewer.map.zoom = max(ZOOM_MARGIN * DISTANCE_PER_REACH * contact.range_m / survey.framed_m, 1.0)


def step(seat: Seat, by: int) -> None:
    survey = Survey(seat)
    _select(seat, survey, stepped(list(survey.contacts), seat.one(Viewer).contact, by))


def reframe(seat: Seat) -> None:
    seat.one(Viewer).map = map_orbit()


def goto(seat: Seat, kind: type[Goto | Approach] = Goto) -> None:
    if target := Survey(seat).selected:
        success = "Course set." if seat.sim.shared else "Course set. It is flown when you close this."
        order_from_pane(seat, kind(target=target.ref), success)
    else:
        tell(seat.one(Screens), "Select a contact first.")


def _code(contact: Charted) -> str:
    return f"{CODES[contact.kind]}-{contact.number}"


def _is_marked(contact: Charted) -> bool:
    return isinstance(contact, Contact) and contact.marker is not None


def _tone(contact: Charted) -> Tone:
    if contact.kind is Kind.SHIP:
        return SHIP_TONES[contact.relation]
    return Tone.WARN if _is_marked(contact) else TONES.get(contact.kind, Tone.DIM)


def _label(contact: Charted) -> str:
    return f"{contact.label} (lost)" if isinstance(contact, LastKnown) else contact.label


def _line(page: Page, lens: Lens, start: Vec, end: Vec, tone: Tone) -> None:
    if points := lens.segment(start, end):
        page.add(Stroke(points, tone))


def _grid(page: Page, lens: Lens) -> None:
    gap_m = next((step for step in RING_STEPS_M if step * 20 >= lens.distance_m), RING_STEPS_M[-1])
    for ring in range(1, RINGS + 1):
        points = [(x * ring * gap_m, 0.0, -z * ring * gap_m) for x, z in CIRCLE]
        for start, end in pairwise(points):
            _line(page, lens, start, end, Tone.FAINT)
        if ring % 2 and (at := lens.place(points[24])):
            page.add(Blip(at, Glyph.DOT, 0.0, Tone.FAINT, distance_text(ring * gap_m)))
    for x, z in CIRCLE[:-1:8]:
        _line(page, lens, ZERO, scale((x, 0.0, z), RINGS * gap_m), Tone.FAINT)


def _blip(lens: Lens, contact: Charted, offset: Vec, selected: bool) -> Blip | None:
    at, seen, kind = lens.place(offset), lens.sight(offset), contact.kind
    if at is None or seen is None:
        return None
    least, most = 2.5 if kind is Kind.ASTEROID else 6.0, 6.0 if kind is Kind.SHIP else 48.0
    radius = clamp(contact.radius_m * seen[1], least, most)
    label = _label(contact) if selected or kind is not Kind.ASTEROID or _is_marked(contact) else ""
    glyph = Glyph.CROSS if isinstance(contact, LastKnown) else GLYPHS.get(kind, Glyph.DIAMOND)
    return Blip(at, glyph, radius, _tone(contact), label, selected)


def _chart(page: Page, seat: Seat, survey: Survey) -> None:
    viewer = seat.one(Viewer)
    lens = Lens.of(viewer.map, survey.framed_m)
    _grid(page, lens)
    if survey.destination:
        _line(page, lens, ZERO, survey.offset(survey.destination), Tone.ACCENT)
    blips = {}
    for index, contact in enumerate(survey.contacts.values()):
        selected = contact is survey.selected
        if index >= MOST_CHARTED and not selected and contact.kind is not Kind.SHIP:
            continue
        offset = survey.offset(contact)
        blip = _blip(lens, contact, offset, selected)
        page.glass.append((_code(contact), blip.at if blip else None))
        if blip:
            blips[contact.number] = blip
            if blip.label or index < MOST_STALKS:
                _line(page, lens, offset, (offset[0], 0.0, offset[2]), Tone.FAINT)
    # Labelled blips are drawn over the rest. The selected one is the first of them, so its label finds room.
    page.add(*sorted(blips.values(), key=lambda blip: (bool(blip.label), not blip.selected)))
    if (at := lens.place(ZERO)) and (nose := lens.sight(scale(FORWARD, 0.01 * lens.distance_m))):
        x, y, _ = unit((nose[0][0] - at[0], nose[0][1] - at[1], 0.0), (0.0, -1.0, 0.0))
        page.add(Blip(at, Glyph.ARROW, 8.0, Tone.GOOD, way=(x, y)))
    area, places = viewport("MapViewport", viewer.map), {number: blip.at for number, blip in blips.items()}
    area.click = lambda: _select(seat, survey, pointed_at(seat, places))
    page.add(area)


def _details(page: Page, rect: Rect, contact: Charted, offset: Vec) -> None:
    x, y, z = offset
    azimuth, elevation = arctangent(x, -z) / DEGREE, arctangent(y, length((x, 0.0, z))) / DEGREE
    page.text(rect.band(0, 28), contact.label, _tone(contact), Size.HEADING)
    whose = "your" if isinstance(contact, Contact) and contact.own else contact.relation
    facts = {
        _code(contact): f"{whose} ship" if contact.kind is Kind.SHIP else contact.kind,
        "Range": distance_text(contact.range_m),
        "Bearing": f"{azimuth:+z.0f}° {elevation:+z.0f}°",
    }
    if isinstance(contact, LastKnown):
        facts["Last sensed"] = f"{contact.age_s:.0f} s ago"
    else:
        facts["Speed"] = f"{length(contact.velocity):.0f} m/s"
    page.facts(rect.band(34, 80), facts)


def map_pane(page: Page, seat: Seat) -> None:
    survey, inner = Survey(seat), SIDE.inset(20)
    contacts, selected, refusal = list(survey.contacts.values()), survey.selected, None
    _chart(page, seat, survey)
    fleet_bar(page, seat, selected)
    page.add(Node(Look.PANEL, SIDE, name="MapInspector"))
    if selected:
        _details(page, inner, selected, survey.offset(selected))
        refusal = order_refusal(seat, Goto(target=selected.ref))
    else:
        page.text(inner.band(0, 28), "MAP", size=Size.HEADING)
        page.paragraph(
            inner.band(36, 72), "Select a contact to set a course. Drag to turn the map; the wheel zooms."
        )
    text, usable = f"Go to  [{key_labels(seat, 'map.map_goto')}]", bool(selected and not refusal)
    place = inner.band(126, BUTTON_HEIGHT)
    if selected and not order_refusal(seat, Approach(target=selected.ref)):
        place, beside = place.split(2, 8)
        page.button(beside, "MapDock", "Dock there", partial(goto, seat, Approach))
    page.button(place, "MapGoto", text, partial(goto, seat), Look.PRIMARY, enabled=usable)
    page.report(inner.band(174, 36), seat.one(Screens), sentence(refusal) if refusal else "")
    page.caption(inner.band(220, 16), f"Contacts: {len(contacts)}")

    def row(index: int, rect: Rect) -> Node:
        each = contacts[index]
        name = f"MapContact{_code(each)}"
        return Node(Look.ROW, rect, _label(each), name, distance_text(each.range_m), _tone(each))

    def select(index: int) -> None:
        _select(seat, survey, contacts[index].number)

    index = list(survey.contacts).index(selected.number) if selected else None
    page.listing(inner.band(244, 336), "Map", len(contacts), index, row, select)
    page.step = partial(step, seat)
    hints(page, seat, camera_keys(seat))

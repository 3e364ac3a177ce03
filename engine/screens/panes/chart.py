"""The Map pane: what the radar knows, about the player's ship and level with its deck."""

from functools import partial
from itertools import pairwise

from components.body import Body
from components.flight import Autopilot, Course, Manoeuvre
from components.screens import Screens, Viewer, map_orbit
from components.ship import Capability
from components.staging import Staging
from components.trig import DEGREE, TAU, arctangent, sin_cos
from components.vec import FORWARD, ZERO, Vec, clamp, length, scale, sub, unit, unrotate
from engine.core.naming import Kind, Relation, kind_of, label_of, relation_of
from engine.screens.contacts import sensed
from engine.screens.figures import sentence, span
from engine.screens.page import BUTTON_HEIGHT, Blip, Glyph, Look, Node, Page, Rect, Size, Stroke, Tone, tell
from engine.screens.panes.frame import SIDE, caps, hands_refusal, hints
from engine.screens.panes.orbit import Lens, camera_keys, pointed_at, stepped, viewport
from systems.flight.courses import engage, helm_refusal
from systems.seats import Seat

NEARBY_M = 15_000.0
"""At a zoom of 1 the pane holds whatever is this near, or else the nearest contact."""
LEAST_REACH_M = 1500.0
DISTANCE_PER_REACH = 3.0
ROOMY = 1.25
MOST_CHARTED = 400
MOST_STALKS = 48
CIRCLE = [sin_cos(TAU * step / 64) for step in range(65)]
RING_STEPS_M = [factor * 10**power for power in range(9) for factor in (1, 2, 5)]
RINGS = 5
CODES = {Kind.SHIP: "SHP", Kind.ASTEROID: "AST", Kind.PLANET: "PLN", Kind.BEACON: "NAV", Kind.CRATE: "CRT"}
GLYPHS = {Kind.SHIP: Glyph.ARROW, Kind.PLANET: Glyph.RING, Kind.ASTEROID: Glyph.RING}
SHIP_TONES = {Relation.HOSTILE: Tone.BAD, Relation.OWN: Tone.GOOD, Relation.NEUTRAL: Tone.PLAIN}
TONES = {Kind.BEACON: Tone.ACCENT, Kind.PLANET: Tone.WORLD}


def _offset(seat: Seat, serial: int) -> Vec:
    own = seat.sim.of(seat.ship, Body)
    return unrotate(own.rotation, sub(seat.sim.of(serial, Body).position, own.position))


def framed_m(seat: Seat, contacts: list[int]) -> float:
    ranges_m = [length(_offset(seat, serial)) for serial in contacts]
    return DISTANCE_PER_REACH * max(
        [LEAST_REACH_M, *ranges_m[:1], *(each for each in ranges_m if each < NEARBY_M)]
    )


def select(seat: Seat, serial: int | None) -> None:
    """The map draws back as far as it must to show the contact."""
    if not serial:
        return
    viewer, offset, usual_m = seat.one(Viewer), _offset(seat, serial), framed_m(seat, sensed(seat.sim))
    viewer.contact, seat.one(Screens).message = serial, ""
    if Lens.of(viewer.map, usual_m).place(offset) is None:
        viewer.map.focus, viewer.map.zoom = (
            ZERO,
            max(ROOMY * DISTANCE_PER_REACH * length(offset) / usual_m, 1.0),
        )


def step(seat: Seat, by: int) -> None:
    select(seat, stepped(sensed(seat.sim), seat.one(Viewer).contact, by))


def reframe(seat: Seat) -> None:
    seat.one(Viewer).map = map_orbit()


def _goto_refusal(seat: Seat, contacts: list[int]) -> str | None:
    target, carrier = seat.one(Viewer).contact, seat.sim.of(seat.ship, Body).carrier
    if target not in contacts:
        return "select a contact first"
    if carrier and seat.sim.of(target, Body).carrier == carrier:
        return "docked to it"
    return hands_refusal(seat) or helm_refusal(seat.sim, seat.ship, Capability.GOTO)


def goto(seat: Seat) -> None:
    target = seat.one(Viewer).contact
    if refusal := _goto_refusal(seat, sensed(seat.sim)):
        tell(seat.one(Screens), sentence(refusal))
        return
    engage(
        seat.sim,
        seat.ship,
        Course(Manoeuvre.GOTO, target, radius_m=seat.sim.of(seat.ship, Autopilot).standoff_m),
    )
    tell(seat.one(Screens), None, "Course set. It is flown when you close this.")


def _code(seat: Seat, serial: int) -> str:
    return f"{CODES[kind_of(seat.sim, serial)]}-{serial}"


def _tone(seat: Seat, serial: int) -> Tone:
    kind = kind_of(seat.sim, serial)
    if kind is Kind.SHIP:
        return SHIP_TONES[relation_of(seat.sim, serial)]
    return Tone.WARN if serial in seat.sim.one(Staging).markers else TONES.get(kind, Tone.DIM)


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
            page.add(Blip(at, Glyph.DOT, 0.0, Tone.FAINT, span(ring * gap_m)))
    for x, z in CIRCLE[:-1:8]:
        _line(page, lens, ZERO, scale((x, 0.0, z), RINGS * gap_m), Tone.FAINT)


def _blip(seat: Seat, lens: Lens, serial: int, offset: Vec) -> Blip | None:
    at, seen = lens.place(offset), lens.sight(offset)
    if at is None or seen is None:
        return None
    kind, body = kind_of(seat.sim, serial), seat.sim.of(serial, Body)
    chosen = serial == seat.one(Viewer).contact
    named = chosen or kind is not Kind.ASTEROID or serial in seat.sim.one(Staging).markers
    radius = clamp(
        body.radius_m * seen[1], 2.5 if kind is Kind.ASTEROID else 6.0, 6.0 if kind is Kind.SHIP else 48.0
    )
    label = label_of(seat.sim, serial, kind) if named else ""
    return Blip(at, GLYPHS.get(kind, Glyph.DIAMOND), radius, _tone(seat, serial), label, chosen)


def _chart(page: Page, seat: Seat, contacts: list[int]) -> None:
    viewer = seat.one(Viewer)
    lens = Lens.of(viewer.map, framed_m(seat, contacts))
    _grid(page, lens)
    course = seat.sim.of(seat.ship, Autopilot).course
    if course and seat.sim.exists(course.target):
        _line(page, lens, ZERO, _offset(seat, course.target), Tone.ACCENT)
    blips = {}
    for index, serial in enumerate(contacts):
        if index >= MOST_CHARTED and serial != viewer.contact:
            continue
        offset = _offset(seat, serial)
        blip = _blip(seat, lens, serial, offset)
        page.glass.append((_code(seat, serial), blip.at if blip else None))
        if blip:
            blips[serial] = blip
            if blip.label or index < MOST_STALKS:
                _line(page, lens, offset, (offset[0], 0.0, offset[2]), Tone.FAINT)
    # What has a label lies over what has none, and the selection has first claim on room for its own.
    page.add(*sorted(blips.values(), key=lambda blip: (bool(blip.label), not blip.selected)))
    if (at := lens.place(ZERO)) and (nose := lens.sight(scale(FORWARD, 0.01 * lens.distance_m))):
        x, y, _ = unit((nose[0][0] - at[0], nose[0][1] - at[1], 0.0), (0.0, -1.0, 0.0))
        page.add(Blip(at, Glyph.ARROW, 8.0, Tone.GOOD, way=(x, y)))
    glass = viewport("MapViewport", viewer.map)
    glass.click = lambda: select(seat, pointed_at(seat, {serial: blip.at for serial, blip in blips.items()}))
    page.add(glass)


def _details(page: Page, seat: Seat, rect: Rect, serial: int) -> None:
    x, y, z = offset = _offset(seat, serial)
    body, kind = seat.sim.of(serial, Body), kind_of(seat.sim, serial)
    azimuth, elevation = arctangent(x, -z) / DEGREE, arctangent(y, length((x, 0.0, z))) / DEGREE
    page.text(rect.band(0, 28), label_of(seat.sim, serial, kind), _tone(seat, serial), Size.HEADING)
    facts = {
        _code(seat, serial): f"{relation_of(seat.sim, serial)} ship" if kind is Kind.SHIP else kind,
        "Range": span(length(offset)),
        "Bearing": f"{azimuth:+z.0f}° {elevation:+z.0f}°",
        "Speed": f"{length(body.velocity):.0f} m/s",
    }
    page.facts(rect.band(34, 80), facts)


def map_pane(page: Page, seat: Seat) -> None:
    contacts, chosen, inner = sensed(seat.sim), seat.one(Viewer).contact, SIDE.inset(20)
    _chart(page, seat, contacts)
    page.add(Node(Look.PANEL, SIDE, name="MapInspector"))
    if chosen in contacts:
        _details(page, seat, inner, chosen)
    else:
        page.text(inner.band(0, 28), "MAP", size=Size.HEADING)
        page.paragraph(
            inner.band(36, 72), "Select a contact to set a course. Drag to turn the map; the wheel zooms."
        )
    refusal = _goto_refusal(seat, contacts)
    text = f"Go to  [{caps(seat, 'map.map_goto')}]"
    page.button(
        inner.band(126, BUTTON_HEIGHT),
        "MapGoto",
        text,
        partial(goto, seat),
        Look.PRIMARY,
        enabled=not refusal,
    )
    page.report(
        inner.band(174, 36), seat.one(Screens), sentence(refusal) if refusal and chosen in contacts else ""
    )
    page.caption(inner.band(220, 16), f"Contacts: {len(contacts)}")

    def row(index: int, rect: Rect) -> Node:
        serial = contacts[index]
        name, range_m = f"MapContact{_code(seat, serial)}", length(_offset(seat, serial))
        label = label_of(seat.sim, serial, kind_of(seat.sim, serial))
        return Node(Look.ROW, rect, label, name, span(range_m), _tone(seat, serial))

    index = contacts.index(chosen) if chosen in contacts else None
    page.listing(
        inner.band(244, 336), "Map", len(contacts), index, row, lambda at: select(seat, contacts[at])
    )
    page.step = partial(step, seat)
    hints(page, camera_keys(seat))

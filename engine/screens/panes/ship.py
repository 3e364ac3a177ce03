"""The Ship pane: the flown ship's sections, their mates, their repair and their keys."""

from functools import partial
from itertools import product

from components.body import Body
from components.items import HULL_PLATE
from components.screens import Screens, Viewer, ship_orbit
from components.ship import Cargo, Hull
from components.vec import Vec, add, compose, rotate, sub
from components.weapons import Weapons
from content.defs import sections as kinds
from engine.core.wires import SECTION_PREFIX, key_label
from engine.screens.page import Blip, Glyph, Look, Node, Page, Rect, Shot, Size, Stroke, Tone, sentence, tell
from engine.screens.panes.frame import SIDE, hints, key_labels, order_from_pane
from engine.screens.panes.orbit import FOCAL, Lens, camera_keys, pointed_at, stepped, viewport
from systems.hulls.blueprint import Blueprint
from systems.hulls.measure import health, live_sections
from systems.orders.cargo import Repair
from systems.orders.giving import order_refusal
from systems.orders.jobs import seat_refusal
from systems.seats import Seat

NO_SELECTION = "select a section first"
DISTANCE_PER_RADIUS = 2.4
WORN_SHARE, FAILING_SHARE = 0.999, 0.3
CORNERS = list(product((-1.0, 1.0), repeat=3))
EDGES = [(a, b) for a in range(8) for b in range(a) if a ^ b in (1, 2, 4)]


def _hull(seat: Seat) -> tuple[Hull, Blueprint]:
    hull = seat.sim.of(seat.ship, Hull)
    return hull, seat.sim.blueprint(hull.design)


def _share(hull: Hull, blueprint: Blueprint, part: int) -> float:
    return hull.hp[part] / blueprint.parts[part].full_hp


def _tone(share: float, sound: Tone) -> Tone:
    return Tone.BAD if share < FAILING_SHARE else Tone.WARN if share < WORN_SHARE else sound


def _is_plating(blueprint: Blueprint, part: int) -> bool:
    return isinstance(blueprint.design.sections[part].kind, kinds.Hull)


def _listed(seat: Seat) -> list[int]:
    """The live sections: the damaged first, then those that are more than bare hull."""
    hull, blueprint = _hull(seat)
    return sorted(
        live_sections(hull, blueprint),
        key=lambda part: (_share(hull, blueprint, part) == 1.0, _is_plating(blueprint, part), part),
    )


def selected(seat: Seat) -> int | None:
    part, (hull, blueprint) = seat.one(Viewer).part, _hull(seat)
    return part if part is not None and part < blueprint.section_count and hull.hp[part] > 0.0 else None


def framed_m(seat: Seat) -> float:
    return DISTANCE_PER_RADIUS * seat.sim.of(seat.ship, Body).radius_m


def select(seat: Seat, part: int | None) -> None:
    if part is not None:
        seat.one(Viewer).part, seat.one(Screens).message = part, ""


def step(seat: Seat, by: int) -> None:
    select(seat, stepped(_listed(seat), selected(seat), by))


def reframe(seat: Seat) -> None:
    seat.one(Viewer).ship = ship_orbit()


def toggle_mates(seat: Seat) -> None:
    seat.one(Viewer).mates ^= True


def _repair_order(seat: Seat) -> Repair | None:
    part = selected(seat)
    return None if part is None else Repair(section=_hull(seat)[1].design.sections[part].id)


def repair(seat: Seat) -> None:
    if order := _repair_order(seat):
        order_from_pane(seat, order)
    else:
        tell(seat.one(Screens), sentence(NO_SELECTION))


def _rebind_refusal(seat: Seat) -> str | None:
    part = selected(seat)
    if part is None:
        return NO_SELECTION
    driven = isinstance(
        _hull(seat)[1].design.sections[part].kind, kinds.Weapon | kinds.Mining | kinds.Thruster
    )
    return seat_refusal(seat) or (None if driven else "only a weapon, a beam or a thruster takes a key")


def rebind(seat: Seat) -> None:
    refusal, part, screens = _rebind_refusal(seat), selected(seat), seat.one(Screens)
    if not refusal and part is not None:
        screens.capturing = SECTION_PREFIX + _hull(seat)[1].design.sections[part].id
    tell(screens, refusal and sentence(refusal), "Press a key or a mouse button for it. Escape cancels.")


def _diagram(page: Page, seat: Seat, order: list[int]) -> None:
    viewer, body, (hull, blueprint) = seat.one(Viewer), seat.sim.of(seat.ship, Body), _hull(seat)
    lens, chosen = Lens.of(viewer.ship, framed_m(seat)), selected(seat)
    eye = add(body.position, rotate(body.rotation, lens.eye))
    page.shot = Shot(eye, compose(body.rotation, lens.rotation), FOCAL)
    centres = {part: sub(blueprint.parts[part].centre, hull.centre) for part in order}
    lines: list[tuple[Vec, Vec, Tone]] = []
    if viewer.mates:
        mates = blueprint.design.mates
        lines += [(centres[a], centres[b], Tone.ACCENT) for a, b in mates if a in centres and b in centres]
    if chosen is not None:
        part = blueprint.parts[chosen]
        x, y, z = part.half
        box = [add(centres[chosen], rotate(part.rotation, (i * x, j * y, k * z))) for i, j, k in CORNERS]
        lines += [(box[a], box[b], Tone.PLAIN) for a, b in EDGES]
    page.add(*(Stroke(points, tone) for start, end, tone in lines if (points := lens.segment(start, end))))
    places = {part: at for part, centre in centres.items() if (at := lens.place(centre))}
    shown = {}
    for index, at in places.items():
        share, plating = _share(hull, blueprint, index), _is_plating(blueprint, index)
        if viewer.mates or index == chosen or share < 1.0 or not plating:
            shown[index] = at
            page.add(Blip(at, Glyph.DOT, 2.5 if plating else 4.0, _tone(share, Tone.ACCENT)))
    area = viewport("ShipViewport", viewer.ship)
    area.click = lambda: select(
        seat, near if (near := pointed_at(seat, shown)) is not None else pointed_at(seat, places)
    )
    page.add(area)


def _details(page: Page, seat: Seat, rect: Rect) -> None:
    part, (hull, blueprint) = selected(seat), _hull(seat)
    if part is None:
        title, now, full = "SHIP", health(hull, blueprint), blueprint.built_health
        facts = {"Sections": f"{len(live_sections(hull, blueprint))} of {blueprint.section_count}"}
    else:
        section, now, full = blueprint.design.sections[part], hull.hp[part], blueprint.parts[part].full_hp
        title, facts = section.base.name or section.id, {}
        if part in seat.keys:
            facts["Key"] = " ".join(key_label(key) or "none" for key in seat.keys[part])
        for mount in seat.sim.of(seat.ship, Weapons).mounts:
            if mount.part == part and mount.magazine:
                facts["Magazine"] = f"{mount.magazine.rounds} / {mount.magazine.capacity}"
    plates = seat.sim.of(seat.ship, Cargo).items.get(HULL_PLATE, 0)
    page.text(rect.band(0, 28), title, size=Size.HEADING)
    page.add(Node(Look.BAR, rect.band(34, 4), share=now / full, tone=_tone(now / full, Tone.GOOD)))
    page.facts(
        rect.band(44, 80), {"Health": f"{now:.0f} / {full:.0f}", **facts, "Plates aboard": str(plates)}
    )


def ship_pane(page: Page, seat: Seat) -> None:
    order, chosen, inner, (hull, blueprint) = _listed(seat), selected(seat), SIDE.inset(20), _hull(seat)
    _diagram(page, seat, order)
    page.add(Node(Look.PANEL, SIDE, name="ShipInspector"))
    _details(page, seat, inner)
    first, second, third = inner.band(134, 32).split(3, 4)
    refusal = order_refusal(seat, mending) if (mending := _repair_order(seat)) else NO_SELECTION
    page.button(first, "ShipRepair", "Repair", partial(repair, seat), Look.PRIMARY, enabled=not refusal)
    page.button(second, "ShipRebind", "Rebind", partial(rebind, seat), enabled=not _rebind_refusal(seat))
    page.tab(third, "ShipMates", "Mates", partial(toggle_mates, seat), seat.one(Viewer).mates)
    page.report(inner.band(174, 36), seat.one(Screens), sentence(refusal) if refusal else "")
    page.caption(inner.band(220, 16), "Sections")

    def row(index: int, rect: Rect) -> Node:
        id, share = blueprint.design.sections[order[index]].id, _share(hull, blueprint, order[index])
        note = f"{max(int(share * 100), 1)}%"
        return Node(Look.ROW, rect, id, f"ShipSection {id}", note, _tone(share, Tone.PLAIN))

    index = None if chosen is None else order.index(chosen)
    page.listing(inner.band(244, 336), "Ship", len(order), index, row, lambda at: select(seat, order[at]))
    page.step = partial(step, seat)
    own = {does: key_labels(seat, f"ship.ship_{does}") for does in ("repair", "rebind", "mates")}
    hints(page, seat, camera_keys(seat) | own)

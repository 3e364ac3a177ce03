"""A scenario from above, at true sizes: what is there at the start, and what its script may add later."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np
from numpy.typing import NDArray

from components import vec
from components.ai import Mind
from components.body import Body, Identity
from components.scenery import Area, Globe, Lamp, Mark, Rock, Well
from components.sectors import Native
from components.ship import Hull, Ship, Side
from components.vec import Vec
from content.catalog import Catalog
from content.defs.actions import CreateScenarioArea, ScatterObjects, SpawnScenarioObject
from engine.core.game import CoreGame
from engine.render.preview.page import (
    AMBER,
    BRIGHT,
    DIM,
    MARGIN_PX,
    RULE,
    Ink,
    Page,
    Point,
    length_text,
    round_length_m,
)
from systems.hulls.measure import to_world
from systems.lifecycle.spawn import spawn_area, spawn_object
from systems.physics.rocks import seeded_radii
from systems.script.scatter import scatter
from systems.seats import Seat
from systems.ship.sides import allegiance
from systems.sim import Sim

SIZE = (1600, 1000)
HEADER_PX = 80
BORDER_PX = 70
SMALLEST_SPAN_M = 200.0
PIN_PX = 5.0
"""Anything smaller than this also gets a ring, so that it can be found."""
MOST_LABELS = 150
LABEL_WIDTH_PX = 420.0
SIDE_INKS: dict[Side | None, Ink] = {Side.PLAYER: (90, 220, 130), Side.ENEMY: (255, 96, 84)}
NEUTRAL: Ink = (190, 196, 208)
STONE: Ink = (176, 150, 116)
PLANET: Ink = (120, 160, 220)
BEACON: Ink = (90, 220, 240)
AREA: Ink = (150, 120, 230)
KEY = (
    ("own", SIDE_INKS[Side.PLAYER]),
    ("enemy", SIDE_INKS[Side.ENEMY]),
    ("other", NEUTRAL),
    ("rock", STONE),
    ("planet", PLANET),
    ("beacon", BEACON),
    ("area", AREA),
    ("gravity well", AMBER),
)
_ANGLES = np.linspace(0.0, 2.0 * np.pi, 48, endpoint=False)
COMPASS = [(float(np.cos(angle)), 0.0, float(np.sin(angle))) for angle in _ANGLES]


@dataclass(frozen=True, slots=True)
class Plan:
    """From the world to the page: +X is right and -Z is up."""

    middle: Vec
    px_per_m: float

    def place(self, point: Vec) -> Point:
        x, _, z = vec.scale(vec.sub(point, self.middle), self.px_per_m)
        return (SIZE[0] / 2 + x, (SIZE[1] + HEADER_PX) / 2 + z)


def _reach_m(sim: Sim, serial: int, body: Body) -> float:
    well, area = sim.get(serial, Well), sim.get(serial, Area)
    return max(body.radius_m, well.reach_m if well else 0.0, area.radius_m if area else 0.0)


def fit_plan(sim: Sim, things: list[tuple[int, Body]]) -> Plan:
    spots = [(body.position, _reach_m(sim, serial, body)) for serial, body in things]
    minds = (sim.get(serial, Mind) for serial, _ in things)
    spots += [(point, 0.0) for mind in minds if mind for point in mind.patrol]
    centres = np.array([centre for centre, _ in spots] or [vec.ZERO])
    reaches = np.array([[reach] for _, reach in spots] or [[0.0]])
    low, high = (centres - reaches).min(axis=0), (centres + reaches).max(axis=0)
    across_m, _, down_m = np.maximum(high - low, SMALLEST_SPAN_M).tolist()
    x, y, z = ((low + high) / 2).tolist()
    room = (SIZE[0] - 2 * BORDER_PX, SIZE[1] - HEADER_PX - 2 * BORDER_PX)
    return Plan((x, y, z), min(room[0] / across_m, room[1] / down_m))


def _is_near(sim: Sim, plan: Plan, serial: int, body: Body) -> bool:
    """Whether it reaches the page, and is no farther above or below the middle than the page is wide."""
    room_px = (SIZE[0] / 2, SIZE[0], (SIZE[1] - HEADER_PX) / 2)
    reach_m, off = _reach_m(sim, serial, body), vec.sub(body.position, plan.middle)
    return all((abs(m) - reach_m) * plan.px_per_m < px for m, px in zip(off, room_px, strict=True))


def _add_later(sim: Sim, scenario_id: str) -> set[int]:
    """Spawns, once each, whatever the script names that is not there at the start."""
    later = set()
    for node in sim.catalog.scenarios[scenario_id].walk():
        if isinstance(node, SpawnScenarioObject) and not sim.find(node.base.id):
            later.add(spawn_object(sim, node.base, node.kind))
        elif isinstance(node, CreateScenarioArea) and not sim.find(node.id):
            later.add(spawn_area(sim, node.id, node.name, node.position, node.rotation, node.radius))
        elif isinstance(node, ScatterObjects):
            later.update(spawn_object(sim, base, kind) for base, kind, _ in scatter(sim, node))
    return later


def _grid(page: Page, plan: Plan) -> float:
    step_m = round_length_m(220.0 / plan.px_per_m)
    for axis, half_px in ((0, SIZE[0] / 2), (2, (SIZE[1] - HEADER_PX) / 2)):
        low, high = (plan.middle[axis] + side * half_px / plan.px_per_m for side in (-1, 1))
        for count in range(ceil(low / step_m), floor(high / step_m) + 1):
            x, y = plan.place((count * step_m, 0.0, count * step_m))
            page.line([(0, y), (SIZE[0], y)] if axis else [(x, HEADER_PX), (x, SIZE[1])], RULE)
            if (y < SIZE[1] - 70) if axis else (100 < x < SIZE[0] - 100):
                page.text(
                    (4, y + 2) if axis else (x + 4, HEADER_PX + 4),
                    f"{'xyz'[axis]} {count * step_m:.0f}",
                    size_px=11,
                )
    return step_m


def _draw_ship(page: Page, plan: Plan, sim: Sim, serial: int, opacity: float) -> Ink:
    body, hull = sim.of(serial, Body), sim.of(serial, Hull)
    ink, blueprint = (
        SIDE_INKS.get(allegiance(Seat(sim, 0), sim.of(serial, Ship).side), NEUTRAL),
        sim.blueprint(hull.design),
    )
    for part in blueprint.parts[: blueprint.section_count]:
        corners = [
            (x, part.centre[1], z)
            for x, z in (
                (part.low[0], part.low[2]),
                (part.high[0], part.low[2]),
                (part.high[0], part.high[2]),
                (part.low[0], part.high[2]),
            )
        ]
        page.shape([plan.place(to_world(body, hull, corner)) for corner in corners], ink, opacity / 3)
    reach_m = max(1.3 * body.radius_m, 3.0 * PIN_PX / plan.px_per_m)
    nose = vec.along(body.position, vec.rotate(body.rotation, vec.FORWARD), reach_m)
    page.line([plan.place(body.position), plan.place(nose)], ink)
    if (mind := sim.get(serial, Mind)) and mind.patrol:
        x, y, z = (channel // 2 for channel in ink)
        page.line([plan.place(point) for point in (*mind.patrol, mind.patrol[0])], (x, y, z))
    return ink


def _draw(page: Page, plan: Plan, sim: Sim, serial: int, opacity: float) -> Ink:
    body = sim.of(serial, Body)
    centre, radius_px = plan.place(body.position), body.radius_m * plan.px_per_m
    if well := sim.get(serial, Well):
        page.circle(centre, well.reach_m * plan.px_per_m, AMBER, 0.03)
    if area := sim.get(serial, Area):
        page.circle(centre, area.radius_m * plan.px_per_m, AREA, 0.08)
    if sim.get(serial, Hull):
        ink = _draw_ship(page, plan, sim, serial, opacity)
    elif rock := sim.get(serial, Rock):
        ways = np.array([vec.unrotate(body.rotation, way) for way in COMPASS]).T
        outline = zip(COMPASS, seeded_radii(rock.seed, rock.nominal_m, ways).tolist(), strict=True)
        page.shape(
            [plan.place(vec.along(body.position, way, reach_m)) for way, reach_m in outline], STONE, opacity
        )
        return STONE
    else:
        ink = (
            PLANET
            if sim.get(serial, Globe)
            else BEACON
            if sim.get(serial, Mark)
            else AREA
            if area
            else NEUTRAL
        )
        page.circle(centre, radius_px, ink, opacity)
    if radius_px < PIN_PX:
        page.circle(centre, PIN_PX, ink)
    return ink


def scenario_chart(catalog: Catalog, scenario_id: str) -> NDArray[np.uint8]:
    game = CoreGame(catalog)
    game.start(scenario_id)
    sim, page = game.sim, Page(SIZE)
    later = _add_later(sim, scenario_id)
    things = [
        (serial, body) for serial, body, _ in sim.query(Body, Identity) if sim.get(serial, Lamp) is None
    ]
    # A generated world is so wide that a mission laid out in it would be one dot.
    own = [(serial, body) for serial, body in things if sim.get(serial, Native) is None]
    if 1 < len(own) < len(things):
        plan = fit_plan(sim, own)
        things = own + [each for each in things if sim.get(each[0], Native) and _is_near(sim, plan, *each)]
    else:
        plan = fit_plan(sim, things)
    page.text((MARGIN_PX, 14), catalog.scenarios[scenario_id].name or scenario_id, BRIGHT, 26)
    summary = f"{len(things)} objects from above, at true size; grid {length_text(_grid(page, plan))}"
    page.text((MARGIN_PX, 52), f"{scenario_id}: {summary}")
    page.scale_bar((MARGIN_PX, SIZE[1] - MARGIN_PX), plan.px_per_m, 220.0)
    left = 640.0
    for word, ink in KEY:
        page.circle((left, SIZE[1] - MARGIN_PX - 4), PIN_PX, ink, 0.5)
        page.text((left + 12, SIZE[1] - MARGIN_PX - 13), word, DIM)
        left += 9 * len(word) + 56
    things.sort(key=lambda thing: -thing[1].radius_m)
    inks = {serial: _draw(page, plan, sim, serial, 0.1 if serial in later else 0.55) for serial, _ in things}
    # Rocks come in fields, so they get what room is left.
    rocks = {serial for serial, _ in sim.query(Rock)}
    things.sort(key=lambda thing: thing[0] in rocks)
    fields = len(rocks) > MOST_LABELS / 5
    for serial, body in things[:MOST_LABELS]:
        if fields and serial in rocks and not sim.get(serial, Well):
            continue
        notes = [f"y {body.position[1]:+.0f}"] * (abs(body.position[1]) >= 10.0) + ["later"] * (
            serial in later
        )
        text = sim.of(serial, Identity).id + (f" ({', '.join(notes)})" if notes else "")
        clear_px = max(body.radius_m * plan.px_per_m, PIN_PX)
        page.label(plan.place(body.position), clear_px, text, inks[serial], LABEL_WIDTH_PX)
    return page.pixels()

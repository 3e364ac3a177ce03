"""Holds the built-in content to the figures of the format's own catalog."""

import math
import subprocess
import sys

import pytest
from msgspec.structs import replace

from components.vec import FORWARD, UP, add, along, rotate, scale, sub
from content.bundles import BASE_FOLDER
from content.catalog import load_catalog
from content.defs import sections as kinds
from content.defs.actions import SpawnScenarioObject
from content.defs.objects import Asteroid, Light
from content.defs.ships import AI, Design, Spaceship
from content.design import joints
from tests.content.pieces import findings

# Size in cells, hit points, link points.
SECTIONS = {
    "reinforced_hull": ((1, 1, 1), 200, 6), "light_hull": ((1, 1, 1), 60, 6),
    "cargo_hull": ((1, 1, 1), 200, 6), "tank_hull": ((1, 1, 1), 200, 6),
    "basic_controller": ((1, 1, 1), 100, 6), "basic_thruster": ((1, 1, 1), 70, 1),
    "vector_thruster": ((3, 3, 2), 480, 9), "capital_thruster": ((5, 5, 3), 1250, 25),
    "pdc_kinetic_turret": ((0.5,) * 3, 130, 1), "pdc_pierce_turret": ((0.5,) * 3, 130, 1),
    "pdc_twin_kinetic_turret": ((0.5,) * 3, 130, 1), "pdc_twin_pierce_turret": ((0.5,) * 3, 130, 1),
    "torpedo": ((1, 1, 2), 100, 9), "lance_torpedo": ((1, 1, 2), 100, 9),
    "railgun_lance": ((1, 1, 3), 180, 13), "docking_port": ((1, 1, 1), 90, 5),
    "cargo_intake": ((3, 2, 1), 90, 16), "mining_beam": ((1, 1, 1), 90, 5),
    "truss_hull": ((1, 1, 1), 120, 2), "solar_panel": ((1, 0.1, 1), 40, 2),
    "armoured_controller": ((1, 1, 1), 160, 6), "wide_intake": ((3, 2, 1), 120, 16),
    "long_mining_beam": ((1, 1, 1), 110, 5), "wide_docking_port": ((1, 1, 1), 110, 5),
    "heavy_railgun": ((1, 1, 3), 180, 13), "dart_torpedo": ((1, 1, 2), 100, 9),
}  # fmt: skip
# Sections, hull cells, hit points, mass, thrust; centre of mass; arm in metres; extents.
SHIPS = {
    "gunship": ((53, 44, 10260, 64.75, 9), (0, 0.25, 0.99), 55.2, (2.5, -2, 2.5, -4.5, 4.5)),
    "line_warship": ((150, 131, 28640, 170.75, 11), (0, 0.12, 0.96), 115, (2.5, -2, 2.5, -10.5, 9.5)),
    "picket": ((29, 25, 1870, 28.125, 2), (0, 0, 0.05), 50.5, (2.5, -0.5, 0.5, -5, 3.5)),
    "hauler": ((51, 49, 10380, 68, 9), (0, 0.15, 1.37), 58.8, (3.5, -1.5, 1.5, -4.5, 5.5)),
    "frame_tender": ((76, 73, 14860, 76, 1), (-0.03, 0.89, 0.43), 53.2, (2.5, -0.5, 2.5, -4.5, 4.5)),
    "frame_tender_damaged": ((51, 49, 9990, 51, 0), (-0.29, 0.75, -0.75), 45.5, (2.5, -0.5, 2.5, -4.5, 3.5)),
    "workship": ((48, 44, 9130, 48, 2), (-0.04, 0.31, -0.46), 44.6, (2.5, -0.5, 1.5, -4.5, 3.5)),
    "cutter": ((26, 23, 4840, 26, 2), (0, 0.04, -0.31), 42.0, (2.5, -0.5, 1.5, -4.5, 2.5)),
    "wreck_plate": ((17, 17, 3400, 17, 0), None, None, (1.5, -0.5, 1.5, -2.5, 2.5)),
}
INLINE = {
    ("hunt", "raider"): (35, 28, 6240, 33.25, 4),
    ("slingshot", "pursuer"): (35, 28, 6240, 33.25, 4),
    ("arsenal", "player"): (15, 7, 2280, 17.25, 2),
    ("docking", "player"): (6, 3, 580, 6, 1),
    ("docking", "spar"): (6, 5, 810, 6, 0),
}
FIXTURES = ("hunt", "range", "slingshot", "arsenal", "docking", "docking_warship_tender")


@pytest.fixture(scope="module")
def base():
    return load_catalog(installed=False)


def totals(design):
    parts = design.sections
    return (
        len(parts),
        design.hold_g // 100_000,
        sum(part.base.health for part in parts),
        sum(part.base.collider.volume for part in parts),
        sum(part.kind.magnitude for part in parts if isinstance(part.kind, kinds.Thruster)),
    )


def half(part):
    return tuple(map(abs, rotate(part.rotation, scale(part.base.collider.box, 0.5))))


def spawns(scenario):
    return {node.base.id: node for node in scenario.walk() if isinstance(node, SpawnScenarioObject)}


def inline_design(catalog, scenario, id):
    return catalog.design(catalog.design_key(spawns(scenario)[id].kind.design))


def test_the_base_content_lints_clean():
    assert [str(finding) for finding in findings(BASE_FOLDER)] == []


def test_every_base_file_is_listed_and_holds_what_its_name_says(base):
    files = {path.relative_to(BASE_FOLDER).as_posix() for path in BASE_FOLDER.rglob("*.content.ron")}
    assert files == set(base.bundles[0].manifest.content)
    assert all(table[id].id == id for table in (base.scenarios, base.ships, base.sections) for id in table)


def test_a_start_parses_only_what_it_uses_and_imports_nothing_heavy():
    program = """
import sys
from content.catalog import load_catalog
from content.lint import check_start
catalog = load_catalog(installed=False)
before = catalog.content_hash
check_start(catalog, "hunt")
print([source.name for source in catalog.bundles[0].sources], {"numpy", "rich"} & set(sys.modules))
list(catalog.ships.values())
assert load_catalog(installed=False).content_hash == before
"""
    printed = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert "block_gunship" in printed and "block_line_warship" not in printed
    assert printed.endswith("set()\n")


def test_the_stock_sections(base):
    found = {
        id: (s.base.collider.box, s.base.health, len(s.base.link_points)) for id, s in base.sections.items()
    }
    assert found == {f"{name}_section": figures for name, figures in SECTIONS.items()}


@pytest.mark.parametrize(
    ("name", "rates"), [("kinetic", {"main": 100}), ("twin_pierce", {"left": 50, "right": 50})]
)
def test_a_turret_traverses_about_y_and_a_positive_angle_raises_it(base, name, rates):
    traverse, elevation, *barrels = joints(base.sections[f"pdc_{name}_turret_section"].kind.root)
    assert (traverse.axis, traverse.min, traverse.max) == (UP, None, None)
    assert (math.degrees(elevation.min), math.degrees(elevation.max)) == pytest.approx((-10, 90))
    quarter_turn = (*scale(elevation.axis, math.sqrt(0.5)), math.sqrt(0.5))
    assert rotate(quarter_turn, FORWARD) == pytest.approx(UP)
    assert {barrel.muzzle.id: barrel.muzzle.fire_rate for barrel in barrels} == rates


def test_a_bay_launches_out_of_its_front(base):
    assert rotate(base.sections["torpedo_section"].kind.spawn_rotation, UP) == pytest.approx(FORWARD)


@pytest.mark.parametrize("name", SHIPS)
def test_a_catalog_ship_meets_its_figures(base, name):
    counts, centre, arm_m, (width, *limits) = SHIPS[name]
    design = base.ship_design(f"block_{name}")
    parts = design.sections
    assert totals(design) == counts
    assert design.presentation.skin and design.integrity.collapse_threshold == 0.05
    corners = [move(part.position, half(part)) for part in parts for move in (add, sub)]
    extents = [pick(corner[axis] for corner in corners) for axis in range(3) for pick in (min, max)]
    assert extents == pytest.approx([-width, width, *limits])
    if centre is None:
        return
    found = [sum(p.position[axis] * p.base.collider.volume for p in parts) / counts[3] for axis in range(3)]
    assert found == pytest.approx(centre, abs=0.035)

    def outer_face(part):
        offset = sub(part.position, found)
        away = math.hypot(*offset)
        return away + sum(abs(o) * h for o, h in zip(offset, half(part), strict=True)) / away

    assert 10 * max(map(outer_face, parts)) == pytest.approx(arm_m, rel=0.02)


def assert_working_faces_clear(design):
    for part in design.sections:
        if isinstance(part.kind, kinds.Hull | kinds.Controller):
            continue
        local = {kinds.Thruster: (0, 0, 1), kinds.Turret: UP}.get(type(part.kind), FORWARD)
        for step in range(1, 80):
            point = along(part.position, rotate(part.rotation, local), step / 4)
            for other in design.sections:
                inside = all(abs(o) < h for o, h in zip(sub(point, other.position), half(other), strict=True))
                assert other is part or not inside, f"{other.id} blocks {part.id}"


@pytest.mark.parametrize("name", SHIPS)
def test_every_muzzle_hatch_and_exhaust_is_clear(base, name):
    assert_working_faces_clear(base.ship_design(f"block_{name}"))


@pytest.mark.parametrize(
    ("name", "id", "face_m"),
    [
        ("line_warship", "port_collar", (-25, 0, 0)),
        ("line_warship", "starboard_collar", (25, 0, 0)),
        ("line_warship", "cargo_intake", (0, 15, 55)),
        ("line_warship", "mining_beam", (10, 10, -75)),
        ("line_warship", "spinal_lance", (0, 0, -105)),
        ("frame_tender", "port_collar", (-25, 0, -30)),
        ("frame_tender_damaged", "port_collar", (-25, 0, -30)),
        ("workship", "port_collar", (-25, 0, -20)),
    ],
)
def test_working_faces_are_where_scenarios_expect_them(base, name, id, face_m):
    (part,) = [part for part in base.ship_design(f"block_{name}").sections if part.id == id]
    face = along(part.position, rotate(part.rotation, FORWARD), part.base.collider.box[2] / 2)
    assert scale(face, 10) == pytest.approx(face_m, abs=1e-6)


def test_the_damaged_tender_matches_the_whole_one_through_the_first_arch(base):
    whole, damaged = (base.ship_design(f"block_frame_tender{end}").sections for end in ("", "_damaged"))
    assert {p.position for p in whole if p.position[2] < 0} == {
        p.position for p in damaged if p.position[2] < 0
    }


@pytest.mark.parametrize(("fixture", "id"), INLINE)
def test_our_inline_ships_meet_their_totals(base, fixture, id):
    design = inline_design(base, base.scenarios[fixture], id)
    assert totals(design) == INLINE[fixture, id]
    assert_working_faces_clear(design)


@pytest.mark.parametrize(("fixture", "id"), INLINE)
def test_novas_inline_ships_load_to_the_same_totals(corpus, fixture, id):
    catalog = load_catalog(corpus / f"{fixture}.content.ron")
    assert totals(inline_design(catalog, catalog.default_scenario, id)) == INLINE[fixture, id]


def what_plays(spawn):
    kind = spawn.kind
    if isinstance(kind, Light):
        return spawn.base.position
    if isinstance(kind, Asteroid):
        kind = replace(kind, texture="", destroy_sound=None)
    if isinstance(kind, Spaceship):
        design = None if isinstance(kind.design, Design) else kind.design
        pilot = kind.controller if isinstance(kind.controller, AI) else type(kind.controller)
        kind = replace(kind, design=design, controller=pilot)
    return spawn.base.position, spawn.base.rotation, kind


@pytest.mark.parametrize("fixture", FIXTURES)
def test_novas_file_has_no_lint_error_and_our_namesake_plays_the_same(base, corpus, fixture):
    path = corpus / f"{fixture}.content.ron"
    assert [str(finding) for finding in findings(path) if finding.level == "error"] == []
    theirs, ours = spawns(load_catalog(path).default_scenario), spawns(base.scenarios[fixture])
    assert {id: what_plays(s) for id, s in ours.items()} == {id: what_plays(s) for id, s in theirs.items()}
    assert (
        theirs["player"].kind.controller.input_mapping.items()
        <= ours["player"].kind.controller.input_mapping.items()
    )

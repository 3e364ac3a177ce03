import pytest

from content.catalog import load_catalog
from content.defs.sections import Disabled
from content.defs.ships import DesignPrototype
from content.design import joints
from content.errors import ContentError
from tests.content.pieces import catalog_ship, load, placed, scatter, ship, spawn, start, write


def spawned(catalog):
    return catalog.design(catalog.design_key(catalog.default_scenario.events[0].actions[0].kind.design))


def test_patches_apply_in_order_and_leave_the_prototype_alone(tmp_path):
    own = (
        '(health: 5, kind: Turret((muzzle_speed: 700, bullet_damage: 9, muzzles: {"left": (fire_rate: 3)})))'
    )
    gun = placed("gun", "(0, 0, 0)", "pdc_twin_kinetic_turret_section", patch=own)
    later = '"gun": (position: (1, 2, 3), config: (kind: Turret((bullet_damage: 0, reload: Disabled))))'
    catalog = load(tmp_path, start(spawn("a", ship("mine", patches=later))), catalog_ship(gun))
    (built,) = spawned(catalog).sections
    kind = built.kind
    assert (built.prototype, built.position, built.base.health) == (
        "pdc_twin_kinetic_turret_section",
        (1, 2, 3),
        5,
    )
    assert (kind.muzzle_speed, kind.bullet_damage, kind.reload, kind.ammunition.rounds) == (
        700,
        0,
        Disabled(),
        500,
    )
    assert [joint.muzzle.fire_rate for joint in joints(kind.root) if joint.muzzle] == [3, 50]
    assert catalog.ship_design("mine").sections[0].kind.bullet_damage == 9
    assert catalog.sections[built.prototype].kind.bullet_damage == 4


@pytest.mark.parametrize(
    ("text", "rake"), [("Some(Some(5.0))", 5), ("Some(None)", None), ("None", 10), ("7", 7)]
)
def test_a_rake_is_set_cleared_or_inherited(tmp_path, text, rake):
    gun = placed("gun", "(0, 0, 0)", "railgun_lance_section", patch=f"(kind: Railgun((rake_radius: {text})))")
    assert load(tmp_path, catalog_ship(gun)).ship_design("mine").sections[0].kind.rake_radius == rake


@pytest.mark.parametrize("shift", [0, 0.0095, 0.0098, 0.0104, -100.3])
@pytest.mark.parametrize(("gap", "mates"), [(0, ((0, 1),)), (0.0009, ((0, 1),)), (0.0011, ())])
def test_points_mate_within_a_thousandth_of_a_cell_wherever_they_lie(tmp_path, shift, gap, mates):
    cubes = placed("a", f"({shift}, 0, 0)"), placed("b", f"({shift + gap}, 1, 0)")
    assert load(tmp_path, catalog_ship(*cubes)).ship_design("mine").mates == mates


def test_link_points_turn_with_their_section(tmp_path):
    gun = "pdc_kinetic_turret_section"
    parts = (
        placed("a", "(0, 0, 0)"),
        placed("hung", "(0, -0.75, 0)", gun, "(0, 0, 1, 0)"),
        placed("b", "(0.75, 0, 0)", gun),
    )
    assert load(tmp_path, catalog_ship(*parts)).ship_design("mine").mates == ((0, 1),)


def test_a_key_names_the_same_design_in_a_catalog_that_has_not_seen_it(tmp_path):
    variant = ship(patches='"bridge": (config: (health: 1))')
    path = write(tmp_path, start(f'Sequence((key: "k", steps: [(actions: [{scatter(variant)}])]))'))
    first = load_catalog(path)
    source = first.default_scenario.events[0].actions[0].steps[0].actions[0].template.kind.design
    keys = first.design_key(source), first.design_key(DesignPrototype("block_cutter"))
    assert [load_catalog(path).design(key).sections[0].base.health for key in keys] == [1, 100]
    with pytest.raises(ContentError, match="no ship design"):
        load_catalog().design(keys[0])

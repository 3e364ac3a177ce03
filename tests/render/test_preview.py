import numpy as np
import pytest
from pytest import approx

from components.ship import Side
from content.catalog import load_catalog
from engine.media.png import encode_png, read_png
from engine.render.preview import preview_of
from engine.render.preview.chart import AREA, BEACON, PLANET, SIDE_INKS, STONE
from engine.render.preview.page import AMBER, PAPER
from tests.content.pieces import catalog_ship, load, placed, station
from tests.render.gltf_files import cubes, glb, mesh, part, write_mod
from tests.render.shoot import middle
from tests.support import beacon, game_from_text, planet, player, rock, scenario_text


def preview(catalog, target_id, folder):
    (folder / "out.png").write_bytes(encode_png(preview_of(catalog, target_id)))
    return read_png(folder / "out.png").astype(int)


def chart(folder, *on_start, events=""):
    return preview(game_from_text(scenario_text(*on_start, events=events)).sim.catalog, "test", folder)[
        80:940
    ]


def inked(image, ink):
    return np.abs(image - ink).max(axis=2) < 12


def test_a_ship_is_shown_from_every_side_in_proportion(tmp_path):
    image = preview(load_catalog(installed=False), "block_frame_tender", tmp_path)
    from engine.render.preview.ship import PLANS, PORTRAITS

    sizes = []
    for *_, (left, top, width, height) in (*PLANS, *PORTRAITS):
        view = image[top + 36 : top + height - 50, left + 4 : left + width - 4]
        rows, columns = np.nonzero(np.abs(view - PAPER).max(axis=2) > 25)
        sizes.append((np.ptp(columns), np.ptp(rows)))
    (length, width), (side_length, _), (bow_width, _), *portraits = sizes
    assert length / width == approx(95.6 / 55.6, rel=0.08)
    assert (side_length, bow_width) == approx((length, width), rel=0.05)
    assert min(map(min, portraits)) > 150
    assert inked(image[:, 1280:], AMBER).any()


def outline(image, view):
    """The rows and the columns of all that is drawn in one view of a sheet."""
    *_, (left, top, width, height) = view
    inside = image[top + 36 : top + height - 50, left + 4 : left + width - 4]
    return np.nonzero(np.abs(inside - PAPER).max(axis=2) > 25)


def test_a_station_is_shown_as_a_ship_is(tmp_path):
    image = preview(load(tmp_path, station()), "post", tmp_path)
    from engine.render.preview.ship import PLANS

    _, columns = outline(image, PLANS[0])
    # The median width leaves out the glow of the lamps.
    assert (np.ptp(columns), np.median(np.bincount(columns))) == approx((420, 140), rel=0.05)


@pytest.mark.parametrize("cells", [4, 100])
@pytest.mark.parametrize("on_a_hinge", [False, True])
def test_a_model_that_is_larger_than_its_collider_is_shown_whole(tmp_path, cells, on_a_hinge):
    model = mesh(placing=f"position: (0, 0, {-cells / 2}), scale: ({cells}, {cells}, {2 * cells})")
    gun = "muzzle_speed: 1000, projectile_lifetime: 2, bullet_damage: 4, bullet_kind: Kinetic"
    root = f'(offset: (0, 0, 0), axis: (0, 1, 0), {model} muzzle: (id: "only", fire_rate: 1))'
    kind = f"Turret((root: {root}, {gun}))" if on_a_hinge else f"Hull(({model}))"
    items = f"{part(kind)}, {catalog_ship(placed('a', '(0, 0, 0)', 'part_section'))}"
    mod = write_mod(tmp_path / "kit", {"part.glb": glb(*cubes())}, items)
    image = preview(load_catalog(mod, installed=False), "mine", tmp_path)
    from engine.render.preview.ship import PLANS

    rows, columns = outline(image, PLANS[0])
    assert (np.ptp(columns), np.ptp(rows), columns.min()) == approx((420, 210, 26), abs=6)


def test_a_map_has_things_at_their_true_sizes_and_places(tmp_path):
    image = chart(tmp_path, player(at=(3000, 0, 0)), planet("it", 1000, (0, 0, -2000)))
    globe_rows, well_rows = (np.nonzero(inked(image, ink))[0] for ink in (PLANET, AMBER))
    px_per_m = np.ptp(well_rows) / 8000
    assert np.ptp(globe_rows) == approx(2 * 1055 * px_per_m, abs=3)
    (x, y), own = middle(inked(image, AMBER)), inked(image, SIDE_INKS[Side.PLAYER])
    assert np.nonzero(own)[1].min() == approx(x + 3000 * px_per_m, abs=8)
    assert middle(own)[1] == approx(y + 2000 * px_per_m, abs=8)


def test_a_map_includes_what_the_script_spawns_later_whatever_it_is_called(tmp_path):
    late = beacon("\\u{1b}[31m" + "長" * 60, (900, 0, 0), "area_radius: Some(300)")
    assert not inked(chart(tmp_path, player()), AREA).any()
    assert inked(chart(tmp_path, player(), events=f"(name: OnDefeated, actions: [{late}])"), AREA).sum() > 500


def test_a_map_includes_what_is_scattered_later(tmp_path):
    template = rock("stone", 20, (0, 0, 0)).removeprefix("SpawnScenarioObject(")[:-1]
    region = "Box(min: (500, 0, 0), max: (900, 0, 400))"
    late = f'ScatterObjects((id_prefix: "late", count: 2, seed: 1, region: {region}, template: {template}, '
    late += 'asteroid_kinds: [("rock", 1)]))'
    assert not inked(chart(tmp_path, player()), STONE).any()
    assert (
        inked(chart(tmp_path, player(), events=f"(name: OnDefeated, actions: [{late}])"), STONE).sum() > 200
    )


def generated_chart(folder, *on_start):
    text = scenario_text(*on_start).replace("events:", "world: Generated((seed: Some(1))), events:", 1)
    return preview(game_from_text(text).sim.catalog, "test", folder)[80:940]


def test_a_map_of_a_generated_world_is_framed_round_the_scenarios_own_objects(tmp_path):
    objects = player(), beacon("mark", (0, 0, -12000))
    void, generated = chart(tmp_path, *objects), generated_chart(tmp_path, *objects)
    assert middle(inked(generated, BEACON))[1] == approx(middle(inked(void, BEACON))[1], abs=3)
    assert inked(generated, STONE).any() and not inked(generated, PLANET).any()


def test_a_map_of_a_generated_world_with_only_the_player_in_it_shows_the_world(tmp_path):
    assert inked(generated_chart(tmp_path, player()), PLANET).any()

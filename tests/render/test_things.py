"""Each kind of thing is drawn where it is, and looks like the state that it is in."""

from functools import partial

import numpy as np
import pytest
from pytest import approx

from components.body import Body
from components.mission import Mission
from components.scenery import Rock
from components.ship import Hull
from components.vec import add
from components.weapons import Missile, Weapons
from content.defs.objects import ORE_BY_ASTEROID_KIND, PlanetType
from engine.render.art.rocks import CRAG_M, CarvedRock
from engine.render.scene import Camera, Vertex
from systems.physics.carving import strike_rock
from systems.physics.damage import wound
from systems.physics.rocks import VOXEL_M, seeded_radii, set_voxels, solid_points, survey_directions
from tests.render.shoot import SIZE, around, changed, fixed_camera, middle
from tests.support import (
    ABOUT_FACE,
    DRIVE,
    GUNSHIP_PDCS,
    STANCE,
    beacon,
    block,
    destroy,
    inline,
    planet,
    player,
    rock,
    section,
    ship,
    spawn,
)

ORIGIN = (0, 0, 0)
CUBE = inline(section("cell", "reinforced_hull", ORIGIN))
FRONT = fixed_camera((0, 0, 80), ORIGIN)
ABEAM = fixed_camera((400, 0, -100), (0, 0, -100))
TOWARDS_CAMERA = np.array([[0.0], [0.0], [1.0]])


@pytest.mark.parametrize("preset", ["low", "medium", "high"])
@pytest.mark.parametrize(
    ("thing", "field"),
    [
        (ship("it", CUBE, (30, -12, -40)), "props"),
        (spawn("it", "SalvageCrate((size: 8.0, area_radius: 20.0))", (-40, 20, -40)), "props"),
        (beacon("it", (90, 40, -300)), "props"),
        (planet("it", 900, (-5000, -2000, -20000)), "planets"),
    ],
    ids=["hull", "crate", "beacon", "planet"],
)
def test_a_thing_is_drawn_where_the_camera_projects_it(shoot, preset, thing, field):
    film = shoot(thing, FRONT, preset=preset)
    assert middle(film.drawn(field)) == approx(film.pixel("it"), abs=3.0)


def test_the_same_scene_looks_the_same_a_thousand_kilometres_out(shoot):
    def seen_from(offset):
        things = (player(at=offset), rock("rock", 20, add(offset, (50, 0, -700)), "seed: Some(3)"))
        return shoot(*things).image()

    assert changed(seen_from((0.0, 0.0, 0.0)), seen_from((1e6, -1e6, 1e6))).mean() < 0.001


def test_depth_holds_from_five_metres_to_two_hundred_kilometres(shoot):
    wall, camera = planet("wall", 20_000, (0, 0, -221_100)), fixed_camera(ORIGIN, (0, 0, -1))
    for z, in_front in ((-200_003, True), (-200_007, False)):
        film = shoot(ship("it", CUBE, (0, 0, z)), wall, camera)
        scene = film.builder.seen_from(film.sim, film.scene(), Camera(size=SIZE, fov_rad=1e-3))
        shown = film.draw(scene)
        scene.props = []
        assert changed(shown, film.draw(scene)).any() == in_front
    film = shoot(ship("it", CUBE, (0, 0, -10)), wall, camera)
    assert film.scene().planets and not film.drawn("planets").any()


def test_medium_smooths_the_edges_that_low_leaves_jagged(shoot):
    def blended_pixels(preset):
        film = shoot(ship("it", CUBE, rotation=(0, 0, 0.2, 0.98)), FRONT, preset=preset)
        # Only where the hull covers part of a pixel does the sky behind it still matter.
        hull, sky_shows = (
            film.drawn("props"),
            np.abs(film.image(sky_gain=40.0) - film.image()).max(axis=2) > 3,
        )
        return (hull & sky_shows).sum()

    assert blended_pixels("low") == 0
    assert blended_pixels("medium") > 40


def test_smoothing_misses_no_part_of_a_prop_and_no_edge_against_a_planet(shoot):
    things = (player(rotation=(0.3, 0.4, 0.1, 0.86)), rock("rock", 8, (70, 20, 0), "seed: Some(3)"))
    film = shoot(*things, fixed_camera((0, 0, 130), ORIGIN))
    solid = film.drawn("props")
    film.draw = partial(film.draw, preset="low")
    assert (film.drawn("props") & ~solid).sum() < 0.002 * solid.sum()

    film = shoot(*things, planet("wall", 9000, (0, 0, -10_000)), fixed_camera((0, 0, 130), ORIGIN))
    assert len(film.scene().props) == 2
    # Under one even sky and under another, only the pixels that the props cover wholly stay the same.
    sky_shows = film.image(planets=[], sky_gain=0.0) != film.image(planets=[], sky_gain=1e4)
    bare, over_planet = film.image(planets=[], props=[], sky_gain=1e4), film.image()
    edge = sky_shows.any(axis=2) & (film.image(planets=[], sky_gain=1e4) != bare).any(axis=2)
    assert edge.sum() > 200
    assert (over_planet != film.image(props=[])).any(axis=2)[edge].mean() > 0.97


def test_a_lost_section_leaves_a_hole_and_a_hurt_one_is_scorched(shoot):
    film = shoot(ship("it", block(3, 3, 1)), FRONT)
    gone, hurt, before = film.pixel("it", "1_1_0"), film.pixel("it", "0_0_0"), film.image()
    assert around(film.drawn("props"), gone).all()
    hull = film.of("it", Hull)
    wound(film.sim, film.sim.find("it"), hull, 0, 0.7 * hull.hp[0])
    destroy(film, "it", "1_1_0").run(500)
    assert not around(film.drawn("props"), gone).any()
    assert around(film.drawn("props"), hurt).all()
    assert around(film.image(), hurt, 8).mean() < 0.8 * around(before, hurt, 8).mean()


def test_a_dead_station_is_scorched(shoot):
    def brightness(derelict):
        film = shoot(
            spawn("it", f'Station((design: Prototype("block_waystation"), derelict: {derelict}))'), FRONT
        )
        return film.image()[film.drawn("props")].mean()

    assert brightness("true") < 0.8 * brightness("false")


def test_a_severed_piece_is_drawn_as_a_wreck(shoot):
    film = shoot(ship("it", block(4, 1, 1)), FRONT)
    destroy(film, "it", "1_0_0").run(120)
    _, (_, wreck, _) = film.sim.query(Body, Hull)
    assert around(film.drawn("props"), film.cameras[-1].project(wreck.position)).all()


def test_each_style_has_its_own_colour_and_an_unknown_one_is_plain(shoot):
    def colour(style):
        film = shoot(ship("it", block(3, 3, 1, extra=f"presentation: (skin: true, {style})")), FRONT)
        return film.image()[film.drawn("props")].mean(axis=0)

    armoured, industrial, civilian, salvage = (
        colour(f'style: Some("{name}")') for name in ("armoured", "industrial", "civilian", "salvage")
    )
    assert armoured[2] > armoured[0] and industrial[0] > industrial[2] and salvage[0] > 1.3 * salvage[2]
    assert civilian.sum() > max(armoured.sum(), industrial.sum(), salvage.sum())
    assert (colour('style: Some("baroque")') == colour("")).all()


def test_a_crater_changes_a_rocks_pixels_only_where_it_is(shoot):
    film = shoot(rock("it", 20, ORIGIN), fixed_camera((0, 0, 300), ORIGIN))
    before, stone = film.image(), film.of("it", Rock)
    surface = (0.0, 0.0, float(seeded_radii(stone.seed, stone.nominal_m, TOWARDS_CAMERA)[0]))
    strike_rock(film.sim, film.sim.find("it"), surface, 150.0, joins=False)
    difference = np.abs(film.run(5).image() - before).max(axis=2) > 30
    crater = around(difference, film.cameras[-1].project(surface), 28)
    assert crater.mean() > 0.15
    assert crater.sum() > 0.8 * difference.sum()


@pytest.mark.parametrize("nominal_m", [12, 200])
def test_a_carved_rocks_surface_follows_its_voxels(shoot, nominal_m):
    film = shoot(rock("it", nominal_m, ORIGIN, "seed: Some(5)"))
    stone, carved = film.of("it", Rock), CarvedRock()
    ways = survey_directions()[:, [200, 201, 200]]
    for point in (ways * seeded_radii(stone.seed, stone.nominal_m, ways)).T.tolist():
        strike_rock(film.sim, film.sim.find("it"), tuple(point), 60.0, joins=False)
        film.run(11)
        model = carved.model(stone, film.of("it").radius_m, 0)
    fresh = CarvedRock().model(stone, film.of("it").radius_m, 0)
    assert np.array_equal(model.triangles, fresh.triangles) and np.array_equal(model.vertices, fresh.vertices)
    assert model.vertices[:, Vertex.WEAR].max() == 1.0
    points, normals = (
        model.vertices[model.triangles[:, 0], columns].T for columns in (Vertex.POSITION, Vertex.NORMAL)
    )
    step = normals * (CRAG_M + VOXEL_M)
    assert solid_points(stone, points - step).mean() > 0.98
    assert solid_points(stone, points + step).mean() < 0.02


@pytest.mark.parametrize(("nominal_m", "range_m"), [(15, 250), (500, 2600)])
def test_a_hole_through_a_rock_shows_the_sky(shoot, nominal_m, range_m):
    film = shoot(rock("it", nominal_m, ORIGIN, "seed: Some(5)"), fixed_camera((0, 0, range_m), ORIGIN))
    assert around(film.drawn("props"), (240, 135)).all()
    bore, length = 3 if nominal_m < 100 else 8, round(film.of("it").radius_m / VOXEL_M)
    voxels = np.indices((2 * bore + 1, 2 * bore + 1, 2 * length + 1)).reshape(3, -1)
    set_voxels(film.of("it", Rock), voxels - [[bore], [bore], [length]], False)
    solid = film.drawn("props")
    assert not around(solid, (240, 135), 0).any()
    assert around(solid, (240, 165), 3).all()


def test_every_kind_of_rock_and_planet_has_a_look_of_its_own(shoot):
    kinds = [f'Asteroid((radius: 5, kind: "{kind}", texture: "base/x.png"))' for kind in ORE_BY_ASTEROID_KIND]
    kinds += [f"Planet((radius: 20, planet_type: {kind.value}, seed: 4))" for kind in PlanetType]
    colours = []
    for kind in kinds:
        film = shoot(spawn("it", kind), FRONT, preset="low")
        colours.append(film.image()[film.drawn("props", "planets")].mean(axis=0))
    for group in (colours[:5], colours[5:]):
        gaps = np.abs(np.array(group)[:, None] - group).max(axis=2)
        assert np.sort(gaps, axis=1)[:, 1].min() > 8


def test_a_plume_burns_astern_only_while_the_drive_does(shoot):
    film = shoot(player(), 'SetCameraAnchor((anchor: "player", offset: (250, 0, 0)))')
    astern = (240 - 66, 135)
    assert not around(film.drawn("sprites"), astern, 8).any()
    assert around(film.press(DRIVE).run(40).drawn("sprites"), astern, 8).mean() > 0.4
    assert around(film.release(DRIVE).run(60).drawn("sprites"), astern, 8).mean() < 0.05


def test_jets_blow_against_the_push(shoot):
    film = shoot(player(), 'SetCameraAnchor((anchor: "player", offset: (0, 200, 1)))')
    before = film.image()
    film.press("flight.rcs_modifier").aim(40, 0, ticks=2, wire="flight.rcs_aim")
    columns = np.nonzero(changed(before, film.image()) & film.drawn("sprites"))[1]
    assert len(columns) > 50 and np.percentile(columns, 90) < 240


def test_turrets_rise_and_their_tracers_run_to_the_target(shoot):
    film = shoot(player(), ship("it", block(3, 3, 3), (0, 0, -300)), ABEAM)
    stowed = film.drawn("props").sum()
    film.lock("it", combat=True).run(40)
    assert film.drawn("props").sum() > stowed
    between = (slice(110, 160), slice(215, 350))
    assert not film.drawn("sprites")[between].any()
    assert film.fire(*GUNSHIP_PDCS).run(20).drawn("sprites")[between].any(axis=0).mean() > 0.8


def test_a_railgun_leaves_a_line_that_ends_at_what_it_hits_and_fades(shoot):
    film = shoot(player("block_line_warship"), rock("it", 10, (0, 0, -260)), ABEAM)
    film.press(STANCE).run(2).fire("spinal_lance").run(5)
    film.until(lambda: film.of("player", Weapons).railguns[0].charge_s is None, 200)
    line = film.run(25).drawn("sprites")[130:140].any(axis=0)
    assert line[255:305].all() and not line[400:].any()
    assert not film.run(60).drawn("sprites")[130:140, 255:285].any()


def test_a_torpedo_is_drawn_and_its_blast_lights_up(shoot):
    camera = fixed_camera((700, 0, -500), (0, 0, -500))
    film = shoot(player("block_line_warship"), ship("it", block(1, 1, 1), (0, 0, -1000)), camera)
    film.lock("it", combat=True).tap("section.torpedo_port").run(130)
    ((serial, _),) = film.sim.query(Missile)
    target, torpedo = film.pixel("it"), film.cameras[-1].project(film.sim.of(serial, Body).position)
    assert around(film.drawn("props"), torpedo).any() and around(film.drawn("sprites"), torpedo, 6).any()
    before = around(film.image(), target, 20).mean()
    film.until(lambda: not film.sim.exists(serial), 400)
    assert around(film.run(10).image(), target, 20).mean() > before + 60


def test_sleeves_reach_across_a_dock(shoot):
    tug = inline(section("port", "docking_port", (0, 0, -1)), section("bridge", "basic_controller", ORIGIN))
    film = shoot(
        player(tug), ship("it", tug, (0, 0, -39), ABOUT_FACE), fixed_camera((60, 0, -19.5), (0, 0, -19.5))
    )
    assert not around(film.lock("it").drawn("props"), (240, 135)).any()
    assert around(film.tap("flight.dock").run(80).drawn("props"), (240, 135)).all()
    assert not around(film.tap("flight.dock").run(60).drawn("props"), (240, 135)).any()


def test_the_last_explosion_plays_out_after_the_outcome_but_a_pause_holds_it(shoot):
    def boom(events):
        film = shoot(
            player(at=(0, 0, 900)), ship("it", CUBE), fixed_camera((0, 0, 250), ORIGIN), events=events
        )
        return destroy(film, "it", "cell").run(10)

    film = boom('(name: OnDestroyed, actions: [Outcome((outcome: Victory, message: Some("Won")))])')
    assert film.sim.one(Mission).outcome is not None
    assert around(film.drawn("sprites"), (240, 135), 10).all()
    assert not film.run(300).drawn("sprites").any()

    film = boom("").tap("system.interface_toggle")
    paused = film.image()
    assert around(film.drawn("sprites"), (240, 135), 10).all()
    assert (film.run(30).image() == paused).all()

"""The camera keeps the ship and its subject in frame, moves smoothly, and obeys a scenario."""

from itertools import pairwise
from math import degrees

import pytest
from pytest import approx

from components.run import TICK_S
from components.trig import angle_between
from components.vec import FORWARD, along, distance, rotate
from engine.render.cameras.chase import FASTEST_PAN_RAD_S
from tests.render.shoot import SIZE, around, fixed_camera
from tests.support import DRIVE, destroy, planet, player, ship

RAIL = (892 / 1280, 194 / 720)


def in_the_clear(pixel):
    """Well inside the picture, and not under the rail."""
    x, y = pixel[0] / SIZE[0], pixel[1] / SIZE[1]
    return 0.15 < x < 0.85 and 0.1 < y < 0.85 and not (x < RAIL[0] and y < RAIL[1])


def pan_rates_dps(cameras):
    ways = [rotate(camera.rotation, FORWARD) for camera in cameras]
    return [degrees(angle_between(a, b)) / TICK_S for a, b in pairwise(ways)]


@pytest.mark.parametrize("piloted", [False, True])
@pytest.mark.parametrize("design", ["block_gunship", "block_line_warship"])
def test_a_target_far_ahead_is_not_hidden_behind_the_hull(shoot, design, piloted):
    film = shoot(player(design), ship("it", "block_hauler", (0, 0, -2500)), piloted=piloted)
    for locked in (False, True):
        if locked:
            film.lock("it", combat=True).run(120)
        own, other = film.scene().props
        assert around(film.drawn("props"), film.pixel("it"), 0).all()
        assert (
            around(film.image(), film.pixel("it"), 6)
            == around(film.image(props=[other]), film.pixel("it"), 6)
        ).all()
        assert own.position == film.of("player").position


@pytest.mark.parametrize("place", [(0, 0, 1500), (900, 0, 0), (0, 1200, 0), (-90, -40, 0)])
def test_the_camera_swings_smoothly_to_frame_a_lock_wherever_it_is(shoot, place):
    film = shoot(player(), ship("it", "block_cutter", place))
    film.lock("it").run(300)
    assert in_the_clear(film.pixel("it"))
    assert all(in_the_clear(camera.project(film.of("player").position)) for camera in film.cameras)
    rates = pan_rates_dps(film.cameras)
    assert max(rates) <= degrees(FASTEST_PAN_RAD_S) + 1.0
    assert max(abs(a - b) for a, b in pairwise(rates)) < 8.0


def test_ship_and_planet_stay_in_frame_through_an_orbit(shoot):
    film = shoot(player(extra="initial_velocity: (140, 0, 0)"), planet("it", 600, (0, 0, -2000)))
    film.tap("flight.autopilot_orbit")
    for _ in range(8):
        film.run(150)
        assert in_the_clear(film.pixel("player")) and in_the_clear(film.pixel("it"))


def test_the_camera_keeps_up_with_a_burn_and_stays_out_of_a_planet(shoot):
    film = shoot(player(), planet("it", 600, (0, 0, 750), mass=1e-3), piloted=True).run(30)
    assert distance(film.cameras[-1].position, (0, 0, 750)) > film.of("it").radius_m
    assert in_the_clear(film.press(DRIVE).run(600).pixel("player"))


def test_the_camera_lingers_on_a_kill(shoot):
    film = shoot(player(), ship("it", "block_wreck_plate", (800, 0, 0))).lock("it").run(240)
    place = film.of("it").position
    destroy(film, "it", *(f"plate_{n}" for n in range(17))).run(120)
    assert not film.sim.find("it") and in_the_clear(film.cameras[-1].project(place))


def test_a_pilot_sees_where_the_aim_points(shoot):
    film = shoot(player(), piloted=True).aim(80, 0, ticks=15).run(20)
    x, y = film.cameras[-1].project(along(film.of("player").position, (0.7177, 0.0, -0.6964), 1e5))
    assert x == approx(SIZE[0] / 2, abs=3) and SIZE[1] * 0.35 < y < SIZE[1] * 0.5


def test_a_frame_between_ticks_is_between_them(shoot):
    film = shoot(
        player(extra="initial_velocity: (0, 0, -600)"), ship("it", "block_cutter", (90, 0, -400))
    ).run(5)
    before, on_screen = film.of("player").position, film.pixel("player")
    film.run()
    for blend in (0.0, 0.5, 1.0):
        scene = film.scene(blend)
        assert scene.props[0].position == approx(along(before, (0, 0, -600), blend * TICK_S))
        assert scene.camera.project(scene.props[0].position) == approx(on_screen, abs=0.01)


def test_a_scenario_blends_to_its_shot_and_gives_the_camera_back(shoot):
    take = fixed_camera((500, 100, 0), (0, 0, 0), "blend: Some((seconds: 1.0, easing: Linear))")
    steps = f"[(after: Some(0.5), actions: [{take}]), (after: Some(2.0), actions: [ReleaseCamera(())])]"
    film = shoot(player(), f'Sequence((key: "s", steps: {steps}))').run(200)
    chase = film.cameras[0].position
    assert distance(film.cameras[60].position, chase) == approx(distance((500, 100, 0), chase) / 2, rel=0.15)
    assert max(pan_rates_dps(film.cameras[:120])) < 200
    assert film.cameras[120].position == approx((500, 100, 0))
    assert film.cameras[120].project((0, 0, 0)) == approx((SIZE[0] / 2, SIZE[1] / 2))
    assert rotate(film.cameras[120].rotation, (1, 0, 0))[1] == approx(0.0)
    assert film.cameras[-1].position == approx(chase)


@pytest.mark.parametrize(
    "shot", ["", fixed_camera((0, 90, 0), (0, 0, 0)), fixed_camera((0, 0, 90), (0, 0, 90))]
)
def test_a_scene_with_no_player_or_an_awkward_shot_still_shows_its_ship(shoot, shot):
    film = shoot(ship("it", "block_cutter"), *filter(None, [shot]))
    assert around(film.drawn("props"), film.pixel("it")).all()

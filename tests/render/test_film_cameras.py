"""The cinematic camera goes to where things happen, the overhead one looks down, and fog binds both."""

from itertools import pairwise

import pytest

from components.run import ticks_in
from components.vec import FORWARD, distance, rotate
from engine import Game
from engine.core.errors import UserError
from engine.render.builder import SceneBuilder
from engine.render.cameras.cinematic import SHORTEST_S
from tests.render.shoot import SIZE, Shoot
from tests.render.test_camera import in_the_clear
from tests.seats.tables import RIVALS, seated
from tests.support import GUNSHIP_PDCS, base_game, game_from_text, planet, player, scenario_text, ship


def film(camera, *objects, game=None, fog=False):
    text = scenario_text(*objects)
    shoot = Shoot(
        game or game_from_text(text.replace("events:", "fog: true, events:", 1) if fog else text), None
    )
    shoot.builder = SceneBuilder(0, camera=camera)
    return shoot.run()


def radius_px(shoot, id):
    body = shoot.of(id)
    return shoot.cameras[-1].span_px(body.position, body.radius_m)


def test_the_cinematic_camera_is_close_to_a_far_kill_and_does_not_flicker():
    shoot = film("cinematic", game=base_game("hunt")).press("flight.main_drive").run(200)
    shoot.release("flight.main_drive").lock("raider", combat=True).fire(*GUNSHIP_PDCS)
    assert radius_px(shoot, "raider") < 0.05 * SIZE[1]
    raider, whole_m = shoot.of("raider"), shoot.of("raider").radius_m
    shoot.until(lambda: shoot.game.seat(0).outcome, 900)
    assert distance(raider.position, shoot.of("player").position) > 800
    for _ in range(3):
        camera = shoot.cameras[-1]
        assert camera.span_px(raider.position, whole_m) > 0.15 * SIZE[1]
        assert in_the_clear(camera.project(raider.position))
        shoot.run(60)
    cuts = [n for n, (a, b) in enumerate(pairwise(shoot.cameras)) if distance(a.position, b.position) > 50]
    assert len(cuts) >= 2 and all(b - a >= ticks_in(SHORTEST_S) - 1 for a, b in pairwise(cuts[:-1]))


@pytest.mark.parametrize("camera", ["cinematic", "overhead"])
def test_two_hulls_that_lie_together_share_the_picture(camera):
    shoot = film(camera, player(), ship("it", "block_cutter", (40, 20, -130))).lock("it").run(300)
    assert in_the_clear(shoot.pixel("player")) and in_the_clear(shoot.pixel("it"))
    assert radius_px(shoot, "it") > 0.08 * SIZE[1]


@pytest.mark.parametrize("place", [(0, 0, -2000), (900, 0, 900), (0, 1200, 0)])
def test_the_overhead_camera_lays_a_lock_across_the_picture(place):
    shoot = film("overhead", player(), ship("it", "block_cutter", place)).lock("it").run(400)
    own, other = shoot.pixel("player"), shoot.pixel("it")
    assert abs(own[0] - other[0]) > SIZE[0] / 2 and abs(own[1] - other[1]) < 10
    assert all(0 < x < SIZE[0] for x in (own[0], other[0]))
    assert all(camera.sees(shoot.of("player").position, 0.0) for camera in shoot.cameras)
    assert place[1] or rotate(shoot.cameras[-1].rotation, FORWARD)[1] < -0.85


@pytest.mark.parametrize("camera", ["cinematic", "overhead"])
def test_no_camera_follows_an_enemy_that_fog_hides(camera):
    cover = planet("cover", 600, (0, 0, -1500), 1e-3)
    places = [(0, 0, -3000), (150, 0, -3400)]
    films = [film(camera, player(), cover, ship("it", at=at, extra='team: "foe"'), fog=True) for at in places]
    assert films[0].run(500).cameras == films[1].run(500).cameras


def test_with_several_seats_the_cinematic_camera_is_a_spectator_and_no_other_is():
    hidden = seated("blue", 1, (0, 0, -3000), "blue")
    objects = (RIVALS[0], hidden, planet("cover", 600, (0, 0, -1500), 1e-3))
    spectator, own = (film(camera, *objects, fog=True).run(500) for camera in ("cinematic", "overhead"))
    assert radius_px(spectator, "blue") > 0.15 * SIZE[1]
    assert any(prop.position == spectator.of("blue").position for prop in spectator.scene().props)
    assert [each.ships[0].name for each in spectator.builder.perceive(spectator.sim).standings] == [
        "red",
        "blue",
    ]
    seen = own.builder.perceive(own.sim)
    assert own.sim.find("blue") in seen.unseen and not seen.standings


def test_an_unknown_camera_names_those_there_are():
    with pytest.raises(UserError, match="no camera 'drone'; choose one of chase, cinematic, overhead"):
        Game("hunt").render(camera="drone")

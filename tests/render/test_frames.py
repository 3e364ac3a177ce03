"""A frame is the same however it is drawn and read back, and whichever frames came before it."""

from dataclasses import replace

import numpy as np
import pytest

from engine import Game
from engine.render.context import open_headless
from engine.render.scene import Pebble, Pebbles, Piece, Prop
from tests.render.shoot import SIZE, changed, fixed_camera
from tests.support import ORIGIN, planet, player, rock, scenario_text, ship

FIELD = [rock(f"r{n}", 3 + 2 * n, (160 * n - 500, 90 * (n % 3), -1500), f"seed: Some({n})") for n in range(7)]


@pytest.mark.parametrize("camera", ["chase", "cinematic", "overhead"])
def test_a_picture_does_not_depend_on_which_ticks_were_drawn(camera):
    leaving = player(extra="initial_velocity: (0, 0, 9000)")
    text = scenario_text(
        leaving, ship("it", at=(0, 0, 14_000)), planet("world", 600, (0, 0, -900), 1e-3), *FIELD
    )
    pictures = []
    for every in (1, 16):
        with Game(ron=text) as game:
            game.render((320, 180), "low", camera=camera)
            for _ in range(16 // every):
                game.step(every)
                image = game.render((320, 180), "low", camera=camera)
        pictures.append(image)
    assert np.array_equal(*pictures)


def test_a_far_planet_looks_the_same_after_it_has_been_near(shoot, draw):
    far = shoot(planet("it", 601, ORIGIN), fixed_camera((0, 0, 5000), ORIGIN)).scene()
    before = draw(far)
    draw(replace(far, camera=replace(far.camera, position=(0.0, 0.0, 1500.0))))
    assert far.planets and np.array_equal(draw(far), before)


def test_a_library_picture_has_a_fresh_inset():
    pictures = []
    for drawn in ((90, 91), (91,)):
        with Game("hunt") as game:
            game.render((320, 180), "low")
            game.press("targeting.combat_stance", "targeting.radar_hold", "flight.main_drive")
            for tick in drawn:
                game.step(tick - game.tick)
                image = game.render((320, 180), "low")
            assert game.view()["me"]["combat_lock"]
        pictures.append(image)
    assert np.array_equal(*pictures)


def test_the_path_for_a_gpu_gives_the_pictures_of_the_path_for_software(monkeypatch):
    open_headless()
    from engine.render import picture

    game, pictures = Game(ron=scenario_text(player(), *FIELD)), []
    game.press("flight.main_drive")
    for software in (True, False):
        monkeypatch.setattr(picture, "is_software", lambda _, answer=software: answer)
        pictures.append(picture.Picture(SIZE, "medium"))
    read = []
    for step in range(5):
        game.step(4)
        for each in pictures:
            each.resize(SIZE if step < 3 else (200, 100))
            each.advance(game.core)
            each.draw(game.core)
            each.start_read()
        if step:
            read.append([each.finish_read() for each in pictures])
    read.append([each.finish_read() for each in pictures])
    assert np.array_equal(read[-1][1], pictures[1].read_raw())
    assert all(np.array_equal(*pair) for pair in read) and not np.array_equal(read[0][1], read[1][1])
    for each in pictures:
        each.release()


@pytest.mark.parametrize("most_shapes", [2048, 2])
def test_pebbles_lie_where_their_models_would_as_props(shoot, draw, monkeypatch, most_shapes):
    monkeypatch.setattr("engine.render.passes.pebbles.MOST_SHAPES", most_shapes)
    film = shoot(*FIELD, fixed_camera((0, 0, 600), ORIGIN))
    for number in range(len(FIELD)):
        film.of(f"r{number}").rotation = (0.5, -0.5, 0.5, 0.5)
    scene = replace(film.scene(), props=[], sky_gain=200.0)
    assert {len(model.triangles) for model in scene.pebbles.models} == {20, 80}
    props = [
        Prop(
            [Piece(model, scale=row[Pebble.SCALE])],
            *(tuple(row[each]) for each in (Pebble.POSITION, Pebble.ROTATION)),
            row[-1],
        )
        for model, row in zip(scene.pebbles.models, scene.pebbles.table.tolist(), strict=True)
    ]
    bare = replace(scene, pebbles=Pebbles())
    instanced, alone = (changed(draw(bare), draw(each)) for each in (scene, replace(bare, props=props)))
    assert instanced.sum() > 400 and (instanced != alone).sum() < 0.03 * instanced.sum()

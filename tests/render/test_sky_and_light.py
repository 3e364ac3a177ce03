from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from components.vec import UP
from engine.render.scene import turn
from tests.render.shoot import around, changed, fixed_camera
from tests.support import block, game_from_file, player, scenario_text, ship, spawn

FACES = {
    (1, 0, 0): (200, 0, 0),
    (-1, 0, 0): (0, 200, 0),
    (0, 1, 0): (0, 0, 200),
    (0, -1, 0): (200, 200, 0),
    (0, 0, -1): (0, 200, 200),
    (0, 0, 1): (200, 0, 200),
}
WALL, FRONT = ship("it", block(3, 3, 1)), fixed_camera((0, 0, 80), (0, 0, 0))


def light(source, at):
    return spawn("light", f"Light({source})", at)


def colour(red, green, blue):
    return f"color: Srgba((red: {red}, green: {green}, blue: {blue}, alpha: 1)), shadows: true"


def mod_with_sky(folder, write, *on_start):
    write(folder / "sky.png")
    (folder / "dome.bundle.ron").write_text('(content: ["dome.content.ron"], resources: ["sky.png"])')
    (folder / "dome.content.ron").write_text(
        scenario_text(*on_start).replace("base/textures/cubemap.png", "self://sky.png")
    )
    return game_from_file(folder)


def write_faces(path):
    Image.fromarray(np.array(list(FACES.values()), np.uint8).repeat(8 * 8, axis=0).reshape(48, 8, 3)).save(
        path
    )


@pytest.mark.parametrize(("way", "shown"), FACES.items())
def test_a_mods_own_sky_is_drawn_face_by_face(shoot, tmp_path, way, shown):
    film = shoot(game=mod_with_sky(tmp_path, write_faces, fixed_camera((0, 0, 0), way)))
    assert (around(film.image(), (240, 135), 10) == shown).all()


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: path.write_bytes(b"not a picture"), "not a PNG, JPEG or WebP"),
        (lambda path: Image.new("RGB", (16, 8)).save(path), "it is 16x8, not six squares"),
        (lambda path: (write_faces(path), path.write_bytes(path.read_bytes()[:60])), "damaged picture"),
        (lambda path: Image.new("1", (2049, 6 * 2049)).save(path), "squares of up to 2048 pixels"),
        (lambda path: None, "no such file"),
    ],
)
def test_an_unreadable_sky_warns_once_and_is_replaced(shoot, tmp_path, capsys, write, cause):
    film = shoot(game=mod_with_sky(tmp_path, write, FRONT))
    assert (film.run(2).image() == shoot(FRONT).image()).all()
    film.run().image()
    (warning,) = [line for line in capsys.readouterr().err.splitlines() if "replaced" in line]
    assert "sky.png" in warning and cause in warning


def test_the_sky_keeps_up_with_a_slow_pan_and_shows_nothing_of_the_frames_before(shoot):
    film = shoot(FRONT)
    start = film.scene().camera

    def panned(pixels):
        return film.image(camera=replace(start, rotation=turn(UP, pixels / start.focal_px)))

    first, *_, last = (panned(step / 4) for step in range(13))
    middle = np.s_[105:165, 210:270]
    gaps = [np.abs(np.roll(first, shift, axis=1) - last)[middle].mean() for shift in range(6)]
    assert np.argmin(gaps) == 3
    panned(50)
    assert (panned(3) == last).all()


def test_a_scenario_swaps_and_dims_the_sky(shoot):
    stock = shoot(FRONT, preset="low").image()
    other = shoot(FRONT, 'SetSkybox((cubemap: "base/textures/cubemap_alt.png"))', preset="low").image()
    dim = shoot(
        FRONT, 'SetSkybox((cubemap: "base/textures/cubemap.png", brightness: Some(250)))', preset="low"
    ).image()
    assert changed(stock, other).mean() > 0.3
    assert dim.mean() == pytest.approx(stock.mean() / 2, rel=0.1)


@pytest.mark.parametrize(
    "source",
    [
        f"Directional(illuminance: 11000, {colour(1, 0, 0)})",
        f"Point(intensity: 1e7, range: 300, radius: 1, {colour(1, 0, 0)})",
    ],
)
def test_a_scenarios_light_colours_what_it_faces(shoot, source):
    red, green, _ = around(shoot(WALL, FRONT, light(source, (0, 0, 60))).image(), (240, 135), 30).mean(
        axis=(0, 1)
    )
    assert red > 1.8 * green


def test_a_hull_can_be_made_out_with_no_light_or_against_the_sun(shoot):
    behind = light(
        f"Directional(illuminance: 11000, {colour(1, 1, 1)}, aim: Some((0, 0, 0)))", (300, 300, -900)
    )
    for lights in ([], [behind]):
        assert around(shoot(WALL, FRONT, *lights).image(), (240, 135), 30).mean() > 55


def test_the_players_ship_shades_itself_except_at_the_low_preset(shoot):
    sun = light(f"Directional(illuminance: 11000, {colour(1, 1, 1)}, aim: Some((0, 0, 0)))", (-900, 400, 0))
    for preset, shaded in (("low", False), ("medium", True), ("high", True)):
        film = shoot(player(), sun, preset=preset)
        darkening = (film.image(shadowed=None) - film.image()).max(axis=2)
        assert ((darkening > 30).sum() > 100) == shaded
        assert (darkening > 30).sum() < 0.3 * film.drawn("props").sum()

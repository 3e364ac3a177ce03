"""The HUD, judged by the pixels that it draws."""

import numpy as np
import pytest

from components.ship import Hull
from engine.core.inputs import KeyTap
from engine.render.hud.style import AMBER, GREEN, RED
from tests.perception.scenes import AHEAD, ENEMY, FRAIL, nose_to_nose
from tests.support import DRIVE, GUNSHIP_PDCS, Play, base_game, player, scene, ship

FOE = ship("foe", at=AHEAD, extra=ENEMY)
INSET = (slice(270, 315), slice(510, 620))
"""Rows and columns inside the target inset of a 640x360 picture."""
SHIP_PANEL = (slice(310, 345), slice(15, 135))
UNRULY = "W" * 500 + " \\u{1b}[31m \\u{202e} 漢字 😀 مرحبا e\\u{301}\\n" * 400


def inked(image, colour):
    """Where the picture is close to a colour."""
    return np.abs(image - np.array(colour[:3]) * 255).max(axis=2) < 45


def box_of(mask):
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


@pytest.mark.parametrize("size", [(640, 360), (853, 361), (640, 800)])
def test_the_reticle_is_centred_where_the_camera_projects_the_target(film, size):
    shot = film(scene(player(), FOE), size).lock("foe", combat=True).run(30)
    red = inked(shot.image(), RED)
    x, y = shot.scene.camera.project(shot.of("foe").position)
    reach = round(shot.scene.camera.span_px(shot.of("foe").position, shot.of("foe", Hull).arm_m)) + 6
    left, top, right, bottom = box_of(red[int(y) - reach : int(y) + reach, int(x) - reach : int(x) + reach])
    assert right - left > 16
    assert (int(x) - reach + (left + right) / 2, int(y) - reach + (top + bottom) / 2) == pytest.approx(
        (x, y), abs=1.0
    )


def test_one_key_hides_everything_and_brings_it_back(film):
    shot = film(Play(base_game("hunt"))).lock("raider", combat=True).press(DRIVE).run(30)
    assert shot.hud_pixels().sum() > 10_000
    assert not shot.tap("system.hud_cinematic").hud_pixels().any()
    assert shot.tap("system.hud_cinematic").hud_pixels().sum() > 10_000


def test_a_pause_dims_the_picture_and_says_so_even_with_the_hud_hidden(film):
    shot = film(scene(player())).tap("system.hud_cinematic")
    shot.pending.append(KeyTap("Escape"))
    paused, bare = shot.run().image(), shot.bare_image()
    assert paused[220:].mean() < 0.7 * bare[220:].mean()
    assert (paused[114:136, 290:350].min(axis=2) > 150).sum() > 40


def test_a_scene_clears_the_instruments_until_it_is_skipped(film):
    shot = film(Play(base_game("overdue"))).run(450)
    assert not shot.hud_pixels()[SHIP_PANEL].any()
    shot.pending.append(KeyTap("Enter"))
    assert shot.run(30).hud_pixels()[SHIP_PANEL].mean() > 0.9


@pytest.mark.parametrize(("verdict", "colour"), [("Victory", GREEN), ("Defeat", RED)])
def test_the_outcome_is_whole_on_the_tick_it_is_declared(film, verdict, colour):
    shot = film(scene(player(), events=f"(name: OnUpdate, actions: [Outcome((outcome: {verdict}))])"))
    assert inked(shot.image(), colour)[280:330, 200:440].sum() > 300


def test_the_inset_holds_a_kill_for_two_seconds_but_not_a_cleared_lock(film):
    def inset_shows():
        return shot.hud_pixels()[INSET].mean() > 0.5

    foe = ship("foe", FRAIL, (0.0, 0.0, -600.0), extra=ENEMY)
    shot = film(scene(player(), foe))
    assert not inset_shows()
    shot.lock("foe", combat=True)
    assert inset_shows()
    shot.tap("targeting.radar_clear")
    assert not inset_shows()
    shot.lock("foe", combat=True).fire(*GUNSHIP_PDCS).until(lambda: not shot.sim.find("foe"), 400)
    shot.run(115)
    assert inset_shows()
    shot.run(10)
    assert not inset_shows()


def test_an_arrow_at_the_edge_points_to_a_threat_that_is_out_of_view(film):
    def red_columns(x):
        shot = film(scene(player(), ship("foe", at=(x, 0.0, 500.0), extra=ENEMY)))
        return np.nonzero(inked(shot.image(), RED) & shot.hud_pixels())[1]

    assert red_columns(3000.0).min() > 480 and red_columns(-3000.0).max() < 160


def test_the_port_crosses_go_green_within_the_gates_and_are_gone_beyond_80_m(film):
    def green(gap_m):
        shot = film(nose_to_nose(gap_m), (1280, 720)).run(60)
        return (inked(shot.image(), GREEN) & shot.hud_pixels())[:600].sum()

    assert green(5.0) > 50 and green(100.0) == 0


@pytest.mark.parametrize(
    ("action", "box"),
    [
        ('Objective((id: "a", message: "{0}"))', (458, 12, 628, 102)),
        ('NarrativeCue((speaker: "{0}", text: "{0}"))', (12, 105, 202, 186)),
        ('HudReadout((slot: "a", variable: "a", label: Some("{0}")))', (458, 12, 628, 28)),
        ('Outcome((outcome: Victory, message: Some("{0}")))', (144, 248, 496, 348)),
    ],
)
def test_any_text_stays_in_its_box(film, action, box):
    shot = film(scene('VariableSet((key: "a", expression: "1"))', action.format(UNRULY))).run(30)
    left, top, right, bottom = box_of(shot.hud_pixels())
    assert box[0] <= left and box[1] <= top and right <= box[2] and bottom <= box[3]
    assert (shot.image()[top:bottom, left:right].min(axis=2) > 120).sum() > 20


def test_no_panel_lies_under_the_rail(film):
    talk = (f'NarrativeCue((speaker: "{UNRULY}", text: "{UNRULY}"))' for _ in range(3))
    goals = (f'Objective((id: "{n}", message: "{UNRULY}"))' for n in range(9))
    title = f'CinematicTitle((corner: TopLeft, location: "{UNRULY}", date: "", note: "", seconds: 9))'
    shot = film(scene(player(), *talk, *goals, title)).run(60)
    assert not shot.hud_pixels()[10:97, 12:446].any()
    assert inked(shot.image(), AMBER)[:, 446:].any()


def test_text_is_drawn_right_after_the_atlas_has_filled_with_other_glyphs(film, small_picture):
    plain = 'Objective((id: "a", message: "Hold the line"))'
    before = film(scene(plain)).image()
    atlas = small_picture._hud._painter._atlas
    from engine.media.glyphs import Font

    for size_px in (150, 151):
        atlas.cells([(Font(size_px), "".join(map(chr, range(33, 90))))])
    assert np.array_equal(film(scene(plain)).image(), before)


def test_drawing_the_hud_leaves_the_state_alone(film):
    def fight(play):
        return play.lock("raider", combat=True).fire(*GUNSHIP_PDCS).run(20)

    shot = fight(film(Play(base_game("hunt"))))
    shot.image()
    assert shot.run(20).game.state_hash == fight(Play(base_game("hunt")).run()).run(20).game.state_hash

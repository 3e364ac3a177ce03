"""Where the HUD puts things, and how it words and cuts them. None of this draws."""

from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.media.glyphs import cells
from engine.perception import perceive, spectate
from engine.perception.figures import distance_text, percent_text
from engine.render.hud.frame import Frame
from engine.render.hud.layout import lay_out
from engine.render.hud.text import capitals, fit, wrap
from engine.render.hud_memory import Memory
from engine.render.scene import Camera
from tests.arenas.test_arenas import at_rest, beat
from tests.perception.scenes import AHEAD, ENEMY
from tests.support import RADAR, STANCE, Play, base_game, planet, player, rock, scene, ship


def laid_out(play, size=(1280, 720), eye=(0.0, 40.0, 200.0)):
    readout, memory = perceive(play.sim, 0), Memory()
    frame = Frame(Camera(eye, size=size), 0.0, rail=True)
    memory.advance(readout)
    lay_out(frame, readout, memory)
    return frame


def words(frame):
    return [text for sheet in (frame.marks, frame.panels) for _, text in sheet.texts]


def test_labels_keep_apart_in_a_field_of_a_hundred_marked_rocks():
    dice = Random(1)
    rocks = (rock(f"r{n}", 4, (*(dice.uniform(-700, 700) for _ in "xy"), -2000.0)) for n in range(100))
    marks = (f'ObjectiveMarkerAttach((target_id: "r{n}", label: "ORE {n}"))' for n in range(100))
    frame = laid_out(scene(player(), *rocks, *marks))
    labels = frame.labels.placed
    assert 6 <= len(labels) <= 12
    assert not any(a.overlaps(b) for a, b in combinations([*labels, *frame.furniture], 2))


@pytest.mark.parametrize("corner", ["TopLeft", "TopRight", "BottomLeft", "BottomRight"])
def test_a_crowded_hud_has_no_panel_on_another_or_off_the_screen(corner):
    long = "word " * 200
    play = scene(
        player("block_line_warship"),
        ship("foe", at=AHEAD, extra=ENEMY),
        *(f'NarrativeCue((speaker: "Base", text: "{long}"))' for _ in range(3)),
        *(f'Objective((id: "{n}", message: "{long}"))' for n in range(20)),
        *(
            f'HintEmphasisSet((verb: "{verb}"))'
            for verb in ("STOP", "GOTO", "ORBIT", "CANCEL", "DOCK", "COMPONENT")
        ),
        f'CinematicTitle((corner: {corner}, location: "{long}", date: "Now", note: "{long}", seconds: 9))',
    )
    play.lock("foe", combat=True)
    for size in ((1280, 720), (3840, 2160), (2560, 1080), (1024, 768), (500, 900), (640, 360)):
        frame = laid_out(play, size)
        assert len(frame.furniture) > 6 and any(text.endswith(" MORE") for text in words(frame)), size
        assert not any(a.overlaps(b) for a, b in combinations(frame.furniture, 2)), size
        assert all(frame.screen.holds(box[:2]) and frame.screen.holds(box[2:]) for box in frame.furniture), (
            size
        )


def test_the_hud_names_a_ship_only_after_the_lock():
    play = Play(base_game("hunt")).press(STANCE, RADAR).run(40)
    assert "hostile #2" in words(laid_out(play, eye=(0.0, 0.0, 200.0))) and "Raider" not in words(
        laid_out(play)
    )
    assert "Raider" in words(laid_out(play.run(30)))


def test_the_gravity_pointer_stays_in_view_when_the_pull_points_off_the_screen():
    play = scene(player(), planet("moon", 600, (0.0, -2000.0, 0.0))).run()
    assert Camera((0.0, 40.0, 200.0)).project((0.0, -100.0, 0.0))[1] > 720.0
    assert "10.0 m/s²" in words(laid_out(play))


def test_key_chips_are_for_what_is_usable_now():
    play = scene(player(), ship("foe", at=AHEAD))
    assert {"GOTO", "STOP", "CANCEL"}.isdisjoint(words(laid_out(play)))
    assert "GOTO" in words(laid_out(play.lock("foe")))


@pytest.mark.parametrize("size", [(16, 16), (2, 2), (4000, 20)])
def test_a_camera_inside_the_target_and_a_tiny_picture_give_finite_shapes(size):
    play = scene(player(), ship("foe", at=AHEAD, extra=ENEMY)).lock("foe", combat=True).run(100)
    for eye in (play.of("foe").position, play.of("player").position):
        frame = laid_out(play, size, eye)
        rows = frame.marks.rows + frame.panels.rows
        assert rows and all(abs(value) < 1e6 for row in rows for value in row)


@given(st.text(), st.integers(0, 30), st.integers(0, 4))
def test_cut_text_takes_no_more_cells_than_it_was_given(text, columns, rows):
    lines = wrap(text, columns, rows)
    assert len(lines) <= rows
    for line in (*lines, fit(text, columns), capitals(text, columns)):
        assert len(cells(line)) <= columns and line.isprintable()


def test_text_that_fits_is_whole_and_text_that_is_cut_says_so():
    assert wrap("one two three\nfour", 9, 3) == ("one two", "three", "four")
    assert wrap("one two three four", 9, 1) == ("one two…",)
    assert (fit("Raider", 6), fit("Raiders", 6)) == ("Raider", "Raide…")


def test_figures_never_round_to_a_lie():
    assert [percent_text(share) for share in (1.0, 0.999, 0.001, 0.0)] == ["100%", "99%", "1%", "0%"]
    assert [distance_text(m) for m in (999.4, 999.6, 12_340.0)] == ["999 m", "1.00 km", "12.3 km"]


def test_a_refused_key_is_explained_for_three_seconds():
    play, memory = scene(player()), Memory()

    def shown(ticks):
        for _ in range(ticks):
            memory.advance(perceive(play.run().sim, 0))
        frame = Frame(Camera((0.0, 40.0, 200.0), size=(1280, 720)), 0.0, rail=True)
        lay_out(frame, perceive(play.sim, 0), memory)
        return words(frame)

    assert "no travel lock" not in shown(1)
    play.press("flight.rcs_modifier", "flight.autopilot_stop")
    assert {"MATCH", "no travel lock"} <= set(shown(170))
    assert "no travel lock" not in shown(20)


@pytest.mark.parametrize(("known", "at_us"), [(True, True), (True, False), (False, True)])
def test_a_railgun_is_warned_of_while_a_known_ship_that_has_locked_us_charges_it(known, at_us):
    game = at_rest("duel", red=(0, 3000, 0), blue=(0, 3000, 1500))
    game.step(5)
    for seat, locks in enumerate((known, at_us)):
        if locks:
            game.order("lock", seat=seat, target=game.view(seat)["contacts"][0]["id"], slot="combat")
    game.order("stance", seat=1)
    game.step(90)
    play = Play(game.core)
    assert "RAILGUN CHARGING" not in words(laid_out(play))
    game.order("fire", seat=1, mounts=["railgun"])
    game.step(10)
    assert ("RAILGUN CHARGING" in words(laid_out(play))) == (known and at_us)


def test_a_spectators_bar_counts_the_ships_that_a_seat_has_lost():
    game, memory = at_rest("fleet"), Memory()
    memory.advance(spectate(game.core.sim))
    beat(game, "blue_lancer")
    game.step(90)
    seen, frame = spectate(game.core.sim), Frame(Camera((0.0, 40.0, 200.0), size=(1280, 720)), 0.0, rail=True)
    memory.advance(seen)
    lay_out(frame, seen, memory)
    assert {"3 ships", "100%", "2 ships", "66%"} <= set(words(frame))

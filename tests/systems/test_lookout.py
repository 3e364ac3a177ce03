"""The autopilot never flies into the ground: it arrives unharmed, or gives the reason why not."""

from typing import get_args, get_type_hints

import pytest

from components.flight import Autopilot, BreakOff, Course, Handling, Manoeuvre
from components.vec import FORWARD, ZERO, distance, length
from content.catalog import load_catalog
from engine.protocol.view import BrokeOff
from systems.flight.courses import engage, engage_orbit
from tests.hud.test_layout import laid_out, words
from tests.support import Play, beacon, destroy, planet, player, rock, scene, ship, spawn
from tests.systems.descents import ERRANDS, Descent, begin, damage, draw, draw_field, escapes, fly
from tests.text.typist import Typist

STOCK = [
    design
    for design in load_catalog(installed=False).ships
    if (handling := scene(player(design)).of("player", Handling)).steerable and handling.thrusters
]
BEHIND = (beacon("mark", (0, 0, -14000)), planet("world", 600, (0, 0, -7000)))


def at_rest(design, errand, range_m, rcs=True, mark=ZERO):
    return Descent(design, errand, rcs, 600, 40000, range_m, ZERO, FORWARD, mark)


@pytest.mark.parametrize("design", STOCK)
@pytest.mark.parametrize("errand", ERRANDS)
def test_every_flight_arrives_unharmed_or_ends_while_the_pilot_can_still_escape(design, errand):
    for seed in range(2):
        play = begin(case := draw(seed, design, errand))
        ending, reason = fly(play), play.of("player", Autopilot).broke_off
        assert ending in ("arrived", "refused", "broken off"), case
        assert (reason is None) == (ending == "arrived"), case
        if reason:
            # Only a ship that was lost before the key was pressed may fail to get away.
            assert escapes(play) != ((ending, reason) == ("refused", BreakOff.TOO_LATE)), case


@pytest.mark.parametrize(
    ("seed", "design", "errand"),
    [
        (7, "block_frame_tender", "stop"),
        (16, "block_picket", "stop"),
        (17, "block_line_warship", "satellite"),
        (54, "block_gunship", "orbit"),
        (46, "block_frame_tender", "satellite"),
    ],
)
def test_a_stop_deep_in_a_well_a_near_miss_and_a_weak_chase_all_complete(seed, design, errand):
    assert fly(begin(draw(seed, design, errand))) == "arrived"


@pytest.mark.parametrize("design", ["block_gunship", "block_line_warship", "block_frame_tender"])
def test_every_flight_through_a_field_of_rocks_arrives_unharmed(design):
    assert fly(begin(case := draw_field(0, design))) == "arrived", case


@pytest.mark.parametrize("design", STOCK)
def test_goto_at_a_planet_ends_in_orbit_however_weak_the_ship(design):
    play = begin(at_rest(design, "planet", 7000, rcs=False))
    assert fly(play) == "arrived"
    assert play.heard("OnGotoComplete") == ["planet"]


def test_goto_at_a_planet_from_just_above_the_park_point():
    assert fly(begin(at_rest("block_gunship", "planet", 1400))) == "arrived"


@pytest.mark.parametrize("ring_m", [1800, 3000])
def test_goto_completes_beside_a_ship_in_orbit(ring_m):
    play = begin(at_rest("block_gunship", "satellite", 8000, mark=(0, 0, ring_m)))
    assert fly(play) == "arrived"
    assert distance(play.of("player").velocity, play.of("satellite").velocity) < 2
    assert play.heard("OnGotoComplete") == ["satellite"]


@pytest.mark.parametrize(
    "ground",
    [
        spawn("world", "Planet((radius: 600, planet_type: BarrenRock, seed: 1))", (0, 0, -7000)),
        rock("world", 300, (0, 0, -7000), "mass: 5000.0"),
    ],
)
def test_a_planet_without_a_well_and_a_rock_with_one_are_ground(ground):
    play = scene(player(extra="initial_velocity: (0, 0, -300)"), BEHIND[0], ground).run()
    engage(play.sim, play.game.seat(0).ship, Course(Manoeuvre.GOTO, play.sim.find("mark")))
    assert fly(play) == "arrived"


def test_a_ship_too_weak_to_hover_gives_up_on_a_place_deep_in_the_well():
    play = begin(at_rest("block_frame_tender", "beyond", 5000, rcs=False, mark=(0, 0, 900)))
    assert fly(play) == "broken off"
    assert not damage(play.run(3600))


def test_a_drive_lost_in_the_dive_is_allowed_for():
    play = begin(at_rest("block_cutter", "planet", 7000)).run(500)
    assert fly(destroy(play, "player", "drive_port")) == "arrived"


def test_an_orbit_of_a_small_body_leaves_room_for_a_long_ship():
    play = begin(Descent("block_line_warship", "orbit", True, 100, 1000, 230, (65, 0, 0), (1, 0, 0), ZERO))
    assert fly(play) == "arrived"
    assert (
        length(play.run(1200).of("player").position) > play.of("planet").radius_m + play.of("player").radius_m
    )


def test_every_front_gives_the_reason():
    diving = "capabilities: (rcs_enabled: false), initial_velocity: (0, 0, -200)"
    typist = Typist.at(player("block_frame_tender", extra=diving), planet("world", 600, (0, 0, -3000)))
    play, reason = Play(typist.game), BreakOff.TOO_LATE.words
    block = typist.do("wait 1", "orbit", "wait 30")
    assert f"autopilot off: {reason}" in " ".join(" ".join(block.above).split())
    assert f"drive off, autopilot off: {reason}" in block.words
    assert reason in words(laid_out(play))
    told = {"reason": "TooLate", "message": reason}
    assert play.seen()["autopilot"] == {"engaged": None, "completed": None, "broke_off": told}


@pytest.mark.parametrize("rcs", [True, False])
def test_the_autopilot_takes_off_from_the_ground(rcs):
    play = begin(Descent("block_gunship", "stop", rcs, 500, 9000, 580, ZERO, (0, 0, 1), ZERO))
    play.tap("flight.autopilot_off").run(900)
    assert length(play.of("player").velocity) < 1
    engage_orbit(play.sim, play.game.seat(0).ship, play.sim.find("planet"))
    assert fly(play) == "arrived"


def test_an_ai_pilot_that_idles_in_a_well_keeps_off_the_ground():
    idler = ship("idler", "block_workship", (0, 0, 1000), controller="AI(())")
    play = scene(idler, planet("world", 600, ZERO))
    floor_m = play.of("world").radius_m + play.of("idler").radius_m
    assert min(length(play.run(10).of("idler").position) for _ in range(500)) > floor_m


def test_the_views_type_has_every_reason():
    assert set(get_args(get_type_hints(BrokeOff)["reason"])) == set(BreakOff)

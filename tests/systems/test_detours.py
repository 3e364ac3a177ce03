"""A Goto goes round rocks and planets, whoever gave it."""

import pytest

from components.flight import Autopilot, BreakOff
from components.ship import Hull
from components.vec import ZERO, distance
from engine.core.inputs import Give
from engine.perception import perceive
from tests.support import Play, beacon, game_from_text, planet, player, rock, scenario_text, scene, ship
from tests.systems.descents import damage, fly
from tests.text.typist import Typist

GOAL = (0.0, 0.0, -4000.0)
BOULDER = rock("boulder", 60, (0, 0, -2000))


def goto(play, **where):
    (answer,) = play.game.step([Give({"do": "goto", **where})])
    assert not answer.refused, answer
    return play


@pytest.mark.parametrize(
    ("between", "goal"), [(BOULDER, GOAL), (planet("world", 600, (0, 0, -7000)), (0.0, 0.0, -14000.0))]
)
def test_goto_parks_on_a_point_dead_behind_a_body(between, goal):
    play = goto(scene(player(), between).run(), point=goal)
    assert fly(play) == "arrived"
    assert distance(play.of("player").position, goal) < play.of("player", Hull).arm_m + 45


@pytest.mark.parametrize(
    ("controller", "script"),
    [
        ("None", [f'MoveShipTo((order: "go", ship: "boat", position: {GOAL}))']),
        (f"AI((patrol: [{GOAL}, (0, 0, 0)]))", []),
    ],
)
def test_a_scripted_move_and_a_patrol_go_round_too(controller, script):
    play = scene(ship("boat", controller=controller), BOULDER, *script)
    boat, boulder, gaps = play.of("boat"), play.of("boulder"), []
    while distance(boat.position, GOAL) > 900 and play.tick < 3600:
        gaps.append(distance(play.run(10).of("boat").position, boulder.position))
    assert distance(boat.position, GOAL) <= 900
    assert min(gaps) > boulder.radius_m + boat.radius_m + 100


def test_a_point_inside_a_rock_is_moved_out_of_it():
    play = goto(scene(player(), BOULDER).run(), point=(0, 0, -2000))
    assert fly(play) == "arrived"
    assert distance(play.of("player").position, (0, 0, -2000)) < play.of("boulder").radius_m + 600


def walls():
    ways = [(x, y, z) for x in (-1, 0, 1) for y in (-1, 0, 1) for z in (-1, 0, 1) if x or y or z]
    return [rock(f"r{n}", 80, tuple(520.0 * each for each in way)) for n, way in enumerate(ways)]


def test_a_scripted_move_with_no_way_round_fails():
    play = scene(ship("boat"), *walls(), f'MoveShipTo((order: "go", ship: "boat", position: {GOAL}))').run(10)
    assert play.heard("OnShipOrderFailed") == ["boat"]
    assert play.of("boat", Autopilot).course is None


def test_a_goto_with_no_way_round_is_refused_and_the_reason_lasts_until_the_next_course():
    play = goto(scene(player(), *walls()).run(), point=GOAL)
    assert play.run(2).of("player", Autopilot).broke_off is BreakOff.IN_THE_WAY
    assert play.run(30).of("player").velocity == ZERO
    for number in range(len(walls())):  # They touch, and would make the wait slow.
        play.sim.retire(play.sim.find(f"r{number}"))
    assert perceive(play.run(900).sim, 0).vessel.broke_off is None
    assert play.of("player").velocity == ZERO
    assert play.seen()["autopilot"]["broke_off"]["reason"] == "InTheWay"
    assert "broke_off" not in play.tap("flight.autopilot_stop").seen()["autopilot"]


def test_a_long_ship_backs_away_from_a_rock_before_it_turns():
    play = scene(player("block_line_warship"), rock("near", 30, (0, 0, -2000))).run()
    play.of("player").position = (play.of("near").radius_m + 40.0, 0.0, -2000.0)
    assert fly(goto(play, point=(-3000, 0, -2000))) == "arrived"
    assert not damage(play)


def test_under_fog_a_rock_bends_the_course_only_once_it_is_sensed():
    faint = rock("faint", 60, (0, 0, -6000), "lock_signature: Some(130.0)")
    text = scenario_text(player(), faint).replace("events:", "fog: true, events:", 1)
    play = goto(Play(game_from_text(text)).run(), point=(0, 0, -9000)).run(120)
    assert play.of("player", Autopilot).course.corner is None
    assert fly(play) == "arrived"


def test_in_words():
    typist = Typist.at(player(), BOULDER, beacon("mark", GOAL))
    typist.do("wait 1", "goto 0 0 -4000", "wait 3000")
    assert any("goto point complete" in line for line in typist.told)
    assert not damage(Play(typist.game))

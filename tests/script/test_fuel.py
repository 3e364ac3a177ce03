"""Fuel, spin at the start, and thrusters that burn for a set time."""

import pytest

from components.flight import Autopilot, Helm
from components.refusals import Reason
from components.trig import DEGREE
from components.vec import ZERO, length
from content.defs.expressions import Query, QueryKind
from systems.script.queries import reading
from tests.orders.scenes import do_now, finish, give, start
from tests.support import ABOUT_FACE, DRIVE, beacon, block, inline, player, scene, section, ship
from tests.text.typist import Typist

KEYED = 'Player((input_mapping: {"aft": [Keyboard(KeyJ)], "fore": [Keyboard(KeyK)]}))'
TWO_WAYS = inline(
    section("core", "light_hull", (0, 0, 0)),
    section("aft", "basic_thruster", (0, 0, 1), patch="(kind: Thruster((magnitude: 0.1)))"),
    section("fore", "basic_thruster", (0, 0, -1), ABOUT_FACE, "(kind: Thruster((magnitude: 0.1)))"),
)
PUSH_MPS2 = 64.0 / 3.0


@pytest.mark.parametrize("do, fields", [("burn", {}), ("rcs", {"direction": "up"})])
def test_the_drive_and_the_jets_give_exactly_the_fuel_and_no_more(do, fields):
    play = scene(player(extra="fuel: 20"))
    start(play, do, ticks=200, **fields)
    assert length(play.run(240).of("player").velocity) == pytest.approx(20.0, abs=0.01)
    assert give(play, do, ticks=1, **fields).reason is Reason.NO_FUEL
    assert length(play.press(DRIVE).run(60).of("player").velocity) == pytest.approx(20.0, abs=0.01)


def test_opposed_thrusters_both_spend_fuel():
    play = scene(ship("player", TWO_WAYS, controller=KEYED, extra="fuel: 100"))
    play.fire("aft", "fore").run(60)
    assert length(play.of("player").velocity) < 1e-6
    assert 60.0 < play.of("player", Helm).fuel_mps < 100.0 - 1.5 * PUSH_MPS2


def test_the_autopilot_lets_go_when_the_fuel_is_spent_and_a_script_can_refill_it():
    refill = '(name: OnUpdate, once: true, filters: [Expression("elapsed > 5")], actions: [%s])'
    events = refill % 'SetFuel((id: "player", fuel: 7))'
    play = scene(player(extra="fuel: 10"), beacon("mark", (0.0, 0.0, -5000.0)), events=events)
    start(play, "goto", target="mark")
    assert play.run(240).of("player", Autopilot).course is None
    assert give(play, "stop").reason is Reason.NO_FUEL
    assert play.run(120).of("player", Helm).fuel_mps == 7.0


def test_a_script_reads_the_fuel_and_the_speed_between_two_ships():
    other = ship("other", at=(500.0, 0.0, 0.0), extra="initial_velocity: (3, 0, -10)")
    play = scene(player(extra="fuel: 12, initial_velocity: (0, 4, -10)"), other).run()
    assert reading(play.sim, Query(QueryKind.FUEL, ("player",))) == 12.0
    assert reading(play.sim, Query(QueryKind.FUEL, ("other",))) is None
    assert reading(play.sim, Query(QueryKind.RELATIVE_SPEED, ("player", "other"))) == 5.0


def test_a_hull_with_no_controller_keeps_its_initial_spin():
    play = scene(player(), ship("hulk", block(1, 1, 2), (500.0, 0.0, 0.0), extra="initial_spin: (0, 12, 0)"))
    assert play.run(120).of("hulk").spin == pytest.approx((0.0, 12.0 * DEGREE, 0.0))
    assert play.of("player").spin == ZERO


def test_each_thruster_burns_for_its_own_ticks():
    play = scene(ship("player", TWO_WAYS, controller=KEYED))
    start(play, "thruster", section="fore", ticks=60)
    finish(play, "thruster", 120, section="aft", ticks=120)
    assert play.run(60).of("player").velocity[2] == pytest.approx(-PUSH_MPS2, abs=0.05)
    start(play, "thruster", section="fore", ticks=600)
    do_now(play, "thruster", section="fore", on=False)
    assert play.run(60).of("player").velocity[2] == pytest.approx(-PUSH_MPS2, abs=0.05)


def test_in_words_a_timed_thruster_spends_the_fuel_that_the_frame_shows():
    typist = Typist.at(ship("player", TWO_WAYS, controller=KEYED, extra="fuel: 50"))
    assert "fuel 50.0 m/s" in typist.do("look").words
    assert "fuel 30.1 m/s" in typist.do("thruster on aft 60", "wait 120").words

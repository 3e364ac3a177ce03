"""Orders for ships that the wires do not fly."""

from random import Random

from components.body import Body
from components.flight import Intent
from components.orders import Progress
from components.refusals import Reason
from components.sensors import Radar
from components.ship import Hull
from components.vec import distance, length
from engine import Game
from systems.sensing.ids import id_for
from systems.sensing.survey import survey
from tests.orders.scenes import ENEMY, do_now, end_of, finish, foggy, give, going, start, wingman
from tests.support import DRIVE, beacon, player, rock, scenario_text, scene, ship

WING = wingman("wing", (400.0, 0.0, 0.0))
BEACON_AT = (300.0, 200.0, -1500.0)


def test_one_seat_brings_three_ships_to_a_beacon_by_orders_across_a_save():
    text = scenario_text(player(), WING, wingman("tail", (-400.0, 0.0, 0.0)), beacon("home", BEACON_AT))
    game, ships = Game(ron=text, seed=3), ["player", "wing", "tail"]
    answers = [game.order("goto", ship, target="home") for ship in ships]
    assert [(each["ship"], each["state"]) for each in answers] == [(ship, "under_way") for ship in ships]
    game.step(Random(14).randrange(1, 400))
    assert len(game.view()["orders"]["under_way"]) == 3
    loaded = Game.from_save(game.save(), ron=text)
    for each in game, loaded:
        each.step(1300 - each.tick)
    assert loaded.state_hash == game.state_hash
    seen = loaded.snapshot()["seats"][0]
    assert sorted((end["ship"], end["state"]) for end in seen["orders"]["ended"]) == sorted(
        (ship, "done") for ship in ships
    )
    sim = loaded.core.sim
    bodies = [sim.of(sim.find(ship), Body) for ship in ships]
    assert all(distance(body.position, BEACON_AT) < 650.0 and length(body.velocity) < 1.0 for body in bodies)


def test_switching_ships_lets_the_keys_go_and_leaves_orders_on():
    play = scene(player(), WING).press(DRIVE).run(5)
    do_now(play, "stance")
    do_now(play, "fly", ship="wing")
    play.run(5)
    left, flown = play.of("player", Intent), play.of("wing", Intent)
    assert (left.drive, left.stance, flown.drive, flown.stance) == (False, True, False, False)
    assert play.press(DRIVE).run().of("wing", Intent).drive
    assert do_now(play, "burn", on=False).ship == "wing"


def test_a_standing_order_is_only_for_an_unflown_ship_and_any_control_ends_it():
    play = scene(player(), WING)
    assert give(play, "hold").reason is Reason.FLOWN
    hold = start(play, "hold", ship="wing")
    do_now(play.run(10), "manual", ship="wing")
    assert end_of(play, hold).reason is Reason.REPLACED
    hold = start(play, "hold", ship="wing")
    do_now(play, "fly", ship="wing")
    assert going(play.run(10)) == ["hold"]
    assert end_of(play.tap("flight.autopilot_off"), hold).reason is Reason.TAKEN_OVER


def test_move_goes_round_a_rock_and_parks():
    play = scene(player(), WING, rock("stone", 40.0, (400.0, 0.0, -900.0)))
    whole = list(play.of("wing", Hull).hp)
    finish(play, "move", 3000, ship="wing", point=[400, 0, -1800])
    assert distance(play.of("wing").position, (400.0, 0.0, -1800.0)) < 100.0
    assert play.of("wing", Hull).hp == whole


def test_attack_waits_for_the_dwell_and_beats_its_target():
    play = scene(player(), WING, ship("foe", at=(400.0, 0.0, -1100.0), extra=ENEMY))
    attack = start(play, "attack", ship="wing", target="foe")
    assert play.until(lambda: play.of("wing", Radar).combat, 100) > 50
    assert end_of(play, attack, 3000).state is Progress.DONE
    assert play.heard("OnDefeated") == ["foe"]
    assert not play.run(2).seen("wing")["weapons_hot"]
    play.until(lambda: length(play.of("wing").velocity) < 1.0, 600)


def test_a_standing_order_obeys_what_is_withheld():
    blind = wingman("wing", (400.0, 0.0, 0.0), extra="capabilities: (lock_enabled: false)")
    play = scene(player(), blind, ship("foe", at=(400.0, 0.0, -900.0), extra=ENEMY))
    assert give(play, "attack", ship="wing", target="foe").reason is Reason.WITHHELD
    start(play, "hold", ship="wing")
    assert not play.run(100).seen("wing")["weapons_hot"]


def test_hold_fires_without_giving_chase():
    play = scene(player(), WING, ship("foe", at=(400.0, 0.0, -900.0), extra=ENEMY))
    whole, post = sum(play.of("foe", Hull).hp), play.of("wing").position
    start(play, "hold", ship="wing")
    play.until(lambda: sum(play.of("foe", Hull).hp) < whole, 400)
    assert distance(play.of("wing").position, post) < 1.0


def test_a_guard_closes_on_its_ward_and_takes_on_a_hostile_only_near_that():
    far = wingman("wing", (2000.0, 0.0, 0.0))
    play = scene(player(), far, ship("foe", at=(4500.0, 0.0, 0.0), extra=ENEMY))
    start(play, "guard", ship="wing", target="player")
    play.until(lambda: play.of("wing").position[0] < 900.0, 1500)
    assert play.of("wing", Radar).combat is None
    play.of("foe").position = (0.0, 0.0, -3000.0)
    play.until(lambda: play.seen("wing")["combat_lock"] == "foe", 100)


def test_an_attacker_does_not_follow_what_the_seat_cannot_sense():
    flights = []
    for hiding_place in (9e5, 0.0, 0.0), (0.0, -9e5, 0.0):
        play = foggy(player(), WING, ship("foe", at=(0.0, 0.0, -5000.0), extra=ENEMY))
        attack = start(play, "attack", ship="wing", target=id_for(play.game.seat(0), play.sim.find("foe")))
        play.run(10).of("foe").position = hiding_place
        survey(play.sim)
        assert end_of(play, attack, 700).reason is Reason.TARGET_LOST
        assert play.seen("wing")["active"] == ["stop"]
        flights.append((play.tick, play.of("wing").position, play.of("wing").rotation))
    assert flights[0] == flights[1]


def test_the_orders_of_a_ship_that_is_lost_are_reported():
    play = scene(player(), WING)
    hold = start(play, "hold", ship="wing")
    play.sim.retire(play.sim.find("wing"))
    assert (end_of(play, hold).reason, going(play.run())) == (Reason.NO_SHIP, [])

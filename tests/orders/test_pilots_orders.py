"""An order does what its keys do, and says how it went."""

import pytest
from pytest import approx

from components.controls import Controls
from components.flight import Autopilot, Helm, Intent
from components.items import HULL_PLATE, RATIONS
from components.orders import Progress
from components.refusals import Reason
from components.sensors import Radar
from components.ship import Cargo, Hull
from components.trig import DEGREE, angle_between
from components.vec import FORWARD, length, rotate, unit
from components.weapons import Weapons
from engine.core.inputs import Button, Give, Key
from systems.orders.status import active_orders
from tests.cargo.scenes import NEW_GAME_HOLD, adrift, drop, ore_rock, tender, warship
from tests.orders.scenes import ENEMY, do_now, end_of, finish, give, going, start, wingman
from tests.support import (
    DRIVE,
    GUNSHIP_PDCS,
    RADAR,
    STANCE,
    beacon,
    inline,
    part_of,
    planet,
    player,
    scene,
    section,
    ship,
)

MARK = beacon("mark", (600.0, 0.0, -1200.0))
FOE = ship("foe", at=(0.0, 0.0, -900.0), extra=ENEMY)


def nose(play, id="player"):
    return rotate(play.of(id).rotation, FORWARD)


def test_a_timed_burn_and_jets_give_the_velocity_that_the_keys_do():
    keyed, ordered = scene(player()), scene(player())
    keyed.press(DRIVE).run(20).release(DRIVE).run(60).press("flight.rcs_modifier")
    keyed.aim(99, 0, 5, "flight.rcs_aim").aim(0, 99, 3, "flight.rcs_aim").release("flight.rcs_modifier").run(
        9
    )
    finish(ordered, "burn", 20, ticks=20)
    ordered.run(60)
    start(ordered, "rcs", direction="right", ticks=5)
    finish(ordered, "rcs", 8, direction="back", ticks=3)
    assert ordered.run(9).of("player").velocity == keyed.of("player").velocity != (0.0, 0.0, 0.0)


def test_a_lock_takes_the_dwell_that_the_key_does_and_turns_nothing():
    keyed, ordered = scene(player(), MARK).look_at("mark"), scene(player(), MARK)
    ticks = keyed.press(RADAR).until(lambda: keyed.of("player", Radar).travel, 200)
    assert finish(ordered, "lock", 200, target="mark").tick == ticks > 45
    assert (ordered.run(30).seen()["travel_lock"], nose(ordered)) == ("mark", FORWARD)
    do_now(ordered, "lock", target="mark")
    do_now(ordered, "unlock")
    assert ordered.seen()["travel_lock"] is None


def test_a_short_search_that_is_put_off_drops_no_lock():
    play = scene(player(), MARK).lock("mark")
    do_now(play, "radar")
    do_now(play.run(3), "radar", on=False)
    assert play.run(3).seen()["travel_lock"] == "mark"


@pytest.mark.parametrize(
    ("fields", "way"),
    [
        ({"target": "mark"}, (1.0, 0.0, -2.0)),
        ({"point": [0, 1e6, -1e6]}, (0.0, 1.0, -1.0)),
        ({"bearing_deg": [-45, 0]}, (-1.0, 0.0, -1.0)),
        ({"direction": "prograde"}, (0.0, -1.0, 0.0)),
        ({"direction": "retrograde"}, (0.0, 1.0, 0.0)),
    ],
)
def test_face_is_done_when_the_nose_is_there(fields, way):
    play = scene(player(extra="initial_velocity: (0.0, -0.5, 0.0)"), MARK)
    finish(play, "face", 300, **fields)
    assert angle_between(nose(play), unit(way)) < 1.2 * DEGREE


def test_a_turn_swings_the_aim_as_the_mouse_does_and_only_the_look_in_a_stance():
    keyed, ordered = scene(player()).aim(1500 * 30 * DEGREE, -1500 * 10 * DEGREE), scene(player())
    do_now(ordered, "turn", right_deg=30, up_deg=10)
    aim = ordered.of("player", Helm).aim
    assert aim == approx(keyed.of("player", Helm).aim)
    do_now(ordered, "stance")
    do_now(ordered, "turn", right_deg=-30)
    assert ordered.run().of("player", Helm).aim == aim != ordered.of("player", Helm).look


def test_goto_needs_no_lock_never_toggles_and_reports_its_end():
    play = scene(player(), MARK)
    first, second = start(play, "goto", target="mark"), start(play, "goto", target="mark")
    assert end_of(play, first).reason is Reason.REPLACED
    assert give(play, "face", target="mark").reason is Reason.AUTOPILOT_STEERING
    assert end_of(play, second, 1500).state is Progress.DONE
    assert play.heard("OnGotoComplete") == ["mark"] and going(play) == []


def test_an_orbit_is_done_on_the_ring_and_goes_on_until_manual():
    play = scene(player(), planet("world", 600.0, (0.0, 0.0, -1800.0))).run()
    finish(play, "orbit", 2500)
    assert active_orders(play.sim, play.sim.find("player")) == ["orbit"]
    do_now(play, "manual")
    assert give(play, "manual").reason is Reason.AUTOPILOT_OFF


def test_a_trigger_waits_for_hot_weapons_and_is_let_go_when_they_cool():
    play, gun = scene(player(), FOE), GUNSHIP_PDCS[0]

    def firing():
        return [mount.part for mount in play.of("player", Weapons).mounts if mount.firing]

    fire = start(play, "fire", mounts=GUNSHIP_PDCS[:2])
    do_now(play.run(20), "cease", mounts=GUNSHIP_PDCS[1:2])
    assert (going(play), firing()) == (["fire"], [])
    finish(play, "lock", 100, target="foe", slot="combat")
    assert end_of(play, fire, 2).state is Progress.DONE
    assert firing() == [part_of(play, "player", gun)]
    do_now(play, "unlock")
    assert play.run(2).of("player", Intent).held == firing() == []


def test_a_section_is_chosen_by_id_once_the_lock_has_settled():
    play = scene(player(), FOE).lock("foe", combat=True)
    assert give(play, "component").reason is Reason.NO_FINE_LOCK
    do_now(play.run(90), "component", section="bridge")
    assert play.run(10).of("player", Radar).fine_part == part_of(play, "foe", "bridge")
    assert give(play, "component", section="galley").reason is Reason.WRONG_TARGET


def test_a_thruster_with_a_button_burns_by_order():
    design = inline(
        section("bridge", "basic_controller", (0, 0, 0)), section("drive", "basic_thruster", (0, 0, 1))
    )
    keyed = 'Player((input_mapping: {"drive": [Keyboard(KeyJ)]}))'
    play = scene(ship("player", design, controller=keyed))
    do_now(play, "thruster", section="drive")
    assert play.run(30).of("player").velocity[2] < -1.0
    finish(play, "stop", 900)


def test_a_ship_docks_trades_repairs_undocks_and_jettisons():
    play = scene(warship(NEW_GAME_HOLD), tender())
    assert give(play, "dock").reason is Reason.NO_PORT
    finish(play, "lock", 100, target="tender")
    do_now(play, "face", direction="port")
    do_now(play, "dock")
    assert give(play, "burn").reason is Reason.NOT_AT_HELM
    do_now(play, "helm")
    assert do_now(play, "buy", item="Rations", count="all").words == "Bought 40 x Rations for 320 credits."
    do_now(play, "sell", item="Rations", count=10)
    do_now(play, "give", item="Rations")
    assert {give(play, "take", item="Rations").reason, give(play, "take_credits").reason} == {
        Reason.UNWILLING
    }
    cargo, hull = play.of("player", Cargo), play.of("player", Hull)
    assert (cargo.items[RATIONS], cargo.credits) == (29, 2000 - 320 + 60)
    hull.hp[part_of(play, "player", "bridge")] -= 30.0
    do_now(play, "repair", section="bridge", plates="all")
    assert cargo.items[HULL_PLATE] == 10
    do_now(play, "undock")
    do_now(play, "jettison", item="Rations", count=2)
    play.until(lambda: adrift(play) == [{RATIONS: 2}], 300)


def test_the_beam_cuts_ore_and_the_intake_turns_to_a_canister():
    play = scene(warship(), ore_rock())
    finish(play, "lock", 100, target="rock")
    do_now(play, "mine")
    play.until(lambda: adrift(play), 900)
    do_now(play, "mine", on=False)
    assert play.run().of("player", Intent).held == []
    play = scene(warship())
    drop(play, {RATIONS: 1}, (30.0, 150.0, 55.0))
    finish(play, "face", 400, direction="intake")
    assert rotate(play.of("player").rotation, (0.0, 1.0, 0.0))[0] > 0.1


@pytest.mark.parametrize(
    ("capability", "order"),
    [
        ("stop", {"do": "stop"}),
        ("goto", {"do": "goto", "target": "mark"}),
        ("orbit", {"do": "orbit"}),
        ("lock", {"do": "lock", "target": "mark"}),
        ("lock", {"do": "radar"}),
        ("rcs", {"do": "rcs", "direction": "up", "ticks": 1}),
        ("dock", {"do": "dock"}),
    ],
)
def test_what_is_withheld_from_the_keys_is_withheld_from_orders(capability, order):
    play = scene(player(extra=f"capabilities: ({capability}_enabled: false)"), MARK)
    assert give(play, **order).reason is Reason.WITHHELD


def test_a_key_takes_its_control_from_an_order():
    play = scene(player(), MARK)
    burn, face = start(play, "burn", ticks=600), start(play, "face", target="mark", track=True)
    assert end_of(play.tap(DRIVE), burn).reason is Reason.TAKEN_OVER
    assert (play.of("player", Intent).drive, going(play)) == (False, ["face"])
    assert end_of(play.aim(5, 0), face).reason is Reason.TAKEN_OVER
    goto = start(play, "goto", target="mark")
    assert going(play.tap("flight.autopilot_orbit")) == ["goto"], "a key that is refused takes nothing"
    assert end_of(play.tap("flight.autopilot_stop"), goto).reason is Reason.TAKEN_OVER


def test_an_order_lets_go_of_a_key_that_would_fight_it():
    play = scene(player(), MARK).press(DRIVE, "camera.free_look").run(30)
    start(play, "stop")
    assert play.run(5).game.seat(0).one(Controls).down == ["AltLeft"]
    assert play.of("player", Autopilot).course


def test_an_order_sees_a_key_that_came_up_earlier_in_its_tick():
    play = scene(player(), MARK).press(STANCE).run()
    _, face = play.game.step([Button(STANCE, down=False), Give({"do": "face", "target": "mark"})])
    assert face.state is Progress.UNDER_WAY and end_of(play, face, 300).state is Progress.DONE
    assert nose(play)[0] > 0.4


def test_keys_held_under_one_seats_screen_do_not_fly_its_ship():
    play = scene(player(), wingman("theirs", (400.0, 0.0, 0.0), seat=1)).tap("system.interface_toggle")
    play.game.step([Key("KeyW")])
    assert not play.run(5).of("player", Intent).drive


def test_a_scene_that_takes_the_controls_breaks_orders_off_and_refuses_more():
    later = "(name: OnStopComplete, actions: [SuspendPlayerControl(())])"
    play = scene(player(), MARK, events=later)
    lock = start(play, "lock", target="mark")
    do_now(play, "stance")
    finish(play, "stop", 5)
    assert end_of(play, lock, 3).reason is give(play, "burn").reason is Reason.SUSPENDED
    assert not play.run().of("player", Intent).stance and length(play.of("player").velocity) == 0.0

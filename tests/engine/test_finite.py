"""No state ever holds NaN or infinity."""

import pytest

from tests.engine.melee import inputs_for, melee
from tests.support import (
    DRIVE,
    GUNSHIP_PDCS,
    ORIGIN,
    beacon,
    destroy,
    planet,
    player,
    rock,
    scene,
    ship,
    spawn,
)
from tools.soak.watch import check_finite, check_reloads

AUTOPILOTS = [f"flight.autopilot_{action}" for action in ("stop", "goto", "orbit")]


def assert_sound(game):
    state = game.encode()
    check_finite(state)
    check_reloads(game, state)


def try_everything(play):
    for wire in (*AUTOPILOTS, DRIVE, "flight.dock"):
        assert_sound(play.tap(wire).aim(0, 0).run(25).game)


@pytest.mark.parametrize("pilot", [1, 2])
def test_a_random_pilot_in_a_melee(pilot):
    game = melee(pilot)
    while game.tick < 900:
        game.step(inputs_for(game.tick, pilot))
        if game.tick % 60 == 0:
            assert_sound(game)


def test_everything_spawned_at_one_point():
    foes = ship("foe", "block_picket", controller="AI(())"), ship("twin")
    play = scene(player(), *foes, rock("a", 3, ORIGIN), rock("b", 3, ORIGIN), planet("world", 20, ORIGIN, 10))
    try_everything(play.press("targeting.combat_stance", "targeting.radar_hold").run(2).fire(*GUNSHIP_PDCS))


def test_a_target_at_the_ships_own_centre():
    play = scene(player(), beacon("mark", ORIGIN))
    play.of("player").position = ORIGIN
    try_everything(play.lock("mark").lock("mark", combat=True).fire(*GUNSHIP_PDCS))


def test_a_pass_through_the_middle_of_a_well():
    play = scene(
        player(extra="initial_velocity: (0, 0, -300)"), spawn("sink", "Anchor((body_radius: 100, mass: 900))")
    )
    play.of("player").position = ORIGIN
    assert play.run().seen()["gravity_well"] == "sink"
    play.of("player").position = ORIGIN
    try_everything(play.tap("flight.autopilot_orbit"))


@pytest.mark.parametrize("lost", [["main_drive"], ["bridge", "control_aft"]])
def test_a_ship_that_has_lost_every_thruster_or_controller(lost):
    play = scene(
        player(), planet("world", 600, (0, 0, -3000)), ship("foe", at=(0, 2500, 0), controller="AI(())")
    )
    try_everything(destroy(destroy(play.lock("world"), "player", *lost), "foe", *lost).aim(1e6, -1e6))

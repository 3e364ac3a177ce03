import pytest

from components.body import Body
from components.events import Cue
from components.items import HULL_PLATE, IRON_ORE, PDC_ROUND, RAIL_SLUG, RATIONS, STONE_ORE, TORPEDO
from components.sensors import Radar
from components.ship import Hull
from components.trig import turn
from components.vec import add, distance, length
from components.weapons import Blast, Blasts, Damage
from systems.cargo.trade import Deal, make_deal
from tests.cargo.scenes import (
    DOOR,
    NEW_GAME_HOLD,
    adrift,
    canister_bodies,
    cues,
    drop,
    gear,
    hold,
    ore_rock,
    warship,
)
from tests.support import RADAR, STANCE, destroy, loose_round, planet, scene

ORE = {IRON_ORE: 7}


def over_door(x, y, z=0.0):
    return add(DOOR, (x, y, z))


def jettison(play, item, count):
    assert make_deal(play.sim, play.sim.find("player"), Deal.JETTISON, item, count) is None


def test_the_snapshot_lists_a_canister_with_its_stacks_in_item_order():
    play = scene(warship())
    serial = drop(play, {RATIONS: 2, HULL_PLATE: 1}, (0.0, 0.0, -500.0), (20.0, 0.0, 0.0))
    stacks = [{"item": "HullPlate", "count": 1}, {"item": "Rations", "count": 2}]
    listed = {"id": serial, "position": [0.0, 0.0, -50.0], "velocity": [2.0, 0.0, 0.0], "stacks": stacks}
    assert play.snapshot()["canisters"] == [listed]


def test_twenty_points_of_damage_destroy_a_canister_with_its_contents():
    play = scene(warship())
    serial = drop(play, ORE, (0.0, 0.0, -500.0))
    for left in (True, False):
        loose_round(play, (0.0, 0.0, -450.0), (0.0, 0.0, -1000.0), 1.0, Damage.KINETIC, 10.0)
        assert play.run(10).sim.exists(serial) is left
    assert not hold(play).items


def test_a_blast_destroys_a_canister():
    play = scene(warship())
    drop(play, ORE, (0.0, 0.0, -2000.0))
    play.sim.one(Blasts).pending.append(Blast((0.0, 100.0, -2000.0), 750.0, 300.0, 0))
    assert not adrift(play.run())


def test_a_canister_falls_in_a_well():
    play = scene(warship(), planet("world", 600.0, (0.0, 0.0, -9000.0)))
    serial = drop(play, ORE, (0.0, 0.0, -7000.0))
    assert play.run(60).sim.of(serial, Body).velocity == pytest.approx((0.0, 0.0, -10.0), abs=0.1)


@pytest.mark.parametrize("start", [(0.0, 40.0, -40.0), (10.0, 135.0, -1000.0)], ids=["hull", "rock"])
def test_a_canister_is_solid(start):
    play = scene(warship(), ore_rock(at=(10.0, 0.0, -1000.0), radius=25.0))
    serial = drop(play, ORE, start, (0.0, -20.0, 0.0))
    assert play.run(150).sim.of(serial, Body).position[1] > 15.0
    assert play.sim.of(serial, Body).velocity[1] > -10.0


def test_a_canister_fits_only_the_travel_lock():
    play = scene(warship())
    serial = drop(play, ORE, (0.0, 0.0, -2900.0))
    radar = play.of("player", Radar)
    play.press(STANCE).run().press(RADAR).run(90).release(STANCE, RADAR).run()
    assert radar.combat is None
    assert play.press(RADAR).run(90).seen()["travel_lock"] == f"canister #{serial}"


@pytest.mark.parametrize(("height_m", "opens"), [(39.0, True), (41.0, False), (-39.0, False)])
def test_the_door_opens_for_a_canister_in_front_and_within_40_m(height_m, opens):
    play = scene(warship())
    serial = drop(play, ORE, over_door(0.0, height_m))
    assert (play.run(71).sim.exists(serial), gear(play).intakes[0].door == 1.0) == (True, False)
    assert gear(play.run()).intakes[0].door == float(opens)
    play.sim.of(serial, Body).position = over_door(0.0, 100.0)
    assert gear(play.run(72)).intakes[0].door == 0.0
    assert cues(play, Cue.INTAKE_DOOR) == 2 * opens


@pytest.mark.parametrize("speed_mps", [10.0, 3000.0])
def test_a_canister_is_taken_at_any_speed_and_does_no_harm(speed_mps):
    play = scene(warship())
    health = list(play.of("player", Hull).hp)
    drop(play, ORE, over_door(2.0, 12.0), (0.0, -speed_mps, 0.0), turn((0.3, 0.5, 0.7)))
    assert hold(play.run(60)).items == ORE
    assert (adrift(play), cues(play, Cue.CANISTER_TAKEN), play.of("player", Hull).hp) == ([], 1, health)


@pytest.mark.parametrize(("height_m", "taken"), [(3.85, True), (3.95, False)])
def test_a_canister_is_taken_when_it_touches_the_zone_and_nothing_pulls_it_in(height_m, taken):
    play = scene(warship())
    drop(play, ORE, over_door(0.0, height_m))
    assert bool(hold(play.run(100)).items) is taken


def test_a_canister_that_lands_beside_the_opening_stays_out():
    play = scene(warship())
    drop(play, ORE, over_door(0.0, 12.0, -16.0), (0.0, -4.0, 0.0))
    assert adrift(play.run(200)) == [ORE]


def test_a_canister_that_does_not_all_fit_stays_out_until_there_is_room():
    play = scene(warship("inventory: {StoneOre: 1304}"))
    drop(play, ORE, over_door(0.0, 6.0), (0.0, -3.0, 0.0))
    assert adrift(play.run(120)) == [ORE]
    hold(play).items[STONE_ORE] -= 1
    assert hold(play.run()).items == {STONE_ORE: 1303, IRON_ORE: 7}


def test_jettisoned_items_leave_the_hold_at_once_and_top_up_the_last_canister():
    play = scene(warship(NEW_GAME_HOLD))
    for item, count in ((TORPEDO, 2), (HULL_PLATE, 7), (PDC_ROUND, 5)):
        jettison(play, item, count)
    assert hold(play).items == {
        HULL_PLATE: 5,
        PDC_ROUND: 5995,
        RAIL_SLUG: 20,
        TORPEDO: 10,
    }
    assert gear(play).intakes[0].queue == [
        {TORPEDO: 1},
        {TORPEDO: 1, HULL_PLATE: 5},
        {HULL_PLATE: 2, PDC_ROUND: 5},
    ]


def test_canisters_leave_in_order_through_the_open_door_as_the_spot_clears():
    play = scene(warship(f"{NEW_GAME_HOLD}, initial_velocity: (0, 0, -50)"))
    jettison(play, RAIL_SLUG, 11)
    assert play.until(lambda: adrift(play), 100) == 72
    first = canister_bodies(play)[0]
    assert first.velocity == pytest.approx((0.0, 3.0, -50.0), abs=1e-3)
    assert first.position == pytest.approx(over_door(0.0, 4.45, -60.0), abs=0.01)
    play.until(lambda: len(adrift(play)) == 2, 300)
    assert distance(first.position, canister_bodies(play)[1].position) == pytest.approx(12.5, abs=0.1)
    assert adrift(play.run(60)) == [{RAIL_SLUG: 10}, {RAIL_SLUG: 1}]
    assert length(play.of("player").velocity) == 50.0


def test_the_queue_is_lost_with_the_intake():
    play = scene(warship(NEW_GAME_HOLD))
    jettison(play, TORPEDO, 12)
    assert not adrift(destroy(play, "player", "cargo_intake").run(100))
    assert (
        make_deal(play.sim, play.sim.find("player"), Deal.JETTISON, RAIL_SLUG, 1) == "no working cargo intake"
    )

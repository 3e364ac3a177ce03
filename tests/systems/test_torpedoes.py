import pytest
from pytest import approx

from components.body import Body
from components.events import Detonated
from components.ship import Hull
from components.vec import distance, length
from components.weapons import Blast, Blasts, Missile, Weapons
from systems.hulls.measure import gap_m
from tests.support import ABOUT_FACE, STANCE, block, inline, player, rock, scene, section, ship

LANCE, SERPENT = "lance_torpedo", "torpedo"
ONE_PDC = inline(
    section("core", "basic_controller", (0, 0, 0)),
    section("pdc", "pdc_kinetic_turret", (0, 0, -0.75), (-0.7071, 0, 0, 0.7071)),
)


def boat(bay):
    return inline(section("bay", bay, (0, 0, -1.5)), section("core", "basic_controller", (0, 0, 0)))


def torpedo(play):
    return next(((body, missile) for _, body, missile in play.sim.query(Body, Missile)), None)


def bursts(play):
    return [each for each in play.events if isinstance(each, Detonated)]


def launched(bay, at=(0, 0, -6000), *others, extra=""):
    play = scene(player(boat(bay)), ship("target", "block_hauler", at, extra=extra), *others)
    play.lock("target", combat=True).tap("section.bay")
    assert play.until(lambda: torpedo(play), 20) == approx(13, abs=1)
    return play


def closing_mps(bay):
    play = launched(bay).run(330)
    body, _ = torpedo(play)
    before = distance(body.position, (0, 0, -6000))
    play.run(540)
    return (before - distance(body.position, (0, 0, -6000))) / 9


def test_check_20_steady_closing_speed():
    lance, serpent = closing_mps(LANCE), closing_mps(SERPENT)
    assert (lance, serpent) == (approx(313, rel=0.07), approx(291, rel=0.07))
    assert lance > serpent


def attacked(bay, defender=ONE_PDC, seed=7):
    attacker = ship("attacker", boat(bay), (0, 0, -4000), ABOUT_FACE, extra="allegiance: Some(Enemy)")
    order = 'ForceTorpedoFire((ship: "attacker", section: "bay", target: "player"))'
    return scene(player(defender), attacker, order, seed=seed)


@pytest.mark.parametrize(("bay", "rounds", "range_m"), [(LANCE, 116, 1140), (SERPENT, 390, 400)])
def test_check_21_one_pdc_stops_a_torpedo(bay, rounds, range_m):
    play = attacked(bay)
    play.until(lambda: bursts(play), 1200)
    assert bursts(play)[0].radius_m == 0
    assert play.snapshot()["tally"]["ammo_spent"] == approx(rounds, rel=0.5)
    assert length(bursts(play)[0].position) == approx(range_m, rel=0.5)


def test_the_players_mounts_do_not_defend_while_weapons_are_raised():
    play = attacked(LANCE, "block_gunship").press(STANCE)
    play.until(lambda: bursts(play), 1200)
    tally = play.snapshot()["tally"]
    assert tally["ammo_spent"] == 0
    assert tally["damage_taken"] > 500


def test_mounts_share_out_the_torpedoes():
    play = attacked(LANCE, "block_gunship")
    bay = play.of("attacker", Weapons).bays[0]
    play.until(lambda: torpedo(play), 30)
    bay.ordered, bay.ordered_target, bay.cooldown_s = True, play.game.seat(0).ship, 0.2
    turrets = play.of("player", Weapons).turrets
    play.until(lambda: len(bursts(play)) == 2, 1200)
    assert play.snapshot()["tally"]["damage_taken"] == 0
    assert not any(turret.defense_target for turret in turrets)


def test_check_22_destroyed_sections_pass_65_percent():
    cells = [ship(f"at_{z}", block(1, 1, 1, "light_hull"), (0, 0, -z)) for z in (100, 120, 140)]
    play = scene(*cells, ship("last", block(1, 1, 2), (0, 0, -160)))
    play.sim.one(Blasts).pending.append(Blast((0.0, 0.0, 0.0), 750.0, 300.0, 0))
    assert play.run().heard("OnDestroyed") == ["at_100", "at_120", "at_140"]
    assert play.of("last", Hull).hp == [approx(200 - 96, abs=1), 200]


@pytest.mark.parametrize("speed", [300, 5000, 30000])
def test_a_fast_torpedo_does_not_skip_its_fuse(speed):
    play = launched(LANCE)
    body, missile = torpedo(play)
    target, hull = play.of("target"), play.of("target", Hull)
    blueprint, intact = play.sim.blueprint(hull.design), Hull(hull.design, list(hull.hp), hull.centre)
    where = Body(target.position)
    body.position, body.velocity, missile.armed = (55.0, 0.0, -5850.0), (0.0, 0.0, -float(speed)), True
    play.until(lambda: bursts(play), 35)
    assert gap_m(where, intact, blueprint, bursts(play)[0].position) == approx(30, abs=1)


@pytest.mark.parametrize("bay", [LANCE, SERPENT])
def test_a_torpedo_runs_down_a_crossing_target(bay):
    play = launched(bay, (0, 0, -3000), extra="initial_velocity: (120, 40, 0)")
    play.until(lambda: bursts(play), 1200)
    assert play.seen("target")["health"]["current"] < 9500


def test_a_torpedo_is_inert_until_clear_of_its_launcher():
    play = launched(LANCE, (0, 0, -250)).run(300)
    assert [each.radius_m for each in bursts(play)] == [0]
    assert play.seen("target")["health"]["current"] == 10380


def test_a_torpedo_whose_target_is_gone_bursts_near_where_it_was():
    play = launched(LANCE, (0, 0, -2000)).run(60)
    play.sim.retire(play.sim.find("target"))
    play.until(lambda: bursts(play), 600)
    assert distance(bursts(play)[0].position, (0, 0, -1986)) == approx(150, abs=5)


def test_a_torpedo_with_no_lock_flies_straight_and_craters_the_rock_it_meets():
    play = (
        scene(player(boat(SERPENT)), rock("stone", 30, (0, 0, -1500))).press(STANCE).run().tap("section.bay")
    )
    mass = play.of("stone").mass
    play.until(lambda: bursts(play), 600)
    assert bursts(play)[0].position[:2] == approx((0, 0), abs=0.01)
    assert (mass - play.run(60).of("stone").mass) / 0.125 == approx(750, abs=400)

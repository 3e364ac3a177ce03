import pytest
from pytest import approx

from components.events import Fired, Struck
from components.ship import Hull
from components.vec import length
from components.weapons import Damage, Rounds, Weapons
from tests.support import (
    GUNSHIP_PDCS,
    STANCE,
    Play,
    block,
    destroy,
    game_from_file,
    inline,
    loose_round,
    part_of,
    planet,
    player,
    scene,
    section,
    ship,
)

PDC = "pdc_forward_port"
STOCKED = "inventory: {PdcRound: 2000}"
RAIL_SHIP = inline(
    section("gun", "railgun_lance", (0, 0, -2)), section("core", "basic_controller", (0, 0, 0))
)


def weapon(play, id=PDC):
    return next(each for each in play.seen()["sections"] if each["id"] == id)["weapon"]


def shoot(play, kind, amount, speed=1000.0, start=(0.0, 0.0, 0.0)):
    loose_round(play, start, (0.0, 0.0, -speed), 2.0, kind, amount)
    return play.run(40)


def row_of_light_cells():
    return scene(ship("row", block(1, 1, 7, "light_hull"), (0, 0, -203)))


@pytest.mark.parametrize(
    ("speed", "left"), [(1000.0, [0, 20, 60, 60, 60, 60, 60]), (2000.0, [0, 0, 0, 40, 60, 60, 60])]
)
def test_check_17_kinetic_goes_on_through_what_it_destroys(speed, left):
    assert shoot(row_of_light_cells(), Damage.KINETIC, 100.0, speed).of("row", Hull).hp == left


def test_check_18_pierce_hits_five_sections_once_each():
    assert shoot(row_of_light_cells(), Damage.PIERCE, 2.0).of("row", Hull).hp == [58] * 5 + [60] * 2


@pytest.mark.parametrize(
    "collider", ["Sphere(radius: 0.5)", "Cylinder(radius: 0.5, height: 1)", "Capsule(radius: 0.5, length: 1)"]
)
@pytest.mark.parametrize(("miss_m", "hp"), [(5.0, 46), (6.0, 50)])
def test_a_round_collider_is_round(collider, miss_m, hp):
    source = f'Inline((base: (id: "ball", health: 50, collider: {collider}), kind: Hull(())))'
    ball = inline(f'(id: "ball", position: (0, 0, 0), rotation: (0.7071, 0, 0, 0.7071), source: {source})')
    start = (miss_m * 0.7071, miss_m * 0.7071, 0.0)
    assert shoot(scene(ship("ball", ball, (0, 0, -200))), Damage.KINETIC, 4.0, start=start).of(
        "ball", Hull
    ).hp == [hp]


def test_a_plate_stops_a_round_before_its_section():
    play = scene(ship("clad", block(1, 1, 1, extra="presentation: (skin: true)"), (0, 0, -200)))
    hp = shoot(play, Damage.KINETIC, 4.0).of("clad", Hull).hp
    assert hp[0] == 200
    assert sorted(hp[1:]) == approx([max(hp[1:]) - 4] + [max(hp[1:])] * 5)


def test_gravity_bends_a_round_and_a_planet_stops_it():
    play = shoot(scene(planet("world", 600, (1500, 0, -300))), Damage.KINETIC, 4.0)
    assert play.sim.one(Rounds).table[3, 0] == approx(4e7 / 1500**2 * 40 / 60, rel=0.05)
    assert not shoot(scene(planet("world", 100, (0, 0, -400))), Damage.PIERCE, 2.0).sim.one(Rounds).table.size


def test_check_16_a_held_pdc_runs_dry_and_reloads():
    play = scene(player(extra=STOCKED)).press(STANCE).run(60).fire(PDC)
    assert play.until(lambda: weapon(play)["ammo"]["rounds"] == 0, 400) == approx(300, abs=3)
    assert play.until(lambda: weapon(play)["ammo"]["rounds"] > 0, 400) == approx(180, abs=3)
    assert play.seen()["cargo"]["items"] == [{"item": "PdcRound", "count": 1800}]
    assert play.run(130).snapshot()["tally"]["ammo_spent"] == 700


def test_with_no_stock_a_weapon_stays_dry():
    play = scene(player()).press(STANCE).run(60).fire(PDC).run(600)
    assert weapon(play)["ammo"]["rounds"] == 0
    assert weapon(play)["reload"]["elapsed"] == 0


def test_a_trigger_pressed_cold_is_ignored_until_pressed_again():
    play = scene(player()).press(STANCE).fire(PDC).run(90)
    assert not weapon(play)["firing"]
    assert weapon(play.release(f"section.{PDC}").run().fire(PDC).run())["firing"]
    assert not weapon(play.release(STANCE).run().press(STANCE).run(5))["firing"]


def test_a_mount_rises_before_it_fires_and_stows_when_idle():
    play = scene(player()).press(STANCE).run().fire(PDC)
    assert play.until(lambda: any(isinstance(each, Fired) for each in play.events), 60) == approx(36, abs=2)
    turret = play.release(STANCE).run(235).of("player", Weapons).turrets[0]
    assert turret.raised == 1
    assert play.run(95) and turret.raised == 0


def test_a_mount_holds_fire_outside_its_arc():
    play = scene(player(), ship("above", "block_hauler", (0, 800, -800))).lock("above", combat=True)
    play.fire(*GUNSHIP_PDCS).run(60)
    assert [weapon(play, id)["ammo"]["rounds"] < 500 for id in GUNSHIP_PDCS] == [True] * 4 + [False] * 2


def test_turrets_lead_a_crossing_target():
    runner = ship("runner", "block_hauler", (-300, 0, -1200), extra="initial_velocity: (150, 0, 0)")
    play = scene(player(extra="initial_velocity: (0, 40, 0)"), runner).lock("runner", combat=True)
    play.fire(PDC).run(30).release(f"section.{PDC}").run(120)
    assert (
        len([each for each in play.events if isinstance(each, Struck)])
        >= play.snapshot()["tally"]["ammo_spent"]
        > 40
    )


def test_check_15_the_gunship_breaks_up_the_derelict(corpus):
    play = Play(game_from_file(corpus / "range.content.ron"))
    play.of("player").position = (920.0, -150.0, -920.0)
    play.look_at("derelict").run(240).lock("derelict", combat=True).fire(*GUNSHIP_PDCS)
    assert play.until(lambda: not play.sim.find("derelict"), 3400) >= 450
    assert play.snapshot()["tally"]["kills"] == ["derelict"]


def rail_shot(target, at=(0, 0, -1000)):
    play = scene(player(RAIL_SHIP), ship("target", target, at)).press(STANCE).run()
    return play.tap("section.gun").run(100)


def test_check_19_the_railgun_rakes_nearest_depth_first():
    hp = rail_shot(block(5, 5, 4)).of("target", Hull).hp
    assert [hp[25 * depth : 25 * depth + 25].count(0) for depth in range(4)] in ([9, 9, 9, 0], [9, 9, 9, 1])
    assert rail_shot(block(3, 1, 4)).heard("OnDestroyed") == ["target"]


def test_the_rake_needs_a_direct_hit():
    assert rail_shot(block(1, 1, 1), at=(8, 0, -1000)).of("target", Hull).hp == [200]


@pytest.mark.parametrize("range_m", [1000, 1083, 1170])
def test_a_slug_does_not_skip_a_plate_on_a_hull_closing_at_5_km_s(range_m):
    clad = block(1, 1, 1, extra="presentation: (skin: true)")
    play = scene(ship("clad", clad, (0, 0, -range_m), extra="initial_velocity: (0, 0, 5000)"))
    loose_round(play, (6.5, 0.0, 0.0), (0.0, 0.0, -15000.0), 1.2, Damage.PIERCE, 300.0, 1800.0, 0.0)
    hp = play.run(10).of("clad", Hull).hp
    assert (hp[0], hp.count(0)) == (200, 1)


def test_the_railgun_recoils_and_going_cold_dumps_its_charge():
    assert rail_shot(block(1, 1, 1)).of("player").velocity == approx((0, 0, 450 / 4))
    play = scene(player(RAIL_SHIP)).press(STANCE).run().tap("section.gun").run(30)
    assert weapon(play, "gun")["charge"] == approx(32 / 60, abs=0.01)
    assert length(play.release(STANCE).run(100).of("player").velocity) == 0


def test_a_held_trigger_lets_go_when_its_section_dies():
    play = destroy(scene(player()).press(STANCE).run(60).fire(PDC).run(10), "player", PDC)
    spent = play.snapshot()["tally"]["ammo_spent"]
    assert play.run(30).release(f"section.{PDC}").run().snapshot()["tally"]["ammo_spent"] == spent
    assert part_of(play, "player", PDC) not in [each.part for each in play.of("player", Weapons).turrets]


@pytest.mark.parametrize(
    ("design", "at", "turned"),
    [
        ("block_hauler", (0, 0, -1600), (0.0, 0.38268343, 0.0, 0.92387953)),
        ("block_hauler", (150, 100, -1850), (0.0, 0.0, 0.0, 1.0)),
        ("block_cutter", (0, 100, -1200), (0.70710678, 0.0, 0.0, 0.70710678)),
    ],
)
def test_held_triggers_break_up_a_drifting_hull_with_the_rounds_that_are_loaded(design, at, turned):
    play = scene(player(), ship("hulk", design, at, turned)).lock("hulk", combat=True).release(STANCE)
    play.run(90).fire(*GUNSHIP_PDCS).until(lambda: not play.sim.find("hulk"), 56 * 60)
    assert play.snapshot()["tally"]["ammo_spent"] < 3000


def test_turrets_stay_on_a_pinned_section_however_many_rounds_are_on_their_way():
    play = scene(player(), ship("hulk", block(5, 5, 1), (0, 0, -1600))).lock("hulk", combat=True).run(90)
    play.tap("targeting.component_next").fire(*GUNSHIP_PDCS).run(60).release(
        *(f"section.{id}" for id in GUNSHIP_PDCS)
    )
    assert play.run(120).of("hulk", Hull).hp.count(0.0) == 1

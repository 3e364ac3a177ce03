import pytest
from pytest import approx

from components.body import Body, Solid
from components.ship import Hull
from components.vec import distance, length
from tests.support import DRIVE, block, inline, momentum, planet, player, rock, scene, section, ship

TOUGH = "(health: Some(1e9))"
DART = inline(*(section(f"cell_{z}", "reinforced_hull", (0, 0, z), patch=TOUGH) for z in range(3)))
WALL = inline(
    *(
        section(f"{x}_{y}", "reinforced_hull", (x, y, 0), patch=TOUGH)
        for x in range(-3, 4)
        for y in range(-3, 4)
    )
)
OBSTACLES = {
    "rock": rock("obstacle", 6, (0, 0, -1000), "invulnerable: true"),
    "planet": planet("obstacle", 25, (0, 0, -1000), 1),
    "hull": ship("obstacle", WALL, (0, 0, -1000)),
}


@pytest.mark.parametrize("obstacle", OBSTACLES)
@pytest.mark.parametrize("start", [0, 29, 58])
def test_at_5_km_s_a_hull_does_not_pass_through(obstacle, start):
    play = scene(
        ship("dart", DART, (0, 0, start), extra="initial_velocity: (0, 0, -5000)"), OBSTACLES[obstacle]
    )
    for _ in range(40):
        offset = [
            a - b for a, b in zip(play.run().of("dart").position, play.of("obstacle").position, strict=True)
        ]
        assert offset[2] > 0 or length((offset[0], offset[1], 0)) > 25
    assert 3e9 - sum(play.of("dart", Hull).hp) == approx(0.01 * 3 * 4995, rel=0.07)


def test_a_stock_ship_does_not_survive_5_km_s():
    play = scene(player(extra="initial_velocity: (0, 0, -5000)"), planet("world", 600, (0, 0, -2000))).run(90)
    assert play.heard("OnDestroyed") == ["player"]


@pytest.mark.parametrize("miss_m", [0, 12, 31])
def test_a_collision_conserves_momentum_and_does_not_bounce(miss_m):
    dart = ship("dart", DART, (miss_m, 3, 0), (0.1, 0.2, 0, 1), extra="initial_velocity: (5, 0, -120)")
    play = scene(dart, ship("wall", WALL, (0, 0, -100), extra="initial_velocity: (0, 2, 10)"))
    linear, angular = momentum(play)
    play.until(lambda: play.of("wall").velocity != (0, 2, 10), 90)
    assert momentum(play)[0] == approx(linear)
    assert distance(momentum(play)[1], angular) < 0.002 * length(angular)
    assert play.run(20).of("dart").velocity[2] < 15


def test_impact_damage_follows_the_formula_and_is_shared():
    play = scene(
        ship("a", block(2, 2, 4), extra="initial_velocity: (0, 0, -205)"),
        ship("b", block(2, 2, 4), (0, 0, -100)),
    )
    play.run(30)
    each = (0.01 * 8 * 200 + 0.000125 * 8 * 200**2 - 2) / 4
    assert play.of("b", Hull).hp == approx([200 - each] * 4 + [200] * 12)
    assert play.of("a").velocity == approx(play.of("b").velocity, abs=0.5)


def test_a_gentle_touch_does_no_harm():
    play = scene(player(extra="initial_velocity: (0, 0, -4.9)"), ship("b", "block_hauler", (0, 0, -110))).run(
        240
    )
    assert length(play.of("b").velocity) > 1
    assert play.of("player", Hull).hp == [
        part.full_hp for part in play.sim.blueprint(play.of("player", Hull).design).parts
    ]


@pytest.mark.parametrize(
    "ground", [planet("ground", 300, (0, -345, 0), 1000), rock("ground", 40, (0, -215, 0), "mass: 500")]
)
def test_a_ship_comes_to_rest_on_the_ground(ground):
    play = scene(ship("slab", block(3, 1, 3)), ground).run(420)
    play.until(lambda: play.of("slab").velocity == (0, 0, 0), 1500)
    resting = play.of("slab").position
    assert play.run(60).of("slab").position == resting
    assert distance(play.of("slab").position, play.of("ground").position) > 0.6 * play.of("ground").radius_m


def test_a_crashed_ship_sleeps_and_can_fly_off():
    play = scene(player(rotation=(0.7071, 0, 0, 0.7071)), planet("ground", 300, (0, -375, 0), 1000)).run()
    play.until(lambda: play.of("player").velocity == (0, 0, 0), 900)
    assert play.run(30).press(DRIVE).run(60).of("player").velocity[1] > 50


def test_a_ship_can_push_another_without_sinking_into_it():
    play = scene(ship("wall", WALL, (0, 2.5, -55)), player()).press(DRIVE).run(200)
    assert play.of("player").position[2] - play.of("wall").position[2] > 55
    assert play.of("wall").velocity[2] < -100


def test_rocks_collide():
    play = scene(rock("a", 10, (0, 0, 0), "initial_velocity: (30, 0, 0)"), rock("b", 20, (200, 0, 0)))
    before = momentum(play)[0]
    assert momentum(play.run(300))[0] == approx(before, rel=0.02, abs=100)
    assert play.of("b").velocity[0] > 1


def test_ships_spawned_at_one_point_come_apart():
    play = scene(player(), ship("twin"), ship("third", "block_cutter")).run(600)
    bodies = [body for _, body, _ in play.sim.query(Body, Solid)]
    assert min(distance(a.position, b.position) for a in bodies for b in bodies if a is not b) > 15
    assert play.snapshot()["tally"]["damage_taken"] == 0

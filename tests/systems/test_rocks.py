import numpy as np
import pytest
from pytest import approx

from components.body import Body
from components.scenery import Rock
from components.weapons import Damage, Rounds
from systems.combat.sight import covered
from systems.physics import rocks
from systems.physics.carving import strike_rock
from systems.physics.pieces import label_pieces
from tests.support import block, loose_round, player, rock, scene, ship


def solid_count(play, id="stone"):
    stone = play.of(id, Rock)
    return int(rocks.window(stone, *rocks.lattice(stone)).sum())


def bore(play, y=0.0, x=0.0):
    """Carves along Z with small craters, as a mining beam might."""
    for z in range(-160, 161, 10):
        strike_rock(play.sim, play.sim.find("stone"), (x, y, float(z)), 10_000.0, joins=False, most_m=20.0)


@pytest.mark.parametrize("seed", range(20))
def test_a_rock_averages_four_times_its_nominal_radius(seed):
    radii = rocks.seeded_radii(seed, 10.0, rocks.survey_directions())
    assert radii.mean() == approx(40, rel=0.03)
    assert 35 <= radii.max() <= rocks.new_rock("rock", seed, 10.0)[1] <= 60


def test_a_rocks_shape_follows_its_seed_or_else_its_id():
    play = scene(
        *(
            rock(id, 30, (n * 1000, 0, 0), seed)
            for n, (id, seed) in enumerate([("a", "seed: 5"), ("b", "seed: 5"), ("c", ""), ("d", "")])
        )
    )
    a, b, c, d = (each["radius"] for each in play.snapshot()["bodies"])
    assert a == b
    assert len({a, c, d}) == 3


def test_each_point_of_damage_removes_125_cubic_metres():
    play = scene(rock("stone", 30, (0, 0, -500)))
    before = solid_count(play)
    loose_round(play, (0.0, 0.0, 0.0), (0.0, 0.0, -15000.0), 1.0, Damage.PIERCE, 300.0, 1800.0, 10.0)
    assert before - solid_count(play.run(5)) == 300
    assert not play.sim.one(Rounds).table.size


def test_a_round_at_any_speed_strikes_a_rock_and_is_marched_only_near_it():
    play = scene(rock("stone", 30, (0, 0, -500)))
    before = solid_count(play)
    loose_round(play, (0.0, 0.0, 0.0), (0.0, 0.0, -1e12), 1.0, Damage.PIERCE, 300.0, 1800.0, 10.0)
    assert before - solid_count(play.run(5)) == 300


def test_check_23_a_rock_wears_away_under_fire():
    play = scene(player(), rock("stone", 30, (0, 0, -800)), 'SetInfiniteAmmo((id: "player", enabled: true))')
    play.lock("stone", combat=True).fire("pdc_forward_port")
    radii = []
    while play.sim.find("stone"):
        radii.append(play.of("stone").radius_m)
        assert play.run(60).tick < 144 * 60 * 1.35
        play.events.clear()
    assert play.tick > 144 * 60 * 0.65
    assert radii == sorted(radii, reverse=True)
    assert play.heard("OnDestroyed") == ["stone"]


def test_rounds_hulls_and_radar_pass_through_a_hole():
    play = scene(
        rock("stone", 30, (0, 0, 0)),
        ship("probe", block(1, 1, 1), (0, 0, 400), extra="initial_velocity: (0, 0, -150)"),
    )
    line = (0.0, 0.0, 300.0), (0.0, 0.0, -300.0)
    assert covered(play.sim, *line)
    bore(play)
    assert not covered(play.run(2).sim, *line)
    loose_round(play, line[0], (0.0, 0.0, -1000.0), 2.0, Damage.KINETIC, 4.0)
    assert play.run(60).sim.one(Rounds).table[2, 0] < -600
    assert play.run(240).of("probe").velocity == (0, 0, -150)


def test_a_piece_cut_free_drifts_off_for_30_seconds():
    play = scene(rock("stone", 12, (0, 0, 0)))
    for x in range(-60, 61, 20):
        bore(play, y=15.0, x=float(x))
    play.run(60)
    [(_, body, chunk)] = [each for each in play.sim.query(Body, Rock) if each[2].nominal_m == 0]
    assert chunk.voxels >= 8
    assert body.velocity[1] > 1.5
    assert len(play.snapshot()["bodies"]) == 2
    assert [each["id"] for each in play.run(1800).snapshot()["bodies"]] == ["stone"]


def test_a_huge_rock_stores_only_what_was_hit():
    play = scene(rock("stone", 1500, (0, 0, -9000)))
    loose_round(play, (0.0, 0.0, 0.0), (0.0, 0.0, -15000.0), 1.0, Damage.PIERCE, 300.0, 1800.0, 10.0)
    assert 1 <= len(play.run(90).of("stone", Rock).bricks) <= 8


def test_no_damage_is_too_much_for_a_huge_rock():
    play = scene(rock("stone", 1000, (0, 0, 0)))
    for x in (-2500.0, 2500.0):
        strike_rock(play.sim, play.sim.find("stone"), (x, 0.0, 0.0), 1e12 if x > 0 else 100.0, joins=False)
    assert [round(crater.radius_m) for crater in play.run(60).of("stone", Rock).craters] == [15, 320]


def test_an_invulnerable_rock_is_not_carved():
    play = scene(rock("stone", 10, (0, 0, 0), "invulnerable: true"))
    bore(play)
    assert play.run(60).of("stone", Rock).revision == 0


def test_pieces_are_those_that_a_flood_fill_finds():
    solid = np.random.default_rng(1).random((9, 10, 11)) < 0.33
    left, expected = set(zip(*np.nonzero(solid), strict=True)), set()
    while left:
        piece = [left.pop()]
        for at in piece:
            near = {
                tuple(np.add(at, step)) for step in (*np.eye(3, dtype=int), *-np.eye(3, dtype=int))
            } & left
            left -= near
            piece += near
        expected.add(frozenset(int(np.ravel_multi_index(at, solid.shape)) for at in piece))
    voxels, labels = label_pieces(solid)
    assert {frozenset(voxels[labels == label].tolist()) for label in set(labels.tolist())} == expected

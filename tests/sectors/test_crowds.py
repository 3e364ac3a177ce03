"""The short cuts that make hundreds of bodies cheap give what the long way gives."""

from itertools import combinations

import pytest

from components.body import Body, Free, Identity, Solid
from components.rng import Rng
from components.run import TICK_S
from components.scenery import Well
from components.vec import ZERO, along, distance, nearest_on_segment, scale, sphere_entry, sub
from components.world import World
from systems.physics.gravity import Gravity, pull_at
from systems.physics.neighbours import SKIN_M, beside_line, meeting_pairs
from systems.sim import Sim
from tests.sectors.worlds import catalog


def crowd(rng, count=60):
    sim = Sim(catalog())
    for _ in range(count):
        at = scale(rng.direction(), rng.uniform(0.0, 4000.0))
        sim.spawn(Body(at, radius_m=rng.uniform(5.0, 300.0), mass=1.0), Solid(), Free())
    return sim


def stir(sim, rng):
    """A tick of coasting, and now and then a jump, a kick, a stop, a swelling, a loss or a birth."""
    rows = sim.query(Body, Solid)
    for _, body, _ in rows:
        if body.velocity != ZERO:
            body.position = along(body.position, body.velocity, TICK_S)
    for _ in range(90 if rng.below(40) == 0 else 1):
        serial, body, _ = rows[rng.below(len(rows))]
        match rng.below(12):
            case 0 | 1 | 2:
                body.position = scale(rng.direction(), rng.uniform(0.0, 4000.0))
            case 3 | 4:
                body.velocity = scale(rng.direction(), rng.uniform(0.0, 900.0))
            case 5:
                body.velocity = scale(body.position, -8.0)
            case 6 | 7 | 8:
                body.velocity = ZERO
            case 9:
                body.radius_m += 300.0
            case 10 if rng.below(8) == 0:
                sim.remove(serial, Solid)
            case 11 if rng.below(4) == 0:
                sim.spawn(Body(body.position, radius_m=50.0, mass=1.0), Solid(), Free())


def test_the_broad_phase_finds_exactly_the_pairs_that_meet():
    rng = Rng(1)
    sim, found = crowd(rng), 0
    for _ in range(300):
        stir(sim, rng)
        expected = [
            (first, second)
            for first, second in combinations(sim.query(Body, Solid), 2)
            for a, b in [(first[1], second[1])]
            for step in [scale(sub(a.velocity, b.velocity), TICK_S)]
            if sphere_entry(sub(a.position, b.position), step, a.radius_m + b.radius_m + SKIN_M) is not None
        ]
        assert meeting_pairs(sim) == expected
        found += len(expected)
    assert found > 1000


def test_gravity_pulls_as_if_every_well_were_asked():
    rng = Rng(2)
    sim, pulled = crowd(rng), 0
    for tick in range(400):
        if tick % 100 == 0:
            sim.spawn(Body(scale(rng.direction(), 2500.0)), Well(4e6, 400.0, 1300.0))
        elif tick % 170 == 0:
            sim.despawn(sim.query(Well)[0][0])
        elif tick % 130 == 0:
            sim.query(Body, Well)[0][1].position = ZERO
        stir(sim, rng)
        rows = sim.query(Body, Free)
        expected = [pull_at(sim.query(Body, Well), body.position, free.well) for _, body, free in rows]
        Gravity().process(sim)
        assert [(free.well, free.pull) for _, _, free in rows] == expected
        pulled += sum(bool(well) for well, _ in expected)
    assert pulled > 500


@pytest.mark.parametrize("margin_m", [0.0, 400.0])
def test_the_first_cut_along_a_line_drops_only_what_is_clear_of_it(margin_m):
    rng = Rng(3)
    rows = crowd(rng, 200).query(Body)
    for _ in range(50):
        start, end = scale(rng.direction(), 1500.0), scale(rng.direction(), 1500.0)
        dropped = set(rows) - set(beside_line(rows, start, end, margin_m))
        assert dropped
        for _, body in dropped:
            nearest = along(start, sub(end, start), nearest_on_segment(start, sub(end, start), body.position))
            assert distance(nearest, body.position) > body.radius_m + margin_m


def test_a_mended_query_is_the_true_answer_and_a_new_list_only_when_that_changed():
    rng, world, makers = Rng(4), World(), {Solid: Solid, Free: Free, Identity: lambda: Identity("", "", "")}
    truth, last = {}, None
    for _ in range(400):
        for _ in range(60 if rng.below(30) == 0 else 1 + rng.below(3)):
            kind, move = list(makers)[rng.below(3)], rng.below(6) if truth else 0
            serial = list(truth)[rng.below(len(truth))] if move else world.spawn()
            parts = truth.setdefault(serial, {})
            if move == 1 and rng.below(2):
                world.despawn(serial)
                del truth[serial]
            elif move == 2:
                world.remove(serial, kind)
                parts.pop(kind, None)
            else:
                world.add(serial, made := makers[kind]())
                parts[kind] = made
        expected = [(n, has[Solid], has[Free]) for n, has in truth.items() if Solid in has and Free in has]
        rows = world.query(Solid, Free)
        assert rows == expected and (last is None or last[0] == last[1])
        assert last is None or rows is last[0] or rows != last[0]
        last = rows, list(rows)
    assert len(rows) > 10

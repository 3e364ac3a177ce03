"""The short cuts that make thousands of rounds cheap give what the long way gives."""

import numpy as np
import pytest

from components.body import Body, Solid
from components.rng import DiscPoints, Rng
from components.vec import distance, scale
from components.weapons import Row
from systems.combat import reach
from systems.combat.rounds import RoundBuffer
from systems.sim import Sim
from tests.sectors.worlds import catalog


@pytest.mark.parametrize("bodies", [2, reach.FEW_BODIES + 1, 70])
def test_the_broad_phase_finds_exactly_the_rounds_within_reach_but_a_ships_own(bodies, monkeypatch):
    monkeypatch.setattr(reach, "MOST_PAIRS", 4000)
    rng, sim = Rng(bodies), Sim(catalog())
    for _ in range(bodies):
        sim.spawn(
            Body(scale(rng.direction(), rng.uniform(0.0, 900.0)), radius_m=rng.uniform(50.0, 400.0)), Solid()
        )
    table = np.zeros((Row.COUNT, 1500))
    for column in table.T:
        column[:3], column[Row.OWNER] = scale(rng.direction(), rng.uniform(0.0, 1500.0)), 1 + rng.below(3)
    expected = {
        serial: found
        for serial, body in sim.query(Body)
        if (
            found := [
                at
                for at, figures in enumerate(table.T.tolist())
                if distance(figures[:3], body.position) < body.radius_m + reach.VOXEL_M
                and figures[Row.OWNER] != serial
            ]
        )
    }
    assert len(expected) > bodies / 2
    assert {serial: found.tolist() for serial, _, found in reach.within_reach(sim, table)} == expected


def test_the_belt_holds_what_a_plain_table_would():
    rng, plain = Rng(1), np.zeros((Row.COUNT, 0))
    buffer = RoundBuffer(plain, 2000)
    for tick in range(100):
        fresh = np.full((Row.COUNT, 20), float(tick))
        fresh[Row.TICKS_LEFT] = [1 + rng.below(30) for _ in range(20)]
        buffer.append(fresh)
        plain = np.concatenate((plain, fresh), axis=1)
        for table in (plain, buffer.table):
            table[Row.TICKS_LEFT] -= 1.0
        if (ended := (plain[Row.TICKS_LEFT] <= 0.0).nonzero()[0]).size:
            buffer.drop(ended)
        plain = np.delete(plain, ended, axis=1)
        assert np.array_equal(buffer.table, plain)
    assert 200 < plain.shape[1] < 400


def test_points_drawn_ahead_are_the_streams_own_whatever_is_drawn_between():
    ahead, quick, plain = DiscPoints(), Rng(2**64 - 5), Rng(2**64 - 5)
    for draw in range(2000):
        x, y, quick.state = ahead[quick.state]
        assert (x, y) == plain.in_disc()
        if draw % 700 == 0:
            assert quick.bits() == plain.bits()

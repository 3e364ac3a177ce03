"""A tick's work is bounded, and what has had to wait is done later."""

from components.cargo import Canister, Outlet
from components.scenery import Crumbling, Rock
from components.vec import IDENTITY, UP
from systems.cargo import canisters
from systems.lifecycle import areas
from systems.physics import carving, collisions
from systems.workload import work_through
from tests.support import beacon, block, rock, scene, ship


def test_each_thing_has_its_turn_and_no_tick_does_more_than_the_limit(capsys):
    play, ticks = scene(), []
    for _ in range(30):
        ticks.append([])
        work_through(play.run().sim, range(100), lambda _, n: ticks[-1].append(n) or 1, 20, "things")
    assert {len(served) for served in ticks} == {len(set(served)) for served in ticks} == {21}
    assert {n for served in ticks for n in served} == set(range(100))
    assert capsys.readouterr().err.count("too many things") == 1


def test_up_to_the_limit_all_is_done_with_no_warning(capsys):
    served = []
    work_through(scene().sim, range(20), lambda _, n: served.append(n) or 1, 20, "things")
    assert (sorted(served), capsys.readouterr().err) == (list(range(20)), "")


def test_areas_that_wait_tell_of_each_entry_once(monkeypatch):
    monkeypatch.setattr(areas, "MOST_BODIES_CHECKED", 4)
    rings = [beacon(f"b{n}", (n, 0, 0), "area_radius: 500") for n in range(8)]
    play = scene(ship("a", block(1, 1, 1)), *rings).run()
    assert len(play.heard("OnEnter")) < 8
    assert sorted(play.run(20).heard("OnEnter")) == [f"b{n}" for n in range(8)]


def test_hulls_that_wait_are_parted_all_the_same(monkeypatch, capsys):
    monkeypatch.setattr(collisions, "MOST_PARTS_TESTED", 300)
    pairs = [(f"{side}{n}", (x, 100.0 * n, 0.0)) for n in range(5) for side, x in (("a", 0.0), ("b", 8.0))]
    play = scene(*(ship(id, block(1, 1, 1), at) for id, at in pairs)).run(40)
    assert all(play.of(f"b{n}").position[0] - play.of(f"a{n}").position[0] > 9.9 for n in range(5))
    assert "too many bodies that touch" in capsys.readouterr().err


def test_craters_that_wait_are_carved_in_full(monkeypatch):
    def struck():
        play = scene(rock("a", 30, (0, 0, 0)), rock("b", 30, (900, 0, 0)))
        for id in "ab":
            for x in (-60.0, 0.0, 60.0):
                carving.strike_rock(play.sim, play.sim.find(id), (x, 0.0, 0.0), 100.0, joins=False)
        return play

    def left(play):
        return [play.of(id, Rock).voxels for id in "ab"]

    early, late = left(struck().run()), left(struck().run(100))
    monkeypatch.setattr(carving, "MOST_VOXELS_SEARCHED", 10)
    play = struck().run()
    assert sum(left(play)) > sum(early)
    assert (left(play.run(100)), play.sim.query(Crumbling)) == (late, [])


def test_the_oldest_canister_makes_room_for_a_new_one():
    sim = scene().sim
    serials = [
        canisters.launch_canister(sim, {"IronOre": 1}, Outlet((20.0 * n, 0.0, 0.0), UP), IDENTITY, 0.0)
        for n in range(canisters.MOST_CANISTERS + 2)
    ]
    assert [serial for serial, _ in sim.query(Canister)] == serials[2:]

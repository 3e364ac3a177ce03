"""Stripping a wreck, and what destruction drops."""

from components.orders import Progress
from components.ship import Cargo, Hull
from systems.orders.status import ended
from tests.cargo.scenes import adrift, all_items
from tests.stations.scenes import TO_PORT, at_the_depot, berth, do, payloads, refused, reloaded, seat
from tests.support import block, destroy, inline, part_of, player, scene, section, ship

HULK = inline(
    section("tail", "reinforced_hull", (1, 0, 0)),
    section("waist", "reinforced_hull", (0, 0, 0)),
    section("collar", "docking_port", (-1, 0, 0), TO_PORT),
    extra="integrity: (collapse_threshold: 0.9)",
)


def at_the_hulk(mine="", theirs="lootable: true, credits: 70, inventory: {Rations: 5}"):
    return berth(
        scene(player("mining_tug", (0.0, 900.0, 0.0), extra=mine), ship("hulk", HULK, extra=theirs)),
        host="hulk",
    )


def test_a_wreck_is_emptied_and_then_comes_apart_toward_its_port():
    play = at_the_hulk()
    play.of("hulk", Hull).hp[part_of(play, "hulk", "waist")] = 100.0
    assert do(play, "strip").state is Progress.UNDER_WAY
    cargo = play.of("player", Cargo)
    assert (cargo.credits, cargo.items) == (70, {"Rations": 5})
    assert play.until(lambda: payloads(play, "OnStripped"), 600) == 8 * 60
    assert cargo.items == {"Rations": 5, "SectionPanel": 3, "FrameSpar": 1}
    play = reloaded(play.run(7))
    assert play.until(lambda: not play.sim.find("hulk"), 900) == 8 * 60 + 4 * 60 - 7
    assert [each["section"] for each in payloads(play, "OnStripped")] == ["waist", "collar"]
    assert play.of("player", Cargo).items == {"Rations": 5, "SectionPanel": 3 + 1 + 1, "FrameSpar": 1}
    assert ended(seat(play))[-1].state is Progress.DONE and not play.of("player").carrier


def test_stripping_ends_at_a_full_hold_and_at_undocking():
    assert refused(at_the_hulk("inventory: {IronOre: 210}"), "strip").startswith(
        "no_room: for the wreck's cargo"
    )
    play = at_the_hulk("inventory: {IronOre: 200}")
    do(play, "strip")
    assert ended(seat(play.run(481)))[-1].reason == "no_room"

    play.of("player", Cargo).items = {}
    do(play, "strip")
    do(play.run(5), "undock")
    assert (
        ended(seat(play.run()))[-1].reason == "not_docked" and len(payloads(play.run(500), "OnStripped")) == 1
    )


def test_only_a_wreck_can_be_stripped():
    for play in (at_the_depot(), at_the_hulk(theirs="")):
        assert refused(play, "strip").startswith("unwilling")


def crate(pilot):
    target = ship("crate", block(1, 1, 2), (0.0, 0.0, -900.0), extra="inventory: {IronOre: 20}, credits: 50")
    return destroy(scene(player(pilot), target), "crate", "0_0_0")


def test_a_destroyed_ship_drops_its_hold_and_half_of_its_parts():
    play = crate("mining_tug")
    assert not adrift(play.run(5))
    destroy(play, "crate", "0_0_1").until(lambda: len(adrift(play)) == 2, 600)
    assert all_items(play) == {"IronOre": 20, "SectionPanel": 6, "FrameSpar": 2}


def test_nothing_drops_where_nothing_could_pick_it_up():
    assert not all_items(destroy(crate("block_gunship"), "crate", "0_0_1").run(5))

from math import dist

import pytest

from components.body import Body, Free
from components.events import Struck
from components.flight import Autopilot
from components.items import HULL_PLATE, PDC_ROUND, RAIL_SLUG, TORPEDO
from components.scenery import Rock
from components.seat import Tally
from components.sectors import OpenWorld
from components.sensors import Radar, Slot
from components.ship import Cargo, Hull, Ship, Side
from components.vec import ZERO, add, length
from content.defs.objects import Asteroid
from content.defs.sections import Docking
from content.defs.sections import Hull as HullKind
from content.defs.ships import Allegiance
from engine.core.game import CoreGame
from engine.core.session import begin
from engine.core.snapshot import snapshot
from engine.screens.entry import screens_of
from systems.combat.locks import set_lock
from systems.combat.provocation import provoke
from systems.flight.docking import free_ports
from systems.sectors.contents import sector_contents
from systems.sectors.grid import HOME, block_round, sector_of
from tests.sectors.worlds import catalog, find_ship, jump, natives, of_kind, settle, survey, world
from tests.support import Play, base_game, destroy

TRADER = "ship_0_0_0_0"
AWAY = (0.0, 15_900.0, 160_000.0)


def planned(seed, centre):
    return {m.base.id for sector in block_round(centre) for m in sector_contents(catalog(), seed, sector)}


def beside(play, ship, offset=(0.0, 300.0, 0.0)):
    return jump(play, add(ship.base.position, offset))


def test_the_player_starts_at_rest_in_the_stocked_warship_amid_125_sectors():
    play = world(9)
    seen, cargo = play.snapshot(), play.of("player", Cargo)
    assert (seen["scenario"], seen["world_seed"]) == ("open_world", 9)
    assert (play.seen()["position"], play.seen()["linear_velocity"]) == ([0, 0, 0], [0, 0, 0])
    assert cargo.items == {HULL_PLATE: 12, PDC_ROUND: 6000, RAIL_SLUG: 20, TORPEDO: 12}
    assert (cargo.credits, play.seen()["cargo"]["used_g"]) == (2000, 3_520_000)
    assert (
        set(natives(play))
        == planned(9, HOME)
        == {each["id"] for each in seen["bodies"] + seen["ships"]} - {"player"}
    )


def test_the_scenario_alone_is_no_world():
    play = Play(base_game("open_world")).run(5)
    assert play.sim.one(OpenWorld).seed is None and not natives(play)
    play = world()
    play.game.start("hunt")
    assert play.sim.one(OpenWorld).seed is None and not natives(play.run(5))


def test_the_world_seed_decides_the_world_and_the_gameplay_seed_does_not():
    def bodies(play):
        return play.snapshot()["bodies"]

    assert bodies(world(1, seed=7)) == bodies(world(1, seed=8)) != bodies(world(2, seed=7))


def test_a_sector_is_the_same_whichever_way_it_is_reached():
    seed, sector = next(
        key
        for key, members in survey().items()
        if key[1][0] > 10
        and len(members) > 10
        and all(m.kind.initial_velocity == ZERO for m in of_kind(members, Asteroid))
        and len(of_kind(members, Asteroid)) == len(members)
    )
    x, y, z = (32_000 * axis for axis in sector)
    direct = jump(world(seed), (x + 15_000, y, z))
    roundabout = world(seed)
    for step in (4, 3, 2, 1):
        jump(roundabout, (x, y - 32_000 * step, z + 15_900))

    def seen(play):
        return [
            (id, body.position, body.rotation, body.mass, play.of(id, Rock).kind, play.of(id, Rock).seed)
            for id, body in natives(play, sector).items()
        ]

    assert len(seen(direct)) > 10 and seen(direct) == seen(roundabout)


def test_a_sector_returns_whole_and_unloading_is_no_kill():
    play = world(3)
    play.of(TRADER, Ship).side = Side.ENEMY
    jump(play, AWAY)
    assert set(natives(play)) == planned(3, (0, 0, 5)) and play.sim.find("sun")
    jump(play, ZERO)
    assert set(natives(play)) == planned(3, HOME)
    assert not play.sim.of_seat(0, Tally).kills and not play.heard("OnDefeated")


def test_a_ship_that_left_home_is_kept_and_never_doubled():
    play = world(3)
    serial = play.sim.find(TRADER)
    for z in (64_000.0, 128_000.0, 64_000.0, 0.0):
        play.of(TRADER).position = (0.0, 15_900.0, 64_000.0)
        jump(play, (0.0, 15_000.0, z))
        assert bool(natives(play, HOME)) == (z < 100_000)
        assert play.sim.find(TRADER) == serial
    assert [ship["id"] for ship in play.snapshot()["ships"]].count(TRADER) == 1


def test_what_drifts_out_of_the_block_goes_wrecks_too():
    play = world(4)
    destroy(play, TRADER, "plate_1", "plate_2", "plate_3", "plate_4")
    wrecks = [serial for serial, _ in play.sim.query(Hull) if not play.sim.get(serial, Ship)]
    assert wrecks
    for n, serial in enumerate([*wrecks, play.sim.find(TRADER)]):
        play.sim.of(serial, Body).position = (90_000.0, 500.0 * n, 0.0)
    play.until(lambda: not play.sim.find(TRADER) and not any(map(play.sim.exists, wrecks)), 610)


def test_hovering_on_a_boundary_loads_nothing_twice():
    play = jump(world(4), (17_100, 15_900, 0))
    before = play.sim.query(Body)
    assert play.sim.one(OpenWorld).centres == [(1, 0, 0)]
    for x in (15_900, 16_100, 15_100, 17_100):
        assert jump(play, (x, 15_900, 0)).sim.query(Body) is before


def test_a_flight_streams_a_little_at_a_time_and_keeps_nothing_behind():
    play = world(2)
    player = play.of("player")
    player.position, player.velocity = (0.0, 15_900.0, 0.0), (0.0, 0.0, -8000.0)
    changes = []
    while player.position[2] > -200_000:
        before = play.sim.population
        changes.append(play.run().sim.population - before)
    assert (min(changes), max(changes)) == (-8, 4)
    player.velocity = ZERO
    assert set(natives(settle(play))) == planned(2, (0, 0, -6))
    assert play.sim.population == len(natives(play)) + 2


def test_a_player_who_outruns_the_loading_finds_the_near_sectors_whole():
    play = world(2)
    for step in range(1, 8):
        play.of("player").position = (32_000.0 * step, 15_900.0, 0.0)
        near = block_round((step, 0, 0), 1)
        assert {m.base.id for each in near for m in sector_contents(catalog(), 2, each)} <= set(
            natives(play.run(2))
        )
    assert set(natives(settle(play))) == planned(2, (7, 0, 0))


def test_a_state_saved_while_streaming_goes_on_to_the_same_hashes():
    play = world(1)
    play.of("player").position, play.of("player").velocity = (16_990.0, 15_900.0, 0.0), (900.0, 0.0, 0.0)
    copy, midway = CoreGame.decode(catalog(), play.game.encode(), screens=screens_of), False
    for _ in range(12):
        for _ in range(7):
            play.run()
            copy.step()
        midway |= bool(play.sim.one(OpenWorld).placed)
        assert snapshot(copy, lean=True) == snapshot(play.game, lean=True)
        copy = CoreGame.decode(catalog(), copy.encode(), screens=screens_of)
    assert midway and not play.sim.one(OpenWorld).arriving


def test_left_alone_for_two_minutes_patrols_fly_and_nothing_is_struck():
    play = world(1).run()
    starts = {id: body.position for id, body in natives(play).items()}
    living = [id for id in starts if id.startswith("ship") and not play.of(id, Ship).neutralized]
    belts = [id for id, body in natives(play).items() if length(body.velocity) > 50]

    def heights():
        return [
            dist(play.of(id).position, play.sim.of(play.of(id, Free).well, Body).position) for id in belts
        ]

    before, moved = heights(), set()
    for _ in range(10):
        play.run(720)
        moved |= {id for id in living + belts if dist(play.of(id).position, starts[id]) > 500}
        assert heights() == pytest.approx(before, abs=20)
    assert len(living) > 3 and len(belts) > 3
    assert moved == {*living, *belts}
    assert not [event for event in play.events if isinstance(event, Struck)]


def test_a_trader_stops_for_a_lock_docks_and_is_carried_off_whole():
    play = world(3)
    trader, player = play.of(TRADER), play.of("player")
    play.until(lambda: length(trader.velocity) > 60, 4200)
    player.position = add(trader.position, (0.0, 300.0, 0.0))
    set_lock(play.sim, play.game.seat(0).ship, play.of("player", Radar), Slot.TRAVEL, play.sim.find(TRADER))
    play.until(lambda: play.of(TRADER, Autopilot).course is None, 900)
    stopped = trader.position
    play.run(900)
    assert dist(trader.position, stopped) < 2

    serial = play.sim.find(TRADER)
    player.rotation = trader.rotation
    mine, theirs = free_ports(play.sim, play.game.seat(0).ship)[1], free_ports(play.sim, serial)[0]
    player.position = tuple(
        p + b - a + 5 * k
        for p, a, b, k in zip(player.position, mine.face, theirs.face, theirs.axis, strict=True)
    )
    play.tap("flight.dock")
    assert play.seen()["docking"]["docked"] and not play.sim.of_seat(0, Tally).damage_taken
    play.sim.mover(player).position = AWAY
    settle(play.run())
    assert sector_of(trader.position) == (0, 0, 5) and not natives(play, HOME)
    assert play.seen()["docking"]["docked"] and play.sim.find(TRADER) == serial


def test_a_derelict_has_only_hull_and_ports_and_stays_in_one_piece():
    for design in ("passenger_packet", "ore_barge", "scrap_skiff", "escort_corvette"):
        seed, ship = find_ship(lambda kind, design=design: kind.lootable and kind.design.id == design)
        play = beside(world(seed), ship)
        hull, hulls = play.of(ship.base.id, Hull), len(play.sim.query(Hull))
        sections = play.sim.blueprint(hull.design).design.sections
        assert [hp > 0 for hp in hull.hp[: len(sections)]] == [
            isinstance(s.kind, HullKind | Docking) for s in sections
        ]
        assert play.of(ship.base.id, Cargo).lootable and play.seen(ship.base.id)["neutralized"]
        destroy(play, ship.base.id, "port_collar")
        assert len(play.sim.query(Hull)) == hulls and not play.heard("OnDefeated")


def test_a_hostile_attacks_and_only_the_players_own_kill_counts():
    seed, ship = find_ship(lambda kind: kind.side is Allegiance.ENEMY and kind.design.id == "scrap_skiff")
    id = ship.base.id

    def defeat(by_player):
        play = beside(world(seed), ship).run(6)
        assert play.seen(id)["ai_target"] == "player"
        provoke(play.sim, play.sim.find(id), play.game.seat(0).ship if by_player else play.sim.find("sun"))
        assert destroy(play, id, "bridge").of(id, Ship).defeated
        return play.sim.of_seat(0, Tally).kills

    assert defeat(by_player=False) == []
    assert defeat(by_player=True) == [id]


def test_a_second_world_in_one_game_keeps_nothing_of_the_first():
    play = jump(world(1), AWAY)
    begin(play.sim, "open_world", 2)
    assert play.snapshot()["bodies"] == world(2).snapshot()["bodies"]

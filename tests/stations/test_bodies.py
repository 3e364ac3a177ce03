"""A station as a body: its place, its ports, its guns and its death."""

from math import sqrt

import pytest

from components.body import Body, Identity, Joint
from components.flight import Handling
from components.ship import Cargo, Hull, Ship
from components.stations import RESERVE_ROUNDS, Holdings, Station
from components.trig import turn_between
from components.vec import IDENTITY, ZERO, distance, dot, length
from components.weapons import Weapons
from systems.flight.docking import free_ports, partner_of
from systems.flight.mooring import moor
from tests.cargo.scenes import all_items
from tests.stations.scenes import at_the_depot, berth, do, fort, refused, reloaded, seat, view, waystation
from tests.support import destroy, planet, player, scene, ship

FAR = (0.0, 3000.0, 0.0)


def test_a_pushed_station_goes_back_to_its_place_and_attitude_and_rests():
    play = scene(waystation(), player(at=FAR)).run()
    body, home = play.of("depot"), play.of("depot").position
    body.velocity, body.spin = (8.0, 0.0, 0.0), (0.0, 0.3, 0.0)
    play.run(480)
    assert distance(body.position, home) == pytest.approx(32.0, abs=1.5)
    speeds = [length(play.run(30).of("depot").velocity) for _ in range(36)]
    assert max(speeds) <= 5.0 + 1e-9 and body.velocity == ZERO and distance(body.position, home) < 5.0
    assert length(turn_between(body.rotation, IDENTITY)) < 0.03


def test_a_station_in_a_well_goes_back_to_its_orbit():
    speed = sqrt(40_000_000 / 2000)
    depot = waystation(at=(2000.0, 0.0, 0.0), extra=f"allegiance: Neutral, initial_velocity: (0, 0, {speed})")
    play = scene(depot, planet("world", 900, ZERO), player(at=(0.0, 30000.0, 0.0))).run(12)
    body = play.of("depot")
    body.velocity = (body.velocity[0] + 4.0, 3.0, body.velocity[2])
    play.run(1800)
    assert length(body.position) == pytest.approx(2000.0, abs=6.0)
    assert abs(dot(body.position, play.of("depot", Station).orbit_normal)) < 6.0
    assert length(body.velocity) == pytest.approx(speed, abs=0.5)


def two_guests():
    wing = ship("wing", "mining_tug", (0.0, -900.0, 0.0), controller="Player(())")
    third = ship("third", "mining_tug", (0.0, 900.0, 0.0), controller="Player(())")
    pilot = player("mining_tug", FAR, extra="inventory: {IronOre: 9}")
    return berth(berth(scene(fort(), pilot, wing, third)), "wing")


def test_each_port_takes_one_ship_and_each_leaves_alone():
    play = two_guests().run(3)
    sim, depot = play.sim, play.sim.find("depot")
    assert free_ports(sim, depot) == [] and not moor(sim, sim.find("third"), depot)
    [(_, pair, _)] = sim.query(Body, Joint)
    assert pair.mass == pytest.approx(sum(play.of(id).mass for id in ("player", "wing", "depot")))
    assert reloaded(play).run(5).game.encode() == play.run(5).game.encode()
    do(play, "undock")
    assert (partner_of(sim, sim.find("player")), partner_of(sim, sim.find("wing"))) == (0, depot)
    assert len(free_ports(sim, depot)) == 1
    do(play, "undock", ship="wing")
    assert not sim.query(Joint) and len(free_ports(sim, depot)) == 2
    hp = list(play.of("player", Hull).hp)
    assert play.run(30).of("player", Hull).hp == hp


def test_losing_a_port_casts_off_only_its_guest():
    play = destroy(two_guests(), "depot", "east_port")
    assert [bool(play.of(id).carrier) for id in ("player", "wing")] == [True, False]


def test_a_ship_docks_by_itself_at_a_station_that_has_a_guest():
    play = two_guests()
    do(play, "undock")
    do(play, "lock", target="depot", slot="travel")
    play.run(120)
    do(play, "dock")
    assert len(play.sim.query(Joint)[0][1].ships) == 3


def test_a_living_station_keeps_the_helm_and_a_dead_one_gives_it_up():
    living = at_the_depot()
    assert not living.of("player", Handling).at_helm
    assert refused(living, "helm") == "unwilling: a living station keeps the helm"
    dead = berth(scene(waystation(extra="allegiance: Enemy, derelict: true"), player("mining_tug", FAR)))
    assert dead.of("player", Handling).at_helm and dead.of("depot", Ship).side == "Neutral"
    assert refused(dead, "buy", item="Rations") == "no_service: the station is dead"
    assert view(dead)["station"]["services"] == []
    do(dead, "take", item="Rations", count=3)
    types = [
        [each["type_name"] for name, each in play.signals if name == "OnDocked"] for play in (living, dead)
    ]
    assert types == [["living_station"], ["derelict_station"]]


def test_an_enemy_station_refuses_a_ship():
    play = berth(scene(waystation(extra="allegiance: Enemy"), player("mining_tug", FAR)))
    assert refused(play, "buy", item="Rations").startswith("unwilling")
    do(play, "undock")
    do(play, "lock", target="depot", slot="travel")
    assert refused(play.run(120), "dock").startswith("unwilling")


def test_turrets_fight_from_a_reserve_and_hold_fire_while_a_ship_is_docked():
    foe = ship("foe", "block_hauler", (0.0, 600.0, -300.0), extra="allegiance: Some(Enemy)")
    play = berth(
        scene(fort(extra="allegiance: Player", stock='{"PdcRound": 50}'), player("mining_tug", FAR), foe)
    )
    magazine = play.of("depot", Weapons).turrets[0].magazine
    assert play.run(120) and magazine.rounds == 500
    do(play, "undock")
    play.of("player").position = FAR
    play.until(lambda: magazine.rounds < 400, 400)
    assert length(play.of("depot").velocity) < 0.1
    play.sim.retire(play.sim.find("foe"))
    play.until(lambda: magazine.rounds == 500, 400)
    assert RESERVE_ROUNDS - 200 < play.of("depot", Station).reserve_rounds < RESERVE_ROUNDS - 90
    assert play.of("depot", Cargo).items == {"PdcRound": 50}


@pytest.mark.parametrize("lost", ["gun", "bridge"])
def test_a_station_dies_with_its_last_turret_or_controller_and_its_lockers_can_be_looted(lost):
    play = two_guests()
    do(play, "store", item="IronOre", count=4)
    destroy(play, "depot", lost)
    assert play.of("depot", Identity).type_name == "derelict_station"
    assert play.of("depot", Cargo).items == {"IronOre": 4} and not seat(play).one(Holdings).lockers


def test_an_unarmed_station_lives_while_it_has_a_controller():
    play = destroy(at_the_depot(), "depot", "bridge")
    assert not play.of("depot", Ship).neutralized
    assert destroy(play, "depot", "lower_bridge").of("depot", Ship).neutralized


def test_a_station_that_breaks_up_drops_its_hold_its_lockers_and_its_parts():
    play = at_the_depot("mining_tug", "inventory: {IronOre: 9}")
    do(play, "store", item="IronOre", count=9)
    before = all_items(play)
    destroy(play, "depot", *(f"plate_{number}" for number in range(8, 16)), "plate_0", "plate_2")
    play.until(lambda: not play.sim.find("depot"), 120)
    after = all_items(play)
    assert after["IronOre"] == 9 and after["Rations"] == before["Rations"]
    assert after["SectionPanel"] - before["SectionPanel"] == 16 * 3 + 3 * 1

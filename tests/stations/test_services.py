"""Lockers, the refinery, buying a station, net worth, and what a seat remembers."""

import pytest

from components.ship import Cargo, Hull, Ship
from components.stations import Holdings, Station
from systems.stations.worth import net_worth
from tests.stations.scenes import (
    at_the_depot,
    at_the_emporium,
    berth,
    do,
    payloads,
    refused,
    reloaded,
    seat,
    view,
    waystation,
    worth,
)
from tests.support import destroy, part_of, player, scene

ORE = "credits: 500000, inventory: {IronOre: 15, CarbonOre: 5}"


def test_a_locker_holds_up_to_its_cap_and_outlasts_a_save():
    play = at_the_depot("mining_tug", ORE)
    assert (
        refused(play, "store", item="IronOre", count="all")
        == "no_room: your locker needs 150 kg free, has 100 kg"
    )
    assert do(play, "store", item="IronOre", count="max").words == "Stored 10 x Iron ore."
    assert (
        payloads(play, "OnStored")[0] | {"id": "depot", "other_id": "player", "count": 10}
        == payloads(play, "OnStored")[0]
    )
    play = reloaded(play)
    assert view(play)["station"]["locker"] == {"capacity_g": 100000, "free_g": 0, "items": {"IronOre": 10}}
    assert refused(play, "withdraw", item="CarbonOre") == "no_stock: your locker has only 0"
    do(play, "withdraw", item="IronOre", count="all")
    assert play.of("player", Cargo).items["IronOre"] == 15 and payloads(play, "OnWithdrawn")


def test_the_refinery_runs_whole_batches_for_a_fee():
    play = at_the_depot("mining_tug", ORE)
    assert (
        refused(play, "refine", item="AlloyPlate", count=6)
        == "no_stock: it takes 6 CarbonOre, and your hold has 5"
    )
    assert refused(play, "refine", item="IronOre").endswith("a refinery makes AlloyPlate")
    do(play, "refine", item="AlloyPlate", count="all")
    cargo = play.of("player", Cargo)
    assert (cargo.items, cargo.credits) == ({"IronOre": 5, "AlloyPlate": 5}, 500000 - 150)
    assert [each["cause"] for each in payloads(play, "OnCreditsChanged")] == ["Refine", "Refine"]


def test_where_ore_is_cheap_the_fee_takes_the_gain_of_buying_refining_and_selling_back():
    play = at_the_emporium(market=("AsteroidRich", {"Industrial": 1.0}))
    del play.of("depot", Cargo).items["AlloyPlate"]
    before = worth(play)
    do(play, "buy", item="IronOre", count=2)
    do(play, "buy", item="CarbonOre")
    do(play, "refine", item="AlloyPlate")
    do(play, "sell", item="AlloyPlate")
    assert view(play)["station"]["refine"][0]["fee_cr"] > 30 and before - 5 <= worth(play) <= before


def test_a_service_that_is_not_offered_is_refused():
    play = at_the_depot("mining_tug", ORE)
    play.of("depot", Station).services = ["Refit"]
    for name, item in (("sell", "IronOre"), ("store", "IronOre"), ("refine", "AlloyPlate")):
        assert refused(play, name, item=item).startswith("no_service: the station does not offer")
    assert not {"prices", "locker", "refine"} & view(play)["station"].keys()


def test_an_allys_station_is_bought_at_twice_its_value_and_then_sells_at_its_bid():
    assert refused(at_the_depot(), "buy_station") == "no_service: the station is not for sale"
    play = at_the_emporium()
    play.of("depot", Cargo).items = {"Rations": 10}
    play.of("depot", Ship).side = "Neutral"
    assert refused(play, "buy_station").startswith("unwilling")
    play.of("depot", Ship).side = "Player"
    recipes = 16 * (160 + 6 * 20 + 2 * 60) + 2 * (100 + 400 + 40) + (80 + 200 + 80 + 40)
    assert view(play)["station"]["price_cr"] == (price := 2 * (recipes + 80 + 5000))
    do(play, "buy_station")
    assert (
        play.of("player", Cargo).credits
        == 500000 - price
        == 500000 - payloads(play, "OnStationBought")[0]["price_cr"]
    )
    before = worth(play)
    assert (
        do(play, "buy", item="Rations", count=10).words.endswith("for 60 credits.") and worth(play) == before
    )
    assert refused(play, "buy_station").startswith("no_service")


def test_an_owned_station_counts_while_it_is_out_of_the_world_but_not_once_it_is_dead():
    play, other = at_the_emporium(), at_the_emporium()
    for each in (play, other):
        do(each, "buy_station")
        do(each, "buy", item="Torpedo")
    value = net_worth(seat(play)).stations
    play.sim.retire(play.sim.find("depot"))
    assert net_worth(seat(play)).stations == value > 5000
    assert net_worth(seat(destroy(other, "depot", "bridge", "lower_bridge"))).stations == 0


def test_net_worth_counts_damage_so_that_a_repair_neither_gains_nor_loses():
    play = at_the_depot("mining_tug", "inventory: {HullPlate: 2}")
    whole = worth(play)
    play.of("player", Hull).hp[part_of(play, "player", "bridge")] -= 35.0
    hurt = worth(play)
    do(play, "repair", section="bridge", plates=2)
    assert worth(play) == hurt < whole


def test_the_view_remembers_a_station_as_it_was_left():
    far = waystation("other", (9000.0, 0.0, 0.0))
    play = at_the_emporium("mining_tug", ORE, far, market=("PlanetHeavy", {}))
    do(play, "sell", item="IronOre", count=10)
    do(play, "store", item="CarbonOre")
    bid = view(play)["station"]["prices"]["IronOre"]["bid"]
    assert view(play)["known_stations"] == []
    do(play, "undock")
    play.of("depot", Cargo).items["IronOre"] = 1
    [known] = view(berth(play.run(120), host="other"))["known_stations"]
    assert (known["id"], known["age_s"], known["bids"]["IronOre"], known["locker"]) == (
        "depot",
        2,
        bid,
        {"CarbonOre": 1},
    )
    assert known["distance_m"] == pytest.approx(9000, abs=100)


def test_a_scene_without_an_economy_shows_none():
    assert not {"net_worth", "known_stations", "station"} & view(scene(player())).keys()


def test_a_seat_forgets_its_oldest_stations_but_none_where_it_keeps_something():
    play = at_the_depot()
    do(play, "undock")
    holdings = seat(play).one(Holdings)
    holdings.visits = dict.fromkeys(map(str, range(70)), holdings.visits["depot"])
    holdings.lockers["0"] = {"Rations": 1}
    do(berth(play), "undock")
    assert list(holdings.visits) == ["0", *map(str, range(7, 70)), "depot"]


def test_a_script_reads_net_worth():
    is_rich = """Expression("net_worth(\\"player\\") > 9000")"""
    handler = f"(name: OnUpdate, once: true, filters: [{is_rich}], actions: [Outcome((outcome: Victory))])"
    play = at_the_depot("mining_tug", "credits: 100", events=handler).run(3)
    assert seat(play).outcome is None
    play.of("player", Cargo).credits += 9001 - worth(play)
    assert seat(play.run(2)).outcome is not None

"""Prices that follow stock, place and civilization."""

from random import Random

import pytest

from components.ship import Cargo
from content.defs.economy import ClusterType, ShipRole
from systems.cargo.prices import ask_cr, bid_cr, book_price_cr, open_market, price_of
from tests.cargo.scenes import docked
from tests.stations.scenes import at_the_depot, at_the_emporium, do, refused, view


def market(play, cluster=None, roles=None, lawful=False, **targets):
    play.of("depot", Cargo).items = dict(targets)
    open_market(play.sim, play.sim.find("depot"), cluster, roles or {}, lawful)
    return play


def prices(play, item, stock):
    play.of("depot", Cargo).items[item] = stock
    price = price_of(play.sim, play.sim.find("depot"), item)
    return price.ask_cr, price.bid_cr


@pytest.mark.parametrize(("cluster", "expected"), [("AsteroidRich", (8, 5)), ("PlanetHeavy", (19, 13))])
def test_unkept_iron_at_a_wholly_industrial_trader(cluster, expected):
    assert prices(market(at_the_depot(), cluster, {"Industrial": 2.0}), "IronOre", 3) == expected


def test_an_authored_station_deals_at_the_catalog_price_whatever_its_stock():
    play = at_the_depot()
    assert prices(play, "IronOre", 1) == prices(play, "IronOre", 90) == (16, 12)


def test_scarcity_runs_from_starved_through_the_target_to_glut():
    play = market(at_the_depot(), Torpedo=100)
    asks = [prices(play, "Torpedo", stock)[0] for stock in (1, 50, 100, 200, 300, 900)]
    assert asks == [598, 500, 400, 380, 360, 360]
    assert [prices(play, "Torpedo", stock)[1] for stock in (0, 99, 299, 900)] == [374, 300, 180, 180]


def test_a_civilization_is_the_mean_of_its_roles():
    assert prices(market(at_the_depot(), None, {"Armored": 1, "Civilian": 3}), "Torpedo", 5)[0] == 425


def test_a_deal_is_charged_unit_by_unit_so_that_splitting_it_changes_nothing():
    play = at_the_emporium(market=("PlanetHeavy", {}))
    sim, depot, purse = play.sim, play.sim.find("depot"), play.of("player", Cargo)
    whole, before = ask_cr(sim, depot, "FlightCore", 30), purse.credits
    for _ in range(30):
        do(play, "buy", item="FlightCore")
    assert before - purse.credits == whole > 30 * 400
    assert bid_cr(sim, depot, "FlightCore", 30) < whole


def test_no_trader_ever_asks_less_than_the_book_price():
    play, rng = at_the_depot(), Random(1)
    for _ in range(600):
        item = play.sim.items[rng.choice(list(play.sim.items))]
        roles = {role: rng.choice([0.0, rng.random()]) for role in ShipRole}
        market(play, rng.choice([None, *ClusterType]), roles, **{item.id: rng.randrange(9)})
        assert prices(play, item.id, rng.randrange(1, 30))[0] >= book_price_cr(
            play.sim.catalog.price_table, item
        )


def test_max_is_as_many_as_can_go_through():
    play = at_the_depot("mining_tug", "credits: 100, inventory: {FlightCore: 30}")
    assert do(play, "buy", item="HullPlate", count="max").words == "Bought 2 x Hull plate for 80 credits."
    assert refused(play, "buy", item="HullPlate", count="max").startswith("no_credits")
    assert refused(play, "sell", item="FlightCore", count="all").startswith("no_credits")
    assert do(play, "sell", item="FlightCore", count="max").words.startswith("Sold 16 x")
    assert refused(play, "sell", item="Nothing", count="max").startswith("bad_order")


def test_a_lawful_station_stores_contraband_but_does_not_deal_in_it():
    play = market(
        at_the_depot("mining_tug", "credits: 900, inventory: {UnmarkedCores: 2}"),
        lawful=True,
        UnmarkedCores=1,
    )
    for deal in ("buy", "sell"):
        assert refused(play, deal, item="UnmarkedCores").startswith("contraband")
    assert view(play)["station"]["prices"]["UnmarkedCores"] == {"ask": None, "bid": None, "stock": 1}
    do(play, "store", item="UnmarkedCores")
    do(market(play), "sell", item="UnmarkedCores")


def test_the_view_shows_the_prices_of_a_ship_that_trades():
    play = docked()
    open_market(play.sim, play.sim.find("tender"), "PlanetHeavy", {})
    assert view(play)["me"]["docking"]["partner_prices"]["StoneOre"] == {"ask": 6, "bid": 4, "stock": 30}

"""The reference prospector, through the real referee and the real game."""

import shlex
import sys

from content.catalog import load_catalog
from tests.cargo.scenes import ore_rock, warship
from tests.pilots.flights import seat, stage, views
from tests.support import player, ship

TRADER = ship(
    "trader", "block_frame_tender", (700.0, 0.0, 0.0), extra="allegiance: Some(Neutral), credits: 130"
)


def assert_earned_by_mining(run):
    """Its credits rose by the price of the ore that came aboard and left again, and nothing else was sold."""
    assert (run.score["agent_status"], run.score["damage_taken"]) == ("done", 0), run.score["agent_report"]
    holds = [view["me"]["cargo"] for view in views(run) if view["me"]]
    stocks = [{stack["item"]: stack["count"] for stack in hold["items"]} for hold in holds]
    (ore,) = {item for stock in stocks for item in stock} - set(stocks[0])
    sold = max(stock.get(ore, 0) for stock in stocks) - stocks[-1].pop(ore, 0)
    assert holds[-1]["credits"] - holds[0]["credits"] == sold * load_catalog().items[ore].bid_cr > 0
    assert stocks[-1] == stocks[0]


def test_from_the_main_menu_it_makes_the_world_and_a_living(real_bench):
    agent = "cmd:" + shlex.join([sys.executable, "-m", "bench.pilots", "prospect"])
    world = ("--session", "new-game", "--world-seed", 1, "--seed", 7)
    run = real_bench("play", *world, "--ui", "quiet", "--agent", agent)
    assert (run.status, run.score["world_seed"], run.score["bad_lines"]) == (0, 1, 0)
    assert_earned_by_mining(run)


def test_in_a_scenario_it_passes_over_a_barren_rock_and_follows_a_drifting_one(real_bench):
    barren = ore_rock("plain", (0.0, 0.0, -330.0), 20.0, id="barren")
    drifting = ore_rock("metal", (-500.0, 100.0, 0.0), 25.0, "initial_velocity: (-1, 0.7, 0.5)")
    run = seat(real_bench, stage(warship(), barren, drifting, TRADER), "prospect")
    assert "barren gave nothing." in [event["text"] for event in run.events("agent_text")]
    assert_earned_by_mining(run)


def test_it_gives_up_in_a_ship_that_cannot_mine(real_bench):
    score = seat(real_bench, stage(player(), ore_rock(), TRADER), "prospect").score
    assert (score["agent_status"], score["agent_report"]) == (
        "gave_up",
        "this ship has no working Mining section",
    )

"""Start roles and jobs, as the window and text mode offer them."""

import pytest

from components.jobs import Career, Errand
from components.ship import Cargo, Ship
from engine.core.launch import launch
from engine.screens.compose import compose
from engine.screens.entry import screens_of
from engine.screens.page import Look
from engine.screens.panes.frame import tab_bar
from systems.stations.stripping import empty_wreck, sections_to_strip, take_section
from tests.screens.hands import Driver, at_the_menu
from tests.sectors.worlds import dock_at, jump, offer_of, world
from tests.support import base_game
from tests.text.typist import Typist


def test_new_game_offers_a_role_whose_jobs_are_worked_in_the_pane():
    hands = at_the_menu().click("New Game Button", "Next Role Button").fill("World Seed Field", "5")
    hands.click("Create World Button").tap("system.interface_toggle")
    held = hands.seat.one(Career).held
    assert hands.seen()["docking"]["docked"] and hands.seen()["cargo"]["credits"] == 2200
    hands.click("InterfaceTabJobs", "JobsOnOfferRow0", "JobsDiscard", "JobsOnOfferRow0", "JobsAccept")
    assert [job.id for job in held] == ["station_0_0_0_0#1.2"] and hands.seen()["cargo"]["credits"] == 2100
    assert hands.click("JobsHandIn") and held
    assert hands.click("JobsDrop") and not held
    assert "JobsTravel" in hands.click("JobsChartRow1").targets()


def test_text_mode_shows_the_board_and_the_chart_and_takes_their_words():
    typist = Typist(launch(None, None, (), 7, world_seed=5, role="transport", screens=screens_of))
    assert "JOB BOARD" in typist.do("look").text and "Peshan Ring" in typist.do("chart").text
    typist.do("accept_job 2.1")
    assert "Accepted" in typist.do("wait 1").text and "Thubaehos" in typist.do("jobs").text
    for line in ("undock", "travel hikaed"):
        typist.do(line)
    assert "goto point engaged" in typist.do("wait 1").text
    assert "JOBS" not in Typist(base_game("docking")).do("look").text


def near_a_job(kind, role, away_m):
    """Holds a job, undocked and this far from its target."""
    play = world(1, role=role).run(2)
    offer, typist = offer_of(play, "station_0_0_0_0", kind), Typist(play.game)
    typist.do(f"accept_job {offer.id}", "undock", "wait 2")
    x, y, z = play.of(offer.ships[0]).position
    jump(play, (x, y, z + away_m))
    return typist, play, offer


def test_the_advice_works_a_recover_job_to_its_end():
    typist, play, _ = near_a_job(Errand.RECOVER, "scavenger", 150.0)
    typist.follow("The Recover job is done", 20)
    station = typist.number("station_0_0_0_0")
    assert typist.do("wait 1").advice[0] == f"approach {station}"
    dock_at(play, "station_0_0_0_0")
    assert typist.follow("Handed in", 1) and not play.game.seat(0).one(Career).held


def test_a_distress_job_says_that_its_medkit_is_missing():
    typist, play, _ = near_a_job(Errand.DISTRESS, "transport", 150.0)
    block = typist.do("wait 1")
    assert "Buy 1 Medkit" in block.words and block.advice[0] == f"approach {typist.number('station_0_0_0_0')}"
    dock_at(play, "station_0_0_0_0")
    assert "with 1 Medkit aboard" in typist.follow("Bought 1 x Medkit", 1).words


@pytest.mark.parametrize("role", ["bounty_hunter", "scavenger"])
def test_an_armed_role_beats_an_outlaw_bow_first_and_can_fly_home(role):
    typist, play, _ = near_a_job(Errand.NEUTRALIZE, role, 4100.0)
    typist.follow("The Neutralize job is done", 40)
    assert not play.of("player", Ship).neutralized
    assert not [line for line in typist.told if "you lose" in line and "drive" in line]
    assert f"approach {typist.number('station_0_0_0_0')}" in typist.do("wait 1").advice


def test_a_verb_may_rely_on_the_deal_or_the_job_that_is_queued_before_it():
    play = world(1, role="transport").run(2)
    offer, typist = offer_of(play, "station_0_0_0_0", Errand.PROCURE), Typist(play.game)
    cargo = play.of("player", Cargo)
    cargo.items, cargo.credits = {"HullPlate": 10, offer.item: offer.count}, 0
    assert "credits" in typist.refused("buy medkit")
    typist.do("sell hullplate all", "buy medkit", f"accept_job {offer.id}", f"hand_in {offer.id}", "wait 1")
    assert cargo.items == {"Medkit": 1}


def test_a_recover_job_is_done_when_its_wreck_has_been_stripped_away():
    _, play, offer = near_a_job(Errand.RECOVER, "scavenger", 150.0)
    sim, ship = dock_at(play, offer.ships[0]).sim, play.game.seat(0).ship
    empty_wreck(sim, ship)
    for part in sections_to_strip(sim, ship):
        take_section(sim, ship, part)
    assert not play.run(2).sim.find(offer.ships[0]) and offer.done


def test_the_map_docks_at_a_station_and_no_key_hint_lies_on_a_tab():
    play = world(1, role="industrial").run(2)
    driver = Driver(play.game).keys("Tab").click("InterfaceTabShip")
    nodes = compose(driver.game, driver.seat).nodes
    keys, tabs = (
        [each.rect for each in nodes if getattr(each, "look", None) is Look.KEY],
        tab_bar(driver.seat),
    )
    assert len(keys) == 7 and all(each.x >= tabs.right or each.bottom <= tabs.y for each in keys)
    driver.keys("Tab").tap("flight.dock").keys("Tab").click("InterfaceTabMap")
    assert "MapDock" not in driver.targets()
    driver.tap("interface.viewer_next").click("MapDock").keys("Tab").run(60)
    assert driver.seen()["docking"]["docked"]

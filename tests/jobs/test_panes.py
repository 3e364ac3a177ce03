"""Start roles and jobs, as the window and text mode offer them."""

from components.jobs import Career
from engine.core.launch import launch
from engine.screens.entry import screens_of
from tests.screens.hands import at_the_menu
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
    for line in ("undock", "travel hikaedath"):
        typist.do(line)
    assert "goto point engaged" in typist.do("wait 1").text
    assert "JOBS" not in Typist(base_game("docking")).do("look").text

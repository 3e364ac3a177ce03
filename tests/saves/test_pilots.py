"""Save and Continue in the menus, and what a load may and may not undo."""

import pytest

from components.body import Body
from components.screens import Screens
from components.seat import Tally
from engine.audio.hearing import Ear
from engine.audio.soundscape import Soundscape
from engine.core.inputs import Button
from tests.screens.hands import at_the_menu, playing, staged
from tests.support import base_game, player
from tests.text.typist import Typist

WIN = '(name: OnUpdate, filters: [Expression("speed(player) > 20")], actions: [Outcome((outcome: Victory))])'


def save(driver):
    driver.keys("Escape").click("Pause Save Button")
    assert driver.sim.of_seat(0, Screens).message == "Saved."
    return driver.click("Resume Button")


def back_and_continue(driver):
    return driver.keys("Escape").click("Back To Menu Button", "Continue Button")


def test_continue_goes_on_from_the_newest_save_with_the_drivers_clock_and_no_key_stuck(saves):
    save(playing("hunt"))
    flown = at_the_menu().new_world(5).send(Button("flight.main_drive")).run(60).keys("Escape")
    flown.click("Pause Save Button")
    assert sorted(path.name for path in saves.iterdir()) == ["hunt.save", "world-5.save"]
    later = at_the_menu().click("Continue Button")
    seen = later.snapshot()
    assert (seen["game_state"], seen["world_seed"], seen["frame"]) == ("Playing", 5, 3)
    assert seen["ui"]["pause"] == "Unpaused" and len(seen["bodies"]) == len(flown.snapshot()["bodies"])
    speed = -later.run(60).of("player").velocity[2]
    assert speed > -flown.of("player").velocity[2] > 10.0
    assert -later.run(30).of("player").velocity[2] == pytest.approx(speed, abs=0.1)
    assert "drive off" in Typist(base_game("range")).do("load world-5", "wait 1").text


def test_sound_follows_the_game_into_a_loaded_save():
    typist = Typist(base_game("hunt"))
    typist.do("burn on", "wait 30", "save", "shell scenario load range")
    soundscape = Soundscape(typist.game, 0)
    typist.do("load", "wait 1")
    soundscape.advance(Ear())
    assert soundscape.mixer._held, "the drive is burning"


def test_continue_says_why_when_it_cannot(saves):
    driver = at_the_menu().click("Continue Button")
    assert driver.sim.of_seat(0, Screens).message == "Nothing has been saved yet."
    saves.mkdir(parents=True)
    (saves / "quick.save").write_text("my notes")
    assert "not a Voidhelm save" in driver.click("Continue Button").sim.of_seat(0, Screens).message
    assert driver.snapshot()["game_state"] == "MainMenu"


def test_a_save_keeps_the_mark_of_cheating_and_a_load_does_not_shed_it():
    typist = Typist(base_game("hunt"))
    typist.do("save clean", "shell cheats enable", "save marked", "load clean")
    assert typist.sim.of_seat(0, Tally).cheated
    fresh = Typist(base_game("hunt"))
    fresh.do("load marked")
    assert fresh.sim.of_seat(0, Tally).cheated


def test_under_a_referee_a_load_is_an_attempt_that_keeps_the_tally_and_the_clock(saves):
    driver = save(playing("hunt", hold_outcome=True))
    driver.command("cheats enable")
    driver.lock("raider", combat=True).fire("pdc_forward_port").run(60)
    before, tick = driver.tally(), driver.tick
    after = back_and_continue(driver).tally()
    assert before["ammo_spent"] > 0 and driver.seen()["combat_lock"] is None and driver.tick == tick + 7
    assert after == before | {"attempts": 2} and after["cheated"]
    assert not saves.exists()


def test_under_a_referee_no_save_from_outside_can_be_loaded():
    nearly = staged(player(), events=WIN).send(Button("flight.main_drive")).run(10)
    save(nearly)
    refereed = back_and_continue(staged(player(), events=WIN, hold_outcome=True))
    assert refereed.snapshot()["game_state"] == "MainMenu"
    assert refereed.sim.of_seat(0, Screens).message == "Nothing has been saved yet."
    assert back_and_continue(staged(player(), events=WIN)).of("player", Body).velocity[2] < 0.0


def test_under_a_referee_an_outcome_cannot_be_loaded_away():
    typist = Typist.at(player(), events=WIN.replace("Victory", "Defeat"))
    typist.game.hold_outcome = True
    typist.do("save", "burn on", "wait 100")
    assert "the outcome of a refereed run stands" in typist.refused("load")

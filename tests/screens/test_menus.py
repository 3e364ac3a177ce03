"""The main menu, New Game, the scenario list, the pause menu and the outcome banner."""

import pytest

from components.screens import Screens
from components.ship import Hull
from content.catalog import load_catalog
from engine.core.errors import InputError
from engine.core.inputs import Key, PointerMove
from systems.physics.damage import wound
from tests.engine.test_channel import talk
from tests.screens.hands import at_the_menu, playing, staged
from tests.support import block, player, scenario_text, ship

SEED_FIELD = "World Seed Field"
PAUSE_BUTTONS = {
    "Resume Button",
    "Pause Save Button",
    "Pause Retry Button",
    "Pause Settings Button",
    "Back To Menu Button",
    "Pause Exit Button",
}
DEFEAT = "Outcome((outcome: Defeat))"


def state(driver):
    snapshot = driver.snapshot()
    return snapshot["game_state"], snapshot["scenario"], snapshot["world_seed"]


def message(driver):

    return driver.seat.one(Screens).message


def modded(tmp_path, *scenarios):
    path = tmp_path / "extra.content.ron"
    path.write_text("[" + ", ".join(text[1:-1] for text in scenarios) + "]")
    return load_catalog(path, installed=False)


def test_the_menu_has_a_moving_backdrop_but_no_player_and_no_scenario():
    driver = at_the_menu()
    before, after = driver.snapshot(), driver.run(30).snapshot()
    assert state(driver) == ("MainMenu", None, None) and after["elapsed"] is None
    assert set(driver.targets()) == {
        f"{name} Button" for name in ("New Game", "Continue", "Scenarios", "Settings", "Exit")
    }
    assert after["ships"] != before["ships"] and all(
        each["controller"] != "Player" for each in after["ships"]
    )
    assert driver.keys("Escape", "Tab").ui()["pause"] == "Unpaused"


def test_nothing_in_a_backdrop_is_scored_and_its_end_only_brings_the_next(tmp_path):
    foe = ship(
        "foe",
        block(1, 1, 1, "light_hull"),
        (0, 0, -200),
        extra="allegiance: Some(Enemy), initial_velocity: (0, 0, 900)",
    )
    camera = "SetCamera((position: (0, 0, 300), look_at: (0, 0, 0)))"
    won = "(name: OnDefeated, actions: [Outcome((outcome: Victory))])"
    text = scenario_text(player(), foe, camera, events=won).replace(
        'id: "test"', 'id: "menu_backdrop", role: Backdrop'
    )
    driver = at_the_menu(content=modded(tmp_path, text))
    clean = driver.tally()
    for _ in range(60):
        snapshot = driver.run().snapshot()
        assert snapshot["tally"] == clean and snapshot["mission"]["outcome"] is None
        assert snapshot["input"]["contexts"] == ["always"]
    assert driver.heard("OnDefeated") and driver.heard("OnStart") and state(driver)[0] == "MainMenu"


def test_a_typed_seed_makes_that_world_and_retry_makes_it_again():
    driver = at_the_menu().new_world(4294967295)
    assert state(driver) == ("Playing", "open_world", 4294967295) and driver.seen()
    assert driver.tally()["attempts"] == 1 and driver.targets() == {}
    driver.keys("Escape").click("Pause Retry Button")
    assert state(driver) == ("Playing", "open_world", 4294967295) and driver.tally()["attempts"] == 2
    driver.command("scenario load open_world")
    assert state(driver) == ("Playing", "open_world", None)


def test_the_prefilled_seed_follows_the_gameplay_seed():
    def made(seed, *clicks):
        return state(at_the_menu(seed).click("New Game Button", *clicks, "Create World Button"))[2]

    assert made(7) == made(7) != made(7, "Randomize Seed Button")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "empty"),
        ("-5", "digits"),
        ("4294967296", "too large"),
        ("12a", "digits"),
        ("٤٢", "digits"),
        ("1_0", "digits"),
    ],
)
def test_a_bad_seed_starts_nothing_and_says_why(typed, cause):
    driver = at_the_menu().new_world(typed)
    assert state(driver)[0] == "MainMenu" and cause in message(driver)


def test_a_field_edits_at_the_caret_up_to_its_limit():
    driver = at_the_menu().click("New Game Button").fill(SEED_FIELD, "12345678901234")
    x, y, _, h = driver.targets()[SEED_FIELD]
    driver.click((x + 1.0, y + h / 2)).keys("Delete", "ArrowRight", "ArrowRight", "Backspace").type(
        "0\n0"
    ).keys("Enter")
    assert state(driver)[2] == 2004567890


def test_a_button_fires_only_if_released_where_it_was_pressed_and_a_modal_blocks_it():
    driver = at_the_menu().send(PointerMove("Settings Button"), Key("MouseLeft"))
    driver.send(PointerMove("Scenarios Button"), Key("MouseLeft", down=False))
    assert "New Game Button" in driver.targets()
    driver.click("New Game Button", "Exit Button", "Scenarios Button")
    assert SEED_FIELD in driver.targets() and not driver.game.exiting
    assert SEED_FIELD not in driver.click("Cancel New Game Button").targets()
    [refusal] = driver.game.step([PointerMove("New Game Buton")])
    assert isinstance(refusal, InputError) and "did you mean `New Game Button`" in str(refusal)


def test_the_scenarios_come_lessons_first_then_campaigns_in_order_and_the_keyboard_plays_one():
    driver = at_the_menu().keys("ArrowDown", "ArrowDown", "ArrowDown", "Enter")
    rows = sorted((rect[1], name.split()[-1]) for name, rect in driver.targets().items() if " Row " in name)
    ids = [id for _, id in rows]
    assert ids[:4] == ["tutorial", "overdue", "right_of_way", "the_toll"]
    assert not {"open_world", "menu_backdrop"} & set(ids)
    assert state(driver.keys("ArrowDown", "Enter")) == ("Playing", "overdue", None)


def test_a_long_list_turns_pages_and_a_broken_scenario_does_not_start(tmp_path):
    texts = [scenario_text(player()).replace('id: "test"', f'id: "s{number}"') for number in range(20)]
    broken = scenario_text(player("no_such_ship")).replace('id: "test"', 'id: "broken"')
    driver = at_the_menu(content=modded(tmp_path, *texts, broken)).click("Scenarios Button")
    while "Scenario Row broken" not in driver.targets():
        driver.click("ScenarioNextPage")
    driver.click("Scenario Row broken", "Scenario Play Button")
    assert state(driver)[0] == "MainMenu" and "cannot start" in message(driver)
    assert driver.command("scenario load broken").state == "error" and driver.tally()["attempts"] == 1


def test_a_pause_freezes_the_world_and_settings_return_to_it():
    driver = playing("hunt").press("flight.main_drive").run(20).keys("Escape")
    frozen = driver.seen()
    assert set(driver.targets()) == PAUSE_BUTTONS
    assert set(driver.click("Pause Settings Button", "Settings Back Button").targets()) == PAUSE_BUTTONS
    assert driver.seen() == frozen != driver.click("Resume Button").seen()


def test_every_start_but_the_first_is_an_attempt():
    driver = at_the_menu().click("Scenarios Button", "Scenario Row hunt", "Scenario Play Button")
    assert driver.tally()["attempts"] == 1
    driver.keys("Escape").click("Back To Menu Button")
    assert state(driver)[0] == "MainMenu" and driver.tally()["attempts"] == 1
    assert driver.click("Scenarios Button", "Scenario Play Button").tally()["attempts"] == 2
    driver.command("scenario load range")
    assert driver.tally()["attempts"] == 3
    launched = (
        playing("hunt")
        .keys("Escape")
        .click("Back To Menu Button", "Scenarios Button", "Scenario Play Button")
    )
    assert launched.tally()["attempts"] == 2


def test_the_banner_continues_to_what_is_queued_or_else_retries():
    onward = staged(
        player(), 'NextScenario((scenario_id: "hunt", linger: true))', "Outcome((outcome: Victory))"
    )
    assert state(onward.click("Outcome Primary Button"))[1] == "hunt" and onward.tally()["attempts"] == 1
    again = staged(player(), DEFEAT).click("Outcome Primary Button")
    assert state(again)[1] == "test" and again.tally()["attempts"] == 2
    assert state(again.click("Outcome Menu Button"))[0] == "MainMenu"


def test_a_held_outcome_stands_whatever_is_clicked_or_typed():
    driver = staged(player(), 'NextScenario((scenario_id: "hunt", linger: true))', DEFEAT, hold_outcome=True)
    before = driver.snapshot()
    driver.keys("Enter", "ArrowDown", "Enter").click((560.0, 664.0), (730.0, 664.0)).keys("Escape")
    driver.click("Pause Retry Button", "Back To Menu Button", "Pause Exit Button")
    driver.type(":scenario load hunt").keys("Enter").type("cheats enable").keys("Enter")
    assert driver.command("scenario load hunt").state == "refused" and not driver.game.exiting
    assert all(driver.snapshot()[key] == before[key] for key in ("scenario", "mission", "tally", "ships"))


@pytest.mark.parametrize(("held", "answers"), [(False, 1), (True, 2)])
def test_exit_ends_a_raw_channel_but_not_a_refereed_one(held, answers):
    click = [
        {"tick": 1, "pointer": each}
        for each in ({"to": "Exit Button"}, {"press": "left"}, {"release": "left"})
    ]
    assert len(talk(*click, {"tick": 5}, {"tick": 9}, game=at_the_menu(hold_outcome=held).game)) == answers


def test_a_ship_lost_in_the_open_world_leads_to_the_banner():

    driver = at_the_menu().new_world(3)
    hull = driver.of("player", Hull)
    for part, hp in enumerate(list(hull.hp)):
        wound(driver.sim, driver.seat.ship, hull, part, hp)
    driver.until(lambda: not driver.seat.ship, 300)
    assert driver.click("Outcome Primary Button").seen() and state(driver)[2] == 3

"""Saving never costs the pilot another save."""

import pytest

import engine
from components.screens import Screens
from engine.core.launch import launch
from engine.core.saves.slots import save_slot
from engine.screens.entry import screens_of
from tests.screens.hands import playing, staged
from tests.support import base_game, player
from tests.text.typist import Typist

ENDS = '(name: OnUpdate, filters: [Expression("speed(player) > 20")], actions: [{}])'
NEXT = 'NextScenario((scenario_id: "hunt", linger: true))'


def names(saves):
    return sorted(path.stem for path in saves.iterdir())


def menu_save(driver):
    message = driver.keys("Escape").click("Pause Save Button").sim.of_seat(0, Screens).message
    driver.click("Resume Button")
    return message


def test_each_scenario_keeps_its_own_bare_save_however_often_they_take_turns(saves):
    (hunt := Typist(base_game("hunt"))).do("look")
    (docking := Typist(base_game("docking"))).do("look")
    for _ in range(3):
        hunt.do("wait 2", "save")
        assert "kept as `quick.hunt`" in docking.do("wait 3", "save").text
    assert names(saves) == ["quick", "quick.docking", "quick.hunt"]
    block = hunt.do("wait 1", "load")
    assert (
        "The Hunt" in block.text and "tick:6 " in block.status and "`load quick` takes a later" in block.text
    )
    assert "tick:9 " in docking.do("wait 1", "load").status
    assert "tick:9 " in hunt.do("load quick").status
    assert "tick:9 " in Typist(base_game("range")).do("load").status


@pytest.mark.parametrize("held", [False, True])
def test_a_named_save_of_another_scenario_is_set_aside(held):
    typist = Typist(base_game("hunt"))
    typist.game.hold_outcome = held
    assert "kept as `mine.hunt`" in typist.do("save mine", "shell scenario load docking", "save mine").text
    assert "The Hunt" in typist.do("load mine.hunt").text
    assert "cannot name a save" in typist.refused("save mine.hunt")


def test_two_files_that_give_one_id_to_different_scenarios_keep_a_save_each(saves):
    typists = []
    for number in (1, 2, 3):
        typists.append(Typist.at(player(at=(float(number), 0.0, 0.0))))
        typists[-1].do(f"wait {number}", "save")
    assert names(saves) == ["quick", "quick.test", "quick.test.2"]
    assert [typist.do("wait 9", "load").status.split()[2] for typist in typists] == [
        "tick:1",
        "tick:2",
        "tick:3",
    ]


def test_a_fresh_start_does_not_wipe_out_a_save_that_had_got_further(saves):
    far = playing("hunt").run(50)
    assert (menu_save(far), menu_save(far.run(5))) == ("Saved.", "Saved.")
    kept = (saves / "hunt.save").read_bytes()
    assert "kept as hunt.kept" in menu_save(playing("hunt"))
    assert (saves / "hunt.kept.save").read_bytes() == kept


def test_a_save_with_no_ship_does_not_wipe_out_the_one_that_has_it():
    driver = staged(player())
    save_slot(driver.game)
    driver.sim.retire(driver.game.seat(0).ship)
    assert save_slot(driver.run(2).game) == "test.kept"


@pytest.mark.parametrize("data", [b"my notes", b"VOIDHELM-SAVE 99 7.0.0\nfrom a later release"])
def test_a_file_that_this_release_cannot_read_is_set_aside(saves, data):
    saves.mkdir(parents=True)
    (saves / "quick.save").write_bytes(data)
    Typist(base_game("hunt")).do("save", "load")
    assert (saves / "quick.unreadable.save").read_bytes() == data


@pytest.mark.parametrize(
    ("actions", "is_saved"),
    [
        ("Outcome((outcome: Defeat))", False),
        (f"{NEXT}, Outcome((outcome: Defeat))", False),
        ("Outcome((outcome: Victory))", False),
        (f"{NEXT}, Outcome((outcome: Victory))", True),
    ],
)
def test_a_run_that_is_over_is_not_saved_over_the_good_one(actions, is_saved):
    driver = staged(player(), events=ENDS.format(actions))
    menu_save(driver)
    assert driver.press("flight.main_drive").run(100).snapshot()["mission"]["outcome"]
    assert menu_save(driver) == ("Saved." if is_saved else "The run is over: there is nothing to save.")
    driver.keys("Escape").click("Back To Menu Button", "Continue Button")
    assert bool(driver.snapshot()["mission"]["outcome"]) == is_saved


def test_an_open_world_whose_ship_is_lost_is_not_saved():
    game = launch(None, None, (), 7, world_seed=1, screens=screens_of)
    game.sim.retire(game.seat(0).ship)
    with pytest.raises(engine.SaveError, match="the run is over"):
        save_slot(game)

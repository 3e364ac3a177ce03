"""Random clicks, keys and text on every screen."""

from random import Random

import pytest

from engine.core.game import CoreGame
from engine.screens.entry import screens_of
from tests.screens.hands import at_the_menu, playing, staged
from tests.screens.monkey import nonsense
from tests.screens.test_interface import docked
from tests.screens.test_seats import fleet_in_fog
from tests.support import player

SCREENS = {
    "menu": at_the_menu,
    "new game": lambda: at_the_menu().click("New Game Button"),
    "scenarios": lambda: at_the_menu().click("Scenarios Button"),
    "settings": lambda: at_the_menu().click("Settings Button"),
    "pause": lambda: playing("hunt").keys("Escape"),
    "map": lambda: playing("range").keys("Tab"),
    "fleet": lambda: fleet_in_fog().keys("Tab"),
    "ship": lambda: playing("arsenal").keys("Tab").click("InterfaceTabShip"),
    "inventory": docked,
    "shell": lambda: playing("hunt").type(":"),
    "outcome": lambda: staged(player(), "Outcome((outcome: Victory))"),
}
TICKS = 60


@pytest.mark.parametrize("screen", SCREENS)
def test_it_never_crashes_and_replays_to_the_same_state_through_a_save(screen):
    for seed in range(2):
        rng, driver = Random(f"{screen} {seed}"), SCREENS[screen]()
        twin = CoreGame.decode(driver.sim.catalog, driver.game.encode(), screens=screens_of)
        for tick in range(TICKS):
            inputs = nonsense(rng, driver.targets())
            driver.game.step(inputs)
            twin.step(inputs)
            assert twin.encode() == driver.game.encode(), inputs
            if tick % 20 == 10:
                twin = CoreGame.decode(twin.sim.catalog, twin.encode(), screens=screens_of)


def test_it_never_moves_a_held_outcome():
    rng, driver = Random(1), staged(player(), "Outcome((outcome: Defeat))", hold_outcome=True)
    before = driver.snapshot()
    for _ in range(400):
        driver.game.step(nonsense(rng, driver.targets()))
    assert all(driver.snapshot()[key] == before[key] for key in ("scenario", "mission", "tally", "ships"))
    assert not driver.game.exiting

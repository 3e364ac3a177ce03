"""The screens, judged by the pixels that they draw."""

from random import Random

import numpy as np
import pytest

from components.body import Body
from components.ship import Hull
from engine.core.inputs import PointerMove
from engine.render.context import open_headless
from engine.screens.compose import compose
from engine.screens.page import Blip
from systems.hulls.measure import to_world
from tests.screens.hands import at_the_menu, playing
from tests.screens.monkey import nonsense
from tests.screens.test_random_input import SCREENS

SIZE = (640, 360)


@pytest.fixture(scope="module")
def picture():
    open_headless()
    from engine.render.picture import Picture

    made = Picture(SIZE, "low")
    yield made
    open_headless()
    made.release()


def image(picture, driver, size=SIZE):
    open_headless()
    picture.resize(size)
    picture.advance(driver.game)
    picture.draw(driver.game)
    return picture.read().astype(int)


@pytest.mark.parametrize(("size", "left", "top"), [(SIZE, 0, 0), ((840, 360), 100, 0), ((640, 500), 0, 70)])
def test_a_button_is_drawn_where_it_is_clicked_in_a_picture_of_any_shape(picture, size, left, top):
    driver = playing("hunt").keys("Escape")
    x, y, w, h = (edge / 2 for edge in driver.targets()["Resume Button"])
    cyan = np.abs(image(picture, driver, size) - (82, 230, 245)).max(axis=2) < 12
    rows, columns = np.nonzero(cyan[top + 110 :])
    drawn = (columns.min() - left, rows.min() + 110, columns.max() + 1 - left, rows.max() + 111)
    assert drawn == pytest.approx((x, y, x + w, y + h), abs=1.0)


def test_the_button_under_the_pointer_lights_up_and_nothing_else_changes(picture):
    driver = playing("hunt").keys("Escape")
    before = image(picture, driver)
    rows, _ = np.nonzero(
        (image(picture, driver.send(PointerMove("Pause Exit Button"))) != before).any(axis=2)
    )
    _, y, _, h = driver.targets()["Pause Exit Button"]
    assert (rows.min(), rows.max() + 1) == pytest.approx((y / 2, (y + h) / 2), abs=1.0)


@pytest.mark.parametrize("size", [SIZE, (640, 500)])
def test_the_ship_panes_marks_lie_on_the_sections_of_the_model(picture, size):
    driver = playing("docking_warship_tender").keys("Tab").click("InterfaceTabShip", "ShipMates")
    image(picture, driver, size)
    camera, hull = picture.draw(driver.game).camera, driver.sim.of(driver.seat.ship, Hull)
    part = driver.sim.blueprint(hull.design).parts[0]
    x, y = camera.project(to_world(driver.sim.of(driver.seat.ship, Body), hull, part.centre))
    marks = [node.at for node in compose(driver.game, driver.seat).nodes if isinstance(node, Blip)]
    assert pytest.approx((2 * x, 2 * y - (size[1] - 360)), abs=0.1) in marks


def test_the_graphics_setting_takes_effect_in_a_picture_that_is_in_use(picture):
    driver = at_the_menu()
    driver.command("graphics medium")
    assert image(picture, driver).any() and picture.preset.name == "medium"
    driver.command("graphics low")
    assert image(picture, driver).any() and picture.preset.name == "low"


@pytest.mark.parametrize("screen", SCREENS)
def test_every_screen_draws_under_random_input_and_drawing_changes_no_state(picture, screen):
    rng, driver = Random(screen), SCREENS[screen]()
    for _ in range(3):
        before = driver.game.encode()
        driver.game.preferences.changed.clear()
        assert image(picture, driver).max() > 150 and driver.game.encode() == before
        driver.game.step(nonsense(rng, driver.targets()))

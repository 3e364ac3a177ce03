from functools import partial

import pytest

from engine.render.context import open_headless
from engine.render.presets import PRESETS
from tests.render.shoot import SIZE, Shoot
from tests.support import game_from_text, scenario_text


@pytest.fixture(scope="session")
def draw():
    """Gives a scene's pixels at a preset."""
    open_headless()
    from engine.render.picture import upright_rgb
    from engine.render.renderer import Renderer, Viewport

    made = {}

    def pixels(scene, preset="medium"):
        if preset not in made:
            made[preset] = Renderer(PRESETS[preset]), Viewport(SIZE, PRESETS[preset])
        renderer, viewport = made[preset]
        renderer.draw(scene, viewport)
        return upright_rgb(viewport.target.read()).astype(int)

    yield pixels
    for renderer, viewport in made.values():
        renderer.release()
        viewport.release()


@pytest.fixture
def shoot(draw):
    def start(*on_start, events="", game=None, preset="medium", piloted=False):
        game = game or game_from_text(scenario_text(*on_start, events=events))
        return Shoot(game, partial(draw, preset=preset), piloted).run()

    return start

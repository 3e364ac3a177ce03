"""The key that leads on from a scene, or to the next scenario."""

from engine.perception.facts import Action
from engine.render.hud.frame import BOTTOM_RIGHT, Frame
from engine.render.hud.panels.helm import CHIP_HEIGHT, chip_width, draw_chip


def draw_prompt(frame: Frame, prompt: Action) -> None:
    width = chip_width(frame.panels, prompt)
    draw_chip(frame.panels, frame.stack(BOTTOM_RIGHT, width, CHIP_HEIGHT)[:2], prompt, 0)

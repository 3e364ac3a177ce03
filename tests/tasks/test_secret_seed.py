"""Nothing that a seat is shown tells the run's seed, or that of a world drawn from it."""

import json

import pytest

from bench.tasks import TASKS, make_task
from components.sectors import OpenWorld
from engine import Game
from engine.fronts.text.cockpit import Cockpit
from engine.fronts.text.frame import frame
from engine.fronts.text.notes import Notes
from engine.screens.shell.registry import CHEAT, COMMANDS

SEED = 0xC0FFEE_15_600D_F00D


def shown(task):
    """The goal, the text frame, every bare shell answer, and the view in flight and in the pause menu."""
    game = Game(ron=task.text, seed=task.seed, hold_outcome=True)
    game.core.one_attempt = True
    game.step()
    texts = [task.goal, *frame(Cockpit(game.core, 0, Notes())), json.dumps(game.view(expand="all"))]
    for name in (name for name, command in COMMANDS.items() if command.kind != CHEAT):
        game.command(name)
    texts += map(str, game.step())
    game.send({"key": "Escape"})
    game.step(2)
    assert "Resume" in str(game.core.screens(game.core.seat(0)).describe())
    texts += [str(game.core.screens(game.core.seat(0)).describe()), json.dumps(game.view())]
    return "\n".join(texts), game.core.sim.one(OpenWorld).seed


@pytest.mark.parametrize("name", TASKS)
def test_a_seat_is_shown_neither_seed(name):
    text, world_seed = shown(make_task(name, seed=SEED))
    assert (name == "fortune") <= (world_seed is not None and "civ_0_0_0" in text)
    for seed in filter(None, (SEED, world_seed)):
        for part in (seed, seed & 0xFFFFFFFF, seed >> 32):
            assert str(part) not in text and f"{part:x}" not in text


@pytest.mark.parametrize("name", sorted({*TASKS} - {"fortune"}))
def test_every_bit_of_the_seed_bears_on_the_layout(name):
    layouts = {make_task(name, seed=SEED ^ 1 << bit).text.partition("\n")[2] for bit in range(0, 64, 9)}
    assert len(layouts) == 8

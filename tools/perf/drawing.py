"""What a frame costs: Python's share, a field of rocks, and the frame rate on a GPU or its ceiling."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from random import Random
from time import process_time
from unittest.mock import patch

from components.mission import Mission
from components.vec import IDENTITY
from content.defs.objects import Asteroid, ObjectBase
from engine.core.game import CoreGame
from engine.render.context import open_headless
from systems.lifecycle.spawn import spawn_object
from systems.sectors.contents import ROCK_TEXTURE
from tools.perf import commands, ticks

SIZE = (1280, 720)
DRAWING_CALLS = (
    *("glDrawArrays", "glDrawElements", "glDrawElementsInstanced"),
    *("glClear", "glBlitFramebuffer", "glReadPixels"),
)
MOST_FIGHT_TICKS = 400
FIELD_TICKS = 120
FIELD_M = (6000.0, 1500.0, 6000.0)
"""From the ship to each side of the field."""
FILM_TICKS = 3600
LEAVE_OUT = f"""
import sys
if "bench.film.worker" in sys.orig_argv:
    import pyglet
    pyglet.options.headless, pyglet.options.debug_gl = True, False
    import pyglet.gl
    for name in {DRAWING_CALLS}:
        setattr(pyglet.gl, name, lambda *_: None)
"""
"""Makes the drawing calls do nothing in the processes that film."""


def renderer() -> str:
    return open_headless().renderer


def fight(file: Path) -> Iterator[CoreGame]:
    """Each tick of a charge at the locked raider with every gun firing, until the kill."""
    game = ticks.start(file)
    ticks.run(game, 1, press=["flight.main_drive", *ticks.lock_ahead(game)])
    while game.sim.one(Mission).outcome is None and game.tick < MOST_FIGHT_TICKS:
        yield game
        game.step()


def field(file: Path, rocks: int) -> Iterator[CoreGame]:
    """Each tick of a burn between two sheets of rocks, from 40 to 200 m across."""
    game, dice = ticks.start(file), Random(ticks.SEED)
    ticks.run(game, 1, press=["flight.main_drive"])
    for number in range(rocks):
        x, y, z = (dice.uniform(-reach_m, reach_m) for reach_m in FIELD_M)
        base = ObjectBase(f"field_{number}", "", (x, y + (300.0 if y > 0.0 else -300.0), z), IDENTITY)
        spawn_object(game.sim, base, Asteroid(dice.uniform(5.0, 25.0), "rock", ROCK_TEXTURE))
    for _ in range(FIELD_TICKS):
        game.step()
        yield game


def frame_s(games: Iterable[CoreGame], *, drawn: bool) -> float:
    """The CPU time of following, building, submitting and reading back each frame after the first."""
    open_headless()
    from engine.render.gpu import gl
    from engine.render.picture import Picture

    with ExitStack() as stack:
        for name in () if drawn else DRAWING_CALLS:
            stack.enter_context(patch.object(gl, name, lambda *_: None))
        picture, times = Picture(SIZE), []
        stack.callback(picture.release)
        gc.freeze()  # As the processes that film do.
        stack.callback(gc.unfreeze)
        for game in games:
            began = process_time()
            picture.advance(game)
            picture.draw(game)
            picture.read_raw()
            times.append(process_time() - began)
    return sum(times[1:]) / len(times[1:])


def frames_per_s(file: Path, *flags: str, drawn: bool) -> float:
    """Of a play that is filmed at `high`, from command to exit."""
    flags = ("--ticks", str(FILM_TICKS), "--graphics", "high", *flags)
    cost = commands.play(file, *flags, startup="" if drawn else LEAVE_OUT)
    return cost.frames / cost.seconds

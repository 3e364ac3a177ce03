"""ViZDoom's `basic` scenario, for scale: another game, written in C++. It needs the `benchmark` extra.

It gets its quickest ordinary settings: no window, no sound, synchronous, and its smallest picture, 160x120
in grey, drawn in software. A random button is held for each act. Starting an episode is not timed.
"""

from contextlib import chdir, closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

import vizdoom

TICS_PER_S = 35
TICS = 10_000
ACTIONS = ([1, 0, 0], [0, 1, 0], [0, 0, 1])


def game_seconds_per_s(tics_per_act: int, *, picture: bool) -> float:
    """With `picture`, each act ends by drawing a frame and reading the state. Without, it does neither."""
    rng, tics, seconds = Random(0), 0, 0.0
    # The engine writes its settings and a folder wherever it is started.
    with TemporaryDirectory() as folder, chdir(folder), closing(vizdoom.DoomGame()) as game:
        game.load_config(str(Path(vizdoom.scenarios_path, "basic.cfg")))
        game.set_window_visible(False)
        game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
        game.set_screen_format(vizdoom.ScreenFormat.GRAY8)
        game.set_seed(0)
        game.init()
        while tics < TICS:
            game.new_episode()
            first_tic, began = game.get_episode_time(), perf_counter()
            while not game.is_episode_finished():
                game.set_action(rng.choice(ACTIONS))
                game.advance_action(tics_per_act, picture)
                if picture:
                    game.get_state()
            seconds += perf_counter() - began
            tics += game.get_episode_time() - first_tic
    return tics / TICS_PER_S / seconds

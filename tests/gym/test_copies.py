"""Games and environments as Python objects: copied, pickled, passed between threads, and dropped."""

import copy
import gc
import pickle

import esper
import gymnasium
import numpy as np
import pytest

from engine import Game
from engine.env import ACTIONS, IDS
from engine.render.context import borrow_headless
from tests.gym.harness import make, python
from tests.support import DRIVE, GUNSHIP_PDCS, STANCE, player, scenario_text

SMALL = (160, 90)
MOVES = np.random.default_rng(0).uniform(-1, 1, (8, len(ACTIONS))).astype(np.float32)


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


every_way = pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, pickled])


def future(env):
    """The rest of `MOVES`, and then the episode that the environment draws next."""
    seen = [env.step(move) for move in MOVES[4:]] + [env.unwrapped.state_hash, env.reset()]
    return repr([np.asarray(each[0]).tobytes() for each in seen]), [each[1:] for each in seen]


@pytest.mark.parametrize("obs_type", ["vector", "text", "pixels"])
def test_copies_of_an_environment_have_its_future_and_leave_it_alone(obs_type):
    env = make("duel", obs_type=obs_type, size=(96, 64), graphics="low")
    env.reset(seed=60)
    for move in MOVES[:4]:
        env.step(move)
    before = env.unwrapped.state_hash
    futures = [future(twin) for twin in (copy.copy(env.unwrapped), copy.deepcopy(env), pickled(env))]
    assert env.unwrapped.state_hash == before
    assert futures == [future(env)] * 3


@every_way
def test_an_environment_is_copied_before_a_reset_and_a_game_after_closing(clone):
    env = make("park").unwrapped
    assert (clone(env).reset(seed=1)[0] == env.reset(seed=1)[0]).all()
    game = Game("hunt")
    game.close()
    with pytest.raises(ValueError, match="closed"):
        clone(game).step()


@every_way
def test_a_copy_keeps_queued_inputs_settings_and_content_whose_file_is_gone(clone, tmp_path):
    (file := tmp_path / "it.content.ron").write_text(scenario_text(player()))
    game = Game(file=file, hold_outcome=True)
    file.unlink()
    game.core.preferences.now.bindings[DRIVE] = "KeyY"
    game.press(DRIVE)
    twin = clone(game)
    assert twin.save() == game.save() and twin.core.hold_outcome
    assert twin.core.preferences.now.bindings.pop(DRIVE) == game.core.preferences.now.bindings[DRIVE]
    here, there = (each.core.sim.catalog.default_scenario.at for each in (game, twin))
    assert str(here) == str(there)
    twin.step(20)
    assert game.tick == 0
    game.step(20)
    assert twin.state_hash == game.state_hash


def test_a_pickle_draws_the_same_fight_in_another_process(tmp_path):
    game = Game("hunt", seed=7)
    game.press(STANCE, "targeting.radar_hold")
    game.step(70)
    game.render(SMALL, "low")
    game.press(*(f"section.{gun}" for gun in GUNSHIP_PDCS))
    game.step(50)
    game.render(SMALL, "low")
    game.step()
    (tmp_path / "game").write_bytes(pickle.dumps(game))
    python(f"""
        import pickle, sys, numpy
        game = pickle.load(open("{tmp_path}/game", "rb"))
        assert "pyglet" not in sys.modules
        first = game.render({SMALL}, "low")
        game.step(9)
        numpy.save("{tmp_path}/seen", [first, game.render({SMALL}, "low")])
    """)
    first, plain = game.render(SMALL, "low"), game.fork()
    game.step(9)
    assert (np.load(tmp_path / "seen.npy") == [first, game.render(SMALL, "low")]).all()
    assert (plain.render(SMALL, "low") != first).any(), "the picture must depend on what went before"


def test_text_from_an_async_vector_is_that_from_a_sync_one():
    def frames(mode, **more):
        envs = gymnasium.make_vec(f"engine.env:{IDS['park']}", 2, mode, more, obs_type="text")
        seen = [envs.reset(seed=60)[0], envs.step(MOVES[:2])[0]]
        envs.close()
        return seen

    expected = frames("sync")
    assert len({*expected[0], *expected[1]}) == 4
    assert frames("async", context="spawn") == expected


def test_any_thread_draws_the_same_picture():
    python(f"""
        from concurrent.futures import ThreadPoolExecutor
        from engine import Game
        game = Game("hunt", seed=7)
        draw = lambda: game.render({SMALL}, "low")
        with ThreadPoolExecutor(1) as pool:
            images = [pool.submit(draw).result(), draw(), pool.submit(draw).result()]
            pool.submit(game.close).result()
        assert images[0].std() > 5 and all((image == images[0]).all() for image in images)
    """)


def test_what_is_dropped_unclosed_leaves_no_world_and_nothing_in_opengl():
    def held():
        gc.collect()
        with borrow_headless():
            from engine.render.gpu import gl

            kinds = (gl.glIsTexture, gl.glIsBuffer, gl.glIsFramebuffer, gl.glIsProgram, gl.glIsVertexArray)
            names = [sum(map(bool, map(kind, range(1, 20_000)))) for kind in kinds]
        return len(esper.list_worlds()), *names

    before = held()
    envs = [make("park", obs_type="pixels", size=(96, 64), graphics="low") for _ in "ab"]
    for index in range(2):
        envs[index].reset(seed=0)
    assert all(now > then for now, then in zip(held(), before, strict=True))
    envs.pop()
    with borrow_headless():  # As when the collector runs in the middle of a draw.
        envs.pop()
        gc.collect()
    assert held() == before

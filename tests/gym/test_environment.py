"""The environments keep Gymnasium's contract, and ours."""

import gc
import re

import esper
import gymnasium
import msgspec
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

from bench.gym import environment, host
from bench.gym.action import read_action
from bench.tasks import EVALUATION_SEEDS
from engine import SaveError
from engine.env import ACTION_SETS, ACTIONS, IDS, OBSERVATIONS
from tests.gym.harness import ROOT, make, play, python, run
from tests.gym.policies import docker, gunner, named, restless, wishing

pytestmark = pytest.mark.filterwarnings("error")
IDLE = wishing()


EVERY_ID = [
    *((id, {}) for id in IDS.values()),
    ("Voidhelm/Scenario", {"target": "hunt", "action_set": "flight"}),
    (IDS["dock"], {"action_set": "discrete", "obs_type": ["vector", "colour", "depth", "segmentation"]}),
]


@pytest.mark.parametrize(("id", "options"), EVERY_ID)
def test_gymnasiums_checker_has_no_complaint(id, options):
    check_env(gymnasium.make(id, **options).unwrapped, skip_render_check=True)


@pytest.mark.parametrize(("id", "options"), EVERY_ID)
def test_stable_baselines_checker_has_no_complaint(id, options):
    checker = pytest.importorskip("stable_baselines3.common.env_checker")
    checker.check_env(gymnasium.make(id, **options))


def test_the_text_frame_is_an_observation_and_a_rendering():
    env = make("duel", obs_type="text", render_mode="ansi")
    check_env(env.unwrapped, skip_render_check=True)
    env.reset(seed=1)
    frame = env.step(wishing(stance=1))[0]
    assert "tick 7" in frame and "raider" in frame
    assert env.render() == frame


def test_pictures_repeat_change_no_state_and_leave_no_context_behind():
    python("""
        import os, sys
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # A fork would end its threads, which are counted below.
        from engine import UserError
        from gymnasium.utils.env_checker import check_env
        from tests.gym.harness import make, play
        from tests.gym.policies import wishing

        def turn(_): return wishing(yaw=1)
        def threads(): return len(os.listdir("/proc/self/task"))

        blind = make("park")
        play(blind, turn, 1, 3)
        assert "pyglet" not in sys.modules
        before = threads()
        env, other = (make("park", obs_type="pixels", render_mode="rgb_array", size=(96, 64)) for _ in "ab")
        first, _, last = (result[0] for result in play(env, turn, 1, 3))
        assert first.shape == (64, 96, 3) and first.std() > 5 and (first != last).any()
        assert env.unwrapped.state_hash == blind.unwrapped.state_hash
        assert (play(other, turn, 1, 3)[-1][0] == last).all()
        if not os.fork():
            try:
                other.render()
            except UserError as error:
                os._exit("spawn" not in str(error))
            os._exit(1)
        assert os.wait()[1] == 0, "a forked process must be told why it cannot draw"
        env.close(), env.close()
        assert (other.render() == last).all(), "closing one must leave the other its context"
        other.close()

        import pyglet
        from pyglet.libs.egl import egl
        assert pyglet.gl.current_context is None and not egl.eglGetCurrentContext()
        assert threads() == before
        check_env(make("dock", size=(96, 64)).unwrapped)
    """)


def test_an_episode_owes_nothing_to_those_before_it_or_beside_it():
    alone = python("""
        from tests.gym.harness import make
        from tests.gym.policies import restless
        env = make("duel", "normal")
        observation, _ = env.reset(seed=5)
        for _ in range(40):
            observation = env.step(restless(observation))[0]
            print(env.unwrapped.state_hash)
    """)
    env, others = make("duel", "normal"), [make("park"), make("duel", "normal")]
    for seed in range(21):
        play(env if seed % 10 == 0 else others[0], restless, seed, 2)
    envs = [others[0], env, others[1]]
    seen = [each.reset(seed=seed)[0] for seed, each in enumerate(envs, 4)]
    hashes, kept = [], []
    for _ in alone:
        seen = [each.step(restless(observation))[0] for each, observation in zip(envs, seen, strict=True)]
        hashes.append(env.unwrapped.state_hash)
        kept.append((seen[1], seen[1].tobytes()))
    assert hashes == alone and len(set(alone)) == 40
    assert all(observation.tobytes() == then for observation, then in kept)


def test_finished_episodes_leave_no_world_behind():
    gc.collect()
    env, before = make("park"), len(esper.list_worlds())
    for _ in range(5):
        env.reset()
    env.close()
    gc.collect()
    assert len(esper.list_worlds()) <= before


def test_a_step_builds_no_json(monkeypatch):
    env = make("dock")
    observation, _ = env.reset(seed=0)
    monkeypatch.setattr(msgspec.json, "encode", None)
    assert named(run(env, docker, observation, 30)[-1][0])["port.seen"]


def test_unseeded_resets_follow_from_the_last_seed_and_avoid_the_evaluation(monkeypatch):
    def drawn(env, seed):
        assert env.reset(seed=seed)[1] == {"seed": seed}
        return [env.reset()[1]["seed"] for _ in range(3)]

    env = make("park")
    assert drawn(env, 1) == drawn(make("park"), np.int64(1)) != drawn(env, 2)
    assert not any(seed in host.DRAWN_SEEDS for seed in EVALUATION_SEEDS)
    monkeypatch.setattr(host, "DRAWN_SEEDS", range(70, 71))
    assert drawn(env, 1) == [70] * 3


def test_a_spent_budget_truncates_on_its_very_tick_and_pays_nothing():
    env = make("park", shaping=False, ticks_per_step=200)
    *early, (_, reward, terminated, truncated, info) = play(env, lambda _: IDLE, 0)
    assert (reward, terminated, truncated) == (0.0, False, True)
    assert (info["ticks"], info["outcome"], info["is_success"]) == (
        env.unwrapped.episode.task.budget.ticks,
        "none",
        False,
    )
    assert all(
        result[1:4] == (0.0, False, False) and [*result[4]] == ["events", "points"] for result in early
    )
    assert len(early) + 1 == env.spec.max_episode_steps
    with pytest.raises(ResetNeeded, match="over"):
        env.step(IDLE)


def test_a_defeat_terminates_and_costs_one():
    env = make("park", shaping=False, ticks_per_step=60)
    _, reward, terminated, truncated, info = play(env, lambda _: wishing(drive=1), 0)[-1]
    assert (reward, terminated, truncated, info["outcome"]) == (-1.0, True, False, "defeat")
    with pytest.raises(ResetNeeded, match="over"):
        env.step(IDLE)


def test_the_discounted_shaping_of_a_whole_episode_depends_only_on_its_start():
    env = make("dock", gamma=0.9)
    observation, _ = env.reset(seed=0)
    start = env.unwrapped.episode.task.potential(env.unwrapped.episode.situation)
    results = run(env, docker, observation)
    assert results[-1][4]["is_success"] and -1.0 < start < 0.0
    discounted = sum(0.9**step * result[1] for step, result in enumerate(results))
    assert discounted == pytest.approx(0.9 ** (len(results) - 1) - start)


@pytest.mark.parametrize(
    ("name", "axis", "sign"),
    [("rcs_starboard", "starboard", 1), ("rcs_up", "up", -1), ("rcs_ahead", "ahead", 1)],
)
def test_each_rcs_axis_gives_a_full_push_its_own_way(name, axis, sign):
    env = make("park", ticks_per_step=60)
    env.reset(seed=0)
    seen = named(env.step(wishing(rcs=1, **{name: sign}))[0])
    assert seen[f"velocity.{axis}"] == pytest.approx(sign * seen["speed"])
    assert env.unwrapped.episode.situation.me["speed_mps"] == pytest.approx(49.05, abs=0.1)


@pytest.mark.parametrize(("name", "axis"), [("yaw", "starboard"), ("pitch", "up")])
def test_the_aim_turns_toward_what_is_on_its_positive_side(name, axis):
    env = make("dock", ticks_per_step=60)
    before = named(env.reset(seed=0)[0])[f"friend.{axis}"]
    assert named(env.step(wishing(**{name: 0.3}))[0])[f"friend.{axis}"] < before - 0.03


def test_a_trigger_held_while_cold_fires_once_the_weapons_are_hot():
    env = make("duel")
    env.reset(seed=0)

    def firing_after(**wishes):
        return [named(env.step(wishing(fire=1, **wishes))[0])["weapons.firing"] for _ in range(3)]

    assert [firing_after(), firing_after(stance=1)] == [[0, 0, 0], [0, 1, 1]]
    assert [firing_after(), firing_after(stance=1)] == [[0, 0, 0], [0, 1, 1]]
    info = play(env, gunner, 0)[-1][4]
    assert (info["outcome"], info["kills"]) == ("victory", 1) and info["ammo_spent"] > 0


def test_an_autopilot_that_is_asked_for_again_stays_engaged():
    env = make("park", "normal")
    assert all(named(result[0])["autopilot.stop"] for result in play(env, lambda _: wishing(stop=1), 0, 2))


def test_a_saved_episode_goes_on_alike_in_another_environment():
    env, other = make("duel"), make("duel")
    observation = play(env, lambda _: wishing(stance=1, fire=1, drive=1), 3, 5)[-1][0]
    state = env.unwrapped.save_state()
    restored, info = other.reset(options={"state": state})
    assert (restored == observation).all() and info == {"seed": 3}
    rewards = [[result[1] for result in run(each, restless, observation, 20)] for each in (env, other)]
    assert rewards[0] == rewards[1] and env.unwrapped.state_hash == other.unwrapped.state_hash
    for bad, words in ((state[:-9], "no state"), ("text", "no state")):
        with pytest.raises(SaveError, match=words):
            other.reset(options={"state": bad})
    assert env.unwrapped.state_hash == other.unwrapped.state_hash
    with pytest.raises(SaveError, match=r"'duel'.*'park'"):
        make("park").reset(options={"state": state})


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ([0.25, 0.5], r"shape \(2,\): \[0.25, 0.5\]"),
        (IDLE[None], r"shape \(1, 16\)"),
        (wishing(pitch=np.nan), r"NaN: array\(\[ ?0\., nan"),
        ("left", "'left'"),
        (None, "None"),
        ([[1], [1, 2]], r"\[\[1\], \[1, 2\]\]"),
    ],
)
def test_what_is_no_action_is_quoted_and_changes_nothing(action, words):
    env = make("park").unwrapped
    env.reset(seed=0)
    before = env.state_hash
    with pytest.raises(ValueError, match=words):
        env.step(action)
    assert env.state_hash == before


@pytest.mark.parametrize("action", [-1, 25, 1.5, [1], True])
def test_what_is_no_move_is_refused(action):
    with pytest.raises(ValueError, match="'discrete' is a whole number from 0 to 24"):
        read_action(action, "discrete")


def test_a_smaller_sets_action_is_a_full_one():
    flight = read_action(np.linspace(-1, 1, 12), "flight")
    assert [flight[name] for name in ("yaw", "stance", "dock", "fire")] == [-1, 0, 1, 0]
    moves = {name: read_action(number, "discrete") for number, name in enumerate(ACTION_SETS["discrete"])}
    assert len({tuple(move.values()) for move in moves.values()}) == 25
    assert moves["push.astern"] == read_action(wishing(rcs=1, rcs_ahead=-0.5))
    assert moves["turn.port"] == read_action(wishing(yaw=-1))


def test_values_out_of_range_are_clipped():
    def hash_after(size):
        env = make("park")
        play(env, lambda _: wishing(yaw=size, pitch=-size), 0, 2)
        return env.unwrapped.state_hash

    assert hash_after(1) == hash_after(7) == hash_after(np.inf) != hash_after(0.9)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"dificulty": "easy"}, "unknown option 'dificulty': use 'difficulty', 'ticks', 'shaping'"),
        ({"difficulty": "Easy"}, "'Easy': use 'easy', 'normal', 'hard'"),
        ({"obs_type": "rgb"}, "'rgb': use 'vector', 'text', 'pixels'"),
        ({"render_mode": "human"}, "'human': use None, 'rgb_array', 'ansi'"),
        ({"shaping": "off"}, "'off': use True, False"),
        ({"ticks_per_step": 0}, "from 1 to 3600, not 0"),
        ({"gamma": 99}, "not 99"),
        ({"size": 84}, "not 84"),
        ({"obs_type": ["vector", "text"]}, "'text': use 'vector', 'pixels', 'colour'"),
        ({"action_set": "flying"}, "'flying': use 'full', 'flight', 'discrete'"),
        ({"reward": "shaped"}, "'shaped': use None, 'outcome', 'points'"),
        ({"ticks": 1}, "from 2 to"),
        ({"mods": []}, "unknown option 'mods'"),
    ],
)
def test_a_bad_option_is_named_with_the_valid_ones(options, words):
    with pytest.raises(ValueError, match=words):
        environment.TaskEnv("park", **options)


def test_nothing_steps_before_a_reset_or_after_closing():
    env = make("park").unwrapped
    with pytest.raises(ResetNeeded):
        env.step(IDLE)
    with pytest.raises(ValueError, match="'stage': use 'level', 'state'"):
        env.reset(options={"stage": 1})
    env.reset()
    env.close(), env.close()
    with pytest.raises(ResetNeeded):
        env.step(IDLE)


def test_the_manual_has_every_entry_at_its_index():
    rows = re.findall(r"^\| (\d+)(?:-\d+)? \| (`.*?) \|", (ROOT / "docs/train.md").read_text(), re.MULTILINE)
    listed = []
    for first, cell in rows:
        names = []
        for name in re.findall("`(.*?)`", cell):
            stem = name.removesuffix("*")
            names += [stem + axis for axis in ("starboard", "up", "ahead")] if stem != name else [name]
        listed += enumerate(names, int(first))
    assert listed == [*enumerate(OBSERVATIONS), *enumerate(ACTIONS)]

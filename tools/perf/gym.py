"""What the Gymnasium environments cost, and two others beside them."""

import gc
import os
from collections.abc import Iterable
from math import inf
from pathlib import Path
from time import perf_counter, process_time
from typing import Any, cast

import gymnasium

from components.run import TICK_S
from engine.core.game import FromSeat, Reply
from engine.core.inputs import Input
from engine.env import ACTIONS, IDS, TaskEnv

STEPS = 300
RESETS = 20
FIGHTS = ("duel", "escort", "prospect")
"""These need the `full` actions. The others are timed with `flight`."""
RIVALS = {"PyFlyt's QuadX-Hover": "PyFlyt.gym_envs:PyFlyt/QuadX-Hover-v4", "MuJoCo's Ant": "Ant-v5"}
WARM_UP_RESETS = 200
"""Each lays out three new rocks, and the shapes of the last 512 are kept."""


def _dock() -> gymnasium.Env[Any, Any]:
    env = gymnasium.make(IDS["dock"])
    env.action_space.seed(0)
    env.reset(seed=0)
    return env


def step_overhead_s() -> float:
    """A step with a random action, less the time inside the game's ticks. A lock keeps the ports in view."""
    env, in_ticks_s = _dock(), 0.0
    episode = cast(TaskEnv, env.unwrapped).episode
    host = episode.situation and episode.situation.friend
    assert host
    episode.press("camera.free_look", "targeting.radar_hold")
    episode.aim(26.2 * host["bearing_deg"][0], -26.2 * host["bearing_deg"][1])
    episode.step(90)
    episode.release("camera.free_look", "targeting.radar_hold")
    episode.step()
    actions = [env.action_space.sample() for _ in range(STEPS)]
    for action in actions:
        action[[ACTIONS.index("radar"), ACTIONS.index("drive")]] = 0.0
    tick = episode.core.step

    def timed_tick(inputs: Iterable[Input | FromSeat] = ()) -> list[Reply]:
        nonlocal in_ticks_s
        began = perf_counter()
        replies = tick(inputs)
        in_ticks_s += perf_counter() - began
        return replies

    episode.core.step = timed_tick  # type: ignore[method-assign]
    began = perf_counter()
    for action in actions:
        env.step(action)
    took_s = perf_counter() - began
    assert episode.situation and episode.situation.me["docking"]["pair"]
    return (took_s - in_ticks_s) / STEPS


def game_seconds_per_s(ticks_per_step: int, *, picture: bool = False) -> float:
    """With random actions. Starting an episode is not timed."""
    pixels: dict[str, Any] = {"obs_type": "pixels", "size": (160, 120), "graphics": "low"} if picture else {}
    with gymnasium.make(IDS["dock"], ticks_per_step=ticks_per_step, **pixels) as env:
        env.action_space.seed(0)
        env.reset(seed=0)
        seconds = 0.0
        for action in [env.action_space.sample() for _ in range(STEPS)]:
            began = perf_counter()
            _, _, ended, spent, _ = env.step(action)
            seconds += perf_counter() - began
            if ended or spent:
                env.reset()
    return STEPS * ticks_per_step * TICK_S / seconds


def task_env(task: str, **options: Any) -> gymnasium.Env[Any, Any]:
    """At `normal`, with its designs compiled."""
    env = gymnasium.make(IDS[task], action_set="full" if task in FIGHTS else "flight", **options)
    for seed in range(RESETS):
        env.reset(seed=seed)
    return env


def step_s(env: gymnasium.Env[Any, Any], steps: int = 1000) -> float:
    """With random actions, in episodes that follow from the last. Resets are not timed."""
    env.action_space.seed(int(env.np_random.integers(1 << 32)))
    actions, seconds = [env.action_space.sample() for _ in range(steps)], 0.0
    env.reset()
    began = process_time()
    for action in actions:
        if any(env.step(action)[2:4]):
            seconds += process_time() - began
            env.reset()
            began = process_time()
    return (seconds + process_time() - began) / steps


def reset_s(env: gymnasium.Env[Any, Any]) -> float:
    """Each is of a seed that has not been laid out before."""
    began = process_time()
    for _ in range(RESETS):
        env.reset()
    return (process_time() - began) / RESETS


def restore_s(env: gymnasium.Env[Any, Any]) -> float:
    """Of states that this process saved, on every tenth step of random play."""
    env.reset()
    states = []
    for step in range(10 * RESETS):
        if any(env.step(env.action_space.sample())[2:4]):
            env.reset()
        if step % 10 == 9:
            states.append(cast(TaskEnv, env.unwrapped).save_state())
    began = process_time()
    for state in states:
        env.reset(options={"state": state})
    return (process_time() - began) / RESETS


def speed_up(count: int = 64, steps: int = 40) -> float:
    """Steps a wall second of a vector of Dock in two processes, over one: each the best of three."""
    vectors = [gymnasium.make_vec(IDS["dock"], count, action_set="flight", processes=n) for n in (1, 2)]
    best_s = [inf, inf]
    for _ in range(3):
        for number, envs in enumerate(vectors):
            envs.reset(seed=1000)
            envs.action_space.seed(0)
            actions, began = [envs.action_space.sample() for _ in range(steps)], perf_counter()
            for action in actions:
                envs.step(action)
            best_s[number] = min(best_s[number], perf_counter() - began)
    for envs in vectors:
        envs.close()
    return best_s[0] / best_s[1]


def growth_mb(resets: int) -> float:
    """Of resident memory, once the caches are full."""
    env = _dock()

    def resident_mb_after(count: int) -> float:
        for _ in range(count):
            env.reset()
            env.step(env.action_space.sample())
        gc.collect()
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6

    before = resident_mb_after(WARM_UP_RESETS)
    return resident_mb_after(resets) - before

"""A task or a scenario behind Gymnasium's interface: its options, seeds, levels and reward."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded

from bench.gym.action import read_action
from bench.gym.episode import Episode
from bench.gym.host import EpisodeHost, draw_seed
from bench.gym.options import AnyPath, check_ticks, one_of, paths_in
from bench.gym.plans import Plan, content_of, plan_of, refusing
from bench.gym.states import restore_state, save_state
from bench.runs.target import Target
from bench.support.budget import Budget
from bench.tasks import BASICS, DEFAULT_DIFFICULTY, PREFIX, TASKS, Task
from content.lint import check_start
from engine.core.errors import UserError
from engine.core.launch import first_scenario
from engine.protocol.arguments import check_whole


def _played(typed: AnyPath, mods: AnyPath | Iterable[AnyPath], ticks: int | None) -> Task | Plan:
    """What `bench play` would play."""
    with refusing():
        target = Target.parse(os.fspath(typed), [*map(str, paths_in(mods))])
        if target.task:
            return target.task
        if target.arena is not None:
            raise UserError(
                f"{target.typed} has several seats: use engine.env.parallel_env({target.arena!r})"
            )
        catalog = content_of(target.path and target.path.absolute(), target.mods)
        scenario_id = target.scenario_id or first_scenario(catalog, target.typed)
        for warning in catalog.warnings + check_start(catalog, scenario_id):
            gymnasium.logger.warn("%s", warning)
    return Plan(catalog, scenario_id, 0, ticks or Budget().ticks)


class ScenarioEnv(EpisodeHost, gymnasium.Env[Any, Any]):
    """docs/train.md describes every option, and each entry of the observation and the action."""

    _own_options: tuple[str, ...] = ("target", "mods", "ticks", "shaping", "gamma")
    _spec: EnvSpec | None = None

    def __init__(
        self,
        target: AnyPath | None = None,
        *,
        mods: AnyPath | Iterable[AnyPath] = (),
        ticks: int | None = None,
        shaping: bool = True,
        gamma: float = 1.0,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        one_of("shaping", shaping, (True, False))
        if not isinstance(gamma, int | float | np.number) or not 0.0 <= float(gamma) <= 1.0:
            raise ValueError(f"gamma is a number from 0 to 1, not {gamma!r}")
        if not isinstance(target, str | os.PathLike):
            raise ValueError(
                f"target is what `bench play` takes, such as 'task:dock' or a file, not {target!r}"
            )
        self._ticks = check_ticks(ticks)
        self._played = _played(target, mods, self._ticks)
        self.shaping, self.gamma = shaping and not callable(self._reward), float(gamma)
        played = self._played
        if isinstance(played, Task):
            has_points, is_basic = played.has_points, played.name in BASICS
        else:
            has_points, is_basic = played.catalog.scenarios[played.scenario_id].points is not None, False
        self._choose_reward(has_points, "points" if has_points and not is_basic else "outcome")
        self.action_space = self._new_action_space()
        self.observation_space = self._new_observation_space()
        self._potential = 0.0

    @property
    def level(self) -> str | None:
        """That of the episodes to come. A scenario that is no task has none."""
        return self._played.difficulty if isinstance(self._played, Task) else None

    @level.setter
    def level(self, level: str | int) -> None:
        if not isinstance(self._played, Task):
            raise ValueError(f"only a task has levels, and {self._played.scenario_id!r} is none")
        level = str(level) if isinstance(level, int | np.integer) else level
        one_of("level", level, self._played.levels)
        self._played = self._played.at(level)

    @property
    def max_episode_steps(self) -> int:
        """The step on which the ticks run out. A reset has played the first tick."""
        played = self._episode.plan if self._episode else self._played
        ticks = played.ticks if isinstance(played, Plan) else self._ticks or played.budget.ticks
        return -(-(ticks - 1) // self.ticks_per_step)

    @property
    def spec(self) -> EnvSpec | None:
        """With `max_episode_steps`, which the options decide and so no registration can give."""
        return self._spec and replace(self._spec, max_episode_steps=self.max_episode_steps)

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        self._spec = spec

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """The option `level` holds from now on. With `state`, from `save_state`, that episode goes on."""
        options = options or {}
        for option in options:
            one_of("option of reset", option, ("level", "state"))
        seed = int(seed) if isinstance(seed, np.integer) else seed
        super().reset(seed=seed)
        if "level" in options:
            self.level = options["level"]
        if "state" in options:
            episode = restore_state(options["state"], self._played)
        else:
            episode = Episode(self._plan(draw_seed(self.np_random) if seed is None else seed))
        self._replace_episode(episode)
        self._potential = self._present_potential()
        return self._observe(0), {"seed": episode.plan.seed}

    def _plan(self, seed: int) -> Plan:
        seed, played = check_whole("seed", seed, 0, (1 << 64) - 1), self._played
        return (
            plan_of(played.at(seed=seed), self._ticks)
            if isinstance(played, Task)
            else played._replace(seed=seed)
        )

    def _present_potential(self) -> float:
        task, now = self.episode.plan.task, self.episode.situation
        if task is None or not self.shaping:
            return 0.0
        return task.potential(now) if now else self._potential

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        episode = self.episode
        if episode.outcome or episode.out_of_ticks:
            raise ResetNeeded("the episode is over: call reset")
        points = episode.points[0]
        episode.act({0: read_action(action, self.action_set)}, self.ticks_per_step)
        outcome = episode.outcome
        # Only with nothing left at an outcome does shaping leave the best policy as it was.
        before, self._potential = self._potential, 0.0 if outcome else self._present_potential()
        reward = self._pay(0, outcome, points) + (self.gamma * self._potential - before)
        terminated = outcome is not None
        truncated = episode.out_of_ticks and not terminated
        return self._observe(0), reward, terminated, truncated, self._info(0, terminated or truncated)

    def save_state(self) -> bytes:
        """The episode as it stands, for `reset(options={"state": ...})` in this or any other process."""
        return save_state(self.episode)


class TaskEnv(ScenarioEnv):
    """One of the basic tasks, each of which has an id of its own."""

    _own_options = ("difficulty", "ticks", "shaping", "gamma")

    def __init__(self, task: str, *, difficulty: str = DEFAULT_DIFFICULTY, **options: Any) -> None:
        one_of("task", task, BASICS)
        one_of("difficulty", difficulty, TASKS[task].levels)
        for option in {"target", "mods"} & options.keys():
            one_of("option", option, self._own_options)
        super().__init__(f"{PREFIX}{task}:{difficulty}", **options)

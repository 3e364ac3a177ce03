"""A task behind Gymnasium's interface: its options, spaces, seeds and reward."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import msgspec
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from bench.gym.action import DEFAULT_TICKS_PER_STEP, read_action
from bench.gym.episode import Episode, Saved
from bench.gym.host import DEFAULT_SIZE, REWARDS, EpisodeHost, draw_seed, one_of
from bench.gym.potentials import potential
from bench.tasks import DEFAULT_DIFFICULTY, DIFFICULTIES, TASKS, WINNABLE, make_task
from engine.core.saves.envelope import SaveError

OPTIONS = ("difficulty", "ticks_per_step", "obs_type", "shaping", "gamma", "render_mode", "size", "graphics")


class TaskEnv(EpisodeHost, gymnasium.Env[Any, NDArray[np.float32]]):
    """docs/train.md describes every option, and each entry of the observation and the action."""

    def __init__(
        self,
        task: str,
        *,
        difficulty: str = DEFAULT_DIFFICULTY,
        ticks_per_step: int = DEFAULT_TICKS_PER_STEP,
        obs_type: str = "vector",
        shaping: bool = True,
        gamma: float = 1.0,
        render_mode: str | None = None,
        size: Sequence[int] = DEFAULT_SIZE,
        graphics: str | None = None,
        **unknown: object,
    ) -> None:
        for option in unknown:
            one_of("option", option, OPTIONS)
        one_of("task", task, WINNABLE)
        one_of("difficulty", difficulty, DIFFICULTIES)
        one_of("shaping", shaping, (True, False))
        if not isinstance(gamma, int | float | np.number) or not 0.0 <= float(gamma) <= 1.0:
            raise ValueError(f"gamma is a number from 0 to 1, not {gamma!r}")
        super().__init__(ticks_per_step, obs_type, render_mode, size, graphics)
        self.task, self.difficulty = task, difficulty
        self.shaping, self.gamma = shaping, float(gamma)
        self.action_space = self._new_action_space()
        self.observation_space = self._new_observation_space()
        self._potential = 0.0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """With the option `state`, from `save_state`, that episode goes on in place of a new one."""
        for option in options or ():
            one_of("option of reset", option, ("state",))
        seed = int(seed) if isinstance(seed, np.integer) else seed
        super().reset(seed=seed)
        if options:
            episode = self._restored(options["state"])
        else:
            if seed is None:
                seed = draw_seed(self.np_random)
            episode = Episode(make_task(self.task, self.difficulty, seed))
        self._drop_episode()
        self._episode, self._potential = episode, potential(self.task, episode.situation)
        return self._observe(0), {"seed": episode.task.seed}

    def step(self, action: NDArray[np.float32]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        episode = self.episode
        if episode.core.outcome_held or episode.out_of_ticks:
            raise ResetNeeded("the episode is over: call reset")
        episode.act({0: read_action(action)}, self.ticks_per_step)
        outcome = episode.outcome if episode.core.outcome_held else None
        reward = REWARDS[outcome]
        if self.shaping:
            # Only with nothing left at an outcome does shaping leave the best policy as it was.
            now = 0.0 if outcome else potential(self.task, episode.situation)
            reward += self.gamma * now - self._potential
            self._potential = now
        terminated = outcome is not None
        truncated = episode.out_of_ticks and not terminated
        info = self._last_info(0) if terminated or truncated else {}
        return self._observe(0), reward, terminated, truncated, info

    def save_state(self) -> bytes:
        """The episode as it stands, for `reset(options={"state": ...})` in this or any other process."""
        return msgspec.msgpack.encode(self.episode.saved())

    def _restored(self, state: bytes) -> Episode:
        try:
            saved = msgspec.msgpack.decode(state, type=Saved)
        except (msgspec.DecodeError, TypeError) as error:
            raise SaveError(f"this is no state from save_state: {error}") from None
        kind = TASKS[self.task]
        version = saved.version if saved.version in kind.kept_versions else kind.version
        played = f"{self.task}:{self.difficulty}, version {version}"
        if (theirs := f"{saved.task}:{saved.difficulty}, version {saved.version}") != played:
            raise SaveError(f"the state is of {theirs!r}, and this environment plays {played!r}")
        return Episode(make_task(self.task, self.difficulty, saved.seed).in_version(version), saved)

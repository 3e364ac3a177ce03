"""A task behind Gymnasium's interface: its options, spaces, seeds and reward."""

from collections.abc import Collection, Sequence
from copy import deepcopy
from typing import Any, Self

import gymnasium
import msgspec
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from bench.gym.action import ACTIONS, DEFAULT_TICKS_PER_STEP, check_ticks_per_step, read_action
from bench.gym.episode import Episode, Saved
from bench.gym.frame_space import FrameSpace
from bench.gym.observation import OBSERVATIONS, encode
from bench.gym.potentials import potential
from bench.tasks import DEFAULT_DIFFICULTY, DIFFICULTIES, EVALUATION_SEEDS, TASKS, WINNABLE, make_task
from engine.core.saves.envelope import SaveError
from engine.protocol.units import TICKS_PER_S
from engine.render.presets import PRESETS

REWARDS = {"Victory": 1.0, "Defeat": -1.0, None: 0.0}
DRAWN_SEEDS = range(EVALUATION_SEEDS.stop, 1 << 32)
RENDER_MODES = ("rgb_array", "ansi")
OBS_TYPES = ("vector", "text", "pixels")
OPTIONS = ("difficulty", "ticks_per_step", "obs_type", "shaping", "gamma", "render_mode", "size", "graphics")
SIDES_PX = range(16, 4097)


def _one_of(what: str, value: object, valid: Collection[object]) -> None:
    if not isinstance(value, str | bool | None) or value not in valid:
        raise ValueError(f"unknown {what} {value!r}: use {', '.join(map(repr, valid))}")


def _size(size: Sequence[int]) -> tuple[int, int]:
    sides = list(size) if isinstance(size, tuple | list) else []
    if len(sides) != 2 or not all(isinstance(side, int | np.integer) and side in SIDES_PX for side in sides):
        raise ValueError(f"size is (width, height), each from {SIDES_PX[0]} to {SIDES_PX[-1]}, not {size!r}")
    return int(sides[0]), int(sides[1])


class TaskEnv(gymnasium.Env[Any, NDArray[np.float32]]):
    """docs/train.md describes every option, and each entry of the observation and the action."""

    metadata: dict[str, Any] = {  # noqa: RUF012 (Gymnasium reads it from the class and from instances)
        "render_modes": list(RENDER_MODES),
        "render_fps": TICKS_PER_S / DEFAULT_TICKS_PER_STEP,
    }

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
        size: Sequence[int] = (640, 360),
        graphics: str | None = None,
        **unknown: object,
    ) -> None:
        for option in unknown:
            _one_of("option", option, OPTIONS)
        _one_of("task", task, WINNABLE)
        _one_of("difficulty", difficulty, DIFFICULTIES)
        _one_of("obs_type", obs_type, OBS_TYPES)
        _one_of("shaping", shaping, (True, False))
        _one_of("render_mode", render_mode, (None, *RENDER_MODES))
        _one_of("graphics", graphics, (None, *PRESETS))
        if not isinstance(gamma, int | float | np.number) or not 0.0 <= float(gamma) <= 1.0:
            raise ValueError(f"gamma is a number from 0 to 1, not {gamma!r}")
        self.task, self.difficulty, self.obs_type = task, difficulty, obs_type
        self.ticks_per_step = check_ticks_per_step(ticks_per_step)
        self.shaping, self.gamma = shaping, float(gamma)
        self.render_mode, self.size, self.graphics = render_mode, _size(size), graphics
        self.metadata = self.metadata | {"render_fps": TICKS_PER_S / self.ticks_per_step}
        self.action_space = spaces.Box(-1.0, 1.0, (len(ACTIONS),), np.float32)
        self.observation_space = self._observation_space()
        self._episode: Episode | None = None
        self._potential = 0.0
        self._has_drawn = False

    def __copy__(self) -> Self:
        """Two environments cannot share an episode, so this is a deep copy."""
        return deepcopy(self)

    def _observation_space(self) -> spaces.Space[Any]:
        if self.obs_type == "text":
            return FrameSpace()
        if self.obs_type == "pixels":
            pixels: spaces.Box[Any] = spaces.Box(0, 255, (self.size[1], self.size[0], 3), np.uint8)
            return pixels
        return spaces.Box(-1.0, 1.0, (len(OBSERVATIONS),), np.float32)

    @property
    def episode(self) -> Episode:
        """The `engine.Game` that is being played."""
        if self._episode is None:
            raise ResetNeeded("there is no episode: call reset first")
        return self._episode

    @property
    def state_hash(self) -> str:
        return self.episode.state_hash

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """With the option `state`, from `save_state`, that episode goes on in place of a new one."""
        for option in options or ():
            _one_of("option of reset", option, ("state",))
        seed = int(seed) if isinstance(seed, np.integer) else seed
        super().reset(seed=seed)
        if options:
            episode = self._restored(options["state"])
        else:
            if seed is None:
                seed = int(self.np_random.integers(DRAWN_SEEDS.start, DRAWN_SEEDS.stop))
            episode = Episode(make_task(self.task, self.difficulty, seed))
        self._drop_episode()
        self._episode, self._potential = episode, potential(self.task, episode.situation)
        return self._observe(), {"seed": episode.task.seed}

    def step(self, action: NDArray[np.float32]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        episode = self.episode
        if episode.core.outcome_held or episode.out_of_ticks:
            raise ResetNeeded("the episode is over: call reset")
        episode.act(read_action(action), self.ticks_per_step)
        outcome = episode.outcome if episode.core.outcome_held else None
        reward = REWARDS[outcome]
        if self.shaping:
            # Only with nothing left at an outcome does shaping leave the best policy as it was.
            now = 0.0 if outcome else potential(self.task, episode.situation)
            reward += self.gamma * now - self._potential
            self._potential = now
        terminated = outcome is not None
        truncated = episode.out_of_ticks and not terminated
        info = episode.score() | {"is_success": outcome == "Victory"} if terminated or truncated else {}
        return self._observe(), reward, terminated, truncated, info

    def save_state(self) -> bytes:
        """The episode as it stands, for `reset(options={"state": ...})` in this or any other process."""
        return msgspec.msgpack.encode(self.episode.saved())

    def _restored(self, state: bytes) -> Episode:
        try:
            saved = msgspec.msgpack.decode(state, type=Saved)
        except (msgspec.DecodeError, TypeError) as error:
            raise SaveError(f"this is no state from save_state: {error}") from None
        played = f"{self.task}:{self.difficulty}, version {TASKS[self.task].version}"
        if (theirs := f"{saved.task}:{saved.difficulty}, version {saved.version}") != played:
            raise SaveError(f"the state is of {theirs!r}, and this environment plays {played!r}")
        return Episode(make_task(self.task, self.difficulty, saved.seed), saved)

    def _observe(self) -> Any:
        if self.obs_type == "vector":
            return encode(self.episode.situation)
        return self.episode.text() if self.obs_type == "text" else self._pixels()

    def _pixels(self) -> NDArray[np.uint8]:
        image = self.episode.render(self.size, self.graphics)
        self._has_drawn = True
        return image

    def render(self) -> Any:
        if self.render_mode is None:
            gymnasium.logger.warn("render() draws nothing unless a render_mode is given to make()")
            return None
        return self.episode.text() if self.render_mode == "ansi" else self._pixels()

    def _drop_episode(self) -> None:
        if self._episode is not None:
            self._episode.close()
            self._episode = None

    def close(self) -> None:
        """The process has one GL context, and it goes with the last picture."""
        self._drop_episode()
        if self._has_drawn:
            from engine.render.offscreen import close_unused_context

            self._has_drawn = False
            close_unused_context()

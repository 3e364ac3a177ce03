"""What the Gymnasium and PettingZoo environments share: their options, spaces, observations and pictures."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from math import isfinite
from typing import TYPE_CHECKING, Any, Self

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from bench.gym.action import ACTION_SETS, DEFAULT_TICKS_PER_STEP, check_ticks_per_step
from bench.gym.episode import Episode
from bench.gym.frame_space import FrameSpace
from bench.gym.observation import OBSERVATIONS, encode
from bench.gym.options import one_of, picture_size
from bench.tasks import EVALUATION_SEEDS
from engine.protocol.report import Json
from engine.protocol.units import TICKS_PER_S
from engine.render.presets import PRESETS, SENSOR_BYTES

if TYPE_CHECKING:
    from engine.render.offscreen import Offscreen
    from engine.render.sensor import SensorCamera

FILM_SIZE, SENSOR_SIZE = (640, 360), (84, 84)
OUTCOME_REWARDS = {"Victory": 1.0, "Defeat": -1.0, None: 0.0}
REWARDS = (None, "outcome", "points")
DRAWN_SEEDS = range(EVALUATION_SEEDS.stop, 1 << 32)
RENDER_MODES = ("rgb_array", "ansi")
OBS_TYPES = ("vector", "text", "pixels", *SENSOR_BYTES)
SHARED_OPTIONS = ("ticks_per_step", "obs_type", "action_set", "reward", "render_mode", "size", "graphics")


def draw_seed(random: np.random.Generator) -> int:
    return int(random.integers(DRAWN_SEEDS.start, DRAWN_SEEDS.stop))


def _obs_types(obs_type: str | Sequence[str]) -> tuple[str, ...]:
    if not isinstance(obs_type, tuple | list) or not obs_type:
        one_of("obs_type", obs_type, OBS_TYPES)
        return (str(obs_type),)
    for each in obs_type:
        one_of("obs_type for a list", each, [name for name in OBS_TYPES if name != "text"])
    return tuple(sorted({*obs_type}))


class EpisodeHost:
    """Holds one episode at a time, and shows it to each seat."""

    metadata: dict[str, Any] = {  # noqa: RUF012 (Gymnasium reads it from the class and from instances)
        "render_modes": list(RENDER_MODES),
        "render_fps": TICKS_PER_S / DEFAULT_TICKS_PER_STEP,
    }
    _own_options: tuple[str, ...] = ()
    _render_camera = "chase"

    def __init__(
        self,
        *,
        ticks_per_step: int = DEFAULT_TICKS_PER_STEP,
        obs_type: str | Sequence[str] = "vector",
        action_set: str = "full",
        reward: str | Callable[[Json], float] | None = None,
        render_mode: str | None = None,
        size: Sequence[int] | None = None,
        graphics: str | None = None,
        **unknown: object,
    ) -> None:
        for option in unknown:
            one_of("option", option, (*self._own_options, *SHARED_OPTIONS))
        one_of("action_set", action_set, ACTION_SETS)
        one_of("render_mode", render_mode, (None, *RENDER_MODES))
        one_of("graphics", graphics, (None, *PRESETS))
        if not callable(reward):
            one_of("reward, which is no function,", reward, REWARDS)
        self.ticks_per_step, self.action_set = check_ticks_per_step(ticks_per_step), action_set
        self.obs_type, self._obs_types = obs_type, _obs_types(obs_type)
        self._sensed = [name for name in self._obs_types if name in SENSOR_BYTES]
        self.size = FILM_SIZE if size is None else picture_size(size)
        self._sensor_size = SENSOR_SIZE if size is None else self.size
        self.render_mode, self.graphics, self._reward = render_mode, graphics, reward
        self.metadata = self.metadata | {"render_fps": TICKS_PER_S / self.ticks_per_step}
        self._episode: Episode | None = None
        self._sensor: SensorCamera | None = None
        self._spare_pictures: dict[tuple[int, str], Offscreen] = {}
        """Those of earlier episodes, whose renderers serve again."""
        self._has_drawn = False

    def __copy__(self) -> Self:
        """Two environments cannot share an episode, so this is a deep copy."""
        return deepcopy(self)

    def _new_action_space(self) -> spaces.Space[Any]:
        count = len(ACTION_SETS[self.action_set])
        if self.action_set == "discrete":
            return spaces.Discrete(count)
        return spaces.Box(-1.0, 1.0, (count,), np.float32)

    def _new_observation_space(self) -> spaces.Space[Any]:
        def space(name: str) -> spaces.Space[Any]:
            if name == "vector":
                return spaces.Box(-1.0, 1.0, (len(OBSERVATIONS),), np.float32)
            if name == "text":
                return FrameSpace()
            width, height = self.size if name == "pixels" else self._sensor_size
            return spaces.Box(0, 255, (height, width, SENSOR_BYTES.get(name, 3)), np.uint8)

        if isinstance(self.obs_type, str):
            return space(self.obs_type)
        return spaces.Dict({name: space(name) for name in self._obs_types})

    @property
    def episode(self) -> Episode:
        """The `engine.Game` that is being played."""
        if self._episode is None:
            raise ResetNeeded("there is no episode: call reset first")
        return self._episode

    @property
    def state_hash(self) -> str:
        return self.episode.state_hash

    def _observe(self, seat: int) -> Any:
        episode, names = self.episode, self._obs_types
        seen: dict[str, Any] = self._sense(seat) if self._sensed else {}
        if "vector" in names:
            seen["vector"] = encode(episode.situations[seat])
        if "text" in names:
            seen["text"] = episode.text(seat)
        if "pixels" in names:
            seen["pixels"] = self._pixels(seat, "chase")
        return seen[self.obs_type] if isinstance(self.obs_type, str) else {name: seen[name] for name in names}

    def _sense(self, seat: int) -> dict[str, NDArray[np.uint8]]:
        if self._sensor is None:
            from engine.render.sensor import SensorCamera

            self._sensor, self._has_drawn = SensorCamera(self._sensor_size), True
        return self._sensor.take(self.episode.core, seat, self._sensed)

    def _choose_reward(self, has_points: bool, usual: str) -> None:
        if self._reward == "points" and not has_points:
            raise ValueError(
                "this scenario has no points: use the reward 'outcome', or a function of the view"
            )
        self._reward = self._reward or usual

    def _pay(self, seat: int, outcome: str | None, points_before: float | None) -> float:
        """A step's reward, before any shaping."""
        if not callable(self._reward):
            if self._reward == "points":
                return float((self.episode.points[seat] or 0.0) - (points_before or 0.0))
            return OUTCOME_REWARDS[outcome]
        paid: object = self._reward(self.episode.agents_view(seat))
        if not isinstance(paid, int | float | np.integer | np.floating | np.bool_) or not isfinite(paid):
            raise ValueError(
                f"the reward function gave {paid!r} at tick {self.episode.tick}, not a finite number"
            )
        return float(paid)

    def _info(self, seat: int, is_last: bool) -> dict[str, Any]:
        episode = self.episode
        info = {"events": episode.events(seat), "points": float(episode.points[seat] or 0.0)}
        if is_last:
            info |= episode.score(seat) | {"is_success": episode.outcome_of(seat) == "Victory"}
        return info

    def _pixels(self, seat: int, camera: str) -> NDArray[np.uint8]:
        episode = self.episode
        if spare := self._spare_pictures.pop((seat, camera), None):
            spare.start_again(episode.core)
            episode.pictures[seat, camera] = spare
        image = episode.render(self.size, self.graphics, seat=seat, camera=camera)
        self._has_drawn = True
        return image

    def render(self) -> Any:
        if self.render_mode is None:
            gymnasium.logger.warn("render() draws nothing unless the environment is made with a render_mode")
            return None
        return self.episode.text() if self.render_mode == "ansi" else self._pixels(0, self._render_camera)

    def _replace_episode(self, episode: Episode | None) -> None:
        if self._episode is not None:
            self._spare_pictures |= self._episode.pictures
            self._episode.close()
        self._episode = episode

    def close(self) -> None:
        """The process has one GL context, and it goes with the last picture."""
        self._replace_episode(None)
        self._sensor, self._spare_pictures = None, {}
        if self._has_drawn:
            from engine.render.context import close_unused_context

            self._has_drawn = False
            close_unused_context()

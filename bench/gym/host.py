"""What the Gymnasium and PettingZoo environments share: their options, spaces, observations and pictures."""

from collections.abc import Collection, Sequence
from copy import deepcopy
from typing import Any, Self

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from bench.gym.action import ACTIONS, DEFAULT_TICKS_PER_STEP, check_ticks_per_step
from bench.gym.episode import Episode
from bench.gym.frame_space import FrameSpace
from bench.gym.observation import OBSERVATIONS, encode
from bench.tasks import EVALUATION_SEEDS
from engine.protocol.units import TICKS_PER_S
from engine.render.presets import PRESETS

DEFAULT_SIZE = (640, 360)
REWARDS = {"Victory": 1.0, "Defeat": -1.0, None: 0.0}
DRAWN_SEEDS = range(EVALUATION_SEEDS.stop, 1 << 32)
RENDER_MODES = ("rgb_array", "ansi")
OBS_TYPES = ("vector", "text", "pixels")
SIDES_PX = range(16, 4097)


def one_of(what: str, value: object, valid: Collection[object]) -> None:
    if not isinstance(value, str | bool | None) or value not in valid:
        raise ValueError(f"unknown {what} {value!r}: use {', '.join(map(repr, valid))}")


def _size(size: Sequence[int]) -> tuple[int, int]:
    sides = list(size) if isinstance(size, tuple | list) else []
    if len(sides) != 2 or not all(isinstance(side, int | np.integer) and side in SIDES_PX for side in sides):
        raise ValueError(f"size is (width, height), each from {SIDES_PX[0]} to {SIDES_PX[-1]}, not {size!r}")
    return int(sides[0]), int(sides[1])


def draw_seed(random: np.random.Generator) -> int:
    return int(random.integers(DRAWN_SEEDS.start, DRAWN_SEEDS.stop))


class EpisodeHost:
    """Holds one episode at a time, and shows it to each seat."""

    metadata: dict[str, Any] = {  # noqa: RUF012 (Gymnasium reads it from the class and from instances)
        "render_modes": list(RENDER_MODES),
        "render_fps": TICKS_PER_S / DEFAULT_TICKS_PER_STEP,
    }
    _render_camera = "chase"

    def __init__(
        self,
        ticks_per_step: int,
        obs_type: str,
        render_mode: str | None,
        size: Sequence[int],
        graphics: str | None,
    ) -> None:
        one_of("obs_type", obs_type, OBS_TYPES)
        one_of("render_mode", render_mode, (None, *RENDER_MODES))
        one_of("graphics", graphics, (None, *PRESETS))
        self.ticks_per_step, self.obs_type = check_ticks_per_step(ticks_per_step), obs_type
        self.render_mode, self.size, self.graphics = render_mode, _size(size), graphics
        self.metadata = self.metadata | {"render_fps": TICKS_PER_S / self.ticks_per_step}
        self._episode: Episode | None = None
        self._has_drawn = False

    def __copy__(self) -> Self:
        """Two environments cannot share an episode, so this is a deep copy."""
        return deepcopy(self)

    def _new_action_space(self) -> spaces.Space[Any]:
        return spaces.Box(-1.0, 1.0, (len(ACTIONS),), np.float32)

    def _new_observation_space(self) -> spaces.Space[Any]:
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

    def _observe(self, seat: int) -> Any:
        if self.obs_type == "vector":
            return encode(self.episode.situations[seat])
        return self.episode.text(seat) if self.obs_type == "text" else self._pixels(seat, "chase")

    def _last_info(self, seat: int) -> dict[str, Any]:
        return self.episode.score(seat) | {"is_success": self.episode.outcome_of(seat) == "Victory"}

    def _pixels(self, seat: int, camera: str) -> NDArray[np.uint8]:
        image = self.episode.render(self.size, self.graphics, seat=seat, camera=camera)
        self._has_drawn = True
        return image

    def render(self) -> Any:
        if self.render_mode is None:
            gymnasium.logger.warn("render() draws nothing unless the environment is made with a render_mode")
            return None
        return self.episode.text() if self.render_mode == "ansi" else self._pixels(0, self._render_camera)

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

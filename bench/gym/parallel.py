"""An arena behind PettingZoo's parallel interface, with an agent in each seat."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from bench.gym.action import DEFAULT_TICKS_PER_STEP, read_action
from bench.gym.episode import Episode, Match
from bench.gym.host import DEFAULT_SIZE, REWARDS, EpisodeHost, draw_seed, one_of
from bench.gym.truth import Truth
from content.arenas import arena_names, find_arena
from content.catalog import load_catalog
from content.errors import ContentError
from engine.core.errors import UserError
from engine.fronts.library import AnyPath

OPTIONS = ("seats", "mods", "ticks_per_step", "obs_type", "render_mode", "size", "graphics")
Infos = dict[str, dict[str, Any]]


class ArenaEnv(EpisodeHost, ParallelEnv[str, Any, NDArray[np.float32]]):
    """docs/train.md describes every option. The agents are `seat_0`, `seat_1` and so on."""

    _render_camera = "cinematic"

    def __init__(
        self,
        arena: str,
        *,
        seats: int | None = None,
        mods: Iterable[AnyPath] = (),
        ticks_per_step: int = DEFAULT_TICKS_PER_STEP,
        obs_type: str = "vector",
        render_mode: str | None = None,
        size: Sequence[int] = DEFAULT_SIZE,
        graphics: str | None = None,
        **unknown: object,
    ) -> None:
        for option in unknown:
            one_of("option", option, OPTIONS)
        super().__init__(ticks_per_step, obs_type, render_mode, size, graphics)
        paths = tuple(Path(mod).absolute() for mod in ([mods] if isinstance(mods, str | PathLike) else mods))
        try:
            catalog = load_catalog(None, [*paths], installed=False)
        except ContentError as error:
            raise UserError(str(error)) from None
        name = arena.removeprefix("arena:") if isinstance(arena, str) else arena
        one_of("arena", name, arena_names(catalog))
        scenario = find_arena(catalog, name)
        seats = scenario.seat_range[-1] if seats is None else seats
        self._match = Match(scenario.id, 0, seats, scenario.budget.ticks, paths)
        with Episode(self._match) as sample:
            self._truth = Truth(sample)
        self.metadata["name"] = f"voidhelm_{name}"
        self.possible_agents = [f"seat_{number}" for number in range(seats)]
        self.agents = []
        self.action_spaces = {agent: self._new_action_space() for agent in self.possible_agents}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self.possible_agents}
        self.state_space = spaces.Box(-1.0, 1.0, (len(self.state_names),), np.float32)
        self.np_random, _ = seeding.np_random()

    @property
    def state_names(self) -> tuple[str, ...]:
        return self._truth.names

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], Infos]:
        if options:
            # PettingZoo requires that any be accepted.
            warnings.warn(f"an arena's reset has no options, and ignores {[*options]}", stacklevel=2)
        if seed is None:
            seed = draw_seed(self.np_random)
        else:
            self.np_random, seed = seeding.np_random(int(seed) if isinstance(seed, np.integer) else seed)
        episode = Episode(self._match._replace(seed=seed))
        self._drop_episode()
        self._episode, self.agents = episode, [*self.possible_agents]
        self._truth.follow(episode)
        observations = {agent: self._observe(seat) for agent, seat in self._in_play().items()}
        return observations, {agent: {"seed": seed} for agent in self.agents}

    def step(
        self, actions: Mapping[str, NDArray[np.float32]]
    ) -> tuple[dict[str, Any], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Takes an action for each of `agents`. One for an agent that has ended is ignored."""
        episode, seats = self.episode, self._in_play()
        if not seats:
            raise ResetNeeded("the episode is over: call reset")
        for agent in actions:
            one_of("agent", agent, self.possible_agents)
        if missing := [agent for agent in seats if agent not in actions]:
            raise ValueError(f"there is no action for {', '.join(missing)}")
        episode.act({seat: read_action(actions[agent]) for agent, seat in seats.items()}, self.ticks_per_step)
        outcomes = {agent: episode.outcome_of(seat) for agent, seat in seats.items()}
        terminated = {agent: outcome is not None for agent, outcome in outcomes.items()}
        truncated = {agent: episode.out_of_ticks and not terminated[agent] for agent in seats}
        self.agents = [agent for agent in seats if not (terminated[agent] or truncated[agent])]
        return (
            {agent: self._observe(seat) for agent, seat in seats.items()},
            {agent: REWARDS[outcome] for agent, outcome in outcomes.items()},
            terminated,
            truncated,
            {agent: {} if agent in self.agents else self._last_info(seat) for agent, seat in seats.items()},
        )

    def state(self) -> NDArray[np.float32]:
        """Every seat's ships, with no fog, for a critic."""
        return self._truth.encode(self.episode)

    def _in_play(self) -> dict[str, int]:
        return {agent: seat for seat, agent in enumerate(self.possible_agents) if agent in self.agents}

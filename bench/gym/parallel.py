"""An arena behind PettingZoo's parallel interface, with an agent in each seat."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from bench.gym.action import read_action
from bench.gym.episode import Episode
from bench.gym.host import EpisodeHost, draw_seed
from bench.gym.options import AnyPath, check_ticks, one_of, paths_in
from bench.gym.plans import Plan, content_of, refusing
from bench.gym.truth import Truth
from components.constants import MOST_SEATS
from content.arenas import arena_names, find_arena
from content.lint import check_start
from engine.protocol.arguments import check_whole

Infos = dict[str, dict[str, Any]]


class ArenaEnv(EpisodeHost, ParallelEnv[str, Any, Any]):
    """docs/train.md describes every option. The agents are `seat_0`, `seat_1` and so on."""

    _own_options = ("seats", "mods", "ticks")
    _render_camera = "cinematic"

    def __init__(
        self,
        arena: str,
        *,
        seats: int | None = None,
        mods: AnyPath | Iterable[AnyPath] = (),
        ticks: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        name = arena.removeprefix("arena:") if isinstance(arena, str) else arena
        with refusing():
            catalog = content_of(None, paths_in(mods))
            one_of("arena", name, arena_names(catalog))
            scenario = find_arena(catalog, name)
            check_start(catalog, scenario.id)
        self._choose_reward(scenario.points is not None, "outcome")
        seats = scenario.seat_range[-1] if seats is None else check_whole("seats", seats, 1, MOST_SEATS)
        self._plan = Plan(catalog, scenario.id, 0, check_ticks(ticks) or scenario.budget.ticks, seats=seats)
        with Episode(self._plan) as sample:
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
        self._replace_episode(episode := Episode(self._plan._replace(seed=seed)))
        self.agents = [*self.possible_agents]
        self._truth.follow(episode)
        observations = {agent: self._observe(seat) for agent, seat in self._in_play().items()}
        return observations, {agent: {"seed": seed} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Any], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Takes an action for each of `agents`. One for an agent that has ended is ignored."""
        episode, seats = self.episode, self._in_play()
        if not seats:
            raise ResetNeeded("the episode is over: call reset")
        for agent in actions:
            one_of("agent", agent, self.possible_agents)
        if missing := [agent for agent in seats if agent not in actions]:
            raise ValueError(f"there is no action for {', '.join(missing)}")
        points = episode.points
        wishes = {seat: read_action(actions[agent], self.action_set) for agent, seat in seats.items()}
        episode.act(wishes, self.ticks_per_step)
        outcomes = {agent: episode.outcome_of(seat) for agent, seat in seats.items()}
        terminated = {agent: outcome is not None for agent, outcome in outcomes.items()}
        truncated = {agent: episode.out_of_ticks and not terminated[agent] for agent in seats}
        self.agents = [agent for agent in seats if not (terminated[agent] or truncated[agent])]
        return (
            {agent: self._observe(seat) for agent, seat in seats.items()},
            {agent: self._pay(seat, outcomes[agent], points[seat]) for agent, seat in seats.items()},
            terminated,
            truncated,
            {agent: self._info(seat, agent not in self.agents) for agent, seat in seats.items()},
        )

    def state(self) -> NDArray[np.float32]:
        """Every seat's ships, with no fog, for a critic."""
        return self._truth.encode(self.episode)

    def _in_play(self) -> dict[str, int]:
        return {agent: seat for seat, agent in enumerate(self.possible_agents) if agent in self.agents}

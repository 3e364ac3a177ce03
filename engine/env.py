"""Registers the Gymnasium environments: `gymnasium.make("engine.env:Voidhelm/Dock-v1")`.

Each basic task has an id, and `Voidhelm/Scenario` takes any `target`. `parallel_env("duel")` makes an arena.
"""

from typing import TYPE_CHECKING, Any

import gymnasium

from bench.gym.action import ACTION_SETS, ACTIONS
from bench.gym.environment import ScenarioEnv, TaskEnv
from bench.gym.observation import OBSERVATIONS
from bench.gym.vector import SharedVector
from bench.tasks import BASICS, TASKS

if TYPE_CHECKING:
    from bench.gym.parallel import ArenaEnv

__all__ = ["ACTIONS", "ACTION_SETS", "IDS", "OBSERVATIONS", "ScenarioEnv", "TaskEnv", "parallel_env"]

IDS = {name: f"Voidhelm/{name.title()}-v{TASKS[name].version}" for name in BASICS}
"""By task. An id has its task's version."""


def vector_env(**options: Any) -> SharedVector:
    """What `gymnasium.make_vec` calls."""
    return SharedVector(TaskEnv if "task" in options else ScenarioEnv, **options)


_VECTOR = f"{__name__}:vector_env"
for _name, _id in IDS.items():
    gymnasium.register(_id, f"{__name__}:TaskEnv", kwargs={"task": _name}, vector_entry_point=_VECTOR)
gymnasium.register("Voidhelm/Scenario", f"{__name__}:ScenarioEnv", vector_entry_point=_VECTOR)


def parallel_env(arena: str, **options: Any) -> "ArenaEnv":
    """An arena as a PettingZoo `ParallelEnv`, with an agent in each seat. docs/train.md has the options."""
    from bench.gym.parallel import ArenaEnv

    return ArenaEnv(arena, **options)

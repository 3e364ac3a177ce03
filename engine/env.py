"""Registers an environment for each task that can be won: `gymnasium.make("engine.env:Voidhelm/Dock-v0")`.

`parallel_env("duel")` makes one for an arena.
"""

from typing import TYPE_CHECKING, Any

import gymnasium

from bench.gym.action import ACTIONS
from bench.gym.environment import TaskEnv
from bench.gym.observation import OBSERVATIONS
from bench.tasks import TASKS, WINNABLE

if TYPE_CHECKING:
    from bench.gym.parallel import ArenaEnv

__all__ = ["ACTIONS", "IDS", "OBSERVATIONS", "TaskEnv", "parallel_env"]

IDS = {name: f"Voidhelm/{name.title()}-v{TASKS[name].version - 1}" for name in WINNABLE}
"""By task. An id's version rises with its task's."""

for _name, _id in IDS.items():
    gymnasium.register(_id, f"{__name__}:TaskEnv", kwargs={"task": _name})


def parallel_env(arena: str, **options: Any) -> "ArenaEnv":
    """An arena as a PettingZoo `ParallelEnv`, with an agent in each seat. docs/train.md has the options."""
    from bench.gym.parallel import ArenaEnv

    return ArenaEnv(arena, **options)

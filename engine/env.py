"""Registers an environment for each task that can be won: `gymnasium.make("engine.env:Voidhelm/Dock-v0")`."""

import gymnasium

from bench.gym.action import ACTIONS
from bench.gym.environment import TaskEnv
from bench.gym.observation import OBSERVATIONS
from bench.tasks import TASKS, WINNABLE

__all__ = ["ACTIONS", "IDS", "OBSERVATIONS", "TaskEnv"]

IDS = {name: f"Voidhelm/{name.title()}-v{TASKS[name].version - 1}" for name in WINNABLE}
"""By task. An id's version rises with its task's."""

for _name, _id in IDS.items():
    gymnasium.register(_id, f"{__name__}:TaskEnv", kwargs={"task": _name})

"""`policy:MODULE:FUNCTION`: a function from observation to action, as trained in the Gymnasium environments.

It runs in a process of its own, as any `cmd:` agent does, so it starts afresh for each run, sees only views,
and can neither hang nor crash the referee.
"""

import sys
from importlib.util import find_spec
from pathlib import Path

from bench.agents.command import Program
from bench.referee.referee import Referee
from bench.support.budget import Budget
from bench.support.errors import BenchError

EXAMPLE = "as in --agent policy:my_policy:act or policy:path/to/my_policy.py:act"


def _is_here(module: str) -> bool:
    """Whether the module can be found. It is not imported, since a policy may take seconds to load."""
    if module.endswith(".py"):
        return Path(module).is_file()
    top = module.partition(".")[0]
    return Path(f"{top}.py").is_file() or Path(top).is_dir() or find_spec(top) is not None


class Policy(Program):
    needs_whole_view = True

    def __init__(self, typed: str) -> None:
        self.line = f"policy:{typed}"
        module, _, self._function = typed.rpartition(":")
        is_file = module.endswith(".py")
        if not self._function.isidentifier() or not (
            is_file or all(map(str.isidentifier, module.split(".")))
        ):
            raise BenchError(f"policy:{typed} must name a module and a function, {EXAMPLE}")
        self._module = str(Path(module).expanduser()) if is_file else module
        if not _is_here(self._module):
            where = "no such file" if is_file else "no such module in this folder or this Python"
            raise BenchError(f"cannot seat the policy {module!r}: there is {where}")
        self.name = f"policy-{Path(module).stem if is_file else module.rpartition('.')[2]}"

    def budget(self, budget: Budget) -> Budget:
        """The budget with a turn for every tick, since a policy is charged ticks alone."""
        return budget.but(None, budget.ticks, None)

    def play(self, referee: Referee) -> None:
        launch, arguments = referee.stage.launch, [self._module, self._function]
        if launch.target.task:
            arguments.append(launch.target.task.target)
        self.run(referee, [sys.executable, "-P", "-m", "bench.gym.run_policy", *arguments])

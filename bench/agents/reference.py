"""`reference` and `naive`: the task's own pilots. They read only the view, objectives included."""

from bench.agents.local import LocalAgent
from bench.client import Client
from bench.pilots.flight import run
from bench.referee.referee import Referee
from bench.runs.target import Target
from bench.support.errors import BenchError


class Reference(LocalAgent):
    name = "reference"
    """Also the name of the task's method."""

    def check_seat(self, target: Target) -> None:
        if target.task is None:
            raise BenchError(
                f"the {self.name} agent flies only tasks, such as task:dock. For {target.typed!r}, "
                "name a pilot: --agent 'cmd:python -m bench.pilots NAME'"
            )
        if not target.task.has_pilot(self.name):
            raise BenchError(f'{target.typed} has no {self.name} pilot: see "Your own task" in docs/tasks.md')

    def fly(self, client: Client, referee: Referee) -> None:
        flight = getattr(referee.stage.launch.target.task, self.name)
        run(client, lambda pilot, _: flight(pilot) or "", None)


class Naive(Reference):
    name = "naive"

"""`reference` and `naive`: the task's own pilots. They read only the view, objectives included."""

from bench.agents.local import LocalAgent
from bench.client import Client, Refused
from bench.pilots.flight import run
from bench.referee.referee import Referee
from bench.runs.target import Target
from bench.support.errors import BenchError
from bench.support.importing import describe_fault
from bench.support.interrupts import Interrupted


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
        try:
            run(client, lambda pilot, _: str(flight(pilot) or ""), None)
        except (BenchError, Interrupted, Refused, OSError):
            raise
        except Exception as error:  # The pilot may be a user's.
            referee.fail("agent_error", f"the {self.name} pilot failed: {describe_fault(error)}")


class Naive(Reference):
    name = "naive"

"""`reference`: the scripted pilot for the task being played. It reads only the view, objectives included."""

from bench.agents.local import LocalAgent
from bench.client import Client
from bench.pilots.flight import run
from bench.pilots.trials import FLIGHTS
from bench.referee.referee import Referee
from bench.runs.target import Target
from bench.support.errors import BenchError


class Reference(LocalAgent):
    name = "reference"

    def check_seat(self, target: Target) -> None:
        if target.task is None:
            raise BenchError(
                f"the reference agent flies only tasks, such as task:dock. For {target.typed!r}, "
                "name a pilot: --agent 'cmd:python -m bench.pilots NAME'"
            )

    def fly(self, client: Client, referee: Referee) -> None:
        task = referee.stage.launch.target.task
        assert task is not None, "check_seat lets this agent play only tasks"
        run(client, lambda pilot, _: FLIGHTS[task.name](pilot, task.target), None)

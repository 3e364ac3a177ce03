"""`reference`: the scripted pilot for the task being played. It reads only the view, objectives included."""

from bench.agents.local import LocalAgent
from bench.client import Client
from bench.referee import Referee


class Reference(LocalAgent):
    name = "reference"

    def fly(self, client: Client, referee: Referee) -> None:
        from bench.pilots.__main__ import run
        from bench.pilots.trials import FLIGHTS

        task = referee.stage.launch.target.task
        assert task is not None, "check_seat lets this agent play only tasks"
        run(client, lambda pilot, _: FLIGHTS[task.name](pilot, task.target), None)

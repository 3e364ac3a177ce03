"""`rung:N`: one of the scripted opponents that anchor an arena's ratings. It reads only the view."""

from bench.agents.local import LocalAgent
from bench.client import Client
from bench.referee.referee import Referee
from bench.rungs import RUNGS, play
from bench.support.errors import BenchError


class Rung(LocalAgent):
    def __init__(self, typed: str) -> None:
        if typed not in map(str, RUNGS):
            raise BenchError(f"there is no rung:{typed}: use rung:{RUNGS[0]} to rung:{RUNGS[-1]}")
        self.level = int(typed)
        self.name = f"rung-{typed}"

    def fly(self, client: Client, referee: Referee) -> None:
        play(client, self.level)

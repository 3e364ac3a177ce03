"""Seats an agent in the referee's own process, where it makes the usual requests and is audited."""

from abc import abstractmethod
from typing import Any

import msgspec

from bench.agents.agent import Agent
from bench.client import Client, Refused
from bench.referee.referee import Referee


class LocalClient(Client):
    """A client with no socket between it and the referee."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee

    def close(self) -> None:
        """There is no connection to close."""

    def ask(self, verb: str, arguments: dict[str, Any]) -> Any:
        self._referee.interrupts.check()
        reply = msgspec.json.decode(self._referee.answer(msgspec.json.encode({verb: arguments})))
        if "error" in reply:
            raise Refused(reply["error"])
        return reply["ok"]


class LocalAgent(Agent):
    is_scripted = True

    def play(self, referee: Referee) -> None:
        try:
            self.fly(LocalClient(referee), referee)
        except Refused as refusal:
            referee.fail("agent_error", f"a request of {self.name} was refused: {refusal}")

    @abstractmethod
    def fly(self, client: Client, referee: Referee) -> None:
        """Plays until the run is over. `referee` is only for what the run was launched with."""

"""`window`: a person, with mouse and keyboard. The window is a program at the socket, like any agent."""

import os
import sys
from argparse import ArgumentTypeError

from bench.agents.agent import Agent
from bench.agents.command import Sitting
from bench.referee.referee import Referee
from bench.runs.target import Target
from bench.support.budget import Budget
from bench.support.errors import BenchError
from engine.core.errors import UserError
from engine.fronts.window.sizes import check_size
from engine.protocol import filming


class Window(Agent):
    name = "window"
    needs_whole_view = True

    def __init__(self, typed: str | None = None) -> None:
        try:
            self._size = filming.DEFAULT_SIZE if typed is None else filming.size(typed)
            check_size(self._size)
        except (ArgumentTypeError, UserError) as error:
            raise BenchError(str(error)) from None

    def budget(self, budget: Budget) -> Budget:
        """The budget with a turn for every tick, since a person is charged ticks alone."""
        return budget.but(None, budget.ticks, None)

    def check_seat(self, target: Target) -> None:
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            raise BenchError("cannot open a window: DISPLAY is not set. Run it on a desktop")

    def check_unattended(self, on_this_machine: bool = True) -> None:
        raise BenchError("a window needs a person: use it only with `bench play` or `bench match`")

    def play(self, referee: Referee) -> None:
        arguments = map(str, (referee.stage.audit.path.absolute(), referee.number, *self._size))
        Sitting(referee).hold([sys.executable, "-P", "-m", "bench.agents.window_program", *arguments])

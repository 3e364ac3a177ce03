"""What the referee asks of whoever takes the seat."""

from abc import ABC, abstractmethod
from pathlib import Path

from bench.referee.referee import Referee
from bench.runs import rundir
from bench.runs.audit import ViewKind
from bench.runs.target import Target
from bench.support.budget import Budget

THINKING_LEVELS = ("off", "minimal", "low", "medium", "high", "xhigh", "max")


class Agent(ABC):
    name: str
    """Short, and free of arguments: it names the run directory and heads the movie."""
    owns_stdout = False
    """If so, the score is printed on stderr."""
    is_scripted = False
    """If so, it always plays a seed the same way, and an unfinished run of its own is played again."""
    default_view: ViewKind = "full"
    needs_whole_view = False
    """If so, `--view` passes it by, as it does a scripted agent."""

    @abstractmethod
    def play(self, referee: Referee) -> None:
        """Plays the run, and returns once it is over and the agent is gone."""

    def given(self, model: str | None, thinking: str | None) -> "Agent":
        """This agent with `--model` and `--thinking` applied. Only a language model heeds them."""
        return self

    def claim_run_dir(self, out: Path | None, target: str, players: str) -> Path:
        """Makes and takes the directory of a new run, named after what is played and by whom."""
        return rundir.claim(out) if out else rundir.claim_for_play(target, players)

    def view(self, asked: ViewKind | None) -> ViewKind:
        """What it is shown under `--view`."""
        return "full" if self.is_scripted or self.needs_whole_view else asked or self.default_view

    def budget(self, budget: Budget) -> Budget:
        return budget

    def check_seat(self, target: Target) -> None:  # noqa: B027 (most agents can play anything)
        """Refuses, before anything starts, a target that this agent cannot play."""

    def check_unattended(self, on_this_machine: bool = True) -> None:  # noqa: B027
        """Refuses if this agent cannot be seated for one run after another, here or on a cluster."""

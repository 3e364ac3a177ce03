"""The kinds of agent that `--agent` can seat. A new kind is a module here and one entry in `KINDS`."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from bench.agents.baseline import Baseline
from bench.agents.command import Command
from bench.agents.floor import Idle, Random
from bench.agents.mcp import Mcp
from bench.agents.pi import Pi
from bench.agents.policy import Policy
from bench.agents.reference import Reference
from bench.audit import Budget
from bench.errors import BenchError
from bench.referee import Referee
from bench.target import Target


class Agent(Protocol):
    name: str
    """Short, and free of arguments: it names the run directory and heads the movie."""

    def play(self, referee: Referee) -> None:
        """Returns once the run is over and the agent is gone."""


class Kind(NamedTuple):
    usage: str
    make: Callable[[str], Agent]
    """Takes what follows the colon."""


KINDS = {
    "baseline": Kind("baseline", lambda _: Baseline()),
    "reference": Kind("reference", lambda _: Reference()),
    "idle": Kind("idle", lambda _: Idle()),
    "random": Kind("random", lambda _: Random()),
    "pi": Kind("pi", lambda _: Pi()),
    "pi:": Kind("pi:MODEL[@THINKING]", Pi.parse),
    "mcp": Kind("mcp", lambda _: Mcp()),
    "policy:": Kind("policy:MODULE:FUNCTION", Policy),
    "cmd:": Kind("cmd:<argv>", Command),
}
USAGE = " or ".join(kind.usage for kind in KINDS.values())


def check_seat(agent: Agent, target: Target) -> None:
    """Refuses, before anything starts, an agent that cannot play a target."""
    if isinstance(agent, Reference) and target.task is None:
        raise BenchError(
            f"the reference agent flies only tasks, such as task:dock. For {target.typed!r}, name a pilot: "
            "--agent 'cmd:python -m bench.pilots NAME'"
        )


def budget_for(agent: Agent, budget: Budget) -> Budget:
    """A policy is charged ticks alone: it gets a turn for every tick."""
    return budget.but(None, budget.ticks, None) if isinstance(agent, Policy) else budget


def check_unattended(agent: Agent) -> None:
    """Refuses an agent that cannot be seated for one run after another."""
    if isinstance(agent, Mcp):
        raise BenchError("an MCP client starts one run itself: use --agent mcp only with `bench play`")
    if isinstance(agent, Pi):
        agent.check_installed()


def parse_agent(typed: str, model: str | None = None, thinking: str | None = None) -> Agent:
    """Only pi takes a model and a thinking level."""
    word, colon, argument = typed.partition(":")
    if word + colon not in KINDS:
        raise BenchError(f"unknown agent {typed!r}: use {USAGE}")
    agent = KINDS[word + colon].make(argument)
    return agent.given(model, thinking) if isinstance(agent, Pi) else agent

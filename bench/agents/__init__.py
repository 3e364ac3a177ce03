"""The kinds of agent that `--agent` can seat. A new kind is a module here and one entry in `KINDS`."""

from importlib import import_module
from typing import NamedTuple

from bench.agents.agent import Agent
from bench.support.errors import BenchError


class Kind(NamedTuple):
    usage: str
    module: str
    """Imported only for a play that seats it."""
    maker: str
    """The name there of what makes the agent. It is handed what follows the colon, if there is one."""


KINDS = {
    "baseline": Kind("baseline", "baseline", "Baseline"),
    "reference": Kind("reference", "reference", "Reference"),
    "naive": Kind("naive", "reference", "Naive"),
    "idle": Kind("idle", "floor", "Idle"),
    "random": Kind("random", "floor", "Random"),
    "rung:": Kind("rung:N", "rung", "Rung"),
    "model": Kind("model", "model.agent", "ModelAgent"),
    "model:": Kind("model:PROVIDER/MODEL[@THINKING]", "model.agent", "ModelAgent"),
    "pi": Kind("pi", "pi", "Pi"),
    "pi:": Kind("pi:MODEL[@THINKING]", "pi", "parse_pi"),
    "mcp": Kind("mcp", "mcp", "Mcp"),
    "window": Kind("window", "window", "Window"),
    "window:": Kind("window:WxH", "window", "Window"),
    "policy:": Kind("policy:MODULE:FUNCTION", "policy", "Policy"),
    "cmd:": Kind("cmd:<argv>", "command", "Command"),
}
USAGE = " or ".join(kind.usage for kind in KINDS.values())


def parse_agent(typed: str, model: str | None = None, thinking: str | None = None) -> Agent:
    word, colon, argument = typed.partition(":")
    if (kind := KINDS.get(word + colon)) is None:
        raise BenchError(f"unknown agent {typed!r}: use {USAGE}")
    make = getattr(import_module(f"{__name__}.{kind.module}"), kind.maker)
    agent: Agent = make(argument) if colon else make()
    return agent.given(model, thinking)

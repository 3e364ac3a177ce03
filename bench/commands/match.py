"""What is settled before anything starts: who may sit, and on what terms."""

from typing import NamedTuple

from bench.agents.agent import Agent
from bench.commands.play import DEFAULT_GOAL
from bench.runs import newgame
from bench.runs.target import Target
from bench.support.budget import Budget
from bench.support.errors import BenchError
from components.constants import MOST_SEATS


class Terms(NamedTuple):
    goal: str
    budget: Budget
    """For each seat."""


def check_seating(target: Target, agents: list[Agent]) -> None:
    if not 2 <= len(agents) <= MOST_SEATS:
        raise BenchError(f"a match has 2 to {MOST_SEATS} seats: give --seat once for each")
    if sum(agent.owns_stdout for agent in agents) > 1:
        raise BenchError("only one seat can be mcp, which takes the command's stdin and stdout")
    for agent in agents:
        agent.check_seat(target)


def terms_of(target: Target, seats: int) -> Terms:
    """A task's or an arena's own goal and budget, or else the usual ones."""
    if target.task is not None:
        if seats > 1:
            raise BenchError(
                f"{target.typed} is a task, which has one seat: name an arena, such as arena:duel"
            )
        return Terms(target.task.goal, target.task.budget)
    if target.world_seed is not None:
        return Terms(newgame.DEFAULT_GOAL, Budget())
    if target.arena is None:
        return Terms(DEFAULT_GOAL, Budget())
    if seats == 1:
        raise BenchError(f"{target.typed} has several seats: play it with `bench match` or `bench ladder`")
    from content.arenas import find_arena
    from content.catalog import load_catalog
    from content.errors import ContentError

    try:
        arena = find_arena(load_catalog(None, [*target.mods], installed=False), target.arena)
    except ContentError as error:
        raise BenchError(str(error)) from None
    if seats not in (allowed := arena.seat_range):
        count = " to ".join(map(str, sorted({allowed[0], allowed[-1]})))
        raise BenchError(f"{target.typed} has {count} seats, and the match has agents for {seats}")
    return Terms(
        arena.goal or DEFAULT_GOAL,
        Budget.allowing(arena.budget.ticks, arena.budget.turns, arena.budget.deadline),
    )

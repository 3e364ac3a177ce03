"""What a solver is given in a Voidhelm task, and the solver that the tasks have unless told otherwise."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from inspect_ai.model import Content, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolDef, ToolError, ToolInfo
from inspect_ai.util import LimitExceededError

from bench.agents.bridge import RefereeGone
from bench.agents.model.client import TOOL_INFO
from bench.agents.model.pilot import Pilot, loosen_tools
from bench.agents.model.settings import parse_own
from bench.client import Refused
from bench.evals.naming import registered
from bench.evals.sample import SampleRun
from bench.runs.audit import ViewKind
from bench.support import masking

FIRST_VIEW_ID = "voidhelm-first-view"


def tools() -> list[Tool]:
    """The seat's tools, for an agent that takes its own, as in `react(tools=tools())`."""
    return [*map(_tool, TOOL_INFO)]


def _tool(info: ToolInfo) -> Tool:
    async def execute(**kwargs: Any) -> str | list[Content]:
        run = SampleRun.current()
        await run.audit_calls()
        if run.client.is_over and info.name != "finish":
            # An agent that ignores `completed` could play on for ever. Its next call meets this limit.
            with suppress(LimitExceededError):
                run.state.message_limit = 1
        try:
            return await run.client.use(info.name, kwargs)
        except Refused as refusal:
            raise ToolError(str(refusal)) from None
        finally:
            if run.client.is_over:
                run.state.completed = True

    return ToolDef(execute, info.name, info.description, info.parameters, max_output=0).as_tool()


@registered(solver)
def take_seat(view: ViewKind, out: str) -> Solver:
    """Starts the sample's run, and gives the solver the tools and the first view."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        # Inspect may have read keys from a .env file.
        masking.learn()
        loosen_tools(get_model())
        run = SampleRun(state, view, Path(out))
        try:
            first_view = await run.client.whole_view()
        except RefereeGone:
            await run.score()  # It raises the reason.
            raise
        state.messages.append(first_view.model_copy(update={"id": FIRST_VIEW_ID}))
        state.tools = tools()
        return state

    return solve


@registered(solver)
def pilot(context: int | None = None) -> Solver:
    """Plays as `--agent model:` does. `context` is the model's in tokens, if Inspect does not know it."""
    own = parse_own({"context": context})

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        run = SampleRun.current()
        run.is_piloted = True
        flier = Pilot(run.client, get_model(), own)
        state.messages = [message for message in state.messages if message.id != FIRST_VIEW_ID]
        await flier.fly(state.messages)
        state.output = flier.output or state.output
        return state

    return solve

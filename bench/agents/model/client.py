"""The seat as Inspect meets it: the prompt as messages, the tools as calls, and outputs into the audit."""

import json
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, TypeVar

import anyio.to_thread
import msgspec
from inspect_ai.model import (
    ChatMessage,
    ChatMessageSystem,
    ChatMessageUser,
    Content,
    ContentImage,
    ContentReasoning,
    ContentText,
    Model,
    ModelOutput,
)
from inspect_ai.tool import ToolInfo, ToolParams

from bench.agents.bridge import ThreadBridge
from bench.agents.fitting import MAX_REPLY_CHARS
from bench.agents.local import LocalClient
from bench.agents.model.settings import OwnSettings
from bench.agents.tools import GOAL, SYSTEM_PROMPT, TOOLS, Result, digests
from bench.blame import Fault, blame
from bench.client import Refused, well_formed
from bench.referee.referee import Referee
from engine.protocol.report import Json

T = TypeVar("T")

# What is valid is left to the referee, which says what it ignored.
TOOL_INFO = [
    ToolInfo(
        name=name,
        description=tool["description"],
        parameters=ToolParams(**tool["parameters"], additionalProperties=None),
    )
    for name, tool in TOOLS.items()
]


class SeatClient:
    """What a model's loop, or an Inspect solver, calls the referee through."""

    def __init__(self, bridge: ThreadBridge) -> None:
        self.is_over = False
        self.needs_eyes = False
        """Whether the view is a picture."""
        self.most_chars = MAX_REPLY_CHARS
        """Of a reply's text."""
        self._bridge = bridge
        self._free_calls = 0

    async def do(self, work: Callable[[Referee], T]) -> T:
        """Does this on the seat's thread."""

        def watched(referee: Referee) -> T:
            try:
                return work(referee)
            finally:
                self.is_over = referee.ended_by is not None

        return await anyio.to_thread.run_sync(self._bridge.call, watched, abandon_on_cancel=True)

    async def audit_setup(self, model: Model, more: Json) -> None:
        """Records all that makes this model the agent that it is. `more` is added to its settings."""
        setup = {
            "model": str(model),
            "base_url": model.api.base_url,
            "through": f"inspect-ai {version('inspect-ai')}",
            "settings": model.config.model_dump(exclude_none=True) | model.model_args | more,
        }
        await self.do(lambda referee: referee.audit.write("agent_setup", **plain(setup), **digests()))

    async def whole_view(self) -> ChatMessageUser:
        view = msgspec.json.decode(await self.do(lambda referee: referee.view()))
        self.needs_eyes = "image" in view
        return ChatMessageUser(content=_content(Result.opening(view, self.most_chars)))

    async def use(self, name: str, arguments: Json, parse_error: str | None = None) -> str | list[Content]:
        """Carries out a model's tool call. Raises `Refused`, with words for the model."""

        def ask(referee: Referee) -> Json:
            turns = referee.turns
            try:
                if parse_error or name not in TOOLS:
                    raise Refused(parse_error or f"there is no tool {name!r}: use {', '.join(TOOLS)}")
                reply: Json = LocalClient(referee).ask(name, plain(arguments))
                return reply
            except Refused as refusal:
                referee.audit.write("agent_tool", name=name, is_error=True, result=str(refusal))
                raise
            finally:
                self._free_calls = self._free_calls + 1 if referee.turns == turns else 0
                if fault := blame(free_calls=self._free_calls):
                    referee.end_by_fault(fault)

        return _content(Result.of(await self.do(ask), self.most_chars))

    async def tell(self, output: ModelOutput, prices: OwnSettings, is_notes: bool = False) -> None:
        """Puts one model call's prose on the rail, and its tokens and cost in the score."""
        parts = [] if output.empty else output.message.content_list
        thoughts = [
            (part.summary if part.redacted else part.reasoning or part.summary) or ""
            for part in parts
            if isinstance(part, ContentReasoning)
        ]
        said = "" if output.empty else output.message.text.strip()
        say, think = well_formed(["", said] if is_notes else [said, "\n".join(thoughts).strip()])
        await self.do(
            lambda referee: LocalClient(referee).note(say, think=think, usage=_spent(output, prices))
        )

    async def note(self, text: str) -> None:
        await self.do(lambda referee: referee.audit.note(text))

    async def end(self, fault: Fault) -> None:
        await self.do(lambda referee: referee.end_by_fault(fault._replace(why=well_formed(fault.why))))


def prompt(goal: str) -> list[ChatMessage]:
    """The manual and the goal, which outlast any compaction."""
    return [
        ChatMessageSystem(content=SYSTEM_PROMPT),
        ChatMessageUser(content=GOAL.format(goal), source="input"),
    ]


def plain(data: Any) -> Any:
    """The same data as JSON can hold it. A model's may have dates and lone surrogates."""
    return well_formed(json.loads(json.dumps(data, default=str, skipkeys=True)))


def _content(result: Result) -> str | list[Content]:
    url = result.image_url
    return [ContentText(text=result.text), ContentImage(image=url)] if url else result.text


def _spent(output: ModelOutput, prices: OwnSettings) -> Json:
    if (usage := output.usage) is None:
        return {}
    counts = {
        "input": usage.input_tokens,
        "output": usage.output_tokens,
        "cache_read": usage.input_tokens_cache_read,
        "cache_write": usage.input_tokens_cache_write,
    }
    tokens = {name: max(0, count or 0) for name, count in counts.items()}
    return tokens | {"cost": prices.cost(**tokens) if prices.is_priced else usage.total_cost or 0.0}

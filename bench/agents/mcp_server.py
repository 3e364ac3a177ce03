"""Serves the referee's requests as MCP tools on stdio. The `mcp` seat runs it as the agent's program."""

import io
import sys
from typing import IO, Any, cast

import anyio
import anyio.to_thread
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from bench.agents.tools import TOOLS, Result
from bench.client import Client, Refused
from bench.requests.reading import without_lone_surrogates
from engine.protocol.release import VERSION

# pi's prose reaches the rail through its events. An MCP server hears only tool calls, so it has one more.
NOTE: dict[str, Any] = {
    "description": "Tells the audience what you are doing, on the movie's rail. Costs no turn.",
    "parameters": {
        "type": "object",
        "properties": {
            "say": {"type": "string", "description": "A short line of commentary, or empty."},
            "think": {"type": "string", "description": "Your plan, or empty."},
        },
    },
}
# Some clients show a model no instructions, or only their start.
FIRST_STEPS = 'Before you act, read the pages "goal" and "manual", and observe.'


class Relay(Client):
    def __init__(self) -> None:
        super().__init__()
        self._in_order = anyio.Lock()

    async def list_tools(self, _context: ServerRequestContext[Any], _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=name,
                    description=tool["description"] + (f" {FIRST_STEPS}" if name in ("act", "page") else ""),
                    input_schema=tool["parameters"],
                )
                for name, tool in (TOOLS | {"note": NOTE}).items()
            ]
        )

    async def call_tool(
        self, _context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        """Calls reach the referee in the order that they came. A thread waits, so pings are answered."""
        try:
            # What a client asked just before it left is still carried out.
            with anyio.CancelScope(shield=True):
                async with self._in_order:
                    reply = await anyio.to_thread.run_sync(self.ask, call.name, call.arguments or {})
        except Refused as refusal:
            return types.CallToolResult(content=[types.TextContent(text=str(refusal))], is_error=True)
        text, image = Result.of(reply)
        pictures = [types.ImageContent(data=image["data"], mime_type=image["media_type"])] if image else []
        return types.CallToolResult(content=[types.TextContent(text=text), *pictures])


class MendedInput(io.TextIOBase):
    """Stdin with its lone surrogates replaced, since the SDK refuses a whole call that holds one."""

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return without_lone_surrogates(sys.stdin.buffer.readline(size)).decode(errors="replace")


async def serve() -> None:
    with Relay() as relay:
        server: Server[Any] = Server(
            "voidhelm",
            version=VERSION,
            instructions=f"You pilot a ship in a space game, and are scored from the world. {FIRST_STEPS}",
            on_list_tools=relay.list_tools,
            on_call_tool=relay.call_tool,
        )
        async with stdio_server(anyio.wrap_file(cast(IO[str], MendedInput()))) as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())


if __name__ == "__main__":
    anyio.run(serve)

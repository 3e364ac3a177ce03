"""Serves the referee's requests as MCP tools on stdio. The `mcp` seat runs it as the agent's program."""

import json
from typing import Any

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from bench.agents.tools import TOOLS
from bench.client import Client, Refused
from engine.protocol.release import VERSION

# pi's prose reaches the rail through its events. An MCP server hears only tool calls, so it has one more.
NOTE: dict[str, Any] = {
    "description": "Tells the audience what you are doing, on the movie's rail. Costs no turn.",
    "parameters": {
        "type": "object",
        "properties": {
            "say": {"type": "string", "description": "A short line of commentary."},
            "think": {"type": "string", "description": "Your plan, if you wish to show it."},
        },
    },
}
# Some clients show a model no instructions, or only their start.
FIRST_STEPS = 'Before you act, read the pages "goal" and "manual", and observe.'


class Relay(Client):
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
        """Blocks until the referee answers, which keeps calls in the order that they came."""
        try:
            reply = self.ask(call.name, call.arguments or {})
        except Refused as refusal:
            return types.CallToolResult(content=[types.TextContent(text=str(refusal))], is_error=True)
        text = json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
        return types.CallToolResult(content=[types.TextContent(text=text)])


async def serve() -> None:
    with Relay() as relay:
        server: Server[Any] = Server(
            "voidhelm",
            version=VERSION,
            instructions=f"You pilot a ship in a space game, and are scored from the world. {FIRST_STEPS}",
            on_list_tools=relay.list_tools,
            on_call_tool=relay.call_tool,
        )
        async with stdio_server() as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())


if __name__ == "__main__":
    anyio.run(serve)

import json
import subprocess
import sys
from pathlib import Path

import anyio

from tests.bench.harness import Run, strict_json
from tests.llm.checks import rail
from tests.llm.model import MALFORMED, PROSE, next_act


def test_the_sdks_own_client_wins_the_hunt(tmp_path):
    from mcp import Client, StdioServerParameters, stdio_client

    command = ["-m", "engine", "bench", "play", "hunt", "--agent", "mcp", "--seed", "7", "--out", "run"]
    server = StdioServerParameters(command=sys.executable, args=command, cwd=tmp_path)

    async def fly(stderr):
        async with Client(stdio_client(server, errlog=stderr)) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error
                return json.loads(result.content[0].text)

            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == ["observe", "act", "page", "finish", "note"]
            assert (await call("page", name="goal"))["text"].startswith("Win")
            refused = await client.call_tool("act", MALFORMED)
            assert (refused.is_error, refused.content[0].text[:10]) == (True, "gesture 0:")
            await call("note", say=PROSE)
            view = await call("observe")
            while not view["over"]:
                view = await call("act", **next_act(view))
            await call("finish", report="Done.")

    with (tmp_path / "stderr").open("w") as stderr:
        anyio.run(fly, stderr)
    run = Run(tmp_path / "run", err=(tmp_path / "stderr").read_text())
    run.assert_whole("outcome")
    assert (run.score["outcome"], run.score["agent_report"]) == ("victory", "Done.")
    assert ("say", PROSE) in rail(run)


def test_stdout_carries_only_the_protocol_and_a_client_that_leaves_ends_the_run(bench):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    program = [sys.executable, "-m", "bench", "play", "duel", "--agent", "mcp", "--out", "run"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(program, text=True, **pipes) as server:
        print(json.dumps(request), file=server.stdin, flush=True)
        reply = strict_json(server.stdout.readline())
        rest, err = server.communicate()
    assert (reply["result"]["serverInfo"]["name"], rest, server.returncode) == ("voidhelm", "", 0)
    assert "ended_by             agent_exit" in err
    Run(Path("run"), err=err).assert_whole("agent_exit")

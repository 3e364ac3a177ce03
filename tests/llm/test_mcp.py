import json
import select
import subprocess
import sys
from pathlib import Path

import anyio

from bench.agents.mcp import Mcp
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
            text, picture = (await client.call_tool("observe", {"image": True})).content
            assert (picture.mime_type, picture.data[:5], "image" in text.text) == (
                "image/png",
                "iVBOR",
                False,
            )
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


def test_stdout_carries_only_the_protocol_and_a_client_that_leaves_ends_the_run_after_its_last_call(bench):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    program = [sys.executable, "-m", "bench", "play", "duel", "--agent", "mcp", "--out", "run"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(program, text=True, **pipes) as server:
        print(json.dumps(request), file=server.stdin, flush=True)
        reply = strict_json(server.stdout.readline())
        act = {"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "act"}}
        calls = [
            {"jsonrpc": "2.0", "method": "notifications/initialized"},
            *(act | {"id": n} for n in (2, 3, 4)),
        ]
        rest, err = server.communicate("".join(json.dumps(call) + "\n" for call in calls))
    assert {strict_json(line)["id"] for line in rest.splitlines()} <= {2, 3, 4}
    assert Run(Path("run")).score["turns"] == 3
    assert (reply["result"]["serverInfo"]["name"], server.returncode) == ("voidhelm", 0)
    assert "ended_by             agent_exit" in err
    Run(Path("run"), err=err).assert_whole("agent_exit")


def test_a_ping_is_answered_while_an_act_runs_and_half_a_surrogate_is_taken(bench, script_game):
    script_game(hang_at=5)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    program = [sys.executable, "-m", "bench", "play", "duel", "--agent", "mcp", "--ui", "quiet"]
    with subprocess.Popen(program, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(method, **rest):
            print(json.dumps({"jsonrpc": "2.0", "method": method, **rest}), file=server.stdin, flush=True)

        def reply():
            assert select.select([server.stdout], [], [], 60)[0], "no reply"
            return strict_json(server.stdout.readline())

        try:
            send("initialize", id=1, params=hello)
            reply()
            send("notifications/initialized")
            send("tools/call", id=2, params={"name": "note", "arguments": {"say": "cut \ud83d"}})
            assert reply()["result"]["content"][0]["text"] == "{}"
            send("tools/call", id=3, params={"name": "act", "arguments": {}})
            # The act never ends. The second ping is sent once the server has surely begun it.
            for number in (4, 5):
                send("ping", id=number)
                assert reply()["id"] == number
        finally:
            server.stdin.close()
            server.terminate()


def test_a_restart_with_the_same_out_keeps_the_earlier_runs(tmp_path):
    (first := Mcp().claim_run_dir(tmp_path, "hunt", "mcp") / "audit.jsonl").write_text("kept")
    later = [Mcp().claim_run_dir(tmp_path, "hunt", "mcp") for _ in range(2)]
    assert (first.read_text(), later) == ("kept", [tmp_path / "run-2", tmp_path / "run-3"])


def test_a_folder_that_cannot_be_written_sends_the_run_to_the_users_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    Path("bench-runs").touch()
    assert Mcp().claim_run_dir(None, "hunt", "mcp").is_relative_to(tmp_path / "data" / "voidhelm")

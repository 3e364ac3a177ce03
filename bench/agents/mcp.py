"""`mcp`: the command's own stdin and stdout become an MCP server, and whoever started it is the agent."""

import importlib.util
import os
import sys
from pathlib import Path

from bench.agents.agent import Agent
from bench.agents.command import Sitting
from bench.referee.referee import Referee
from bench.runs import rundir
from bench.support.errors import BenchError

STDIN, STDOUT = 0, 1


class Mcp(Agent):
    name = "mcp"
    owns_stdout = True

    def __init__(self) -> None:
        if importlib.util.find_spec("mcp") is None:
            raise BenchError("--agent mcp needs the MCP SDK: pip install 'voidhelm[mcp]'")

    def check_unattended(self, on_this_machine: bool = True) -> None:
        raise BenchError(
            "an MCP client starts one run itself: use mcp only with `bench play` or `bench match`"
        )

    def claim_run_dir(self, out: Path | None, target: str, players: str) -> Path:
        """Makes and takes the directory of a new run.

        A client starts its server in a folder of its own choosing, and again with the same arguments.
        """
        if out:
            return rundir.claim_or_next(out)
        try:
            return rundir.claim_for_play(target, players)
        except OSError:
            from platformdirs import user_data_path

            return rundir.claim_for_play(target, players, user_data_path("voidhelm", appauthor=False))

    def play(self, referee: Referee) -> None:
        # The SDK wants an event loop and the referee has its own, so the server is one more socket client.
        server = [sys.executable, "-P", "-m", "bench.agents.mcp_server"]
        Sitting(referee).hold(server, (os.dup(STDIN), os.dup(STDOUT)))

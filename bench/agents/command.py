"""`cmd:<argv>`: any program, served over the socket until it exits or has outstayed the run."""

import os
import shlex
import shutil
import tempfile
import time
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from bench import SOCKET_VARIABLE
from bench.agents.agent import Agent
from bench.agents.process import AgentProcess
from bench.referee.process import describe_exit
from bench.referee.referee import Referee
from bench.referee.switchboard import Switchboard
from bench.requests.parsing import MAX_NOTE_BYTES
from bench.runs.endings import failure_at_exit
from bench.support import masking
from bench.support.errors import BenchError, GameError
from bench.support.interrupts import Interrupted
from bench.support.scratch import Scratch

if TYPE_CHECKING:
    from bench.agents.sandbox import Isolation

LINGER_S = 60.0
LINGER_UNREMARKED_S = 2.0
STOP_S = 5.0
# A socket's whole path must fit in about a hundred bytes.
MAX_TEMP_DIR_BYTES = 60


class Program(Agent):
    """An agent whose code is the user's."""

    line: str
    isolation: "Isolation | None" = None

    def run(self, referee: Referee, argv: list[str]) -> None:
        (Sitting(referee) if self.isolation is None else _Isolated(referee, self, self.isolation)).hold(argv)


def isolate(agents: Iterable[Agent], isolation: "Isolation") -> None:
    """Has each of the user's programs among these agents run isolated. Refuses if none could be."""
    from bench.agents.sandbox import bubblewrap

    bubblewrap()
    for agent in agents:
        if isinstance(agent, Program):
            agent.isolation = isolation


class Command(Program):
    def __init__(self, typed: str) -> None:
        masking.learn(typed)
        self.line = f"cmd:{typed}"
        try:
            self._argv = shlex.split(typed)
        except ValueError as error:
            raise BenchError(f"cannot split the agent's command {typed!r}: {error}") from None
        if not self._argv or not self._argv[0]:
            raise BenchError("cmd: needs a program to run, as in --agent 'cmd:python my_agent.py'")
        self.name = f"cmd-{Path(self._argv[0]).name}"

    def check_unattended(self, on_this_machine: bool = True) -> None:
        if on_this_machine and shutil.which(self._argv[0]) is None:
            raise BenchError(f"cannot start the agent: there is no program {self._argv[0]!r}")

    def play(self, referee: Referee) -> None:
        self.run(referee, self._argv)


class Sitting:
    """Runs one agent's program for one run. A kind of agent that says more to it overrides the steps."""

    start_advice = ""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._stage = referee.stage

    def hold(self, argv: list[str], streams: tuple[int, ...] = ()) -> None:
        """Runs the program until the run is over and it is gone. `streams` are its stdin and stdout."""
        self._program = argv[0]
        short_temp = None if len(os.fsencode(tempfile.gettempdir())) <= MAX_TEMP_DIR_BYTES else "/tmp"
        with ExitStack() as stack:
            path = stack.enter_context(Scratch(short_temp)).path / "sock"
            self._board = stack.enter_context(closing(Switchboard(path, self._answer, MAX_NOTE_BYTES)))
            log = self._referee.agent_log
            self._process = AgentProcess(
                self._command(argv, path), {SOCKET_VARIABLE: str(path)}, log, streams
            )
            stack.callback(self._dismiss)
            try:
                self._serve()
            except Interrupted:
                # An agent that had already left is judged by how it left.
                if self._process.gone:
                    self._end_by_exit()
                raise
            self._see_out()

    def _command(self, argv: list[str], socket: Path) -> list[str]:
        return argv

    def _dismiss(self) -> None:
        self._process.kill()
        if self._process.log.failure is not None:
            self._stage.mishap(self._process.log.failure)

    def _answer(self, line: bytes) -> bytes:
        return self._referee.answer(line)

    def _serve(self) -> None:
        referee, board, process = self._referee, self._board, self._process
        board.watch(self._referee.interrupts.fd, self._referee.interrupts.check)
        board.watch(self._stage.game.output_fd, self._on_game_output)
        board.watch(process.report_fd, self._on_report)
        board.watch(process.output_fd, self._on_agent_output)
        while referee.ended_by is None:
            # What an agent asked just before it exited is still served, so its last act or finish counts.
            busy = board.turn(0.0 if process.gone else referee.next_check_s)
            referee.check()
            if process.gone and not busy:
                self._end_by_exit()

    def _see_out(self) -> None:
        referee, process, audit = self._referee, self._process, self._referee.audit
        if not self._serve_until_gone(min(LINGER_UNREMARKED_S, LINGER_S)):
            audit.note(f"the run is over ({referee.ended_by}); the agent has {LINGER_S:g} s to exit")
            if not self._serve_until_gone(LINGER_S - LINGER_UNREMARKED_S):
                audit.note("the agent is still running, and is being stopped")
                process.ask_to_stop()
                self._serve_until_gone(STOP_S)

    def _serve_until_gone(self, most_s: float) -> bool:
        give_up_at = time.monotonic() + most_s
        while (left_s := give_up_at - time.monotonic()) > 0:
            if not self._board.turn(0.0 if self._process.gone else left_s) and self._process.gone:
                break
        return self._process.gone

    def _end_by_exit(self) -> None:
        process, referee = self._process, self._referee
        if process.start_error is not None:
            referee.fail(
                "agent_error", f"cannot start {self._program}: {process.start_error}{self.start_advice}"
            )
        elif process.status is None:
            referee.fail("bench_error", "the process that keeps the agent was killed")
        elif referee.ended_by is None:
            referee.end("agent_exit", failure_at_exit(process.status, self._how_it_ended(), referee.turns))
            if process.status != 0:
                referee.failure = f"{self._how_it_ended()}\nits log is {self._referee.agent_log}"

    def _how_it_ended(self) -> str:
        status = self._process.status
        return f"the agent {'was lost' if status is None else describe_exit(status)}"

    def _on_report(self) -> None:
        self._process.read_report()
        if not self._process.gone:
            self._referee.audit.note(f"agent pid {self._process.pid}")
            return
        self._board.unwatch(self._process.report_fd)
        if self._process.start_error is None:
            self._referee.audit.note(self._how_it_ended())

    def _on_agent_output(self) -> None:
        if not self._process.read_output():
            self._board.unwatch(self._process.output_fd)

    def _on_game_output(self) -> None:
        if self._referee.ended_by is not None:
            self._board.unwatch(self._stage.game.output_fd)
            return
        try:
            self._stage.game.check_idle()
        except GameError as error:
            self._referee.fail("game_error", str(error))


class _Isolated(Sitting):
    def __init__(self, referee: Referee, program: Program, isolation: "Isolation") -> None:
        super().__init__(referee)
        self._line, self._isolation = program.line, isolation

    def _command(self, argv: list[str], socket: Path) -> list[str]:
        from bench.agents.program import own_files
        from bench.agents.sandbox import confined

        target = self._stage.launch.target
        hidden = [self._stage.run_dir, *filter(None, [target.path]), *target.mods]
        network = "with" if self._isolation.network else "without"
        self._referee.audit.note(f"the agent is isolated, {network} the network")
        return confined(argv, self._isolation, [socket, *own_files(self._line)], hidden)

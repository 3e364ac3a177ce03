"""The child process that plays a sweep's jobs one after another, so that no play pays for a start-up.

Its argument is a scratch folder. For each line on stdin it plays the job in `JOB` there, in the try's
folder that is named with it, and answers with a line.
EOF means that the sweep is gone: it ends the play and exits.
"""

import os
import queue
import signal
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from bench.agents import parse_agent
from bench.agents.agent import Agent
from bench.agents.command import isolate
from bench.agents.program import program_digest
from bench.commands.play import Entrant, play_seats
from bench.display.console import SilentConsole
from bench.referee.forking import ForkServer
from bench.referee.process import Launch
from bench.referee.referee import Referee
from bench.runs.rundir import AUDIT
from bench.support import masking
from bench.support.errors import BenchError, CannotResume, explain
from bench.sweep.collect import BEGUN, RECORD, RUN_DIR
from bench.sweep.index import Failure
from bench.sweep.job import Job
from engine.protocol.files import lock

JOB = "job.msgpack"
SOURCE_DIR = "source"
# Long enough for an interrupted play to stop its game and its agent.
LAST_WORDS_S = 12.0
NAG_S = 0.2


class Reply(Struct):
    cause: Failure
    """The failure, should the play have left no score."""
    cannot_resume: bool = False


class _Watched(Agent):
    """Takes an agent's place, to learn when it begins and why its run failed."""

    def __init__(self, agent: Agent, folder: Path) -> None:
        self.name, self.is_scripted = agent.name, agent.is_scripted
        self.referee: Referee | None = None
        self._agent = agent
        self._folder = folder

    def play(self, referee: Referee) -> None:
        self.referee = referee
        (self._folder / BEGUN).touch()
        self._agent.play(referee)


def _obey(scratch: Path, server: ForkServer) -> Reply:
    job, named = msgspec.msgpack.decode((scratch / JOB).read_bytes(), type=tuple[Job, bytes])
    folder = Path(os.fsdecode(named))
    masking.learn(keys=job.secrets)
    try:
        with (folder / RECORD).open("rb") as record:
            # If the sweep is killed, the next one waits here for the play to stop.
            lock(record, wait=True)
            return _play(job, scratch, folder, server)
    except CannotResume as error:
        return Reply(Failure("lost", str(error)), cannot_resume=True)
    except BenchError as error:
        return Reply(Failure("bench", str(error)))
    except OSError as error:
        return Reply(Failure("bench", explain(error)))


def _play(job: Job, scratch: Path, folder: Path, server: ForkServer) -> Reply:
    job.check_rules()
    server.expect(job.rules)
    target = job.content.unpack(scratch / SOURCE_DIR, job.seed)
    goal = target.task.goal if target.task and job.target.goal is None else job.target.goal or ""
    try:
        agents = [parse_agent(player.line) for player in job.players]
    except BenchError as error:
        return Reply(Failure("agent", str(error)))
    if any(program_digest(player.line) != player.program for player in job.players):
        return Reply(Failure("agent", "the agent's program is not the one that the sweep began with"))
    if job.isolation is not None:
        isolate(agents, job.isolation)
    watched, run_dir = [_Watched(agent, folder) for agent in agents], folder / RUN_DIR
    entrants = [
        Entrant(each, agent.budget(job.target.budget), agent.view(job.view))
        for each, agent in zip(watched, agents, strict=True)
    ]
    launch = Launch(target, job.seed, server=server)
    play_seats(launch, entrants, goal, run_dir, SilentConsole(), resume=(run_dir / AUDIT).exists())
    said = next((each.referee.failure for each in watched if each.referee and each.referee.failure), None)
    return Reply(Failure("bench", said or "the play left no score"))


def _listen(orders_fd: int, orders: queue.SimpleQueue[bool]) -> None:
    while os.read(orders_fd, 1):
        orders.put(True)
    orders.put(False)
    # Again and again, since a play that is only just starting does not hear yet.
    for _ in range(round(LAST_WORDS_S / NAG_S)):
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(NAG_S)
    os._exit(1)


def main(scratch: Path) -> None:
    # The orders and replies get descriptors of their own, out of the reach of an agent that prints.
    orders_fd, replies_fd = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # SIGTERM interrupts a play, which has a handler of its own, and means nothing between two.
    signal.signal(signal.SIGTERM, lambda *_: None)
    orders: queue.SimpleQueue[bool] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(orders_fd, orders), daemon=True).start()
    with (
        os.fdopen(replies_fd, "wb", buffering=0) as replies,
        closing(ForkServer()) as server,
        suppress(BrokenPipeError),
    ):
        while orders.get():
            replies.write(msgspec.json.encode(_obey(scratch, server)) + b"\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

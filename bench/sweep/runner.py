"""The child process that plays a seat's jobs one after another, so that no play pays for a start-up.

Its argument is a scratch folder. For each line on stdin it plays the job in `JOB` there, and answers with a
line. EOF means that the sweep is gone: it ends the play and exits.
"""

import os
import queue
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from bench.agents import parse_agent
from bench.agents.agent import Agent
from bench.console import Console
from bench.errors import BenchError, explain
from bench.game import Launch
from bench.play import play
from bench.referee import Referee
from bench.snapshot import Json
from bench.sweep.job import Job
from bench.sweep.story import Chart, Surveyor

JOB = "job.msgpack"
SOURCE_DIR = "source"
RUN_DIR = "run"
# Long enough for an interrupted play to stop its game and its agent.
LAST_WORDS_S = 12.0
NAG_S = 0.2


class Reply(Struct):
    chart: Chart
    failure: str | None = None
    """The referee's account, in full."""
    refusal: str | None = None
    """Why the agent could not be seated."""


class _Witness(Console, Agent):
    """Takes the places of both the console and the agent, which lets it see each snapshot."""

    def __init__(self, agent: Agent) -> None:
        super().__init__("quiet")
        self.name = agent.name
        self.surveyor = Surveyor()
        self.referee: Referee | None = None
        self._agent = agent

    def play(self, referee: Referee) -> None:
        self.referee = referee
        self.surveyor.take(referee.stage.tick, referee.stage.snapshot)
        self._agent.play(referee)

    def show_world(self, tick: int, observation: Json) -> None:
        if self.referee is not None:
            self.surveyor.take(tick, self.referee.stage.snapshot)

    def result(self, text: str) -> None:
        """The score is read from its file."""

    def tell(self, text: str) -> None:
        """So are the game's warnings."""


def _play(folder: Path) -> Reply:
    job = msgspec.msgpack.decode((folder / JOB).read_bytes(), type=Job)
    try:
        target = job.content.unpack(folder / SOURCE_DIR, job.seed)
        goal = target.task.goal if target.task and job.target.goal is None else job.target.goal or ""
        agent = parse_agent(job.agent_line)
        witness, budget = _Witness(agent), agent.budget(job.target.budget)
        play(Launch(target, job.seed), witness, budget, goal, folder / RUN_DIR, witness)
    except BenchError as error:
        return Reply(Chart(), refusal=str(error))
    except OSError as error:
        return Reply(Chart(), failure=explain(error))
    return Reply(witness.surveyor.chart(), witness.referee.failure if witness.referee else None)


def _listen(orders_fd: int, orders: queue.SimpleQueue[bool]) -> None:
    while os.read(orders_fd, 1):
        orders.put(True)
    orders.put(False)
    # Again and again, since a play that is only just starting does not hear yet.
    for _ in range(round(LAST_WORDS_S / NAG_S)):
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(NAG_S)
    os._exit(1)


def main(folder: Path) -> None:
    # The orders and replies get descriptors of their own, out of the reach of an agent that prints.
    orders_fd, replies_fd = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # SIGTERM interrupts a play, which has a handler of its own, and means nothing between two.
    signal.signal(signal.SIGTERM, lambda *_: None)
    orders: queue.SimpleQueue[bool] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(orders_fd, orders), daemon=True).start()
    with os.fdopen(replies_fd, "wb", buffering=0) as replies, suppress(BrokenPipeError):
        while orders.get():
            replies.write(msgspec.json.encode(_play(folder)) + b"\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""One sample's run: the referee plays it on a thread, while a solver holds the seat from Inspect's loop."""

import threading
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

import anyio.to_thread
from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.model import get_model
from inspect_ai.solver import TaskState
from inspect_ai.util import store

from bench.agents.agent import Agent
from bench.agents.bridge import RefereeGone, ThreadBridge
from bench.agents.choice import Choice
from bench.agents.model.client import SeatClient
from bench.agents.model.settings import OwnSettings
from bench.commands.play import Entrant
from bench.commands.unseen import play_unseen
from bench.referee.process import Launch
from bench.referee.referee import Referee
from bench.runs import rundir
from bench.runs.audit import ViewKind
from bench.runs.target import Target
from engine.protocol.report import Json

RUN_DIR = "voidhelm_run_dir"
"""The key in a sample's store."""

_open: dict[str, "SampleRun"] = {}


class SampleRun(Agent):
    def __init__(self, state: TaskState, view: ViewKind, under: Path) -> None:
        """Starts the sample's run, in a new directory of `bench-runs/` in `under`."""
        self.name = Choice(str(state.model)).name("inspect")
        self.state = state
        self.is_piloted = False
        """Whether the solver is our own, which audits its model's calls as it makes them."""
        self._bridge = ThreadBridge()
        self.client = SeatClient(self._bridge)
        self._events_heard: int | None = None
        self._score: Future[Json] = Future()
        seed = state.metadata["seed"]
        launch = Launch(Target.parse(state.metadata["task"], [], seed), seed)
        task = launch.target.task
        assert task is not None, "a suite lists only tasks"
        self.dir = rundir.claim_for_play(f"task-{task.slug}", f"{self.name}-seed-{seed}", under)
        state.store.set(RUN_DIR, str(self.dir))
        _open[str(self.dir)] = self
        entrant = Entrant(self, task.budget, view)
        threading.Thread(target=self._run, args=(launch, entrant, task.goal), daemon=True).start()

    @staticmethod
    def current() -> "SampleRun":
        """The run of the sample that is being solved."""
        if (run := _open.get(store().get(RUN_DIR, ""))) is None:
            raise RuntimeError(
                "Voidhelm's tools and its pilot work only in its tasks, such as voidhelm/basics"
            )
        return run

    def claim_run_dir(self, out: Path | None, target: str, players: str) -> Path:
        return self.dir

    def play(self, referee: Referee) -> None:
        self._bridge.serve(referee)

    async def audit_calls(self) -> None:
        """Audits the model calls that another's solver has made since this was last called."""
        if self.is_piloted:
            return
        if self._events_heard is None:
            await self.client.audit_setup(get_model(), {})
        start = self._events_heard = self._events_heard or 0
        for event in list(transcript().history.events_from(start)):
            if isinstance(event, ModelEvent):
                if event.pending:
                    return
                if not event.error and event.cache != "read":
                    await self.client.tell(event.output, OwnSettings())
            self._events_heard += 1

    async def score(self) -> Json:
        """Ends the run if it is open, and returns its score. Raises `BenchError` if it is unfinished."""
        with suppress(RefereeGone):
            await self.audit_calls()
        self._bridge.leave()
        return await anyio.to_thread.run_sync(self._score.result)

    async def close(self) -> None:
        """A run that is still open was not scored: its sample failed, or was cancelled."""
        with suppress(RefereeGone):
            await self.audit_calls()
            await self.client.do(lambda referee: referee.fail("agent_error", "Inspect stopped the sample"))
        self._bridge.leave()
        await anyio.to_thread.run_sync(self._score.exception)
        del _open[str(self.dir)]

    def _run(self, launch: Launch, entrant: Entrant, goal: str) -> None:
        try:
            self._score.set_result(play_unseen(launch, entrant, goal, self.dir))
        except Exception as error:
            self._score.set_exception(error)
        finally:
            self._bridge.shut()

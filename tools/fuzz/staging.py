"""Lets the referee's own code play against a real game in this process, in place of a child."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from unittest.mock import patch

import msgspec

from bench.display.console import Console
from bench.referee.gamelog import GameLog
from bench.referee.process import Answer, Launch
from bench.referee.referee import Referee, close
from bench.referee.stage import Stage
from bench.referee.table import Table
from bench.runs.audit import RunStart
from bench.runs.rundir import GAME_LOG
from bench.runs.target import Target
from bench.support.budget import Budget
from bench.support.errors import GameError
from bench.support.interrupts import Interrupts
from engine.fronts.channel import Channel
from engine.protocol.report import Json, decode_error_line, decode_report
from tools.fuzz.oracle import new_game, stock, stop_after

MOST_TICKS = 200
BUDGET = Budget(ticks=60, turns=12)


class InnerGame:
    """What a `Stage` needs of its game. It plays base scenarios, and opens no file of an input's."""

    pid = 0
    exited_cleanly = True

    def __init__(self, launch: Launch, run_dir: Path, interrupts: Interrupts) -> None:
        self.log = GameLog(run_dir / GAME_LOG)
        self.log.path.touch()
        self.lines_sent = 0
        self._target, self._lines, self._output = launch.target, list[Json](), BytesIO()
        self._known = self._target.typed in stock().sim.catalog.scenarios
        self.inner = new_game(self._target.typed if self._known else None, launch.seed, hold_outcome=True)
        self._channel = Channel(
            self.inner,
            self._output,
            lean=True,
            after_tick=stop_after(MOST_TICKS),
            stop_at_outcome=not launch.past_outcome,
        )

    def send(self, lines: list[Json]) -> None:
        self._lines = lines
        self.lines_sent += len(lines)

    def receive(self) -> Answer:
        if not self._known or self._target.path or self._target.mods:
            raise GameError("the game did not load")
        # Blank lines are counted, so these get the numbers that they would have in one stream.
        earlier = b"\n" * (self.lines_sent - len(self._lines))
        self._output.seek(self._output.truncate(0))
        self._channel.serve_steps(BytesIO(earlier + msgspec.json.Encoder().encode_lines(self._lines)))
        *errors, last = self._output.getvalue().splitlines()
        if last.startswith(b'{"schema":1,'):
            raise GameError(decode_error_line(last).error)
        return Answer(decode_report(last), [decode_error_line(line) for line in errors])

    def hang_up(self) -> None:
        """There is no process to end."""

    wait = kill = hang_up


@contextmanager
def inner_games() -> Iterator[None]:
    with patch("bench.referee.stage.GameProcess", InnerGame):
        yield


@contextmanager
def refereed(scenario: str, run_dir: Path) -> Iterator[Referee]:
    """A run that has begun. Its audit is whole once it is left."""
    launch, goal = Launch(Target(scenario, None, ()), 7), "Win."
    with (
        inner_games(),
        Interrupts() as interrupts,
        Stage(launch, run_dir, Console("log"), interrupts) as stage,
        Table(stage) as table,
    ):
        referee = Referee(table, 0, BUDGET, goal)
        stage.open(RunStart(scenario=scenario, agent="fuzz", goal=goal, seed=launch.seed, budget=BUDGET))
        referee.start_clock()
        yield referee
        referee.end("agent_exit")
        close([referee], ["fuzz"])

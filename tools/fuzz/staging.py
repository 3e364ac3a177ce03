"""Lets the referee's own code play against a real game in this process, in place of a child."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from io import BytesIO, StringIO
from pathlib import Path
from unittest.mock import patch

import msgspec

from bench.agents.agent import Agent
from bench.commands.play import Entrant, play_seats
from bench.display.console import Console
from bench.referee.gamelog import GameLog
from bench.referee.process import Answer, Launch
from bench.referee.referee import Referee, close
from bench.referee.stage import Stage
from bench.referee.table import Table
from bench.runs.audit import RunStart
from bench.runs.rundir import GAME_LOG
from bench.runs.target import ARENA_PREFIX, Target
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
    has_hung_up = True
    """So that no picture is asked of it."""

    def __init__(self, launch: Launch, run_dir: Path, interrupts: Interrupts) -> None:
        self.log = GameLog(run_dir / GAME_LOG)
        self.log.path.touch()
        self.lines_sent = 0
        self._target, self._lines, self._output = launch.target, list[Json](), BytesIO()
        scenario = stock().sim.catalog.scenarios.get(self._target.scenario_id or "")
        seats = launch.seats if self._target.arena else None
        known = scenario if scenario and seats in (None, *scenario.seat_range) else None
        self._known = known is not None
        self.inner = new_game(known.id if known else None, launch.seed, hold_outcome=True, seats=seats)
        self.inner.one_attempt = launch.seats > 1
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


class _Reciter(Agent):
    name, is_scripted = "fuzz", True

    def __init__(self, requests: list[bytes], replies: list[bytes]) -> None:
        self._requests, self._replies = requests, replies

    def play(self, referee: Referee) -> None:
        self._replies += map(referee.answer, self._requests)


def play_match(arena: str, by_seat: Iterable[list[bytes]], run_dir: Path) -> list[bytes]:
    """Each seat makes its requests and leaves. Returns the replies."""
    replies: list[bytes] = []
    entrants = [Entrant(_Reciter(requests, replies), BUDGET) for requests in by_seat]
    with inner_games(), redirect_stdout(StringIO()):
        play_seats(
            Launch(Target(ARENA_PREFIX + arena, None, ()), 7), entrants, "Win.", run_dir, Console("quiet")
        )
    return replies

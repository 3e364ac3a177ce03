"""Takes up an unfinished run: checks its audit, and brings a fresh game to where the audit stops."""

import itertools
import shutil
from collections.abc import Iterator
from pathlib import Path

from bench.display.console import Console
from bench.referee.stage import Stage
from bench.requests.reading import json_excerpt
from bench.runs import rundir
from bench.runs.audit import FORMAT, RunStart, read_events, read_start
from bench.runs.ledger import DAMAGE, FIRST_STEP, Ledgers
from bench.runs.target import Target
from bench.support.errors import BenchError, CannotResume
from bench.support.masking import masked
from components.constants import MOST_SEATS
from engine.protocol.release import VERSION, rules_digest
from engine.protocol.report import Json

SAME_RUN = ("scenario", "agent", "goal", "seed", "budget", "task", "world_seed", "seats", "view", "parent")


def has_begun(run_dir: Path) -> bool:
    """Whether a run has begun. False only if the run is known to have stopped before any agent was seated."""
    try:
        answered = any(event["event"] == "channel_in" for event in read_events(run_dir / rundir.AUDIT))
    except BenchError:
        return True
    return answered or any(run_dir.glob(f"{Path(rundir.AGENT_LOG).stem}*.log"))


class Past:
    """The earlier sittings of the run in a directory. Raises `CannotResume` if they are unusable."""

    def __init__(self, run_dir: Path, asked: RunStart, target: Target) -> None:
        self._run_dir = run_dir
        self._audit = run_dir / rundir.AUDIT
        try:
            self._start = start = read_start(self._audit)
            self._check_same_run(asked)
            self.target = Target.kept_in(run_dir, target.typed, start.content, start.world_seed)._replace(
                task=target.task
            )
            self.ledgers = Ledgers(start)
            self._read()
        except BenchError as error:
            raise CannotResume(f"cannot resume {run_dir}: {error}") from None

    @property
    def is_over(self) -> bool:
        """Whether the audit says that the run has its result. The world may yet say so when it does not."""
        return all(seat.has_result for seat in self.ledgers.seats)

    def catch_up(self, stage: Stage, console: Console) -> None:
        """Replays every answered step. Only if each comes out the same is anything written."""
        ledgers = Ledgers(self._start)
        for place in stage.places:
            place.begin(FIRST_STEP)
        stage.advance()
        for event in itertools.islice(read_events(self._audit), self._events_kept):
            stage.interrupts.check()
            if event["event"] != "run_end":
                console.show_event(event)
            if answered := ledgers.take(event):
                ran = stage.retrace(ledgers, *answered)
                audited = event.get("state_hash"), self._start.content_hash
                if not ran or audited != (stage.report.state_hash, stage.report.content_hash):
                    raise CannotResume(
                        f"cannot resume {self._run_dir}: its audit does not replay from tick {stage.tick} on"
                    )
        (self._run_dir / rundir.SCORE).unlink(missing_ok=True)
        stage.audit.go_on(self._events_kept, self._elapsed_s)

    def _check_same_run(self, asked: RunStart) -> None:
        start = self._start
        if (start.format, start.version, start.rules) != (FORMAT, VERSION, rules_digest()):
            raise BenchError(f"it was played under other rules, those of {start.release}")
        for field in SAME_RUN:
            was, now = getattr(start, field), masked(getattr(asked, field))
            if was != now:
                was, now = (json_excerpt(value) if isinstance(value, str) else value for value in (was, now))
                raise BenchError(f"its {field} is {was}, and this command's is {now}")

    def _read(self) -> None:
        ledgers, events = self.ledgers, _without_unsent_lines(read_events(self._audit))
        self._events_kept, self._elapsed_s = 0, 0.0
        try:
            for event in _without_last_answers(events) if self._start.seats else events:
                answered = ledgers.take(event)
                if answered and not answered[1].is_one_step(ledgers.last_tick):
                    raise BenchError(f"the lines after tick {answered[1].after_tick} are not one step")
                self._events_kept += 1
                self._elapsed_s = float(event["t"])
        except DAMAGE as error:
            raise BenchError(f"its audit is damaged after tick {ledgers.tick} ({error!r})") from None
        for seat in ledgers.seats:
            if not seat.tick or (seat.open_step and not seat.open_step.is_one_step(ledgers.last_tick)):
                raise BenchError(f"its audit has lost the step after tick {seat.tick}")


def _without_last_answers(events: Iterator[Json]) -> Iterator[Json]:
    """A kill may come between two seats' answers to one step, so an audit that ends in any runs it again."""
    answers: list[Json] = []
    for event in events:
        answers.append(event)
        if event["event"] != "channel_in":
            yield from answers
            answers.clear()


def _without_unsent_lines(events: Iterator[Json]) -> Iterator[Json]:
    """A step is audited before it is sent, so one that is cut off before its bare tick never ran."""
    lines: list[Json] = []
    for event in events:
        lines.append(event)
        if event["event"] != "channel_out" or len(event["line"]) == 1:
            yield from lines
            lines.clear()


def make_room(run_dir: Path) -> None:
    """Numbers the last sitting's logs. Its profile goes: the replay makes again whatever was saved there."""
    if (run_dir / rundir.PROFILE_DIR).exists():
        shutil.rmtree(run_dir / rundir.PROFILE_DIR)
    agent_logs = map(rundir.agent_log, (None, *range(MOST_SEATS)))
    for log in (run_dir / name for name in (rundir.GAME_LOG, *agent_logs)):
        if log.exists():
            names = (log.with_stem(f"{log.stem}-{number}") for number in itertools.count(1))
            log.rename(next(name for name in names if not name.exists()))

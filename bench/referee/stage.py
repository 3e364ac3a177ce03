"""One game under audit: steps it, logs both directions and keeps the score. Play and replay share it."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Raw

from bench.display.console import Console
from bench.referee.process import Answer, GameProcess, Launch
from bench.runs.audit import Audit, Copies, RunStart, as_utf8
from bench.runs.ledger import FIRST_STEP
from bench.runs.newgame import SESSION
from bench.runs.rundir import AUDIT, movie_path
from bench.runs.score import Scorer
from bench.support.errors import BenchError, GameError
from bench.support.interrupts import Interrupted, Interrupts
from engine.protocol.recording import stopped_early
from engine.protocol.release import VERSION, rules_digest
from engine.protocol.report import ErrorLine, Json, Report

MAX_REFUSALS_TOLD = 20

MovieMaker = Callable[[Path, Path, Path, Console, Interrupts], str]
"""Takes an audit, its frames and the movie's path, and returns the line that says where the movie is."""


class Stage:
    """Starts the game when made, and leaves no process behind when left."""

    report: Report
    """The latest, once `open` has returned."""

    def __init__(
        self, launch: Launch, run_dir: Path, console: Console, interrupts: Interrupts, resumed: bool = False
    ) -> None:
        self.launch = launch
        self.run_dir = run_dir
        self.interrupts = interrupts
        self.tick = 0
        self.game_errors: list[str] = []
        self.observation: Json = {}
        self.observation_json = b""
        self.scorer = Scorer(launch.target.world_seed)
        self._console = console
        self._mishaps: list[str] = []
        self.audit = Audit(run_dir / AUDIT, console.show_event, resumed)
        self.game = GameProcess(launch, run_dir, interrupts)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.game.kill()
        self._console.stop_progress()
        self._console.close_dashboard()
        self.audit.close()

    def open(self, start: RunStart, frames_expected: int | None = None) -> None:
        """Loads the world and steps to tick 1. The audit begins whether or not that works."""
        self.game.send(self.launch.asking(FIRST_STEP))
        fields = msgspec.structs.asdict(start) | {
            "run_dir": as_utf8(str(self.run_dir)),
            "version": VERSION,
            "rules": rules_digest(),
        }
        fields |= {"content_hash": None, "content": Copies()}
        fields |= {"session": SESSION, "world_seed": self.launch.target.world_seed}
        if fields["world_seed"] is None:
            del fields["session"], fields["world_seed"]
        if self.launch.past_outcome:
            fields["past_outcome"] = True
        else:
            del fields["past_outcome"]
        if start.task is None:
            del fields["task"], fields["overrides"]
        try:
            answer = self.game.receive()
            fields["content_hash"] = answer.report.content_hash
            fields["content"] = self.launch.target.keep_copy(self.run_dir)
        finally:
            self.audit.write("run_start", **fields)
            self.audit.note(f"game pid {self.game.pid}")
            self.audit.write("channel_out", line=FIRST_STEP[0])
        self._take(answer)
        if self.launch.recording is not None:
            self._console.tell(self.launch.recording.forecast(frames_expected or start.budget.ticks))
            self._console.start_progress("filming", frames_expected, self.launch.recording.frames)

    def advance(self, lines: list[Json]) -> None:
        """Runs one step. The last line is its bare tick."""
        # The audit comes first, so that no kill and no full disk can take back a step that the game has seen.
        self.audit_lines(lines)
        if self.audit.failure is None:
            self.run(lines)

    def audit_lines(self, lines: list[Json]) -> None:
        self.audit.write_each("channel_out", ({"line": line} for line in lines))

    def run(self, lines: list[Json]) -> None:
        """Runs a step whose lines are in the audit already."""
        self.game.send(self.launch.asking(lines))
        self._take(self.game.receive())

    def mishap(self, message: str) -> None:
        """Records a fault that fails the command, but changes nothing of what was played."""
        self._mishaps.append(message)
        self.audit.note(message)

    def let_game_exit(self) -> None:
        try:
            self.game.wait()
        except GameError as error:
            self.mishap(str(error))
        except Interrupted:
            pass
        finally:
            self.game.kill()
            self._console.stop_progress()
            self._show_traces()

    def wrap_up(self, failure: str | None, make_movie: MovieMaker) -> int:
        """Makes the movie, tells the game's warnings and any errors, and returns the exit status."""
        failures = [failure, self.audit.failure, *self._mishaps]
        recording = self.launch.recording
        if recording is not None and self.tick:
            whole = self.game.exited_cleanly and self.interrupts.first is None and not self.audit.failure
            try:
                if whole:
                    self._film(recording.frames, make_movie)
            except (BenchError, OSError, Interrupted) as error:
                whole = False
                failures.append(str(error))
                self.audit.note(f"no movie: {error}")
            if not whole:
                failures.append(f"there is no movie; the frames are kept in {recording.frames}")
            if stopped_early(recording.frames):
                failures.append("the disk ran short, so the end of the run was not filmed")
        warnings = [warning for warning in self.game.log.warnings() if warning not in (failure or "")]
        self._console.tell_warnings(warnings, self.game.log.path)
        for message in dict.fromkeys(filter(None, failures)):
            self._console.tell(f"error: {message}")
        return self.interrupts.exit_status(1 if any(failures) else 0)

    def _film(self, frames: Path, make_movie: MovieMaker) -> None:
        self._console.mute_events()
        line = make_movie(self.audit.path, frames, movie_path(frames), self._console, self.interrupts)
        self.audit.note(line)
        self._console.result(line)

    def _take(self, answer: Answer) -> None:
        report, errors = answer
        # A step that met an outcome stopped there, short of its bare tick.
        tick = report.frame
        try:
            observation = report.seats[0].view
            self.scorer.take(tick, report.seats[0], len(errors))
        except (LookupError, TypeError) as error:
            raise GameError(f"the game's report of tick {tick} is malformed: {error!r}") from None
        self.tick, self.report, self.observation = tick, report, observation
        self.observation_json = msgspec.json.encode(observation)
        distinct = _first_of_each(errors)
        told = distinct[:MAX_REFUSALS_TOLD]
        self.game_errors = [error.error for error in told]
        if len(distinct) > len(told):
            self.game_errors.append(f"and {len(distinct) - len(told)} other refusals")
        fields: Json = {
            "tick": tick,
            "state_hash": report.state_hash,
            "observation": Raw(self.observation_json),
        }
        if self.launch.full_snapshots:
            fields["raw"] = report.snapshot
        if errors:
            fields["errors"] = told
        self._show_traces()
        self.audit.write("channel_in", **fields)
        if errors:
            self.audit.write_each("refusal", ({"detail": {"game": e.error, "line": e.line}} for e in told))
        self._console.show_report(report)
        self._console.show_world(tick, observation)

    def _show_traces(self) -> None:
        if self.launch.trace_script:
            for line in self.game.log.new_traces():
                self._console.tell(line)


def _first_of_each(errors: list[ErrorLine]) -> list[ErrorLine]:
    """The first error with each message, since a lasting gesture is refused on every one of its ticks."""
    first: dict[str, ErrorLine] = {}
    for error in errors:
        first.setdefault(error.error, error)
    return list(first.values())

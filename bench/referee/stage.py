"""One game under audit: steps it, logs both directions and keeps the score. Play and replay share it."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol, Self

import msgspec

from bench.display.console import Console
from bench.referee.place import Place
from bench.referee.process import Answer, GameProcess, Launch
from bench.runs.audit import Audit, Copies, RunStart, as_utf8
from bench.runs.ledger import FIRST_STEP, Ledgers, Step
from bench.runs.newgame import SESSION
from bench.runs.rundir import AUDIT
from bench.runs.track import TrackKeeper
from bench.support.errors import GameError
from bench.support.interrupts import Interrupted, Interrupts
from engine.protocol.release import VERSION, rules_digest
from engine.protocol.report import Json, Report


class Filmer(Protocol):
    def make(self, audit: Path, note: Callable[[str], None]) -> list[str]:
        """Films the run, and returns whatever fails the command."""

    def warnings(self) -> list[str]: ...


def no_movie(run_dir: Path) -> str:
    return f"there is no movie; `bench replay {run_dir} --movie FILE.mp4` can film the run"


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
        self._console = console
        self._mishaps: list[str] = []
        self._track = TrackKeeper()
        self.audit = Audit(run_dir / AUDIT, console.show_event, resumed)
        self.places = [Place(number, launch, self.audit) for number in range(launch.seats)]
        self.game = GameProcess(launch, run_dir, interrupts)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.game.kill()
        self._console.close_dashboard()
        self.audit.close()
        self._track.save(self.run_dir)

    def open(self, start: RunStart) -> None:
        """Loads the world and steps to tick 1. The audit begins whether or not that works."""
        self.game.send(self.launch.asking(FIRST_STEP, range(self.launch.seats)))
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
        if not start.seats:
            del fields["seats"]
        if start.view == "full":
            del fields["view"]
        if start.parent is None:
            del fields["parent"]
        try:
            answer = self.game.receive()
            fields["content_hash"] = answer.report.content_hash
            fields["content"] = self.launch.target.keep_copy(self.run_dir)
        finally:
            self.audit.write("run_start", **fields)
            self.audit.note(f"game pid {self.game.pid}")
            for place in self.places:
                place.begin(FIRST_STEP)
        if start.seats and (count := answer.report.seat_count) != len(start.seats):
            raise GameError(
                f"the scenario has {count} seats, and the match has agents for {len(start.seats)}"
            )
        self._take(answer, [])

    def advance(self) -> None:
        """Runs the world until the first of the acts in flight ends, and answers each that has."""
        acting = [place for place in self.places if place.is_acting]
        end = min(place.last_tick for place in acting)
        lines: list[Json] = []
        senders: list[Place] = []
        for place in acting:
            own = place.lines_between(self.tick, end)
            lines += own
            senders += [place] * len(own)
        due = [place.number for place in acting if place.last_tick == end]
        self.game.send(self.launch.asking([*lines, {"tick": end}], due, self._track.is_due(end)))
        self._take(self.game.receive(), senders)

    def picture(self, place: Place) -> bytes:
        """A seat's, as a PNG. Empty if the world has gone on without that seat, or the game is gone."""
        if place.tick != self.tick or self.game.has_hung_up:
            return b""
        return self.game.picture(place.number)

    def retrace(self, ledgers: Ledgers, number: int, step: Step) -> bool:
        """Runs the audited acts up to the answer of this step. False if they do not start from this tick."""
        if self.places[number].began_at == step.after_tick and not self.places[number].is_acting:
            return True  # It ended together with another seat's.
        audited = [step if at == number else ledger.open_step for at, ledger in enumerate(ledgers.seats)]
        acts = {
            place: act
            for place, act in zip(self.places, audited, strict=True)
            if act and place.began_at != act.after_tick
        }
        if any(
            act.after_tick != self.tick or not act.is_one_step(ledgers.last_tick) for act in acts.values()
        ):
            return False
        for place, act in acts.items():
            place.begin(act.lines)
        self.advance()
        return True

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
            self._show_traces()

    def wrap_up(self, failure: str | None, film: Filmer | None) -> int:
        """Makes the movie, tells the game's warnings and any errors, and returns the exit status."""
        failures = [failure, self.audit.failure, *self._mishaps]
        warnings = self.game.log.warnings()
        if film is not None and self.tick:
            if self.interrupts.first is None and not self.audit.failure:
                failures += film.make(self.audit.path, self.audit.note)
            else:
                failures.append(no_movie(self.run_dir))
            warnings += film.warnings()
        warnings = [warning for warning in dict.fromkeys(warnings) if warning not in (failure or "")]
        self._console.tell_warnings(warnings, self.game.log.path)
        for message in dict.fromkeys(filter(None, failures)):
            self._console.tell(f"error: {message}")
        return self.interrupts.exit_status(1 if any(failures) else 0)

    def _take(self, answer: Answer, senders: list[Place]) -> None:
        """`senders` has the seat of each line of the step."""
        report, errors = answer
        first_line = self.game.lines_sent - len(senders)
        for error in errors:
            senders[error.line - first_line].errors.append(error)
        # A step that met an outcome stopped there, short of its bare tick.
        tick, views = report.frame, {seat.seat: seat for seat in report.seats}
        acting = [place for place in self.places if place.is_acting]
        answered = [place for place in acting if place.number in views or place.last_tick <= tick]
        try:
            for place in answered:
                place.take(tick, views[place.number])
            self._track.take(report)
        except (LookupError, TypeError) as error:
            raise GameError(f"the game's report of tick {tick} is malformed: {error!r}") from None
        self.tick, self.report = tick, report
        self._show_traces()
        with self.audit.lock:
            for place in answered:
                place.audit_answer(report)
        for place in answered:
            place.audit_refusals()
            self._console.show_world(tick, place.shown.report.view, place.tag.get("seat"))

    def _show_traces(self) -> None:
        if self.launch.trace_script:
            for line in self.game.log.new_traces():
                self._console.tell(line)

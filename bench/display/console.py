"""What the user sees of a run: results on stdout; the event log, progress and warnings on stderr."""

import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from bench.runs.rows import Narrator
from bench.support.masking import masked
from components.text import clip, displayable, displayable_lines
from engine.protocol.report import Json

if TYPE_CHECKING:
    from bench.display.dashboard import Dashboard
    from bench.display.progress import Bar

UI_MODES = ("log", "tui", "quiet")
MAX_LOG_CHARS = 240
MAX_WARNINGS = 200


class Console:
    """Prints a run's output.

    Everything passes through `displayable`, and a reader that has gone away never stops a run.
    """

    def __init__(self, ui: str) -> None:
        self._logs_events = self._shows_progress = ui != "quiet"
        self._wants_dashboard = ui == "tui"
        self._dashboard: Dashboard | None = None
        self._narrators: dict[int | None, Narrator] = defaultdict(Narrator)
        self._bar: Bar | None = None

    def result(self, text: str) -> None:
        with suppress(OSError):
            print(displayable_lines(masked(text)), flush=True)

    def tell(self, text: str) -> None:
        """Prints a message that is shown under every `--ui`."""
        text = displayable_lines(masked(text))
        with suppress(OSError):
            if self._dashboard is not None:
                self._dashboard.print_above(text)
            else:
                sys.stderr.write(text + "\n")
                sys.stderr.flush()

    def show_step(self, text: str) -> None:
        if self._logs_events:
            self.tell(text)

    def tell_warnings(self, warnings: list[str], log: Path) -> None:
        for warning in warnings[:MAX_WARNINGS]:
            self.tell(warning)
        if len(warnings) > MAX_WARNINGS:
            self.tell(f"{len(warnings) - MAX_WARNINGS} more warnings are in {log}")

    def show_event(self, event: Json) -> None:
        seat = event.get("seat")
        if self._wants_dashboard and event["event"] == "run_start":
            self._open_dashboard()
        if self._dashboard is not None and not seat:
            self._dashboard.take(event)
            if event["event"] == "run_end":
                self.close_dashboard()
        if not self._logs_events:
            return
        narrator = self._narrators[seat]
        if seat is None:
            # What is of no one seat is logged at the latest tick of any.
            narrator.tick = max(each.tick for each in self._narrators.values())
        if event["event"] == "run_start":
            self._log(0, "start", f"{event['scenario']}, {event['agent']}, seed {event['seed']}")
        elif event["event"] == "note":
            self._log(narrator.tick, "note", event["text"], seat)
        if rows := narrator.rows(event):
            self._log(rows[0].tick, rows[0].lane, "; ".join(row.text for row in rows), seat)

    def show_world(self, tick: int, observation: Json, seat: int | None) -> None:
        if self._logs_events:
            self._log(tick, "world", _summary(observation), seat)

    def mute_events(self) -> None:
        self._logs_events = False

    def start_progress(self, label: str, total: int) -> None:
        """Counts calls of `advance_progress`."""
        if self._shows_progress and self._dashboard is None:
            from bench.display.progress import Bar

            self._bar = Bar(label, total)

    def advance_progress(self) -> None:
        if self._bar is not None:
            self._bar.done += 1

    def stop_progress(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def close_dashboard(self) -> None:
        if self._dashboard is not None:
            with suppress(OSError):
                self._dashboard.close()
            self._dashboard = None

    def _open_dashboard(self) -> None:
        """Opens the live dashboard, if stderr is a terminal. Anything else gets the log."""
        import rich.console

        from bench.display.dashboard import Dashboard

        terminal = rich.console.Console(stderr=True)
        if terminal.is_interactive:
            self._dashboard, self._logs_events = Dashboard(terminal), False

    def _log(self, tick: int, lane: str, text: str, seat: int | None = None) -> None:
        whose = "" if seat is None else f"seat {seat}  "
        self.tell(f"{tick:>6}  {whose}{lane:<6}{displayable(clip(text, MAX_LOG_CHARS))}")


def _summary(observation: Json) -> str:
    me = observation["me"]
    if me is None:
        parts = ["no player ship"]
    else:
        parts = [f"{me['speed_mps']:.0f} m/s", f"{(me['health'] or {}).get('current') or 0:.0f} HP"]
        parts += [f"{slot} lock {me[key]}" for slot in ("combat", "travel") if me[key := f"{slot}_lock"]]
        if observation["contacts"]:
            nearest = min(observation["contacts"], key=lambda ship: ship["distance_m"])
            parts.append(f"{nearest['id']} {nearest['distance_m']:.0f} m")
    if observation.get("cheats_marked"):
        parts.append("CHEATED")
    if observation["outcome"]:
        parts.append(observation["outcome"]["kind"])
    return ", ".join(parts)


class SilentConsole(Console):
    """Prints nothing, for a caller that reads the run's files. Its messages are kept in `told`."""

    def __init__(self) -> None:
        super().__init__("quiet")
        self.told: list[str] = []

    def result(self, text: str) -> None:
        """Drops it."""

    def tell(self, text: str) -> None:
        self.told.append(text)

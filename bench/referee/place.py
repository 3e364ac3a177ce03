"""One seat's side of the stage: its act in flight, what it was last shown, and its score."""

from bisect import bisect_right
from operator import itemgetter
from typing import NamedTuple

import msgspec
from msgspec import Raw

from bench.referee.process import Launch
from bench.runs.audit import Audit, SeatAudit
from bench.runs.score import Scorer
from engine.protocol.report import ErrorLine, Json, Report, SeatReport

MAX_REFUSALS_TOLD = 20

_tick_of = itemgetter("tick")


class Shown(NamedTuple):
    """What a seat is told at the end of an act."""

    tick: int
    report: SeatReport
    view_json: bytes
    """Encoded once, for the agent and the audit."""
    game_errors: list[str]


class Place:
    """It changes only when the seat's own act ends, so nothing in it tells how the others' acts were cut."""

    shown: Shown
    """The latest, once the stage is open."""

    def __init__(self, number: int, launch: Launch, audit: Audit) -> None:
        self.number = number
        self.tag: Json = {"seat": number} if launch.seats > 1 else {}
        """What marks its events and its lines as its own. A seat that is alone needs nothing."""
        self.audit = SeatAudit(audit, self.tag)
        self.scorer = Scorer(launch.target.world_seed)
        self.tick = 0
        self.history: list[Shown] | None = None
        """All that it has been shown, if somebody wants that kept."""
        self.is_acting = False
        self.began_at: int | None = None
        self.last_tick = 0
        self.act_bytes = 0
        """What its lines took of the audit. This and the two above are of the latest act."""
        self.errors: list[ErrorLine] = []
        """What the game has refused of the act in flight."""
        self._payloads: list[Json] = []
        self._told: list[ErrorLine] = []
        self._keeps_snapshots = launch.full_snapshots

    def begin(self, lines: list[Json], audited: bool = False) -> None:
        """Puts an act in flight. The last line is its bare tick."""
        # The audit comes first, so that no kill and no full disk can take back a step that the game has seen.
        written = self.audit.bytes_written
        if not audited:
            self.audit.write_each("channel_out", ({"line": line} for line in lines))
        self.act_bytes = self.audit.bytes_written - written
        self._payloads = lines[:-1]
        if self.tag:
            self._payloads = sorted((line | self.tag for line in self._payloads), key=_tick_of)
        self.is_acting, self.began_at, self.last_tick = True, self.tick, lines[-1]["tick"]

    def lines_between(self, now: int, end: int) -> list[Json]:
        """The part of its act that falls in a step from `now` to `end`."""
        lines = self._payloads
        if not self.tag:
            return lines
        return lines[bisect_right(lines, now, key=_tick_of) : bisect_right(lines, end, key=_tick_of)]

    def take(self, tick: int, report: SeatReport) -> None:
        """Ends the act in flight with this report."""
        self.scorer.take(tick, report, len(self.errors))
        distinct, self.errors = _first_of_each(self.errors), []
        self._told = distinct[:MAX_REFUSALS_TOLD]
        game_errors = [error.error for error in self._told]
        if len(distinct) > len(self._told):
            game_errors.append(f"and {len(distinct) - len(self._told)} other refusals")
        self.tick, self.is_acting = tick, False
        self.shown = Shown(tick, report, msgspec.json.encode(report.view), game_errors)
        if self.history is not None:
            self.history.append(self.shown)

    def audit_answer(self, report: Report) -> None:
        fields: Json = {
            "tick": self.tick,
            "state_hash": report.state_hash,
            "observation": Raw(self.shown.view_json),
        }
        if self._keeps_snapshots:
            fields["raw"] = report.snapshot
        if self._told:
            fields["errors"] = self._told
        self.audit.write("channel_in", **fields)

    def audit_refusals(self) -> None:
        if self._told:
            details = ({"detail": {"game": error.error, "line": error.line}} for error in self._told)
            self.audit.write_each("refusal", details)


def _first_of_each(errors: list[ErrorLine]) -> list[ErrorLine]:
    """The first error with each message, since a lasting gesture is refused on every one of its ticks."""
    first: dict[str, ErrorLine] = {}
    for error in errors:
        first.setdefault(error.error, error)
    return list(first.values())

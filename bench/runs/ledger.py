"""What an audit says of its run, read with no game: how far it got, what it spent and how it ended."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from bench.requests.gestures import Act
from bench.requests.parsing import act_in
from bench.requests.usage import with_usage
from bench.runs.audit import RunStart
from bench.runs.clock import Reading
from bench.runs.endings import Unfinished
from bench.runs.matches import heard_by
from bench.support.budget import Budget
from bench.support.errors import RequestError
from engine.protocol.report import Json

FIRST_STEP: list[Json] = [{"tick": 1}]


@dataclass
class Spent:
    """The referee's own counts, which a resumed run goes on from."""

    turns: int = 0
    gestures: int = 0
    llm: Json | None = None
    agent_status: str | None = None
    agent_report: str | None = None
    resumes: int = 0


class Step(NamedTuple):
    after_tick: int
    lines: list[Json]
    act: Act | None
    """What the agent asked for. None for the first step."""
    answer: Json | None
    """None if the step was sent and never answered."""

    def is_one_step(self, last_tick: int) -> bool:
        """Whether the game will answer these lines with exactly one report."""
        lines = self.lines
        if not self.after_tick:
            return lines == FIRST_STEP
        if not lines or not all(isinstance(line, dict) and type(line.get("tick")) is int for line in lines):
            return False
        *payloads, bare = lines
        return (
            len(bare) == 1
            and self.after_tick < bare["tick"] <= last_tick
            and all(
                len(line) > 1 and line["tick"] <= last_tick and isinstance(line.get("input", ""), str)
                for line in payloads
            )
        )


class Ledger:
    """Follows one seat in an audit, and keeps its tick, spending and ending.

    Fed every event in order. One that is not in its documented shape raises one of `DAMAGE`.
    """

    def __init__(self, budget: Budget) -> None:
        self.tick = 0
        self.spent = Spent()
        self.clock = Reading(float(budget.deadline))
        self.ended_by: str | None = None
        """Of the latest sitting, as is `unfinished`."""
        self.unfinished: Unfinished | None = None
        self.score: Json | None = None
        self._lines: list[Json] = []
        self._request: object = None
        self._act: Act | None = None

    @property
    def has_result(self) -> bool:
        return self.ended_by is not None and self.unfinished is None

    @property
    def open_step(self) -> Step | None:
        """The lines that have no answer yet."""
        return Step(self.tick, self._lines, self._act, None) if self._lines else None

    def take(self, event: Json) -> Step | None:
        """Returns the step that this event answers, if any."""
        match event["event"]:
            case "agent_request":
                self._request = event["request"]
            case "agent_reply":
                self._request = None
            case "channel_out":
                if not self._lines:
                    self._act = act_in(self._request)
                self._lines.append(event["line"])
            case "channel_in":
                return self._answered(event)
            case "agent_usage":
                # A seat audits a usage that it cannot sum, too.
                with suppress(RequestError):
                    self.spent.llm = with_usage(self.spent.llm, event["usage"])
            case "agent_finish":
                self.spent.agent_status, self.spent.agent_report = event["status"], event["report"]
            case "clock":
                self.clock = msgspec.convert(event, Reading)
            case "run_over":
                self.clock, self.ended_by = msgspec.convert(event, Reading), str(event["reason"])
                self.unfinished = Unfinished(**event["unfinished"]) if event["unfinished"] else None
            case "run_end":
                self.score = msgspec.convert(event["score"], Json)
                # It also holds the usage that came in a flood, and was not audited.
                self.spent.llm = self.score.get("llm")
            case "run_resume":
                self.spent.resumes += 1
                self.ended_by = self.unfinished = self.score = None
        return None

    def _answered(self, answer: Json) -> Step:
        step = Step(self.tick, self._lines, self._act, answer)
        if self.tick:
            self.spent.turns += 1
            self.spent.gestures += step.act.gestures if step.act else 0
        self.tick = msgspec.convert(answer["tick"], int)
        self._lines, self._request, self._act = [], None, None
        return step


class Ledgers:
    """Follows a whole audit, with a ledger for each seat."""

    def __init__(self, start: RunStart) -> None:
        self.seats = [Ledger(each.budget) for each in start.by_seat()]
        self.last_tick = start.budget.ticks
        self.score: Json | None = None
        """Of the whole run, once its latest sitting has ended."""

    @property
    def tick(self) -> int:
        return max(seat.tick for seat in self.seats)

    def take(self, event: Json) -> tuple[int, Step] | None:
        """Returns the seat and the step that this event answers, if any."""
        for number, own in heard_by(event, len(self.seats)):
            if step := self.seats[number].take(own):
                return number, step
        if event["event"] in ("run_end", "run_resume"):
            self.score = event.get("score")
        return None


DAMAGE = (LookupError, TypeError, AttributeError, ValueError, OverflowError, msgspec.ValidationError)

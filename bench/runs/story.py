"""What happened in a run, read from its audit alone: why it ended, what decided it, and its figures."""

import re
from bisect import bisect_left
from collections import defaultdict
from pathlib import Path

import msgspec
from msgspec import Struct

from bench.runs.audit import RunStart, read_placed, read_start
from bench.runs.endings import BEFORE_THE_WORLD, why_unfinished
from bench.runs.ledger import DAMAGE
from bench.runs.matches import heard_by
from bench.runs.moments import Moment, Moments, deciding
from bench.runs.rows import CHEAT_ROW, Narrator, Row
from bench.runs.track import Chart, Fix, Trail
from bench.support.errors import BenchError, explain
from components.text import clip, first_line
from engine.protocol.report import Json

STORY = "story.json"
OPENING_BYTES = 4096
MAX_SAMPLES = 100
MAX_ENDING_CHARS = 300
PLOTS = ("range", "speed", "health", "points")
UNITS = {"m": " m", "mps": " m/s", "mps2": " m/s²", "s": " s", "deg": "°", "dps": "°/s", "cr": " cr"}
ENDINGS = {
    "ticks": "The game time ran out.",
    "turns": "The agent ran out of turns.",
    "deadline": "The agent ran out of thinking time.",
    "finish": "The agent ended the run itself.",
    "agent_exit": "The agent's program exited.",
}

Sample = tuple[int, float | None, float | None, float | None, float | None]
"""A tick, and the value of each of `PLOTS` then."""


class Account(Struct):
    """One seat's part of a story."""

    ending: str | None = None
    """In the game's words, if it had any. None while the run goes on."""
    unmet: list[str] = []
    """Where each objective that was still open stood."""
    samples: list[Sample] = []
    range_to: str | None = None
    ship: str = ""


class Story(Struct):
    chart: Chart
    rows: list[Row] = []
    report: str | None = None
    ticks: int = 0
    seats: list[Account] = []
    """Empty in a story that 0.1.0 stored."""
    moments: list[Moment] = []
    flaw: str | None = None
    """Why the audit could not be read to its end."""


class _SeatFollower:
    """Follows what one seat was shown."""

    def __init__(self, number: int, seats: int) -> None:
        self.moments, self.trail = Moments(number, seats > 1), Trail()
        self.given: list[tuple[int, int]] = []
        """The tick of each view, and where its event begins in the audit."""
        self.ship = "player"
        self._view: Json | None = None
        self._samples: list[Sample] = []
        self._range_to: str | None = None
        self._first_worth_cr: float | None = None
        self._ending: str | None = None
        self._end_tick = 0
        self._unmet: list[str] = []

    def take(self, event: Json, offset: int) -> None:
        match event:
            case {"event": "channel_in", "tick": int(tick), "observation": view}:
                if tick < 0:
                    raise ValueError("its tick is negative")
                self.moments.take(tick, view, self._view)
                self._take_view(tick, view)
                self.given.append((tick, offset))
            case {"event": "agent_reply", "reply": {"ok": {"tick": int(tick)}}}:
                self.given.append((tick, offset))
            case {"event": "run_resume"}:
                self._ending, self._unmet = None, []
            case {"event": "run_end", "score": {"ended_by": str()} as score}:
                self._ending, self._end_tick = (
                    self._why(score),
                    msgspec.convert(score["outcome_tick"] or score["ticks"], int),
                )
                still_open = self._view["objectives"] if self._view and score["outcome"] != "victory" else ()
                self._unmet = [*filter(None, map(_standing, still_open))]
            case {"event": "run_end"}:  # That of a replay.
                self._ending = self._why({"ended_by": "The replay ended."})

    def _take_view(self, tick: int, view: Json) -> None:
        self._view, self._end_tick, me, points = view, tick, view["me"], view.get("points")
        if points is None and (worth := view.get("net_worth")):
            self._first_worth_cr = worth["total"] if self._first_worth_cr is None else self._first_worth_cr
            points = worth["total"] - self._first_worth_cr
        if me is None:
            self.trail.defeated = bool(self.trail.fixes and view["outcome"])
            self._samples.append((tick, None, None, 0.0 if self.trail.defeated else None, points))
            return
        self.ship, self.trail.defeated = str(me["id"]), bool(me["defeated"])
        x, y, z = me["position_m"]
        self.trail.add(Fix(tick, (float(x), float(y), float(z))))
        mark = _mark(view)
        # It has a name only while every sample is of the range to one thing.
        if mark and self._range_to != (name := mark.get("scenario_id") or mark["id"]):
            self._range_to = "" if self._range_to is not None else name
        sample = tick, mark and mark["distance_m"], me["speed_mps"], me["health"]["current"], points
        self._samples.append(msgspec.convert(sample, Sample))

    def _why(self, score: Json) -> str:
        outcome = self._view and self._view["outcome"]
        if failure := why_unfinished(score):
            words = f"Unfinished: {first_line(failure.message)}"
        elif outcome:
            words = str(outcome["message"] or f"{outcome['kind']}.")
        else:
            ended_by = score["ended_by"].removeprefix(BEFORE_THE_WORLD)
            words = ENDINGS.get(ended_by, ended_by)
        return clip(words, MAX_ENDING_CHARS)

    def account(self) -> Account:
        return Account(self._ending, self._unmet, _thinned(self._samples), self._range_to or None, self.ship)

    def every_moment(self, number: int) -> list[Moment]:
        end = [Moment(self._end_tick, "end", self._ending, number)] if self._ending else []
        return self.moments.every() + end


class Teller:
    """Reads an audit as far as it goes, and on from there when it has grown. It raises nothing."""

    def __init__(self, audit: Path) -> None:
        self._audit, self._opening = audit, b""
        self._begin()

    def _begin(self) -> None:
        self.start: RunStart | None = None
        self.score: Json | None = None
        self.ticks = 0
        self._flaw: str | None = None
        self._offset = self._lines = 0
        self._seats: list[_SeatFollower] = []
        self._narrators: dict[int | None, Narrator] = defaultdict(Narrator)
        self._rows: list[Row] = []

    def read_on(self) -> None:
        try:
            # Resuming cuts off what a kill left.
            opening = opening_of(self._audit)
            if self._flaw or opening != self._opening or self._audit.stat().st_size < self._offset:
                self._begin()
            self._opening = opening
            if self.start is None:
                self.start = read_start(self._audit)
                seats = len(self.start.by_seat())
                self._seats = [_SeatFollower(number, seats) for number in range(seats)]
            for event, offset, end, line in read_placed(self._audit, self._offset, self._lines):
                self._offset, self._lines = end, line
                self._take(event, offset)
        except BenchError as error:
            self._flaw = str(error).replace(str(self._audit), self._audit.name)
        except OSError as error:
            self._flaw = explain(error).replace(str(self._audit), self._audit.name)
        except DAMAGE as error:
            self._flaw = f"{self._audit.name}:{self._lines}: the event is damaged ({error!r})"

    def _take(self, event: Json, offset: int) -> None:
        for number, own in heard_by(event, len(self._seats)):
            self._seats[number].take(own, offset)
        if event["event"] == "channel_in":
            self.ticks = max(self.ticks, msgspec.convert(event["tick"], int))
        elif event["event"] in ("run_end", "run_resume"):
            self.score = event.get("score")
        seat, rows = event.get("seat"), self._rows
        for tick, lane, text in self._narrators[seat].rows(event):
            if event["event"] == "run_end":
                tick, lane, text = self.ticks, "goal", f"run ended: {self._last_words() or text}"
            elif lane == "err" or text == CHEAT_ROW:
                self._seats[seat or 0].moments.add(tick, "refusal" if lane == "err" else "cheat", text)
            tick = max(tick, rows[-1].tick) if rows else tick
            rows.append(Row(tick, lane, text if seat is None else f"seat {seat}: {text}"))

    def _last_words(self) -> str:
        return " ".join(dict.fromkeys(filter(None, (seat.account().ending for seat in self._seats))))

    def story(self, chart: Chart | None = None) -> Story:
        """The story so far. With no stored `chart`, the map has only the seats' own ships."""
        if chart is None or not chart.tracks:
            own = [(number, seat) for number, seat in enumerate(self._seats) if seat.trail.fixes]
            chart = Chart([seat.trail.track(seat.ship, "enemy" if n else "player", n) for n, seat in own])
        moments = [moment for n, seat in enumerate(self._seats) for moment in seat.every_moment(n)]
        # Seats that saw the same thing tell it once.
        told = {
            moment if moment.kind in ("refusal", "goal") else moment.text: moment
            for moment in reversed(moments)
        }
        report = self.score.get("agent_report") if isinstance(self.score, dict) else None
        accounts = [seat.account() for seat in self._seats]
        report = report if isinstance(report, str) else None
        return Story(
            chart, [*self._rows], report, self.ticks, accounts, deciding([*told.values()]), self._flaw
        )

    def given(self, seat: int, tick: int) -> Json:
        """The `view` that a seat had last been given by this tick, its own `tick`, and that of the `next`."""
        given = self._seats[seat].given if 0 <= seat < len(self._seats) else []
        if not (count := bisect_left(given, (tick + 1, 0))):
            return {}
        tick, offset = given[count - 1]
        event = next(read_placed(self._audit, offset))[0]
        view = event["reply"]["ok"] if "reply" in event else event["observation"]
        return {"view": view, "tick": tick, "next": given[count][0] if count < len(given) else None}


def opening_of(audit: Path) -> bytes:
    """An audit's first bytes, which differ once another run has been played in its place."""
    with audit.open("rb") as file:
        return file.read(OPENING_BYTES)


def tell(audit: Path, chart: Chart | None = None) -> Story:
    teller = Teller(audit)
    teller.read_on()
    return teller.story(chart)


def _mark(view: Json) -> Json | None:
    """What a range is most worth plotting to: an objective's target, or else an enemy, a lock, a beacon."""
    things = [*view["contacts"], *view["beacons"], *view["bodies"].get("named", ()), *view["bodies"]["near"]]
    named = {thing.get("scenario_id") or thing["id"]: thing for thing in things}
    enemies = [each for each in view["contacts"] if each["allegiance"] == "Enemy" and not each["defeated"]]
    targets = [each.get("target") for each in view["objectives"] or view["objective_log"][-1:]]
    wishes = (
        *map(named.get, targets),
        min(enemies, key=lambda each: each["distance_m"], default=None),
        named.get(view["me"]["travel_lock"]),
        *view["beacons"],
    )
    return next(filter(None, wishes), None)


def _standing(objective: Json) -> str | None:
    """An open objective's progress beside what it asks."""
    stood, asked = (_in_words(objective.get(key) or {}) for key in ("progress", "figures"))
    return f"{objective['id']}: {stood}" + (f"; asked: {asked}" if asked else "") if stood else None


def _in_words(figures: Json) -> str:
    words = []
    for key, value in figures.items():
        if isinstance(value, int | float):
            name, _, unit = key.rpartition("_")
            number = re.sub(r"\.0$", "", f"{value:,.{0 if abs(value) >= 100 else 1}f}")
            words.append(f"{name if unit in UNITS else key} {number}{UNITS.get(unit, '')}".replace("_", " "))
    return ", ".join(words)


def _thinned(samples: list[Sample]) -> list[Sample]:
    """The first, and the last in each of `MAX_SAMPLES` equal spans of time."""
    if not samples:
        return []
    spans = {sample[0] * MAX_SAMPLES // (samples[-1][0] + 1): sample for sample in samples[1:]}
    return [samples[0], *spans.values()]

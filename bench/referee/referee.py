"""Answers an agent's requests, holds it to its budgets, and decides when and why the run is over."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import msgspec
from msgspec import Raw

from bench.blame import Fault
from bench.client import MAX_PROSE_CHARS
from bench.referee.branch import Inherited
from bench.referee.calls import Calls
from bench.referee.place import Shown
from bench.referee.showing import Reply, Showing, plain
from bench.referee.table import Table
from bench.requests.gestures import Act, guard_shared_keys
from bench.requests.parsing import Finish, Note, Observe, Page, Request, act_in, decode_line, parse_request
from bench.requests.reading import json_excerpt
from bench.requests.usage import with_usage
from bench.runs.audit import FREE_AUDIT_BYTES, FREE_AUDIT_BYTES_PER_TURN, Parent, ViewKind
from bench.runs.clock import Clock, Reading
from bench.runs.endings import BEFORE_THE_WORLD, Unfinished, failure_in
from bench.runs.ledger import Ledger
from bench.runs.matches import whole_score
from bench.runs.newgame import briefing
from bench.runs.rundir import agent_log
from bench.support.budget import Budget
from bench.support.errors import GameError, RequestError
from bench.support.masking import MAX_KEY_BYTES, holds_key, masked
from components.text import clip, first_line
from engine.protocol.release import rules_digest
from engine.protocol.report import Json

MANUAL = Path(__file__).parents[1] / "manual"
MALFORMED_KEPT_CHARS = 500
# A referee that is killed loses at most this much of the time that its agent has spent.
CLOCK_EVERY_S = 5.0

_encode = msgspec.json.encode


class Referee:
    """The referee as one seat meets it. Only that seat's thread calls it while the run is open."""

    def __init__(
        self,
        table: Table,
        number: int,
        budget: Budget,
        goal: str,
        past: Ledger | None = None,
        view: ViewKind = "full",
    ) -> None:
        """`past` is what the audit of a resumed run says of the seat so far."""
        past = past or Ledger(budget)
        self.number = number
        self.stage = stage = table.stage
        self.interrupts = table.interrupts[number]
        self._table, self._place = table, stage.places[number]
        self.audit = self._place.audit
        self.agent_log = stage.run_dir / agent_log(self._place.tag.get("seat"))
        self.ended_by: str | None = None
        self.unfinished: Unfinished | None = None
        self.failure: str | None = None
        """Why the run cannot be trusted to have been played out, in full."""
        self.calls = Calls(past.clock.usual_call_s)
        self._budget = budget
        self._goal = masked(goal)
        self._spent = past.spent
        self._clock = Clock(budget.deadline, past.clock)
        self._audited_left_s = past.clock.seconds_left
        self._turns_again = 0
        self._free_bytes = 0
        self._unaudited = 0
        self._request: object = None
        self._request_audited = False
        self._request_bytes = 0
        self._showing = Showing(view, stage.run_dir, self._place.tag.get("seat"), self._draw)
        self._is_in_match = stage.launch.seats > 1

    @property
    def seconds_left(self) -> float:
        return self._clock.seconds_left

    @property
    def next_check_s(self) -> float:
        """How long a seat may wait for its agent before it calls `check`."""
        return min(self.seconds_left, CLOCK_EVERY_S)

    @property
    def tick(self) -> int:
        """That of the seat's latest view. The world may be further on, in the others' acts."""
        return self._place.tick

    @property
    def turns(self) -> int:
        return self._spent.turns

    @property
    def briefing(self) -> str:
        """The goal as an agent is told it."""
        seed = self.stage.launch.target.world_seed
        return self._goal if seed is None else briefing(seed, self._goal)

    def view(self) -> bytes:
        """What `observe` would answer, for a seat's first prompt. It is no request, and is not audited."""
        return self._view(Observe()).sent

    def add_usage(self, usage: object) -> None:
        """Adds one model call to the score."""
        self._spent.llm = with_usage(self._spent.llm, usage)

    def start_clock(self) -> None:
        """Starts the agent's deadline, once the world is loaded."""
        self._clock.start()
        self._check_world()

    def off_the_clock(self) -> AbstractContextManager[None]:
        """Stops the deadline, for a seat that itself knows when it waits on its provider."""
        return self._clock.stopped()

    def take_up(self, past: Ledger) -> None:
        """Goes on from an audit that the stage has caught up with, as if nothing had come between."""
        if past.has_result:
            self.ended_by = past.ended_by
            self._table.leave(self._place)
            return
        self._spent.resumes += 1
        self.audit.write("run_resume", tick=past.tick, seconds_left=past.clock.seconds_left)
        self.audit.note(f"resumed at tick {past.tick}; game pid {self.stage.game.pid}")
        if step := past.open_step:
            self._table.play(self._place, step.lines, audited=True)
            if self.tick > past.tick:
                self._spent.turns += 1
                self._spent.gestures += step.act.gestures if step.act else 0
        if not self.turns:
            self._place.history = None
        self.start_clock()

    def inherit(self, acts: Sequence[Inherited], tick: int) -> None:
        """Plays those acts of a branch's parent that are still to come, and cuts the last short at `tick`."""
        for inherited in acts[self.turns :]:
            if self.ended_by is not None:
                return
            self._request, self._request_audited = inherited.request, False
            if act := act_in(inherited.request):
                self._play(act, tick)
            is_whole = inherited.tick <= tick and self.ended_by is None
            if self.tick != min(inherited.tick, tick) or (
                is_whole and inherited.state_hash != self.stage.report.state_hash
            ):
                self.fail("game_error", f"the parent's audit does not replay up to tick {inherited.tick}")

    def check(self) -> None:
        """Ends the run if the agent's time is spent, or if what it does can no longer be audited."""
        if self.stage.audit.failure is not None:
            self.fail("bench_error", self.stage.audit.failure)
        elif self.ended_by is not None:
            return
        elif self.seconds_left == 0:
            if (stalled_s := self._stalled_s()) is None:
                self.end("deadline")
            else:
                self.fail("agent_error", f"the provider stalled for {stalled_s:.0f} s, past the deadline")
        elif self._audited_left_s - self.seconds_left >= CLOCK_EVERY_S:
            self._audit_clock("clock")

    def end(self, reason: str, unfinished: Unfinished | None = None) -> None:
        """Only the first reason stands. It is audited at once, so that no kill can reopen the run."""
        if self.ended_by is None:
            unfinished = unfinished or failure_in(reason)
            if unfinished and unfinished.kind == "agent" and 0 < self._budget.turns <= self.turns:
                # With no turn left, nothing remains to be played.
                reason, unfinished = "turns", None
            scorer = self._place.scorer
            if not scorer.is_set_up and not scorer.setup_failure:
                self.failure = self.failure or f"the run ended by {reason} before New Game had made the world"
                reason = BEFORE_THE_WORLD + reason
            self.ended_by, self.unfinished = reason, unfinished
            if self.unfinished and (stalled_s := self._stalled_s()):
                self._clock.give_back(stalled_s)
            self._audit_clock("run_over", reason=reason, unfinished=self._ending()["unfinished"])
            self._table.leave(self._place, halting=unfinished is not None)

    def fail(self, kind: str, message: str) -> None:
        if self.ended_by is None:
            self.failure = message = masked(message)
            self.end(f"{kind}: {clip(first_line(message), MALFORMED_KEPT_CHARS)}")

    def end_by_fault(self, fault: Fault) -> None:
        """The provider's fault leaves the run unfinished. The model's ends it."""
        if fault.whose == "provider":
            self.fail("agent_error", str(fault))
        elif self.ended_by is None:
            self.audit.note(f"the run ends, since {fault}")
            self.end("agent_exit")

    def answer(self, line: bytes) -> bytes:
        """The reply to one request, both as JSON with no line break."""
        if self._place.history:
            return b'{"ok":%b}' % self._answer_again(parse_request(decode_line(line))).sent
        self.check()
        turns, written = self._spent.turns, self.audit.bytes_written
        self._request_audited = False
        try:
            sent, audited = self._carry_out(self._parse(line))
            reply = b'{"ok":%b}' % sent
            audited = reply if audited is sent else b'{"ok":%b}' % audited
        except RequestError as error:
            reply = audited = _encode({"error": str(error)})
        if self._request_audited or self._may_audit_free():
            self._audit_request()
            self.audit.write("agent_reply", reply=Raw(audited))
        else:
            if not self._unaudited:
                self.audit.note("too many free requests: those past the allowance are answered, not audited")
            self._unaudited += 1
        if self._spent.turns == turns:
            self._free_bytes += self.audit.bytes_written - written
        elif self._is_in_match:
            self._free_bytes += self._request_bytes + self._place.act_bytes
        if self._is_in_match and not self._may_audit_free():
            # A full disk would end the match for all.
            self.end("flood")
        return reply

    def final_score(self) -> Json:
        """The seat's score, once its agent is gone."""
        if self._unaudited:
            self.audit.note(f"{self._unaudited} free requests were not audited")
        world = self._place.scorer.from_world()
        end = world.pop("end")
        return world | {
            "wall_seconds": round(self.stage.audit.elapsed_s, 1),
            "turns": self._spent.turns,
            "gestures": self._spent.gestures,
            "llm": self._spent.llm,
            **self._ending(),
            "resumes": self._spent.resumes,
            "seconds_given_back": self._clock.seconds_given_back,
            "agent_status": self._spent.agent_status,
            "agent_report": self._spent.agent_report,
            "rules": rules_digest(),
            "end": end,
        }

    def _stalled_s(self) -> float | None:
        """The age of the model call under way, if it has stalled and that time can still be given back."""
        stalled_s = self.calls.stalled_s()
        return stalled_s if stalled_s is not None and self._clock.may_give_back(stalled_s) else None

    def _audit_clock(self, event: str, **fields: object) -> None:
        self._audited_left_s = round(self.seconds_left, 3)
        reading = Reading(self._audited_left_s, self._clock.seconds_given_back, self.calls.usual_s)
        self.audit.write(event, **fields, **msgspec.structs.asdict(reading))

    def _ending(self) -> Json:
        return {"ended_by": self.ended_by, "unfinished": self.unfinished and self.unfinished._asdict()}

    def _parse(self, line: bytes) -> Request:
        self._request = line
        # Masked at the door: a key reaches neither the game nor the score, and the audit still replays.
        sent = decode_line(line)
        self._request = masked(sent, is_record=False)
        request = parse_request(self._request)
        # Gestures that came as JSON text may spell a key with escapes, which only parsing undoes.
        if (self._request != sent or b"\\" in line) and isinstance(request.arguments, Act):
            _refuse_keys(request.arguments)
        if isinstance(request.arguments, Note) and len(line) > MAX_PROSE_CHARS:
            # What was cut off is not audited either.
            self._request = {request.verb: msgspec.to_builtins(request.arguments)}
        return request

    def _carry_out(self, request: Request) -> Reply:
        match request.arguments:
            case Act() as act:
                reply = self._act(act)
            case Observe() as asked:
                reply = self._view(asked)
            case Page(name=name):
                reply = plain(self._page(name))
            case Note() as note:
                reply = plain(self._note(note))
            case Finish(status=status, report=report):
                reply = plain(self._finish(status, report))
        return reply.joined({"ignored": request.ignored}) if request.ignored else reply

    def _answer_again(self, request: Request) -> Reply:
        """Leads a scripted agent through the acts of earlier sittings, so that it remembers what it knew."""
        match request.arguments:
            case Act():
                self._turns_again += 1
                reply = self._view(earlier_turn=self._turns_again)
                if self._turns_again == self.turns:
                    self._place.history = None
                return reply
            case Observe(expand=expand):
                return self._view(Observe(expand), self._turns_again)
            case Page(name=name):
                return plain(self._page(name))
        return plain(b"{}")

    def _may_audit_free(self) -> bool:
        return self._free_bytes < FREE_AUDIT_BYTES + FREE_AUDIT_BYTES_PER_TURN * self._spent.turns

    def _audit_request(self) -> None:
        if not self._request_audited:
            self._request_audited = True
            request = self._request
            if isinstance(request, bytes):
                start = request[: 4 * MALFORMED_KEPT_CHARS + MAX_KEY_BYTES].decode(errors="replace")
                request = clip(masked(start), MALFORMED_KEPT_CHARS)
            written = self.audit.bytes_written
            self.audit.write("agent_request", request=request)
            self._request_bytes = self.audit.bytes_written - written

    def _act(self, act: Act) -> Reply:
        if self._spent.turns >= self._budget.turns:
            self.end("turns")
        if self.ended_by is not None:
            return self._view()
        inputs = self._place.shown.report.view["inputs"]
        guard_shared_keys(act, inputs["held"], inputs["shared"])
        self.calls.end()
        self._play(act, self._budget.ticks)
        return self._view()

    def _play(self, act: Act, last_tick: int) -> None:
        self._audit_request()
        tick = self.tick
        try:
            with self._clock.stopped():
                self._table.play(self._place, act.lines(tick, last_tick))
        except GameError as error:
            self.fail("game_error", str(error))
        if self.tick > tick:
            self._spent.turns += 1
            self._spent.gestures += act.gestures
            self._check_world()

    def _page(self, name: str) -> bytes:
        if name == "goal":
            return _encode({"page": name, "text": self.briefing})
        pages = {file.stem: file for file in MANUAL.glob("*.md")}
        if name not in pages:
            raise RequestError(
                f"no page {json_excerpt(name)}; the pages are {', '.join(sorted([*pages, 'goal']))}"
            )
        return _encode({"page": name, "text": pages[name].read_text(encoding="utf-8")})

    def _note(self, note: Note) -> bytes:
        if note.usage is not None:
            self.add_usage(note.usage)
        if note.calling:
            self.calls.begin()
        elif note.calling is not None:
            self.calls.end()
        if self._may_audit_free():
            self._audit_request()
            for event, text in (("agent_thinking", note.think), ("agent_text", note.say)):
                if text:
                    self.audit.write(event, text=text)
            if note.usage is not None:
                self.audit.write("agent_usage", usage=note.usage)
        return b"{}"

    def _finish(self, status: str, report: str) -> bytes:
        if self._spent.agent_status is None:
            self._spent.agent_status, self._spent.agent_report = status, report
            self._audit_request()
            self.audit.write("agent_finish", status=status, report=report)
        self.end("finish")
        return _encode({"over": True, "ended_by": self.ended_by})

    def _check_world(self) -> None:
        if self._place.scorer.setup_failure:
            self.fail("setup_failed", self._place.scorer.setup_failure)
        elif self._place.scorer.outcome != "none":
            self.end("outcome")
        elif self.tick >= self._budget.ticks:
            self.end("ticks")

    def _status(self, shown: Shown, turns: int) -> Json:
        ticks_left, turns_left = self._budget.ticks - shown.tick, self._budget.turns - turns
        left = {"ticks": ticks_left, "turns": turns_left, "seconds": int(self.seconds_left)}
        return {"over": self.ended_by is not None, "ended_by": self.ended_by, "budget_left": left}

    def _view(self, asked: Observe | None = None, earlier_turn: int | None = None) -> Reply:
        """The answer to an `observe` or, with None, to an act."""
        shown, turns = self._place.shown, self._spent.turns
        if earlier_turn is not None and self._place.history:
            shown, turns = self._place.history[earlier_turn], earlier_turn
        status = self._status(shown, turns)
        if asked is None:
            return self._showing.after_act(shown, status, self.briefing)
        return self._showing.whole(shown, status, self.briefing, asked.expand, asked.image)

    def _draw(self) -> bytes:
        """The wait is not the agent's. A seat that has nothing but pictures cannot play without them."""
        try:
            with self._clock.stopped():
                return self._table.picture(self._place)
        except (GameError, RequestError) as error:
            if isinstance(error, RequestError) and self._showing.kind != "pixels":
                raise
            self.fail("game_error", str(error))
            return b""


def close(referees: list[Referee], agents: list[str], parent: Parent | None = None) -> Json:
    """Ends the audit and returns the run's score, once every agent is gone."""
    audit = referees[0].stage.audit
    branch = {} if parent is None else {"parent": msgspec.to_builtins(parent)}
    score = whole_score([referee.final_score() for referee in referees], agents) | branch
    audit.write("run_end", reason=score["ended_by"], score=score)
    if audit.failure is None:
        return score
    # However the run ended, what cannot be replayed is no result.
    for referee in referees:
        referee.ended_by = None
        referee.fail("bench_error", audit.failure)
    return whole_score([referee.final_score() for referee in referees], agents) | branch


def _refuse_keys(act: Act) -> None:
    """With its key masked, a gesture would do something else than was asked."""
    if holds_key([payload for _, payload in act.payloads]):
        raise RequestError("a gesture holds an API key or a password, so nothing was done")

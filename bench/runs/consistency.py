"""Finds where an audit contradicts itself. It needs no game, so it holds for an audit of any rules."""

import re
from contextlib import suppress
from pathlib import Path

import msgspec

from bench.requests.parsing import Finish, Note, parse_request
from bench.requests.reading import json_excerpt
from bench.requests.usage import with_usage
from bench.runs import rundir
from bench.runs.audit import FREE_AUDIT_BYTES, RunStart, read_events
from bench.runs.endings import BEFORE_THE_WORLD, failure_at_exit, failure_in
from bench.runs.ledger import DAMAGE, Ledger, Step
from bench.runs.matches import heard_by, of_seat, whole_score
from bench.runs.verdict import last_view
from bench.support.errors import RequestError
from bench.support.secrets import MASK
from engine.protocol.report import Json

AGENT_LEFT = re.compile(r"the agent (?:exited with status (\d+)|was killed by signal (\d+))")
LINGERING = re.compile(r"the run is over \((.*)\); the agent has .* s to exit")
ROUNDING_S = 0.1


def contradictions(audit: Path, start: RunStart) -> list[str]:
    """Each contradiction in an audit, in words. The unedited record of a run or a replay has none."""
    is_replay = any(_is_verdict(event) for event in read_events(audit))
    may_be_flooded = audit.stat().st_size >= FREE_AUDIT_BYTES
    readers = [_Reader(own, is_replay, may_be_flooded) for own in start.by_seat()]
    found: list[str] = []
    score = None
    try:
        for event in read_events(audit):
            for number, own in heard_by(event, len(readers)):
                readers[number].take(own)
            if event["event"] in ("run_end", "run_resume"):
                score = event.get("score")
            if score and start.seats and event["event"] == "run_end" and not is_replay:
                found += _against_its_seats(event, start)
    except DAMAGE as error:
        tick = max(reader.ledger.tick for reader in readers)
        found.append(f"the audit is damaged after tick {tick} ({error!r})")
    found[:0] = [
        of_seat(number, len(readers), words)
        for number, reader in enumerate(readers)
        for words in reader.findings.values()
    ]
    if start.format > 1 and not start.rules:
        found.append("the audit's rules digest has been taken out")
    beside = audit.with_name(rundir.SCORE)
    if audit.name == rundir.AUDIT and beside.exists() and isinstance(score, dict):
        found += _against_score_file(beside, score)
    return found


def _is_verdict(event: Json) -> bool:
    return (
        event["event"] == "run_end" and isinstance(event.get("score"), dict) and "verdict" in event["score"]
    )


def _against_its_seats(end: Json, start: RunStart) -> list[str]:
    """Where a match's own verdict is not the one that follows from its seats' scores."""
    claimed = end["score"]
    earned = whole_score(claimed["seats"], [seat.agent for seat in start.seats])
    earned["parent"] = msgspec.to_builtins(start.parent)
    if end["reason"] != claimed["ended_by"]:
        return [f"the audit's events do not bear out ended_by {json_excerpt(claimed['ended_by'])}"]
    return [
        f"the audit's score has {key} {json_excerpt(claimed.get(key))}; its seats give {json_excerpt(value)}"
        for key, value in earned.items()
        if claimed.get(key) != value
    ]


def _against_score_file(path: Path, audited: Json) -> list[str]:
    try:
        filed = msgspec.json.decode(path.read_text("utf-8-sig"), type=Json)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        return [f"{path} is damaged: {error}"]
    return [
        f"{path.name} has {key} {json_excerpt(filed.get(key))}; "
        f"the audit's score has {json_excerpt(audited.get(key))}"
        for key in filed | audited
        if filed.get(key) != audited.get(key) and MASK not in str(audited.get(key))
    ][:1]


class _Sitting:
    """What the events of one sitting show of how it ended."""

    def __init__(self) -> None:
        self.told_ending: str | None = None
        self.exit: re.Match[str] | None = None
        self.model_stopped = False
        self.finish: Finish | None = None


class _Reader:
    def __init__(self, start: RunStart, is_replay: bool, may_be_flooded: bool) -> None:
        self.ledger = Ledger(start.budget)
        self.findings: dict[str, str] = {}
        self._start = start
        self._is_replay = is_replay
        self._may_be_flooded = may_be_flooded
        self._flooded = False
        """Past its allowance, a free request and its usage are not audited."""
        self._sitting = _Sitting()
        self._observation: Json = {}
        self._first_scenario: object = None
        self._request: object = None
        self._llm_before_request: Json | None = None
        self._now_s = 0.0

    def found(self, kind: str, words: str) -> None:
        self.findings.setdefault(kind, words)

    def take(self, event: Json) -> None:
        if event["t"] < self._now_s:
            self.found("time", f"the audit's time runs backward after tick {self.ledger.tick}")
        self._now_s = event["t"]
        match event["event"]:
            case "agent_request":
                self._request, self._llm_before_request = event["request"], self.ledger.spent.llm
            case "agent_reply" if "ok" in event["reply"] and not self._is_replay:
                self._check_reply(event["reply"]["ok"])
            case "note":
                self._read_note(event["text"])
            case "run_resume":
                self._check_resume(event)
            case "run_end" if self._is_replay:
                if event["score"].get("actual") != last_view(self.ledger.tick, self._observation):
                    self.found("cut", f"{self._cut_short()}, before its own last view")
            case "run_end":
                self._check_score(event["reason"], event["score"])
        if step := self.ledger.take(event):
            self._check_step(step, event)

    def _cut_short(self) -> str:
        return f"the audit is cut short: its steps stop at tick {self.ledger.tick}"

    def _own_outcome(self) -> str | None:
        """That of the latest view, if it surely counts: in the scenario that was launched."""
        seen = self._observation
        if not seen or not seen["outcome"] or self._start.world_seed is not None:
            return None
        is_own = seen["scenario"] == self._first_scenario and seen["game_state"] == "Playing"
        return str(seen["outcome"]["kind"]).lower() if is_own else None

    def _check_step(self, step: Step, answer: Json) -> None:
        ledger = self.ledger
        if ledger.ended_by or ledger.score or (self._own_outcome() and not self._is_replay):
            self.found("over", f"the run goes on from tick {step.after_tick}, where it had ended")
        if ledger.spent.turns > self._start.budget.turns:
            self.found("turns", f"the act at tick {step.after_tick} is past the budget of turns")
        if not isinstance(answer.get("state_hash"), str):
            self.found("hash", f"the answer for tick {ledger.tick} has no state_hash")
        last_tick = self._start.budget.ticks
        if step.is_one_step(last_tick):
            seen, has_until = answer["observation"], any("until" in line for line in step.lines)
            is_cut_short = seen["outcome"] or (has_until and "until" in seen)
            earliest = step.after_tick + 1 if is_cut_short else step.lines[-1]["tick"]
            if not earliest <= ledger.tick <= step.lines[-1]["tick"]:
                self.found("tick", f"the step after tick {step.after_tick} is answered at another tick")
        self._observation = answer["observation"]
        last_view(ledger.tick, self._observation)
        if not step.after_tick:
            self._first_scenario = self._observation["scenario"]

    def _check_reply(self, reply: Json) -> None:
        ledger, budget, sitting = self.ledger, self._start.budget, self._sitting
        if reply.get("ended_by"):
            sitting.told_ending = sitting.told_ending or reply["ended_by"]
        if left := reply.get("budget_left"):
            due = budget.ticks - ledger.tick, budget.turns - ledger.spent.turns
            if (left["ticks"], left["turns"]) != due or left["seconds"] > budget.deadline:
                self.found("budget", f"at tick {ledger.tick} the agent was told of another budget")
            # A brief view or a picture has too little to compare, but for its tick.
            told = reply if "game_state" in reply and "brief" not in reply else self._observation
            if last_view(reply["tick"], told) != last_view(ledger.tick, self._observation):
                self.found("view", f"at tick {ledger.tick} the agent was shown another world than the game's")
            return
        if reply.get("page") == "goal" and not reply["text"].endswith(self._start.goal or ""):
            self.found("goal", "the agent was told of another goal")
        # A request that another release took may be one that this release refuses.
        with suppress(RequestError):
            asked = parse_request(self._request).arguments
            if isinstance(asked, Finish):
                sitting.finish = sitting.finish or asked
            usage = asked.usage if isinstance(asked, Note) and not self._flooded else None
            if usage and with_usage(self._llm_before_request, usage) != ledger.spent.llm:
                self.found("llm", f"at tick {ledger.tick} the agent noted another usage")

    def _read_note(self, text: str) -> None:
        sitting = self._sitting
        if self.ledger.ended_by is None:
            sitting.exit = sitting.exit or AGENT_LEFT.fullmatch(text)
        sitting.model_stopped |= text.startswith("the model stopped")
        self._flooded |= self._may_be_flooded and text.startswith("too many free requests")
        if lingering := LINGERING.fullmatch(text):
            sitting.told_ending = sitting.told_ending or lingering[1]

    def _check_resume(self, event: Json) -> None:
        ledger = self.ledger
        told = self._sitting.told_ending
        was_result = told is not None and told != "agent_exit" and failure_in(told) is None
        if was_result or (not ledger.unfinished and (ledger.ended_by or ledger.score)):
            self.found("resume", f"the run is resumed at tick {ledger.tick}, where it had its result")
        if (event["tick"], event["seconds_left"]) != (ledger.tick, ledger.clock.seconds_left):
            self.found("resume", f"the run is resumed elsewhere than it stopped, at tick {ledger.tick}")
        self._sitting = _Sitting()

    def _check_score(self, reason: str, score: Json) -> None:
        ledger, spent, finish = self.ledger, self.ledger.spent, self._sitting.finish
        if score["ticks"] != ledger.tick:
            self.found("cut", f"{self._cut_short()}, and its score does not")
        if ledger.open_step and failure_in(reason) is None:
            self.found("cut", f"the audit is cut short: the lines after tick {ledger.tick} have no answer")
        shown: Json = {"ended_by": reason, "turns": spent.turns}
        if not self._flooded:
            shown["llm"] = spent.llm
        if self._start.format > 1:
            shown |= {"ended_by": ledger.ended_by, "rules": self._start.rules, "resumes": spent.resumes}
            shown["unfinished"] = ledger.unfinished and ledger.unfinished._asdict()
            shown["seconds_given_back"] = ledger.clock.seconds_given_back
            shown["agent_status"] = spent.agent_status
        else:
            shown["agent_status"] = finish.status if finish else None
        if score["outcome"] != "none" or self._own_outcome():
            shown["outcome"] = (self._observation.get("outcome") or {"kind": "none"})["kind"].lower()
        if not self._start.seats:
            shown["parent"] = msgspec.to_builtins(self._start.parent)
        if self._observation.get("cheats_marked"):
            shown["cheated"] = True
        for key, value in shown.items():
            if score.get(key) != value:
                claim = f"the audit's score has {key} {json_excerpt(score.get(key))}"
                self.found(key, f"{claim}; its events give {json_excerpt(value)}")
        if reason != score["ended_by"] or not self._bears_out(reason, score):
            self.found(
                "ended_by", f"the audit's events do not bear out ended_by {json_excerpt(score['ended_by'])}"
            )

    def _bears_out(self, reason: str, score: Json) -> bool:
        ledger, budget, sitting = self.ledger, self._start.budget, self._sitting
        if sitting.told_ending not in (None, reason):
            return False
        ending = reason.removeprefix(BEFORE_THE_WORLD).partition(": ")[0]
        if ending == "setup_failed":
            return self._start.world_seed is not None
        if ending == "bench_error":
            return True
        # The world is checked after every step, before the agent has a say.
        if score["outcome"] != "none":
            return ending == "outcome"
        if ledger.tick >= budget.ticks:
            return ending == "ticks"
        if ending == "agent_exit":
            return self._bears_out_exit()
        if ledger.ended_by and ledger.unfinished != failure_in(reason):
            return False
        # A program that left in good order before it was told of any ending had ended the run itself.
        left = sitting.exit is not None and sitting.exit[1] == "0" and not sitting.told_ending
        return {
            "turns": ledger.spent.turns >= budget.turns,
            "deadline": self._now_s >= budget.deadline - ROUNDING_S,
            "finish": sitting.finish is not None or ledger.spent.agent_status is not None,
            "agent_error": not left or self._start.agent.startswith("pi"),
            "flood": self._may_be_flooded and bool(self._start.seats),
            "game_error": True,
            "interrupted": not left,
        }.get(ending, False)

    def _bears_out_exit(self) -> bool:
        ledger, left = self.ledger, self._sitting.exit
        if ledger.unfinished is None:
            return bool(left or self._sitting.model_stopped or self._start.format > 1)
        if left is None:
            return False
        status = int(left[1]) if left[1] else -int(left[2])
        return ledger.unfinished == failure_at_exit(status, left[0], ledger.spent.turns)

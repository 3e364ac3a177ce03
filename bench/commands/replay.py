"""`bench replay`: sends an audit's lines to a fresh game, and says whether the same run came out."""

from collections import deque
from pathlib import Path

import msgspec

from bench.commands.filming import checked, filming
from bench.display.console import Console
from bench.referee.forking import ForkServer
from bench.referee.process import Launch
from bench.referee.stage import Stage
from bench.requests.reading import json_excerpt
from bench.runs import rundir
from bench.runs.audit import MAX_SEED, RunStart, read_events, read_start
from bench.runs.consistency import contradictions
from bench.runs.labels import departures_from_task, mislabellings
from bench.runs.ledger import DAMAGE, Ledgers, Step
from bench.runs.matches import of_seat
from bench.runs.target import Target
from bench.runs.verdict import CLOSE, MATCH, MISMATCH, UNVERIFIED, are_close, last_view
from bench.support.errors import BenchError, GameError
from bench.support.interrupts import Interrupted, Interrupts
from components.text import first_line
from engine.protocol.filming import Recording
from engine.protocol.release import VERSION, rules_digest
from engine.protocol.report import Json

AGENT_EVENTS = ("agent_request", "agent_reply", "agent_text", "agent_thinking", "agent_tool", "agent_usage")
# A run of other rules ends alike only if these are the same.
RESULT_KEYS = ("outcome", "objectives_completed", "cheated", "world_seed")
# Every release's score has these.
FIRST_SCORE_KEYS = (
    *(*RESULT_KEYS, "outcome_tick", "objectives_seen", "ticks", "game_seconds", "turns", "gestures"),
    *("damage_taken", "sections_lost", "ammo_spent", "kills", "attempts", "bad_lines", "end"),
)


def replay(
    audit: Path,
    out: Path | None,
    recording: Recording | None,
    console: Console,
    server: ForkServer | None = None,
) -> int:
    """Replays an audit, reports the verdict and returns the exit status."""
    start = read_start(audit)
    if start.seed is None or not 0 <= start.seed <= MAX_SEED:
        raise BenchError(f"{audit} records no usable seed, so it cannot be replayed")
    # A first pass finds damage before anything starts, and how far the run went.
    answered = (event.get("tick") for event in read_events(audit) if event["event"] == "channel_in")
    last_tick = next(iter(deque((tick for tick in answered if isinstance(tick, int)), maxlen=1)), None)
    if last_tick is None:
        raise BenchError(f"{audit} holds no steps, so there is nothing to replay")
    target = Target.kept_in(audit.parent, start.scenario, start.content, start.world_seed)
    past_outcome = start.format == 1 or start.past_outcome
    launch = Launch(target, start.seed, was_task=start.task is not None, past_outcome=past_outcome)
    launch = launch._replace(seats=len(start.by_seat()), server=server)
    recording = checked(recording, out or audit.parent / "replay")
    with Interrupts() as interrupts, filming(recording, last_tick, console, interrupts) as film:
        run_dir = rundir.claim(out) if out else rundir.claim_for_replay(audit.parent)
        with Stage(launch, run_dir, console, interrupts) as stage:
            rerun = _Rerun(stage, audit, start)
            failure = None
            try:
                stage.open(start)
                rerun.run()
            except (GameError, Interrupted) as error:
                failure = str(error)
                rerun.stop(first_line(failure))
            result = rerun.result()
            stage.let_game_exit()
            stage.audit.write("run_end", reason=result["verdict"], score=result)
            console.result(f"{run_dir}\n{_report(result)}")
            return stage.wrap_up(failure, film) or int(result["verdict"] in (UNVERIFIED, MISMATCH))


class _Rerun:
    """Walks the audit beside the new game.

    A *flaw* means that the audit is not the whole, true record of a run, and never passes. A *difference* is
    between that run and this one, which other rules may explain.
    """

    def __init__(self, stage: Stage, audit: Path, start: RunStart) -> None:
        self._stage = stage
        self._audit = audit
        self._start = start
        self._same_rules = (start.version, start.rules) == (VERSION, rules_digest())
        self._ledgers = Ledgers(start)
        self._flaws = dict(enumerate([*contradictions(audit, start), *mislabellings(start, self._played)]))
        self._differences: dict[str, str] = {}
        self._first_tick: int | None = None
        self._expected: list[Json | None] = [None] * len(stage.places)
        """By seat."""
        self._same_state = False
        """Whether the latest step's hash agrees."""
        self._ends_alike = True

    @property
    def _played(self) -> Path | None:
        return self._stage.launch.target.path

    def run(self) -> None:
        stage, ledgers = self._stage, self._ledgers
        if self._start.content_hash != stage.report.content_hash:
            self._differ("content", "the content is not what was played: its content_hash differs")
        for event in read_events(self._audit):
            stage.interrupts.check()
            try:
                answered = ledgers.take(event)
                if answered and not self._step(*answered, event):
                    return
            except DAMAGE as error:
                self._flaw(f"the audit is damaged after tick {stage.tick} ({error!r})")
                return
            if (kind := event["event"]) in AGENT_EVENTS:
                # The agent's side is carried over, so that this audit tells the same story on a rail.
                stage.audit.write_each(kind, [{k: v for k, v in event.items() if k not in ("t", "event")}])
        if self._expected != self._actual():
            self._differ("view", "the last views differ", stage.tick, "content" not in self._differences)
        if ledgers.score is None:
            so_far = "" if self._differences else "; every step that it has matches"
            self._flaw(f"the audit is cut short: it stops at tick {ledgers.tick}, with no run_end{so_far}")
        elif "verdict" not in ledgers.score:
            for number, ledger in enumerate(ledgers.seats):
                self._check_score(number, ledger.score or {})
            self._check_task()

    def stop(self, cause: str) -> None:
        """Records that this game could not play the audit to its end."""
        self._ends_alike = False
        self._differ("stop", f"the replay stopped at tick {self._stage.tick}: {cause}")

    def result(self) -> Json:
        actual = self._actual()
        if not self._flaws and not self._differences:
            verdict = MATCH
        elif self._flaws or self._same_rules:
            verdict = MISMATCH
        else:
            verdict = (
                CLOSE if self._ends_alike and all(map(are_close, self._expected, actual)) else UNVERIFIED
            )
        causes = list(dict.fromkeys([*self._flaws.values(), *self._differences.values()]))
        if verdict in (CLOSE, UNVERIFIED):
            causes.append(
                f"the audit is of other rules than these ({VERSION}, {rules_digest()}); "
                f"{self._start.release} can replay it exactly"
            )
        views = {"expected": self._expected, "actual": actual}
        result = {"verdict": verdict} | {key: each if each[1:] else each[0] for key, each in views.items()}
        return result | {"first_tick": self._first_tick, "causes": causes} if causes else result

    def _actual(self) -> list[Json | None]:
        return [
            last_view(each.tick, each.shown.report.view) if each.tick else None for each in self._stage.places
        ]

    def _flaw(self, cause: str, tick: int | None = None) -> None:
        self._flaws[len(self._flaws)] = cause
        self._first_tick = self._first_tick or tick

    def _differ(self, kind: str, cause: str, tick: int | None = None, follows_state: bool = False) -> None:
        """Records a difference between the audit and the replay.

        What `follows_state` cannot differ where the state is the same, whatever rules the audit names.
        """
        if kind not in self._differences and follows_state and self._same_state:
            self._flaw(cause)
        self._differences.setdefault(kind, cause)
        self._first_tick = self._first_tick or tick

    def _step(self, number: int, step: Step, answer: Json) -> bool:
        """Runs the lines that led to this answer. False if they cannot be run."""
        stage, before, last_tick = self._stage, step.after_tick, self._start.budget.ticks
        if not step.is_one_step(last_tick):
            self._flaw(f"the lines after tick {before} are not one step within the budget", before + 1)
            return False
        self._expected[number] = last_view(answer["tick"], answer["observation"])
        # Under other rules an outcome may have come on another tick, and the steps no longer line up.
        if not stage.retrace(self._ledgers, number, step):
            self._same_state = False
            self._differ("stop", f"the replay stops at tick {stage.tick}, and the audit goes on", stage.tick)
            return True
        self._same_state = answer.get("state_hash") == stage.report.state_hash
        if not self._same_state:
            self._differ("state", f"state_hash differs from tick {stage.tick} on", stage.tick)
        # The state may not remember an input that came a tick late, but the request it came from does.
        reach = self._start.last_tick_after(before)
        if before and (step.act is None or step.lines != step.act.lines(before, reach)):
            cause = f"the inputs up to tick {stage.tick} are not those of the agent's act"
            self._differ("inputs", cause, stage.tick, follows_state=True)
        return True

    def _check_score(self, number: int, claimed: Json) -> None:
        places, spent = self._stage.places, self._ledgers.seats[number].spent
        earned = places[number].scorer.from_world()
        for key, value in (earned | {"turns": spent.turns, "gestures": spent.gestures}).items():
            if claimed.get(key) == value or (not self._same_rules and _has_gained_keys(claimed, key, value)):
                continue
            self._ends_alike &= key not in (*RESULT_KEYS, "points")
            audited, replayed = json_excerpt(claimed.get(key)), json_excerpt(value)
            cause = f"the audit's score has {key} {audited}; the replay gives {replayed}"
            cause = of_seat(number, len(places), cause)
            self._differ("score", cause, follows_state=key != "end" or "content" not in self._differences)

    def _check_task(self) -> None:
        if self._start.task is not None and self._played is not None and not self._flaws:
            for cause in departures_from_task(self._start, self._played, self._same_rules):
                self._ends_alike = False
                self._differ("task", cause, follows_state=True)


def _has_gained_keys(claimed: Json, key: str, value: object) -> bool:
    """Whether a score of other rules differs at `key` only by what scores have gained since."""
    return _is_part_of(claimed[key], value) if key in claimed else key not in FIRST_SCORE_KEYS


def _is_part_of(old: object, new: object) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and _is_part_of(item, new[key]) for key, item in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_is_part_of, old, new))
    return old == new


def _report(result: Json) -> str:
    lines = [result["verdict"]]
    if result["verdict"] != MATCH:
        lines += [f"cause       {cause}" for cause in result["causes"]]
        if result["first_tick"] is not None:
            lines.append(f"first tick  {result['first_tick']}")
        lines += [f"{key:<12}{msgspec.json.encode(result[key]).decode()}" for key in ("expected", "actual")]
    return "\n".join(lines)

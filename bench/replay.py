"""`bench replay`: sends an audit's lines to a fresh game, and says whether the same run came out."""

from collections import deque
from pathlib import Path

import msgspec

from bench import rundir
from bench.audit import MAX_SEED, RunStart, read_events, read_start
from bench.checks import quote
from bench.console import Console
from bench.errors import BenchError, GameError, RequestError
from bench.game import Launch
from bench.gestures import Act, parse_act
from bench.interrupts import Interrupted, Interrupts
from bench.rundir import Recording
from bench.snapshot import Json
from bench.stage import FIRST_STEP, Stage
from bench.target import Target
from bench.text import first_line
from bench.verdict import CLOSE, MATCH, MISMATCH, are_close, last_view
from engine.protocol.release import VERSION

AGENT_EVENTS = ("agent_request", "agent_reply", "agent_text", "agent_thinking", "agent_tool", "agent_usage")
# A run that ended in one of these ways may have sent a step that was never answered.
BROKEN_OFF = ("game_error", "bench_error", "interrupted")


def replay(audit: Path, out: Path | None, recording: Recording | None, console: Console) -> int:
    """Returns the exit status."""
    start = read_start(audit)
    if start.seed is None or not 0 <= start.seed <= MAX_SEED:
        raise BenchError(f"{audit} records no usable seed, so it cannot be replayed")
    # A first pass finds damage before anything starts, and how far the run went.
    answered = (event.get("tick") for event in read_events(audit) if event["event"] == "channel_in")
    last_tick = next(iter(deque((tick for tick in answered if isinstance(tick, int)), maxlen=1)), None)
    if last_tick is None:
        raise BenchError(f"{audit} holds no steps, so there is nothing to replay")
    target = Target.kept_in(audit.parent, start.scenario, start.content, start.world_seed)
    launch = Launch(target, start.seed, recording, was_task=start.task is not None)
    if recording is not None:
        recording.check_free(out or audit.parent / "replay")
    with Interrupts() as interrupts:
        run_dir = rundir.claim(out) if out else rundir.claim_for_replay(audit.parent)
        with Stage(launch, run_dir, console, interrupts) as stage:
            rerun = _Rerun(stage, audit, start)
            failure = None
            try:
                stage.open(start, last_tick)
                rerun.run()
            except (GameError, Interrupted) as error:
                failure = str(error)
                rerun.flaw(f"the replay stopped at tick {stage.tick}: {first_line(failure)}")
            result = rerun.result()
            stage.let_game_exit()
            stage.audit.write("run_end", reason=result["verdict"], score=result)
            console.result(f"{run_dir}\n{_report(result)}")
            return stage.wrap_up(failure) or int(result["verdict"] == MISMATCH)


class _Rerun:
    """Walks the audit beside the new game.

    A *flaw* means that the audit is not the whole, true record of a run, and never passes. A *difference* is
    between that run and this one, and may be forgiven in an audit of another version.
    """

    def __init__(self, stage: Stage, audit: Path, start: RunStart) -> None:
        self._stage = stage
        self._audit = audit
        self._start = start
        self._same_version = start.version == VERSION
        self._flaws: dict[str, str] = {}
        self._differences: dict[str, str] = {}
        self._first_tick: int | None = None
        self._expected: Json | None = None
        self._lines: list[Json] = []
        self._act: Act | None = None
        self._steps = 0
        self._acts: list[int] = []
        """How many gestures each act had that the audit shows being run."""

    def flaw(self, cause: str, kind: str = "audit", tick: int | None = None) -> None:
        self._flaws.setdefault(kind, cause)
        self._first_tick = self._first_tick or tick

    def run(self) -> None:
        stage = self._stage
        if self._start.content_hash != stage.snapshot.content_hash:
            self._differ("content", "the content is not what was played: its content_hash differs")
        ending = None
        for event in read_events(self._audit):
            stage.interrupts.check()
            kind = event["event"]
            if kind == "channel_out":
                self._lines.append(event.get("line"))  # type: ignore[arg-type]
            elif kind == "channel_in" and not self._step(event):
                return
            elif kind == "run_end":
                ending = event
            elif kind in AGENT_EVENTS:
                if kind in ("agent_request", "agent_reply"):
                    self._act = _act_in(event)
                # The agent's side is carried over, so that this audit tells the same story on a rail.
                stage.audit.write_each(kind, [{k: v for k, v in event.items() if k not in ("t", "event")}])
        self._check_ending(ending)

    def result(self) -> Json:
        stage = self._stage
        actual = last_view(stage.tick, stage.observation) if stage.tick else None
        if actual != self._expected and not self._flaws:
            self._differ("view", "the last views differ", stage.tick)
        if not self._flaws and not self._differences:
            verdict = MATCH
        elif not self._flaws and not self._same_version and are_close(self._expected, actual):
            verdict = CLOSE
        else:
            verdict = MISMATCH
        causes = [*self._flaws.values(), *self._differences.values()]
        if causes and not self._same_version:
            causes.append(
                f"the audit is of version {self._start.version or 'unknown'}, and this is {VERSION}"
            )
        result = {"verdict": verdict, "expected": self._expected, "actual": actual}
        return result | {"first_tick": self._first_tick, "causes": causes} if causes else result

    def _differ(self, kind: str, cause: str, tick: int | None = None) -> None:
        self._differences.setdefault(kind, cause)
        self._first_tick = self._first_tick or tick

    def _step(self, answer: Json) -> bool:
        """Runs the lines that led to this answer. False if they cannot be run."""
        stage, lines, act = self._stage, self._lines, self._act
        self._lines, self._act = [], None
        before = stage.tick if self._steps else 0
        if not _is_one_step(lines, before, self._start.budget.ticks) or (not before and lines != FIRST_STEP):
            self.flaw(f"the lines after tick {before} are not one step within the budget", tick=before + 1)
            return False
        if before:
            stage.advance(lines)
        self._steps += 1
        if act is not None:
            self._acts.append(act.gestures)
            # The state may not remember an input that came a tick late, but the request it came from does.
            if self._same_version and lines != act.lines(before, self._start.budget.ticks):
                self.flaw(
                    f"the inputs up to tick {stage.tick} are not those of the agent's act",
                    "inputs",
                    stage.tick,
                )
        try:
            self._expected = last_view(answer["tick"], answer["observation"])
        except (LookupError, TypeError, AttributeError):
            self.flaw(f"the answer for tick {stage.tick} is damaged", tick=stage.tick)
        if answer.get("tick") != stage.tick:
            self.flaw(f"the step to tick {stage.tick} is answered at another tick", tick=stage.tick)
        if answer.get("state_hash") != stage.snapshot.state_hash:
            self._differ("state", f"state_hash differs from tick {stage.tick} on", stage.tick)
        return True

    def _check_ending(self, ending: Json | None) -> None:
        tick = self._stage.tick
        if ending is None or not isinstance(ending.get("score"), dict):
            so_far = "" if self._differences else "; every step that it has matches"
            self.flaw(f"the audit is cut short: it stops at tick {tick}, with no run_end{so_far}")
            return
        if self._lines and not str(ending.get("reason")).removeprefix("setup_incomplete: ").startswith(
            BROKEN_OFF
        ):
            self.flaw(f"the audit is cut short: the lines after tick {tick} have no answer")
        if "verdict" in ending["score"]:
            if ending["score"].get("actual") != self._expected:
                self.flaw(f"the audit is cut short: its steps stop at tick {tick}, before its own last view")
            return
        if ending["score"].get("ticks") != tick:
            self.flaw(f"the audit is cut short: its steps stop at tick {tick}, and its score does not")
        self._check_score("the audit's score", ending["score"])
        beside = self._audit.with_name(rundir.SCORE)
        if self._audit.name == rundir.AUDIT and beside.exists():
            try:
                self._check_score(rundir.SCORE, msgspec.json.decode(beside.read_text("utf-8-sig"), type=Json))
            except (msgspec.DecodeError, UnicodeError) as error:
                self.flaw(f"{beside} is damaged: {error}")

    def _check_score(self, where: str, claimed: Json) -> None:
        earned = self._stage.scorer.from_world(self._stage.observation) | {"turns": self._steps - 1}
        if len(self._acts) == earned["turns"]:
            earned["gestures"] = sum(self._acts)
        for key, value in earned.items():
            if claimed.get(key) != value:
                self._differ(
                    "score", f"{where} has {key} {quote(claimed.get(key))}; the replay gives {quote(value)}"
                )


def _act_in(event: Json) -> Act | None:
    try:
        return parse_act(event["request"]["act"])
    except (LookupError, TypeError, RequestError):
        return None


def _is_one_step(lines: list[Json], after: int, last_tick: int) -> bool:
    """Whether the game will answer these lines with exactly one snapshot."""
    if not lines or not all(isinstance(line, dict) and type(line.get("tick")) is int for line in lines):
        return False
    *payloads, bare = lines
    return (
        len(bare) == 1
        and after < bare["tick"] <= last_tick
        and all(
            len(line) > 1 and line["tick"] <= last_tick and isinstance(line.get("input", ""), str)
            for line in payloads
        )
    )


def _report(result: Json) -> str:
    lines = [result["verdict"]]
    if result["verdict"] != MATCH:
        lines += [f"cause       {cause}" for cause in result["causes"]]
        if result["first_tick"] is not None:
            lines.append(f"first tick  {result['first_tick']}")
        lines += [f"{key:<12}{msgspec.json.encode(result[key]).decode()}" for key in ("expected", "actual")]
    return "\n".join(lines)

"""A branch: a new run that begins with another run's acts, up to a tick, and then seats a new agent."""

import re
from pathlib import Path
from typing import NamedTuple

from bench.runs import rundir
from bench.runs.audit import Parent, as_utf8, read_events, read_start
from bench.runs.ledger import DAMAGE, Ledgers
from bench.runs.target import Target
from bench.support.budget import Budget
from bench.support.errors import BenchError
from engine.protocol.release import rules_digest
from engine.protocol.report import Json


class Inherited(NamedTuple):
    """One act of the parent."""

    request: object
    tick: int
    state_hash: str
    """This and the tick are of its end."""


class Branch:
    def __init__(self, typed: str) -> None:
        """`typed` is `RUN@TICK`. Raises `BenchError` unless that run can be gone on with at that tick."""
        found = re.fullmatch(r"(.+)@([0-9]{1,12})", typed, re.DOTALL)
        if not found or not int(found[2]):
            raise BenchError(
                f"--from takes RUN@TICK, such as first@600, with a tick from 1 up, not {typed!r}"
            )
        path, self.tick = Path(found[1]), int(found[2])
        self._audit = path / rundir.AUDIT if path.is_dir() else path
        self.start = start = read_start(self._audit)
        if start.rules != rules_digest() or start.seed is None:
            raise BenchError(
                f"cannot branch from {path}: it was played under other rules, of {start.release}"
            )
        self.seed = start.seed
        self.acts: list[list[Inherited]] = [[] for _ in start.by_seat()]
        """By seat. The last of each may reach past the tick."""
        try:
            self._read(path)
        except DAMAGE as error:
            raise BenchError(f"cannot branch from {path}: its audit is damaged ({error!r})") from None

    @property
    def parent(self) -> Parent:
        return Parent(as_utf8(str(self._audit.parent)), self.tick)

    def check_room(self, budget: Budget) -> None:
        """Refuses budgets that the inherited acts would spend."""
        turns = max(map(len, self.acts))
        if budget.ticks <= self.tick or budget.turns <= turns:
            raise BenchError(
                f"the run had spent {self.tick} ticks and {turns} turns by then: give more --ticks or --turns"
            )

    def target(self) -> Target:
        start = self.start
        kept = Target.kept_in(self._audit.parent, start.scenario, start.content, start.world_seed)
        return kept if start.task is None else Target.parse(start.scenario, [], self.seed)

    def _read(self, path: Path) -> None:
        ledgers = Ledgers(self.start)
        requests: dict[int, object] = {}
        decided: set[int] = set()
        waiting = set(range(len(self.acts)))
        for event in read_events(self._audit):
            if event["event"] == "agent_request":
                requests[event.get("seat", 0)] = event["request"]
            if (answered := ledgers.take(event)) and answered[0] in waiting:
                seat, step = answered
                if step.after_tick:
                    self.acts[seat].append(Inherited(requests[seat], event["tick"], event["state_hash"]))
                if _is_decided(event) and event["tick"] <= self.tick:
                    decided.add(seat)
                if seat in decided or event["tick"] >= self.tick:
                    waiting.remove(seat)
                if not waiting:
                    break
        if waiting or len(decided) == len(self.acts):
            last = min(ledgers.seats[seat].tick for seat in waiting) if waiting else ledgers.tick
            raise BenchError(f"cannot branch from {path} at tick {self.tick}: it ends at tick {last}")


def _is_decided(answer: Json) -> bool:
    return answer["observation"]["outcome"] is not None

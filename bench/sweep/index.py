"""The shape of `index.json`. Every later release must open it: fields may be added, with a default."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from bench.audit import Budget, TaskPlayed
from bench.errors import BenchError

FORMAT = 1
INDEX = "index.json"

Key = tuple[str, str, int]
"""The ids of a target and an agent, and a seed."""
FailureKind = Literal["agent", "game", "bench", "interrupted"]


class TargetEntry(Struct, frozen=True, kw_only=True):
    id: str
    """The same however the target was spelled. It names the target's folder."""
    name: str
    content_hash: str
    """For a task, that of its seed 0."""
    winnable: bool
    budget: Budget
    goal: str | None = None
    """None when each seed of a task brings its own."""
    task: TaskPlayed | None = None


class AgentEntry(Struct, frozen=True):
    id: str
    line: str
    """As typed, less any key."""


class Usage(Struct, frozen=True):
    messages: int = 0
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cost: float = 0.0


class Score(Struct, frozen=True, kw_only=True):
    """`score.json` less `end` and `agent_report`, which can be long."""

    outcome: str
    outcome_tick: int | None
    ticks: int
    ended_by: str
    objectives_seen: tuple[str, ...] = ()
    objectives_completed: tuple[str, ...] = ()
    wall_seconds: float = 0.0
    turns: int = 0
    gestures: int = 0
    damage_taken: float = 0.0
    sections_lost: int = 0
    ammo_spent: int = 0
    kills: int = 0
    attempts: int = 1
    bad_lines: int = 0
    cheated: bool = False
    llm: Usage | None = None
    agent_status: str | None = None


class Failure(Struct, frozen=True):
    kind: FailureKind
    message: str


class Run(Struct, frozen=True, kw_only=True):
    target: str
    agent: str
    seed: int
    dir: str = ""
    """From the sweep's folder."""
    content_hash: str | None = None
    score: Score | None = None
    failure: Failure | None = None

    @property
    def key(self) -> Key:
        return self.target, self.agent, self.seed

    @property
    def won(self) -> bool:
        return self.score is not None and self.score.outcome == "victory" and not self.score.cheated

    @property
    def cost(self) -> float:
        return self.score.llm.cost if self.score and self.score.llm else 0.0


class Index(Struct, kw_only=True):
    format: int
    version: str
    """Of the Voidhelm that played the runs."""
    targets: list[TargetEntry]
    agents: list[AgentEntry]
    seeds: list[int]
    runs: list[Run] = []
    """Those that were played out, at most one for each target, agent and seed."""
    failures: list[Run] = []
    """Every attempt that was not, whether or not a later one was."""

    @property
    def planned(self) -> int:
        return len(self.targets) * len(self.agents) * len(self.seeds)

    @property
    def cost(self) -> float:
        return round(sum(run.cost for run in self.runs + self.failures), 9)

    def open_failures(self) -> list[Run]:
        """The latest failure of each run that is still to be played."""
        finished, agents = {run.key for run in self.runs}, {agent.id for agent in self.agents}
        latest = {run.key: run for run in self.failures if run.agent in agents}
        return [latest[key] for key in sorted(latest.keys() - finished)]


class _Header(Struct):
    format: int


def read_index(path: Path) -> Index:
    try:
        text = path.read_text(encoding="utf-8-sig")
        if (found := msgspec.json.decode(text, type=_Header).format) > FORMAT:
            raise BenchError(f"{path} is in index format {found}; this version reads up to format {FORMAT}")
        index = msgspec.json.decode(text, type=Index)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BenchError(f"{path} is not the index of a sweep, or is damaged ({error})") from None
    if any(run.score is None for run in index.runs) or any(run.failure is None for run in index.failures):
        raise BenchError(f"{path} is damaged: a run lacks its score, or a failure its cause")
    return index

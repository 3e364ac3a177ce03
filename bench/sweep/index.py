"""The shape of `index.json`. Every later release must open it: fields may be added, with a default."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from bench.runs.audit import TaskPlayed, ViewKind
from bench.support.budget import Budget
from bench.support.errors import BenchError
from bench.sweep.seeds import SECRET, spell_seeds, stored_seed

FORMAT = 2
INDEX = "index.json"
VERSUS = "~"
"""In a ladder it joins the ids of two agents, by seat, into that of their line-up. No id holds one."""

IDLE, REFERENCE = "idle", "reference"
"""The ids of the two anchors, which score 0 and 100."""

Key = tuple[str, str, int, int]
"""The ids of a target and a line-up, a seed and a trial."""
FailureKind = Literal["agent", "game", "bench", "interrupted", "lost"]
"""`lost` is for a try that left no audit to resume from."""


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
    has_points: bool = False


class AgentEntry(Struct, frozen=True):
    id: str
    line: str
    """As typed, less any key."""
    program: str | None = None
    """The digest of the user's code that the line runs."""
    scripted: bool = False
    """It plays a seed the same way every time, so it plays one trial."""
    added: bool = False
    """It is an anchor that nobody named, and plays only the tasks that need one."""


class SuiteEntry(Struct, frozen=True):
    name: str
    targets: tuple[str, ...]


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
    points: int | float | None = None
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
    resumes: int = 0
    bad_lines: int = 0
    cheated: bool = False
    llm: Usage | None = None
    agent_status: str | None = None


class MatchScore(Struct, frozen=True):
    winner: Literal[0, 1] | None
    forfeits: tuple[int, ...]
    ticks: int
    seats: tuple[Score, Score]


class Failure(Struct, frozen=True):
    kind: FailureKind
    message: str


class Run(Struct, frozen=True, kw_only=True):
    target: str
    agent: str
    seed: int
    trial: int = 1
    dir: str = ""
    """From the sweep's folder."""
    content_hash: str | None = None
    score: Score | None = None
    """In a ladder, that of seat 0."""
    match: MatchScore | None = None
    failure: Failure | None = None
    audited_tick: int = 0
    """How far its audit went."""
    restarts: int = 0
    """How often the run had started again from nothing."""

    @property
    def key(self) -> Key:
        return self.target, self.agent, self.seed, self.trial

    @property
    def label(self) -> str:
        return f"seed {self.seed}" + (f", trial {self.trial}" if self.trial > 1 else "")

    def stored(self) -> dict[str, object]:
        """Its fields, as JSON has them."""
        return msgspec.structs.asdict(self) | {"seed": stored_seed(self.seed)}

    @property
    def seated(self) -> list[str]:
        """The ids of its agents, by seat."""
        return self.agent.split(VERSUS)

    @property
    def won(self) -> bool:
        return self._winning_attempt == 1

    @property
    def won_later(self) -> bool:
        """Whether the agent won only after it had loaded the scenario anew."""
        return self._winning_attempt > 1

    @property
    def _winning_attempt(self) -> int:
        score = self.score
        return max(score.attempts, 1) if score and score.outcome == "victory" and not score.cheated else 0

    @property
    def cost(self) -> float:
        scores = self.match.seats if self.match else [self.score]
        return sum((score.llm.cost for score in scores if score and score.llm), 0.0)


class Index(Struct, kw_only=True):
    format: int
    version: str
    """Of the Voidhelm that played the runs."""
    rules: str | None = None
    """Its rules digest, which format 1 did not record."""
    targets: list[TargetEntry]
    agents: list[AgentEntry]
    seeds: list[int]
    secret: bool = False
    """The seeds were drawn, and stand in that order."""
    trials: int = 1
    view: ViewKind | None = None
    """As `--view` asked."""
    isolation: Literal["none", "files", "files and network"] = "none"
    """What the users' programs were kept from."""
    ladder: bool = False
    suites: list[SuiteEntry] = []
    climbed: str | None = None
    """In a climb, the task whose levels are the targets."""
    runs: list[Run] = []
    """Those that were played out, at most one for each target, line-up, seed and trial."""
    failures: list[Run] = []
    """Every try that was not, whether or not a later one was."""

    @property
    def lineups(self) -> dict[str, tuple[AgentEntry, ...]]:
        """Who sits down together, by the id that their runs have as `agent`."""
        seated = permutations(self.agents, 2 if self.ladder else 1)
        return {VERSUS.join(agent.id for agent in agents): agents for agents in seated}

    @property
    def spelled_seeds(self) -> str:
        return f"{SECRET}{len(self.seeds)}" if self.secret else spell_seeds(self.seeds)

    def trials_of(self, target: str, seated: Sequence[AgentEntry]) -> int:
        """How often these agents play each seed of a target."""
        is_anchored = self.climbed or any(target in suite.targets for suite in self.suites)
        if not is_anchored and any(agent.added for agent in seated):
            return 0
        return 1 if all(agent.scripted for agent in seated) else self.trials

    @property
    def planned(self) -> int:
        lineups = self.lineups.values()
        return len(self.seeds) * sum(self.trials_of(t.id, seated) for t in self.targets for seated in lineups)

    @property
    def cost(self) -> float:
        """What the run's model calls cost.

        A resumed try's cost includes that of the tries before it, back to the run's latest start.
        """
        spent: dict[tuple[Key, int], float] = {}
        for run in self.runs + self.failures:
            spent[run.key, run.restarts] = max(run.cost, spent.get((run.key, run.restarts), 0.0))
        return round(sum(spent.values()), 9)

    def unfinished(self) -> list[Run]:
        """The latest failure of each run that has not been played out since."""
        finished, agents = {run.key for run in self.runs}, self.lineups
        latest = {run.key: run for run in self.failures if run.agent in agents}
        return [latest[key] for key in sorted(latest.keys() - finished)]


class _Header(Struct):
    format: int


def read_run(path: Path) -> Run:
    return msgspec.json.decode(path.read_bytes(), type=Run, strict=False)


def read_index(path: Path) -> Index:
    try:
        text = path.read_text(encoding="utf-8-sig")
        if (found := msgspec.json.decode(text, type=_Header).format) > FORMAT:
            raise BenchError(f"{path} is in index format {found}; this version reads up to format {FORMAT}")
        index = msgspec.json.decode(text, type=Index, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BenchError(f"{path} is not the index of a sweep, or is damaged ({error})") from None
    if any(run.score is None for run in index.runs) or any(run.failure is None for run in index.failures):
        raise BenchError(f"{path} is damaged: a run lacks its score, or a failure its cause")
    lineups = index.lineups
    if index.ladder and any(run.match is None or run.agent not in lineups for run in index.runs):
        raise BenchError(f"{path} is damaged: a match lacks its score or its agents")
    if index.format == 1:
        count_restarts_of_format_1(index)
    return index


def read_baseline(path: Path | None) -> Index | None:
    baseline = None if path is None else read_index(path / INDEX if path.is_dir() else path)
    if baseline and baseline.ladder:
        raise BenchError(f"{path} is a ladder, and a baseline is a sweep of `bench run`")
    return baseline


def count_restarts_of_format_1(index: Index) -> None:
    """Brings the runs of a format 1 index up to date. In that format, every try started from nothing."""
    tries: Counter[Key] = Counter()
    for runs in (index.failures, index.runs):
        for at, run in enumerate(runs):
            runs[at] = msgspec.structs.replace(run, restarts=tries[run.key])
            tries[run.key] += 1

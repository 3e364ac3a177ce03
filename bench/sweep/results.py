"""The figures for each target and agent. Unfinished runs leave a row only bounds, and targets never pool."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median
from typing import NamedTuple

from bench.sweep.index import AgentEntry, Index, Run, Score, TargetEntry
from bench.sweep.stats import pass_all, pass_at, wilson
from engine.protocol.report import Json


class Measure(NamedTuple):
    """A figure of a run."""

    key: str
    title: str
    read: Callable[[Score], float | None]
    centre: Callable[[Sequence[float]], float]
    wins_only: bool = False
    more_is_better: bool = False

    def of(self, run: Run) -> float | None:
        return self.read(run.score) if run.score and (run.won or not self.wins_only) else None


def tokens_of(score: Score) -> int | None:
    llm = score.llm
    return None if llm is None else llm.input + llm.output + llm.cache_read + llm.cache_write


def ending_of(score: Score) -> str:
    """The outcome or, without one, what ended the run."""
    return score.ended_by.partition(":")[0] if score.outcome == "none" else score.outcome


TICKS_TO_WIN = Measure("median_ticks_to_win", "Ticks to win", lambda s: s.outcome_tick, median, True)
TICKS = Measure("median_ticks", "Ticks played", lambda s: s.outcome_tick or s.ticks, median)
POINTS = Measure("mean_points", "Points", lambda s: s.points, fmean, more_is_better=True)
TURNS = Measure("mean_turns", "Turns", lambda s: s.turns, fmean)
SPENDING = (
    Measure("mean_damage", "Damage", lambda s: s.damage_taken, fmean),
    Measure("mean_ammo", "Ammunition", lambda s: s.ammo_spent, fmean),
    Measure("mean_tokens", "Tokens", tokens_of, fmean),
    Measure("mean_cost", "Cost", lambda s: None if s.llm is None else s.llm.cost, fmean),
)
TOKENS, COST = SPENDING[2:]


@dataclass
class Cell:
    target: TargetEntry
    agent: AgentEntry
    runs: list[Run]
    unfinished: list[Run]
    winnable: bool
    trials: int = 1
    """How often it plays each seed."""

    @cached_property
    def by_seed(self) -> dict[int, list[Run]]:
        """The runs that were begun."""
        found = defaultdict(list)
        for run in self.begun:
            found[run.seed].append(run)
        return dict(found)

    @property
    def endings(self) -> dict[str, int]:
        """How many of the finished runs ended in each way, the commonest first."""
        return dict(Counter(ending_of(run.score) for run in self.runs if run.score).most_common())

    @property
    def pass_at(self) -> list[float] | None:
        """For k from 1 to its trials, the chance of winning a seed at least once in k."""
        return self._passes(pass_at)

    @property
    def pass_all(self) -> list[float] | None:
        """For k from 1 to its trials, the chance of winning a seed k times in k."""
        return self._passes(pass_all)

    def _passes(self, estimate: Callable[[int, int, int], float]) -> list[float] | None:
        wins = [sum(run.won for run in runs) for runs in self.by_seed.values() if len(runs) == self.trials]
        if self.rate is None or not wins:
            return None
        return [fmean(estimate(won, self.trials, k) for won in wins) for k in range(1, self.trials + 1)]

    @property
    def wins(self) -> int:
        return sum(run.won for run in self.runs)

    @property
    def cheated(self) -> int:
        return sum(run.score.cheated for run in self.runs if run.score)

    @property
    def later_wins(self) -> int:
        return sum(run.won_later for run in self.runs)

    @property
    def deadline(self) -> int:
        return sum(run.score.ended_by == "deadline" for run in self.runs if run.score)

    @property
    def restarted(self) -> int:
        return sum(run.restarts > 0 for run in self.begun)

    @property
    def begun(self) -> list[Run]:
        return self.runs + self.unfinished

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The win rate if every unfinished run is lost, and if every one is won."""
        if not (self.winnable and (begun := len(self.begun))):
            return None
        return self.wins / begun, (self.wins + len(self.unfinished)) / begun

    @property
    def rate(self) -> float | None:
        return self.bounds[0] if self.bounds and not self.unfinished else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Each seed counts once, since its trials may well all end alike."""
        return None if self.rate is None else wilson(self.rate * len(self.by_seed), len(self.by_seed))

    @property
    def measures(self) -> tuple[Measure, ...]:
        points = [POINTS] if self.target.has_points else []
        return (*points, TICKS_TO_WIN if self.winnable else TICKS, TURNS, *SPENDING)

    def values(self, measure: Measure) -> list[float]:
        return [value for value in map(measure.of, self.runs) if value is not None]

    def centre(self, measure: Measure) -> float | None:
        """The typical value of a measure.

        None while runs are unfinished: an agent that fails when hurt would seem to take no damage.
        """
        return measure.centre(values) if (values := self.values(measure)) and not self.unfinished else None


def cells(index: Index) -> list[Cell]:
    """A cell for each target and line-up, target by target, in the order typed."""
    lineups = {each[0] if len(each) == 1 else AgentEntry(id, id): each for id, each in index.lineups.items()}
    runs, unfinished = defaultdict(list), defaultdict(list)
    for run in index.runs:
        runs[run.target, run.agent].append(run)
    for run in index.unfinished():
        unfinished[run.target, run.agent].append(run)
    won = {run.target for run in index.runs if run.score and run.score.outcome == "victory"}
    return [
        Cell(
            target,
            agent,
            runs[target.id, agent.id],
            unfinished[target.id, agent.id],
            target.winnable or target.id in won,
            trials,
        )
        for target in index.targets
        for agent, seated in lineups.items()
        if (trials := index.trials_of(target.id, seated))
    ]


def summary(index: Index) -> list[Json]:
    """The `results` of `index.json`. They are worked out afresh whenever it is read."""
    return [
        {
            "target": cell.target.id,
            "agent": cell.agent.id,
            "runs": len(cell.runs),
            "unfinished": len(cell.unfinished),
            "failed": len(cell.unfinished),
            "restarted": cell.restarted,
            "deadline": cell.deadline,
            "cheated": cell.cheated,
            "wins": cell.wins if cell.winnable else None,
            "later_wins": cell.later_wins if cell.winnable else None,
            "win_rate": cell.rate,
            "win_bounds": cell.bounds,
            "win_interval": cell.interval,
            "pass_at": cell.pass_at,
            "pass_all": cell.pass_all,
            "endings": cell.endings,
            **{
                measure.key: cell.centre(measure)
                for measure in (POINTS, TICKS_TO_WIN, TICKS, TURNS, *SPENDING)
            },
        }
        for cell in cells(index)
    ]

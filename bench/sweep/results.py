"""The figures for each target and agent. Unfinished runs leave a row only bounds, and targets never pool."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import NamedTuple

from bench.sweep.index import AgentEntry, Index, Run, Score, TargetEntry
from bench.sweep.stats import wilson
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


def _tokens(score: Score) -> int | None:
    llm = score.llm
    return None if llm is None else llm.input + llm.output + llm.cache_read + llm.cache_write


TICKS_TO_WIN = Measure("median_ticks_to_win", "Ticks to win", lambda s: s.outcome_tick, median, True)
TICKS = Measure("median_ticks", "Ticks played", lambda s: s.outcome_tick or s.ticks, median)
POINTS = Measure("mean_points", "Points", lambda s: s.points, fmean, more_is_better=True)
SPENDING = (
    Measure("mean_damage", "Damage", lambda s: s.damage_taken, fmean),
    Measure("mean_ammo", "Ammunition", lambda s: s.ammo_spent, fmean),
    Measure("mean_tokens", "Tokens", _tokens, fmean),
    Measure("mean_cost", "Cost", lambda s: None if s.llm is None else s.llm.cost, fmean),
)


@dataclass
class Cell:
    target: TargetEntry
    agent: AgentEntry
    runs: list[Run]
    unfinished: list[Run]
    winnable: bool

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
        return None if self.rate is None else wilson(self.wins, len(self.runs))

    @property
    def measures(self) -> tuple[Measure, ...]:
        points = [POINTS] if self.target.has_points else []
        return (*points, TICKS_TO_WIN if self.winnable else TICKS, *SPENDING)

    def values(self, measure: Measure) -> list[float]:
        return [value for value in map(measure.of, self.runs) if value is not None]

    def centre(self, measure: Measure) -> float | None:
        """The typical value of a measure.

        None while runs are unfinished: an agent that fails when hurt would seem to take no damage.
        """
        return measure.centre(values) if (values := self.values(measure)) and not self.unfinished else None


def cells(index: Index) -> list[Cell]:
    """A cell for each target and line-up, target by target, in the order typed."""
    agents = [each[0] if len(each) == 1 else AgentEntry(id, id) for id, each in index.lineups.items()]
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
        )
        for target in index.targets
        for agent in agents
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
            **{measure.key: cell.centre(measure) for measure in (POINTS, TICKS_TO_WIN, TICKS, *SPENDING)},
        }
        for cell in cells(index)
    ]

"""How one agent differs from another, or from an earlier sweep, seed against seed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations, groupby
from math import ceil
from statistics import fmean

from bench.sweep.index import Index, Run
from bench.sweep.results import Cell, Measure, cells
from bench.sweep.stats import ALPHA, holm, pairs_needed, sign_test
from components.text import displayable
from engine.protocol.report import Json

WINS = "win_rate"
TOO_FEW = "too few seeds"

Bounds = tuple[float, float]
"""The least and the most that a figure can come to. They are equal unless runs are unfinished."""
Pair = tuple[list[Run], list[Run]]
"""The trials of one seed, before and after."""


@dataclass
class Change:
    key: str
    title: str
    before: Bounds
    after: Bounds
    better: list[Run]
    """A run of each seed on which it did better."""
    worse: list[Run]
    pairs: int
    p: float
    """With unfinished runs, the largest that any way of finishing them gives."""
    unfinished: int = 0
    """Of the pairs."""
    same_rules: bool = True
    tests: int = 1
    """In how many rows this figure was tested."""
    outweighed: bool = False
    """Most seeds moved one way, and a few moved the figure the other."""

    @property
    def seeds_needed(self) -> int | None:
        """How many seeds it would take to tell, if these are too few."""
        least, moved = pairs_needed(self.tests), len(self.better) + len(self.worse)
        if not moved or self.p < ALPHA:
            return None
        if moved < least and not (self.better and self.worse) and 2 * moved >= self.pairs:
            return ceil(least * self.pairs / moved)
        return least if self.pairs < least else None

    @property
    def tested(self) -> bool:
        return bool(self.better or self.worse or self.unfinished)

    @property
    def verdict(self) -> str:
        if not self.tested:
            return "same"
        if self.p >= ALPHA:
            return "undecided" if self.unfinished else TOO_FEW if self.seeds_needed else "within noise"
        if not self.same_rules:
            return "differs"
        return "better" if len(self.better) > len(self.worse) else "worse"


@dataclass
class Comparison:
    new: Cell
    old: Cell | None
    obstacle: str | None = None
    """Why there are no changes."""
    caveats: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)


def rules_notice(index: Index, baseline: Index) -> str | None:
    """What a reader must know before any comparison of sweeps that had different rules."""
    if index.rules == baseline.rules:
        return None
    before, after = (
        f"Voidhelm {each.version}" + (f", rules {each.rules}" if each.rules else "")
        for each in (baseline, index)
    )
    return displayable(
        f"The baseline was played under other rules ({before}) than this sweep ({after}). "
        "A difference may come from the rules, so no agent is called better or worse."
    )


def compare(index: Index, baseline: Index) -> list[Comparison]:
    """Compares each agent with its earlier self or, if it is new, with each that only the baseline has."""
    earlier = {(cell.target.id, cell.agent.id): cell for cell in cells(baseline)}
    present = {agent.id for agent in index.agents}
    departed = [agent.id for agent in baseline.agents if agent.id not in present]
    comparisons = []
    for new in cells(index):
        ids = [new.agent.id] if (new.target.id, new.agent.id) in earlier else departed
        rivals = [earlier[new.target.id, id] for id in ids if (new.target.id, id) in earlier]
        comparisons += [_compare(new, old) for old in rivals] or [
            Comparison(new, None, "not in the baseline")
        ]
    return _adjusted(comparisons, index.rules == baseline.rules)


def between(index: Index) -> list[Comparison]:
    """Compares each agent that was named with each that was named before it, target by target."""
    named = (cell for cell in cells(index) if cell.begun and not cell.agent.added and not index.ladder)
    rows = groupby(named, lambda cell: cell.target.id)
    return _adjusted([_compare(new, old) for _, row in rows for old, new in combinations(row, 2)], True)


def summary(comparisons: list[Comparison]) -> list[Json]:
    """The `paired` of `index.json`."""
    return [
        {
            "target": comparison.new.target.id,
            "agent": comparison.new.agent.id,
            "rival": comparison.old.agent.id,
            "figure": change.key,
            "seeds": change.pairs,
            "better": len(change.better),
            "worse": len(change.worse),
            "p": change.p,
            "verdict": change.verdict,
            "seeds_needed": change.seeds_needed,
        }
        for comparison in comparisons
        if comparison.old
        for change in comparison.changes
    ]


def _adjusted(comparisons: list[Comparison], same_rules: bool) -> list[Comparison]:
    families = defaultdict(list)
    for comparison in comparisons:
        for change in comparison.changes:
            change.same_rules = same_rules
            # Where nothing differs no test was made, so it should not make the others stricter.
            if change.tested:
                families[change.key].append(change)
    for family in families.values():
        for change, p in zip(family, holm([change.p for change in family]), strict=True):
            change.p, change.tests = p, len(family)
    return comparisons


def _compare(new: Cell, old: Cell) -> Comparison:
    if old.target.task and old.target.task != new.target.task:
        return Comparison(new, old, f"the baseline played version {old.target.task.version} of the task")
    if old.target.content_hash != new.target.content_hash:
        return Comparison(new, old, "the baseline played other content")
    shared = ((old.by_seed[seed], runs) for seed, runs in new.by_seed.items() if seed in old.by_seed)
    pairs = [(before, after) for before, after in shared if _alike(before[0], after[0])]
    runs = [run for before, after in pairs for run in before + after]
    if not pairs:
        return Comparison(new, old, "no seed was played in both")
    differences = {
        "budgets": old.target.budget != new.target.budget,
        "goals": old.target.goal != new.target.goal,
        "agent's programs": old.agent.id == new.agent.id
        and old.agent.program not in (None, new.agent.program),
    }
    caveats = [f"the {what} differ" for what, differ in differences.items() if differ]
    if any(run.restarts for run in runs):
        caveats.append("some runs were started again")
    changes: list[Change | None] = [_change_in_wins(pairs)] if new.winnable or old.winnable else []
    # Which runs fail may depend on how they were going, so the rest are no fair sample.
    if not any(run.failure for run in runs):
        changes += [_change(measure, pairs) for measure in new.measures]
    elif changes:
        caveats.append("no other figure is compared while runs are unfinished")
    else:
        return Comparison(new, old, "runs are unfinished")
    return Comparison(new, old, None, caveats, [change for change in changes if change])


def _alike(old: Run, new: Run) -> bool:
    return old.content_hash == new.content_hash or bool(old.failure or new.failure)


def _change_in_wins(pairs: list[Pair]) -> Change:
    """The change in each seed's share of wins.

    An unfinished run may yet be won or lost, and a change counts only if it holds either way.
    """

    def least(runs: list[Run]) -> float:
        return fmean(run.won and not run.failure for run in runs)

    def most(runs: list[Run]) -> float:
        return fmean(run.won or bool(run.failure) for run in runs)

    def bounds(seeds: Sequence[list[Run]]) -> Bounds:
        return fmean(map(least, seeds)), fmean(map(most, seeds))

    better = [new[0] for old, new in pairs if least(new) > most(old)]
    worse = [new[0] for old, new in pairs if most(new) < least(old)]
    may_gain = sum(most(new) > least(old) for old, new in pairs)
    may_lose = sum(least(new) < most(old) for old, new in pairs)
    p = 1.0
    if len(better) > may_lose:
        p = sign_test(len(better), may_lose)
    elif len(worse) > may_gain:
        p = sign_test(may_gain, len(worse))
    before, after = map(bounds, zip(*pairs, strict=True))
    unfinished = sum(any(run.failure for run in old + new) for old, new in pairs)
    return Change(WINS, "Win rate", before, after, better, worse, len(pairs), p, unfinished)


def _change(measure: Measure, pairs: list[Pair]) -> Change | None:
    def centre(runs: list[Run]) -> float | None:
        values = [value for value in map(measure.of, runs) if value is not None]
        return measure.centre(values) if values else None

    read_pairs = ((centre(old), centre(new), new[0]) for old, new in pairs)
    both = [(old, new, run) for old, new, run in read_pairs if old is not None and new is not None]
    if not both:
        return None
    worse, better = [run for old, new, run in both if new > old], [run for old, new, run in both if new < old]
    before, after = measure.centre([old for old, _, _ in both]), measure.centre([new for _, new, _ in both])
    outweighed = (after - before) * (len(worse) - len(better)) < 0.0
    if measure.more_is_better:
        worse, better = better, worse
    p, spans = sign_test(len(worse), len(better)), ((before, before), (after, after))
    return Change(measure.key, measure.title, *spans, better, worse, len(both), p, outweighed=outweighed)

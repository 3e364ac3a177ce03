"""What changed since an earlier sweep, seed against seed, and whether it exceeds noise."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from bench.sweep.index import Index, Run
from bench.sweep.results import Cell, cells
from bench.sweep.stats import ALPHA, holm, sign_test

WINS = "win_rate"


@dataclass
class Change:
    key: str
    title: str
    before: float
    after: float
    better: list[Run]
    """This sweep's runs on the seeds where it did better."""
    worse: list[Run]
    pairs: int
    p: float

    @property
    def verdict(self) -> str:
        if not self.better and not self.worse:
            return "same"
        if self.p >= ALPHA:
            return "within noise"
        return "better" if len(self.better) > len(self.worse) else "worse"


@dataclass
class Comparison:
    new: Cell
    old: Cell | None
    obstacle: str | None = None
    """Why there are no changes."""
    caveats: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)


def compare(index: Index, baseline: Index) -> list[Comparison]:
    """An agent meets its earlier self or, if it is new, each agent that only the baseline has."""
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
    families = defaultdict(list)
    for comparison in comparisons:
        for change in comparison.changes:
            # Where nothing differs no test was made, so it should not make the others stricter.
            if change.better or change.worse:
                families[change.key].append(change)
    for family in families.values():
        for change, p in zip(family, holm([change.p for change in family]), strict=True):
            change.p = p
    return comparisons


def _compare(new: Cell, old: Cell) -> Comparison:
    if old.target.task and old.target.task != new.target.task:
        return Comparison(new, old, f"the baseline played version {old.target.task.version} of the task")
    if old.target.content_hash != new.target.content_hash:
        return Comparison(new, old, "the baseline played other content")
    before = {run.seed: run for run in old.runs}
    pairs = [
        (before[run.seed], run)
        for run in new.runs
        if run.seed in before and before[run.seed].content_hash == run.content_hash
    ]
    if not pairs:
        return Comparison(new, old, "no seed was played out in both")
    changes = [_change(m.key, m.title, pairs, m.of, m.centre) for m in new.measures]
    if new.winnable or old.winnable:
        changes.insert(0, _change(WINS, "Win rate", pairs, lambda run: float(run.won), fmean))
    differences = {
        "budgets": old.target.budget != new.target.budget,
        "goals": old.target.goal != new.target.goal,
    }
    caveats = [f"the {what} differ" for what, differ in differences.items() if differ]
    return Comparison(new, old, None, caveats, [change for change in changes if change])


def _change(
    key: str,
    title: str,
    pairs: list[tuple[Run, Run]],
    read: Callable[[Run], float | None],
    centre: Callable[[Sequence[float]], float],
) -> Change | None:
    read_pairs = ((read(old), read(new), new) for old, new in pairs)
    both = [(old, new, run) for old, new, run in read_pairs if old is not None and new is not None]
    if not both:
        return None
    rose, fell = [run for old, new, run in both if new > old], [run for old, new, run in both if new < old]
    better, worse = (rose, fell) if key == WINS else (fell, rose)
    before, after = centre([old for old, _, _ in both]), centre([new for _, new, _ in both])
    return Change(key, title, before, after, better, worse, len(both), sign_test(len(rose), len(fell)))

"""A suite's one number: each task scaled so that idle is 0 and the reference 100, and their middle half."""

from dataclasses import dataclass
from itertools import combinations, groupby
from statistics import fmean

from msgspec import Struct

from bench.sweep.index import IDLE, REFERENCE, Index, Run, SuiteEntry
from bench.sweep.results import COST, TOKENS, Cell, Measure, cells
from bench.sweep.stats import Span, interquartile_mean
from components.text import counted

Points = tuple[float, float, float]
"""Of an agent, of idle and of the reference."""


class Scaled(Struct):
    """How one agent did in one task. The three points are means over the seeds."""

    target: str
    agent: str
    points: float | None = None
    idle: float | None = None
    reference: float | None = None
    score: float | None = None
    interval: Span | None = None
    bounds: Span | None = None
    """Its score if each run that it lacks gets the fewest points of any in the task, and the most."""


class Entry(Struct):
    """How one agent did in a suite."""

    agent: str
    tasks: list[Scaled]
    headline: float | None = None
    interval: Span | None = None
    bounds: Span | None = None
    reason: str | None = None
    """Why it has no headline, or no interval."""
    cost: float | None = None
    tokens: float | None = None
    """Both for one seed of the whole suite."""


class Lead(Struct):
    """One agent's headline less another's, on the same seeds."""

    agent: str
    rival: str
    lead: float
    interval: Span | None


class Board(Struct):
    name: str
    targets: tuple[str, ...]
    entries: list[Entry]
    """The best first."""
    leads: list[Lead]


@dataclass
class Sample:
    """One agent's points in one task, beside the anchors'."""

    cell: Cell
    seeds: list[Points]
    """Of each seed that all three have played out. An agent's trials count as their mean."""
    lacking: int
    """How many runs of the three are unfinished or not begun."""
    scaled: Scaled


def samples(index: Index) -> dict[tuple[str, str], Sample]:
    """Each agent's sample in each task that both anchors play, by the ids of target and agent."""
    found: dict[tuple[str, str], Sample] = {}
    for target, group in groupby(cells(index), lambda cell: cell.target.id):
        row = {cell.agent.id: cell for cell in group}
        if IDLE in row and REFERENCE in row:
            found |= {(target, agent): _sample(index.seeds, row, agent) for agent in row}
    return found


def scaled(index: Index) -> list[Scaled]:
    """Each agent's score in each task that both anchors play."""
    return [_with_interval(sample) for sample in samples(index).values()]


def boards(index: Index) -> list[Board]:
    found = samples(index) if index.suites else {}
    return [_board(index, suite, found) for suite in index.suites]


def scale(points: float, idle: float, reference: float) -> float:
    """Points as a score on which idle has 0, and a reference that beats it 100."""
    return 100 * ((points - idle) / (reference - idle))


def points_of(run: Run) -> float:
    """A run's points or, in a task that gives none, 1 for a win."""
    return float(run.won) if run.score is None or run.score.points is None else run.score.points


def _sample(seeds: list[int], row: dict[str, Cell], agent: str) -> Sample:
    cell = row[agent]
    idle, reference = ({run.seed: points_of(run) for run in row[id].runs} for id in (IDLE, REFERENCE))
    own = {seed: [points_of(run) for run in runs if not run.failure] for seed, runs in cell.by_seed.items()}
    anchored = [seed for seed in seeds if seed in idle and seed in reference]
    whole = [(fmean(own[s]), idle[s], reference[s]) for s in anchored if len(own.get(s, ())) == cell.trials]
    lacking = {id: len(seeds) * row[id].trials - len(row[id].runs) for id in (agent, IDLE, REFERENCE)}
    result = Scaled(cell.target.id, agent)
    sample = Sample(cell, whole, sum(lacking.values()), result)
    if not anchored:
        return sample
    zero, full = (fmean(anchor[seed] for seed in anchored) for anchor in (idle, reference))
    result.idle, result.reference = zero, full
    if not sample.lacking:
        result.points = fmean(points for points, _, _ in whole)
    if full <= zero:
        return sample
    if result.points is not None:
        result.score = scale(result.points, zero, full)
        result.bounds = result.score, result.score
    elif agent in (IDLE, REFERENCE):
        result.bounds = (0.0, 0.0) if agent == IDLE else (100.0, 100.0)
    else:
        seen = [points_of(run) for each in row.values() for run in each.begun if run.score]
        played, runs = sum(map(sum, own.values())), len(seeds) * cell.trials
        low, high = ((played + lacking[agent] * extreme(seen)) / runs for extreme in (min, max))
        result.bounds = scale(low, zero, full), scale(high, zero, full)
    return sample


def _interval(row: list[Sample], rival: list[Sample] | None = None) -> Span | None:
    from bench.sweep.bootstrap import interval

    return interval([sample.seeds for sample in row], [sample.seeds for sample in rival or ()])


def _with_interval(sample: Sample) -> Scaled:
    if sample.scaled.score is not None and sample.cell.agent.id not in (IDLE, REFERENCE):
        sample.scaled.interval = _interval([sample])
    return sample.scaled


def _board(index: Index, suite: SuiteEntry, found: dict[tuple[str, str], Sample]) -> Board:
    rows = {agent.id: [found[target, agent.id] for target in suite.targets] for agent in index.agents}
    entries = [_entry(agent, row) for agent, row in rows.items()]
    entries.sort(key=lambda entry: (entry.bounds is None, -(entry.bounds or (0.0,))[0]))
    rivals = [
        (e.agent, e.headline) for e in entries if e.headline is not None and e.agent not in (IDLE, REFERENCE)
    ]
    leads = [
        Lead(agent, rival, more - less, _interval(rows[agent], rows[rival]))
        for (agent, more), (rival, less) in combinations(rivals, 2)
    ]
    return Board(suite.name, suite.targets, entries, leads)


def _entry(agent: str, row: list[Sample]) -> Entry:
    def total(measure: Measure) -> float | None:
        means = [mean for sample in row if (mean := sample.cell.centre(measure)) is not None]
        return sum(means) if len(means) == len(row) else None

    entry = Entry(agent, [*map(_with_interval, row)], cost=total(COST), tokens=total(TOKENS))
    if len(bounds := [task.bounds for task in entry.tasks if task.bounds]) == len(row):
        lows, highs = zip(*bounds, strict=True)
        entry.bounds = interquartile_mean(lows), interquartile_mean(highs)
    if lacking := sum(sample.lacking for sample in row):
        entry.reason = f"it lacks {counted(lacking, 'run')} of its own or of the anchors"
    elif entry.bounds is None:
        flat = ", ".join(sample.cell.target.name for sample in row if sample.scaled.bounds is None)
        entry.reason = f"reference does not beat idle in {flat}"
    else:
        entry.headline = entry.bounds[0]
        if agent not in (IDLE, REFERENCE):
            entry.interval = _interval(row)
            entry.reason = None if entry.interval else "too few seeds for an interval"
    return entry

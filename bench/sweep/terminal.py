"""What a sweep shows on the terminal: its progress on stderr, and its results on stdout."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bench.display.console import Console
from bench.sweep import wording
from bench.sweep.compare import WINS, Comparison
from bench.sweep.headline import Board, scaled
from bench.sweep.index import IDLE, REFERENCE, Index, Run
from bench.sweep.results import COST, POINTS, TOKENS, Cell, cells
from bench.sweep.standings import Ladder
from components.text import displayable

if TYPE_CHECKING:
    from rich.progress import Progress

MAX_CAUSES = 10
FIGURES = ("ticks", "turns", "damage", "ammo", "tokens", "cost")


class Ticker:
    """A line for each run and, on a terminal, a bar under them."""

    def __init__(self, index: Index, console: Console, quiet: bool, on_terminal: bool) -> None:
        self._console = console
        self._quiet = quiet
        self._done = len(index.runs)
        self._planned = index.planned
        self._secret = {seed: at for at, seed in enumerate(index.seeds, start=1) if index.secret}
        self._names = {target.id: target.name for target in index.targets}
        self._labels = wording.lineup_labels(index, wording.labels(index.agents))
        self._bar = _start_bar(self._done, index.planned) if on_terminal and not quiet else None

    def say(self, text: str) -> None:
        if not self._quiet:
            self._console.tell(text)

    def count(self, run: Run, spent: float) -> None:
        self._done += 1
        ending = f"UNFINISHED: {run.failure.message}" if run.failure else wording.verdict(run)[1]
        if run.score and run.score.resumes:
            ending += " (resumed)"
        elif run.restarts:
            ending += " (started again: its audit was lost)"
        place = f"{self._done:>{len(str(self._planned))}}/{self._planned}"
        # A log may be seen by those who may not see the sweep's folder.
        which = f"secret {replace(run, seed=self._secret[run.seed]).label}" if self._secret else run.label
        self.say(f"{place}  {self._names[run.target]}  {self._labels[run.agent]}  {which}  {ending}")
        if self._bar is not None:
            cost = wording.figure(spent, "cost") if spent else ""
            self._bar.update(self._bar.task_ids[0], completed=self._done, description=cost)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()


def _start_bar(done: int, total: int) -> "Progress":
    from rich import console, progress

    bar = progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}"),
        console=console.Console(stderr=True, soft_wrap=True, markup=False, emoji=False, highlight=False),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=2,
    )
    bar.add_task("", total=total, completed=done)
    bar.start()
    return bar


def results_table(index: Index) -> str:
    """A row for each target and agent. A column that would say nothing is left out."""
    labels, every_cell = wording.labels(index.agents), cells(index)
    shown = wording.tallies_shown(every_cell)
    scores = {(each.target, each.agent): each for each in scaled(index)}
    has_usage = any(run.score and run.score.llm for run in index.runs)
    rows = []
    for cell in every_cell:
        row = {"target": displayable(cell.target.name), "agent": labels[cell.agent.id]} | _wins(cell)
        if index.trials > 1:
            for sign, chances in (("@", cell.pass_at), ("^", cell.pass_all)):
                row[f"pass{sign}{index.trials}"] = wording.figure(chances[-1] if chances else None, WINS)
        row |= {title: f"{wording.tallies(cell)[title]:,}" for title in shown}
        if any(target.has_points for target in index.targets):
            row["points"] = wording.figure(cell.centre(POINTS))
        if index.suites or index.climbed:
            score = scores.get((cell.target.id, cell.agent.id))
            row["score"] = wording.ratings(score.bounds if score else None)
        figures = zip(FIGURES, [measure for measure in cell.measures if measure is not POINTS], strict=True)
        row |= {
            title: wording.figure(cell.centre(measure), measure.key)
            for title, measure in figures
            if has_usage or measure not in (TOKENS, COST)
        }
        rows.append((row, wording.endings(cell)))
    table = aligned([[*rows[0][0]], *([*row.values()] for row, _ in rows)], names=2).split("\n")
    endings = ["endings", *(words for _, words in rows)]
    return "\n".join(f"{line}  {words}" for line, words in zip(table, endings, strict=True))


def _wins(cell: Cell) -> dict[str, str]:
    wins = [wording.count(len(cell.runs), "run"), wording.NOTHING, "" if cell.winnable else "no Victory"]
    if cell.bounds:
        interval = wording.span(cell.interval) if cell.interval else wording.NOTHING
        wins = [f"{cell.wins}/{len(cell.begun)}", wording.span(cell.bounds), interval]
    return dict(zip(("wins", "rate", "95% interval"), wins, strict=True))


def leaderboard(index: Index, board: Board) -> Iterator[str]:
    labels = wording.labels(index.agents)
    rows = [[f"suite:{displayable(board.name)}", "headline", "95% interval"]]
    reasons = defaultdict(list)
    for entry in board.entries:
        headline = wording.headline(entry)
        is_fixed = entry.agent in (IDLE, REFERENCE) and entry.headline is not None
        rows.append([labels[entry.agent], headline, "fixed" if is_fixed else wording.scores(entry.interval)])
        if entry.reason:
            reasons[entry.reason].append(labels[entry.agent])
    yield aligned(rows, names=1)
    yield from (f"{', '.join(agents)}: {displayable(reason)}" for reason, agents in reasons.items())
    for lead in board.leads:
        interval = wording.scores(lead.interval) if lead.interval else "too few seeds for an interval"
        yield f"{labels[lead.agent]} leads {labels[lead.rival]} by {lead.lead:.1f} ({interval})"


def ladder_tables(index: Index, ladders: list[Ladder]) -> str:
    labels, parts = wording.labels(index.agents), []
    for ladder in ladders:
        standings, shown = ladder.standings, wording.counts_shown(ladder)
        rated = [[displayable(ladder.target.name), "rating", "95% interval", *shown]]
        met = [["wins-draws-losses", *(labels[each.agent.id] for each in standings)]]
        for each in standings:
            interval = "fixed" if each.is_anchor else wording.ratings(each.interval)
            counts = [f"{each.record.counts[title]:,}" for title in shown]
            rated.append([labels[each.agent.id], wording.ratings(each.bounds), interval, *counts])
            records = (each.against[rival.agent.id] for rival in standings)
            lines = (wording.score_line(record) if record.runs else wording.NOTHING for record in records)
            met.append([labels[each.agent.id], *lines])
        parts += [aligned(rated, names=1), aligned(met, names=1)]
        if not ladder.is_anchored:
            parts.append("No rung played, so the mean is 0, and these ratings compare with no others.")
    return "\n\n".join(parts)


def aligned(rows: list[list[str]], names: int) -> str:
    """The first columns hold names, and are set to the left."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            text.ljust(widths[at]) if at < names else text.rjust(widths[at]) for at, text in enumerate(row)
        )
        for row in rows
    )


def changes(comparisons: list[Comparison]) -> Iterator[str]:
    for comparison in comparisons:
        new, old = comparison.new, comparison.old or comparison.new
        labels = wording.labels(list({new.agent, old.agent}))
        rival = "" if old.agent.id == new.agent.id else f" against {labels[old.agent.id]}"
        told = [
            f"{change.title.lower()} {wording.span(change.before, change.key)} -> "
            f"{wording.span(change.after, change.key)} on {wording.seeds_compared(change)}, "
            + wording.judgement(change)
            for change in comparison.changes
            if change.key in (WINS, POINTS.key) or change.verdict in ("better", "worse", "differs")
        ] or ["no change beyond noise"]
        text = (
            f"not compared: {comparison.obstacle}"
            if comparison.obstacle
            else "; ".join(told + comparison.caveats)
        )
        yield f"{displayable(new.target.name)}, {labels[new.agent.id]}{rival}: {text}"


def failures(index: Index) -> Iterator[str]:
    failed = [run.failure for run in index.unfinished() if run.failure]
    if failed:
        yield f"Unfinished, until you repeat the command to resume: {wording.count(len(failed), 'run')}"
    for failure, times in Counter(failed).most_common(MAX_CAUSES):
        yield f"  {times} x {wording.FAILURE_NAMES[failure.kind]}: {displayable(failure.message)}"

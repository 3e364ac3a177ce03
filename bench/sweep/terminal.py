"""What a sweep shows on the terminal: its progress on stderr, and its results on stdout."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bench.display.console import Console
from bench.sweep import wording
from bench.sweep.compare import WINS, Comparison
from bench.sweep.index import Index, Run
from bench.sweep.results import POINTS, cells
from bench.sweep.standings import Ladder
from components.text import displayable

if TYPE_CHECKING:
    from rich.progress import Progress

MAX_CAUSES = 10
FIGURES = ("ticks", "damage", "ammo", "tokens", "cost")


class Ticker:
    """A line for each run and, on a terminal, a bar under them."""

    def __init__(self, index: Index, console: Console, quiet: bool, on_terminal: bool) -> None:
        self._index = index
        self._console = console
        self._quiet = quiet
        self._done = len(index.runs)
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
        place = f"{self._done:>{len(str(self._index.planned))}}/{self._index.planned}"
        self.say(f"{place}  {self._names[run.target]}  {self._labels[run.agent]}  seed {run.seed}  {ending}")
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
    labels = wording.labels(index.agents)
    every_cell = cells(index)
    shown = wording.tallies_shown(every_cell)
    points = ["points"] if any(target.has_points for target in index.targets) else []
    rows = [["target", "agent", "wins", "rate", "95% interval", *shown, *points, *FIGURES]]
    for cell in every_cell:
        wins = [wording.count(len(cell.runs), "run"), wording.NOTHING, "" if cell.winnable else "no Victory"]
        if cell.bounds:
            interval = wording.span(cell.interval) if cell.interval else wording.NOTHING
            wins = [f"{cell.wins}/{len(cell.begun)}", wording.span(cell.bounds), interval]
        counts = [f"{wording.tallies(cell)[title]:,}" for title in shown]
        measures = dict.fromkeys([POINTS] * len(points) + [*cell.measures])
        figures = [wording.figure(cell.centre(measure), measure.key) for measure in measures]
        rows.append([displayable(cell.target.name), labels[cell.agent.id], *wins, *counts, *figures])
    if not any(run.score and run.score.llm for run in index.runs):
        rows = [row[: rows[0].index("tokens")] for row in rows]
    return _aligned(rows, names=2)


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
        parts += [_aligned(rated, names=1), _aligned(met, names=1)]
        if not ladder.is_anchored:
            parts.append("No rung played, so the mean is 0, and these ratings compare with no others.")
    return "\n\n".join(parts)


def _aligned(rows: list[list[str]], names: int) -> str:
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
            + change.verdict
            + (f" ({wording.chance(change.p)})" if change.verdict not in ("same", "undecided") else "")
            for change in comparison.changes
            if change.key == WINS or change.verdict in ("better", "worse", "differs")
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

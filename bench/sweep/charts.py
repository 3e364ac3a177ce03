"""The geometry of the report's charts, in a box of 100 by 100 that the page stretches."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from bench.sweep.headline import Board, scaled
from bench.sweep.index import Index
from bench.sweep.overview import main_figure
from bench.sweep.results import COST, TOKENS, Cell, cells

ROUND_STEPS = (1, 1.2, 1.6, 2, 2.4, 3.2, 4, 6, 8, 10)
NAMED_LEVELS = ("easy", "normal", "hard")
SCORE_TITLE = "Score (idle 0, reference 100)"


class Axis(NamedTuple):
    low: float
    high: float
    marks: list[tuple[float, str]]
    is_log: bool = False

    def at(self, value: float) -> float:
        """From 0 to 100."""
        low, high, value = (math.log(each) if self.is_log else each for each in (self.low, self.high, value))
        return round(100 * (value - low) / (high - low), 1)


class Dot(NamedTuple):
    agent: str
    x: float
    y: float
    interval: tuple[float, float] | None


class Plot(NamedTuple):
    title: str
    x_title: str
    y_title: str
    x: Axis
    y: Axis
    dots: list[Dot]
    """Those of one agent are joined."""

    def line(self, agent: str) -> str:
        own = (dot for dot in self.dots if dot.agent == agent)
        return "M" + "L".join(f"{self.x.at(dot.x):g} {100 - self.y.at(dot.y):g}" for dot in own)


def linear_axis(values: Iterable[float], unit: str = "{}") -> Axis:
    """Round marks, from at most zero to at least the greatest value."""
    values = [0.0, *values]
    span = max(values) - min(values) or 1.0
    power = 10.0 ** math.floor(math.log10(span / 5))
    step = next(times * power for times in (1, 2, 2.5, 5, 10) if times * power * 5 >= span * (1 - 1e-9))
    first = math.floor(min(values) / step + 1e-9)
    marks = [n * step for n in range(first, max(math.ceil(max(values) / step - 1e-9), first + 1) + 1)]
    return Axis(marks[0], marks[-1], [(mark, unit.format(f"{mark:,.10g}")) for mark in marks])


def _spending_axis(values: list[float], unit: str) -> Axis:
    """By powers of ten, if the dearest costs many times the cheapest."""
    if min(values) <= 0 or max(values) < 20 * min(values):
        return linear_axis(values, unit)
    powers = range(math.floor(math.log10(min(values))), math.ceil(math.log10(max(values))) + 1)
    marks = [(10.0**power, unit.format(f"{10.0**power:,.{max(-power, 0)}f}")) for power in powers]
    return Axis(marks[0][0], marks[-1][0], marks, is_log=True)


def board_axis(board: Board) -> Axis:
    return linear_axis(
        [100.0, *(end for each in board.entries for end in each.interval or each.bounds or ())]
    )


def _heights(dots: list[Dot], title: str) -> Axis:
    ends = [end for dot in dots for end in (dot.y, *(dot.interval or ()))]
    return linear_axis(ends + [100.0] * (title != "Points"), "{}%" if title == "Win rate" else "{}")


def _dot(cell: Cell, x: float) -> Dot | None:
    """Its points, or its win rate in per cent."""
    if (figure := main_figure(cell)) is None or cell.target.has_points:
        return None if figure is None else Dot(cell.agent.id, x, figure, None)
    return Dot(
        cell.agent.id, x, 100 * figure, cell.interval and (100 * cell.interval[0], 100 * cell.interval[1])
    )


def _figure_title(cell: Cell) -> str:
    return "Points" if cell.target.has_points else "Win rate"


def cost_plots(index: Index, boards: list[Board]) -> list[Plot]:
    """Score against cost for each suite, or else each target. Where nothing had a price, against tokens."""
    measure, unit = (COST, "${}") if index.cost else (TOKENS, "{}")
    found = []
    for board in boards:
        spent = [(each, each.cost if index.cost else each.tokens) for each in board.entries]
        dots = [
            Dot(e.agent, x, e.headline, e.interval)
            for e, x in spent
            if x is not None and e.headline is not None
        ]
        found.append((f"suite:{board.name}", f"{measure.title} of one seed of the suite", SCORE_TITLE, dots))
    for _, group in groupby([] if boards or index.ladder else cells(index), lambda cell: cell.target.id):
        row = [*group]
        dots = [dot for cell in row if (x := cell.centre(measure)) is not None and (dot := _dot(cell, x))]
        found.append((row[0].target.name, f"{measure.title} of a run", _figure_title(row[0]), dots))
    return [
        Plot(title, x, y, _spending_axis([dot.x for dot in dots], unit), _heights(dots, y), dots)
        for title, x, y, dots in found
        if dots
    ]


def level_plots(index: Index) -> list[Plot]:
    """Score against level, for each task that was played at several."""
    tasks: dict[str, list[tuple[int, str, Cell]]] = defaultdict(list)
    for cell in cells(index):
        if (task := cell.target.task) and (task.difficulty.isdecimal() or task.difficulty in NAMED_LEVELS):
            level = (
                int(task.difficulty) if task.difficulty.isdecimal() else NAMED_LEVELS.index(task.difficulty)
            )
            tasks[task.name].append((level, task.difficulty, cell))
    tasks = {name: played for name, played in tasks.items() if len({level for level, _, _ in played}) > 1}
    scores = {(each.target, each.agent): each for each in (scaled(index) if tasks else ())}
    plots = []
    for name, played in tasks.items():
        played.sort(key=lambda each: each[0])
        known = [(level, scores.get((cell.target.id, cell.agent.id))) for level, _, cell in played]
        title = SCORE_TITLE
        dots = [
            Dot(each.agent, x, each.score, each.interval)
            for x, each in known
            if each and each.score is not None
        ]
        if len({dot.x for dot in dots}) < 2:
            title, dots = (
                _figure_title(played[0][2]),
                [dot for x, _, cell in played if (dot := _dot(cell, x))],
            )
        marks = [*{float(level): text for level, text, _ in played}.items()]
        margin = (marks[-1][0] - marks[0][0]) / 16
        x_axis = Axis(marks[0][0] - margin, marks[-1][0] + margin, marks)
        plots += [Plot(name, "Level", title, x_axis, _heights(dots, title), dots)] if dots else []
    return plots


def axis_end(most: float) -> float:
    """A number at or above `most` whose quarters are round."""
    if most <= 0:
        return 1.0
    unit = 10.0 ** math.floor(math.log10(most))
    return next(step * unit for step in ROUND_STEPS if step * unit >= most * (1 - 1e-9))


def strip(values: Sequence[float], end: float) -> str:
    """An upright stroke for each run. One below zero stands at zero."""
    return "".join(
        f"M{at:g} 0v100" for at in sorted({round(200 * max(value, 0) / end) / 2 for value in values})
    )


def wins_over_time(ticks: Sequence[float], runs: int, end: float) -> str:
    """The share of the runs that had been won by each tick."""
    heights = {
        round(100 * tick / end, 1): 100 - 100 * won / runs for won, tick in enumerate(sorted(ticks), 1)
    }
    return "M0 100" + "".join(f"H{at:g}V{height:.1f}" for at, height in heights.items()) + "H100"

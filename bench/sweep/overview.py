"""What a report says first: who is best and how surely, each agent's extremes, and why runs were lost."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from bench.sweep import wording
from bench.sweep.climb import crossing
from bench.sweep.compare import TOO_FEW, WINS, Comparison
from bench.sweep.headline import Board, samples
from bench.sweep.index import IDLE, REFERENCE, Index, Key, Run
from bench.sweep.results import POINTS, Cell, cells
from bench.sweep.standings import Ladder, Record
from components.text import displayable

Labels = Mapping[str, str]


class Finding(NamedTuple):
    about: str
    agent: str | None
    """The id of the best."""
    figure: str
    caption: str
    sureness: str
    """In words."""
    is_sure: bool = False


class Highlight(NamedTuple):
    agent: str
    which: str
    run: Run
    seat: int


class Cause(NamedTuple):
    words: str
    losers: dict[tuple[str, str], list[Run]]
    """By the ids of target and agent."""
    total: int


def findings(
    index: Index, labels: Labels, boards: list[Board], paired: list[Comparison], ladders: Sequence[Ladder]
) -> list[Finding]:
    """One for each suite, climb or arena. A sweep with none of those has one for each target."""
    if found := crossing(index):
        ends = " to ".join(dict.fromkeys(map(wording.level, found.interval or ())))
        sureness = f"95% interval: {ends}." if ends else "Too few seeds for an interval."
        caption = "the level at which it falls to half of the reference"
        return [Finding(found.task, found.agent, wording.level(found.level), caption, sureness)]
    if boards or ladders:
        return [
            *(_of_board(each, labels) for each in boards),
            *(_of_ladder(each, labels) for each in ladders),
        ]
    rows = groupby(cells(index), lambda cell: cell.target.id)
    return [finding for _, row in rows if (finding := _of_target([*row], labels, paired))]


def _of_board(board: Board, labels: Labels) -> Finding:
    named = [entry for entry in board.entries if entry.agent not in (IDLE, REFERENCE)] or board.entries
    best = next((entry for entry in named if entry.headline is not None), named[0])
    caption = "headline score, where idle is 0 and the reference pilot 100"
    said = f"95% interval: {wording.scores(best.interval)}." if best.interval else _sentence(best.reason)
    leads, is_sure = [lead for lead in board.leads if lead.agent == best.agent], False
    if lead := min(leads, key=lambda lead: (lead.interval or (0.0,))[0], default=None):
        is_sure = lead.interval is not None and lead.interval[0] > 0
        span = f" ({wording.scores(lead.interval)})" if lead.interval else ""
        said += f" It leads {labels[lead.rival]} by {lead.lead:.1f}{span}"
        said += ", which is beyond chance." if is_sure else ", which may be chance."
    if others := [labels[each.agent] for each in named if each.headline is None and each is not best]:
        said, is_sure = f"{said} There is no headline yet for {', '.join(others)}.", False
    figure = wording.headline(best) if best.headline is not None else wording.NOTHING
    return Finding(_about(f"suite:{board.name}", len(named)), best.agent, figure, caption, said, is_sure)


def _of_ladder(ladder: Ladder, labels: Labels) -> Finding:
    best, *others = [each for each in ladder.standings if not each.is_anchor] or ladder.standings
    said, is_sure = "Matches are unfinished, so there is no interval.", False
    if best.is_anchor:
        said = "Only rungs played, and their ratings are fixed."
    elif best.interval:
        said = f"95% interval: {wording.ratings(best.interval)}."
        if rivals := [(each.interval[1], labels[each.agent.id]) for each in others if each.interval]:
            is_sure = best.interval[0] > max(rivals)[0]
            said += " No other agent's reaches it." if is_sure else f" That of {max(rivals)[1]} overlaps it."
    rungs = [each for each in ladder.standings if each.is_anchor and each is not best]
    caption = "rating" + "".join(
        f", where {labels[e.agent.id]} is {wording.ratings(e.bounds)}" for e in rungs[:1]
    )
    about = _about(ladder.target.name, 1 + len(others)) + ", rungs aside" * bool(rungs and others)
    return Finding(about, best.agent.id, wording.ratings(best.bounds), caption, said, is_sure)


def _about(name: str, contenders: int) -> str:
    return f"Best in {name}" if contenders > 1 else name


def main_figure(cell: Cell) -> float | None:
    """A cell's mean points or, in a target with none, its win rate."""
    return cell.centre(POINTS) if cell.target.has_points else cell.rate


def _of_target(row: list[Cell], labels: Labels, paired: list[Comparison]) -> Finding | None:
    ranked = [(figure, cell) for cell in row if (figure := main_figure(cell)) is not None]
    if not ranked:
        return None
    (figure, best), *others = sorted(ranked, key=lambda pair: -pair[0])
    key, caption = (POINTS.key, "mean points") if best.target.has_points else (WINS, "of its runs won")
    said, is_sure = f"On {wording.count(len(best.by_seed), 'seed')}.", False
    if key == WINS and best.interval:
        said = f"95% interval: {wording.span(best.interval)}."
    tests = [
        (each.new, False, change) if each.old.agent == best.agent else (each.old, True, change)
        for each in paired
        if each.old and each.new.target == best.target and best.agent in (each.old.agent, each.new.agent)
        for change in each.changes
        if change.key == key
    ]
    if waiting := [labels[cell.agent.id] for cell in row if cell.unfinished]:
        said += f" Runs of {', '.join(waiting)} are unfinished."
    if others and tests:
        rival, is_new, change = max(tests, key=lambda test: test[2].p)
        # A few large gains can lift a mean above that of a rival who is ahead on most seeds.
        is_ahead = (change.verdict == "better") == is_new
        is_sure = change.verdict in ("better", "worse") and is_ahead and not waiting
        name, how = (
            labels[rival.agent.id],
            "It beats {} beyond chance" if is_ahead else "But {} is ahead on most seeds",
        )
        said += " " + {
            "same": f"It ties with {name}.",
            "undecided": f"Unfinished runs leave it undecided against {name}.",
            "within noise": f"Its lead over {name} may be chance ({wording.chance(change.p)}).",
            TOO_FEW: f"Too few seeds to say that it beats {name}: it takes {change.seeds_needed} or more.",
        }.get(change.verdict, f"{how.format(name)} ({wording.chance(change.p)}).")
    about = _about(best.target.name, len(ranked))
    return Finding(about, best.agent.id, wording.figure(figure, key), caption, said, is_sure)


def _sentence(words: str | None) -> str:
    return f"{words[:1].upper()}{words[1:]}." if words else ""


def highlights(index: Index) -> list[Highlight]:
    """Each named agent's best run and its worst. Points count as a share of the range in their target."""
    scaled = (sample.scaled for sample in samples(index).values())
    ranges = {each.target: (each.idle, each.reference) for each in scaled if each.score is not None}
    points: dict[str, list[float]] = defaultdict(list)
    for run in index.runs:
        points[run.target].append(POINTS.of(run) or 0.0)
    spans = {target: ranges.get(target) or (min(each), max(each)) for target, each in points.items()}

    def merit(run: Run, agent: str) -> tuple[float, int]:
        """Between equals, a quick win is better, and a quick loss worse."""
        (low, high), earned = spans[run.target], POINTS.of(run)
        share = (Record(agent).share_of(run) or 0.0) if run.match else float(run.won)
        if earned is not None and not run.match and low is not None and high is not None and high > low:
            share = (earned - low) / (high - low)
        return share, run.audited_tick * (-1 if share > 0.5 else 1)

    found = []
    for agent in (agent.id for agent in index.agents if not agent.added):
        own = sorted((run for run in index.runs if agent in run.seated), key=lambda run: merit(run, agent))
        ends = (
            zip(("Best", "Worst"), (own[-1], own[0]), strict=True)
            if own[1:]
            else zip(["Only"], own, strict=False)
        )
        found += [Highlight(agent, which, run, run.seated.index(agent)) for which, run in ends]
    return found


def losses(index: Index) -> list[tuple[Run, int]]:
    """Each run that a named agent lost, with its seat. Where nothing can be won, only a Defeat is a loss."""
    added = {agent.id for agent in index.agents if agent.added}

    def lost(cell: Cell) -> Iterator[tuple[Run, int]]:
        for run in cell.runs:
            if run.match:
                yield from [(run, 1 - run.match.winner)] if run.match.winner is not None else ()
            elif run.score and not run.won and (cell.winnable or run.score.outcome == "defeat"):
                yield run, 0

    return [loss for cell in cells(index) if cell.agent.id not in added for loss in lost(cell)]


def by_cause(lost: list[tuple[Run, int]], endings: Mapping[Key, Sequence[str | None]]) -> list[Cause]:
    """The commonest first. Endings that differ only in their figures are one cause."""
    groups: dict[str, list[tuple[str, Run, int]]] = defaultdict(list)
    for run, seat in lost:
        kind, words = wording.verdict(run)
        told = endings[run.key][seat : seat + 1]
        words = (
            displayable(told[0])
            if told and told[0] and kind not in ("cheated", "later")
            else _sentence(words)
        )
        groups[re.sub(r"(?<![\w#])\d+([,.]\d+)*", "N", words)].append((words, run, seat))
    causes = []
    for pattern, members in groups.items():
        losers = defaultdict(list)
        for _, run, seat in members:
            losers[run.target, run.seated[seat]].append(run)
        alike = len({words for words, _, _ in members}) == 1
        causes.append(Cause(members[0][0] if alike else pattern, losers, len(members)))
    return sorted(causes, key=lambda cause: -cause.total)

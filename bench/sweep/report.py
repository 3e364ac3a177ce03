"""Builds the report: `report.html`, one file that needs no network, and the same page for the viewer."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from bench.runs.audit import as_utf8
from bench.sweep import charts, overview, wording
from bench.sweep.compare import WINS, between, compare, rules_notice
from bench.sweep.headline import boards
from bench.sweep.index import Failure, Index, Run
from bench.sweep.page import fill
from bench.sweep.record import anchor, details, film_name, heading, record_line, seed_label, story_of
from bench.sweep.results import POINTS, SPENDING, TICKS_TO_WIN, Cell, cells
from bench.sweep.standings import Ladder
from engine.protocol.report import Json

REPORT = "report.html"
# Shared out among the runs, so that the page stays quick to open however much the agents said.
TRANSCRIPTS_CHARS = 12_000_000
MAX_TRANSCRIPT_CHARS = 600_000
AGENT_COLOURS = 8
RATING_STEP = 100
MAX_CHIP_SEED = 99_999


class Served(NamedTuple):
    """What the viewer puts in the page, whose server has the runs' details."""

    modules: Sequence[Path]
    records: Iterable[Markup]
    playing: Sequence[Run]


def labels_of(index: Index, baseline: Index | None = None) -> dict[str, str]:
    """A short name for each agent and line-up, by its id."""
    agents = {agent.id: agent for agent in (baseline.agents if baseline else []) + index.agents}
    return wording.lineup_labels(index, wording.labels(list(agents.values())))


def in_order(index: Index) -> list[Run]:
    """The runs that were begun, as the page lists them."""
    by_seed = _seed_order(index)
    return [run for cell in cells(index) for run in by_seed(cell.begun)]


def _seed_order(index: Index) -> Callable[[list[Run]], list[Run]]:
    places = {seed: place for place, seed in enumerate(index.seeds)}
    return lambda runs: sorted(runs, key=lambda run: (places.get(run.seed, 0), run.trial))


def render(
    index: Index,
    folder: Path,
    baseline: Index | None,
    ladders: Sequence[Ladder] = (),
    baseline_path: Path | None = None,
    served: Served | None = None,
) -> Iterator[bytes]:
    every_cell, failed, labels = cells(index), index.unfinished(), labels_of(index, baseline)
    paired, suites, highlights = between(index), boards(index), overview.highlights(index)
    lost = overview.losses(index)
    told = {run.key: run for run in [*(run for run, _ in lost), *(each.run for each in highlights)]}
    endings = {key: [seat.ending for seat in story_of(run, folder).seats] for key, run in told.items()}
    numbered = max(index.seeds, default=0) > MAX_CHIP_SEED
    return fill(
        "report.html.j2",
        served.modules if served else (),
        title=as_utf8(folder.resolve().name),
        index=index,
        labels=labels,
        names={target.id: target.name for target in index.targets},
        colours={agent.id: at % AGENT_COLOURS for at, agent in enumerate(index.agents)},
        chip_names={seed: f"#{n}" if numbered else seed for n, seed in enumerate(index.seeds, 1)},
        by_seed=_seed_order(index),
        seed_label=seed_label,
        findings=overview.findings(index, labels, suites, paired, ladders),
        boards=[(board, charts.board_axis(board)) for board in suites],
        cost_plots=charts.cost_plots(index, suites),
        level_plots=charts.level_plots(index),
        highlights=highlights,
        films={film for each in highlights if (folder / (film := film_name(each.run))).is_file()},
        film_name=film_name,
        endings=endings,
        losses=overview.by_cause(lost, endings),
        sections=[_section([*group]) for _, group in groupby(every_cell, lambda cell: cell.target.id)],
        ladders=ladders,
        rating_scale=_rating_scale,
        paired=paired,
        comparisons=[] if baseline is None else compare(index, baseline),
        baseline=baseline and _about(baseline, index, baseline_path, None if served else folder),
        rules_notice=baseline and rules_notice(index, baseline),
        failed=failed,
        causes=_causes(failed),
        failure_names=wording.FAILURE_NAMES,
        cheated=sum(cell.cheated for cell in every_cell),
        later_wins=sum(cell.later_wins for cell in every_cell),
        restarted=sum(cell.restarted for cell in every_cell),
        playing=served.playing if served else (),
        records=served.records if served else _records(index, labels, folder),
        charts=charts,
        wins=WINS,
    )


def _about(baseline: Index, index: Index, path: Path | None, linked_from: Path | None) -> Json:
    """The baseline's name, a link to its report, and its figures for what this sweep did not play."""
    home = path and (path if path.is_dir() else path.parent).resolve()
    link = None
    if home and linked_from and (home / REPORT).is_file():
        link = "./" + quote(os.fsencode(os.path.relpath(home / REPORT, linked_from.resolve())))
    played = {target.id for target in index.targets}
    return {
        "name": as_utf8(home.name) if home else "an earlier sweep",
        "link": link,
        "index": baseline,
        "unplayed": [
            cell
            for cell in cells(baseline)
            if cell.target.id not in played and cell.begun and not cell.agent.added
        ],
        "points": POINTS,
    }


def _section(row: list[Cell]) -> Json:
    """One target. Its agents' charts share their scales."""
    values = {
        measure: [value for cell in row for value in cell.values(measure)] for measure in row[0].measures
    }
    return {
        "target": row[0].target,
        "winnable": row[0].winnable,
        "points": POINTS if row[0].target.has_points else None,
        "cells": row,
        "by_agent": {cell.agent.id: cell for cell in row},
        "tallies": wording.tallies_shown(row),
        "ends": {
            measure: charts.axis_end(max(found, default=0))
            for measure, found in values.items()
            if found or measure not in SPENDING[2:]
        },
        "race": TICKS_TO_WIN if values.get(TICKS_TO_WIN) else None,
    }


def _rating_scale(ladder: Ladder) -> tuple[float, float]:
    """Round ratings below and above all that are drawn."""
    drawn = [end for each in ladder.standings for end in each.interval or each.bounds or ()] or [0.0]
    return (min(drawn) - 1) // RATING_STEP * RATING_STEP, (max(drawn) // RATING_STEP + 1) * RATING_STEP


def _causes(failed: list[Run]) -> dict[Failure | None, list[Run]]:
    causes = defaultdict(list)
    for run in failed:
        causes[run.failure].append(run)
    return causes


def _records(index: Index, labels: dict[str, str], folder: Path) -> Iterator[Markup]:
    runs, names = in_order(index), {target.id: target.name for target in index.targets}
    room = min(MAX_TRANSCRIPT_CHARS, TRANSCRIPTS_CHARS // max(1, len(runs)))
    for run in runs:
        record = heading(run, names[run.target], labels[run.agent])
        record |= details(run, story_of(run, folder), folder, room)
        yield record_line(anchor(run), f"{run.target}/{run.seed}", record)

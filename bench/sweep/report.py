"""Builds `report.html`, one file that needs no network. A run's page is data, drawn when it is opened."""

import shlex
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import groupby
from pathlib import Path

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from msgspec.structs import replace

from bench.runs.audit import as_utf8
from bench.runs.rows import Row
from bench.runs.story import STORY, Story
from bench.sweep import charts, wording
from bench.sweep.compare import WINS, compare, rules_notice
from bench.sweep.index import Failure, Index, Run
from bench.sweep.results import POINTS, SPENDING, TICKS_TO_WIN, Cell, cells
from bench.sweep.standings import Ladder
from components.text import clip, displayable, displayable_lines
from engine.protocol.report import Json
from engine.protocol.units import TICKS_PER_S

PAGE = Path(__file__).with_name("page")
# Shared out among the runs, so that the page stays quick to open however much the agents said.
TRANSCRIPTS_CHARS = 12_000_000
MAX_TRANSCRIPT_CHARS = 600_000
ROW_OVERHEAD_CHARS = 16
MIN_ROW_CHARS = 200
AGENT_COLOURS = 8
RATING_STEP = 100
SCRIPT_SAFE = {ord(char): f"\\u{ord(char):04x}" for char in "<>&"}


def render(
    index: Index, folder: Path, baseline: Index | None, ladders: Sequence[Ladder] = ()
) -> Iterator[bytes]:
    comparisons = [] if baseline is None else compare(index, baseline)
    environment = Environment(
        loader=FileSystemLoader(PAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": wording.percent,
        "figure": wording.figure,
        "span": wording.span,
        "seeds_compared": wording.seeds_compared,
        "tallies": wording.tallies,
        "chance": wording.chance,
        "counted": wording.count,
        "displayable": displayable,
        "verdict": wording.verdict,
        "anchor": anchor,
        "rating": wording.rating,
        "ratings": wording.ratings,
        "score_line": wording.score_line,
        "counts_shown": wording.counts_shown,
    }
    every_cell, failed = cells(index), index.unfinished()
    rivals = [comparison.old.agent for comparison in comparisons if comparison.old]
    labels = wording.labels(list({agent.id: agent for agent in rivals + index.agents}.values()))
    labels = wording.lineup_labels(index, labels)
    script = (PAGE / "report.js").read_text(encoding="utf-8")
    pieces = environment.get_template("report.html.j2").generate(
        title=as_utf8(folder.resolve().name),
        index=index,
        seeds=index.spelled_seeds,
        labels=labels,
        colours={agent.id: at % AGENT_COLOURS for at, agent in enumerate(index.agents)},
        sections=[_section([*group]) for _, group in groupby(every_cell, lambda cell: cell.target.id)],
        ladders=ladders,
        rating_scale=_rating_scale,
        comparisons=comparisons,
        rules_notice=baseline and rules_notice(index, baseline),
        failed=failed,
        causes=_causes(failed),
        failure_names=wording.FAILURE_NAMES,
        cheated=sum(cell.cheated for cell in every_cell),
        later_wins=sum(cell.later_wins for cell in every_cell),
        restarted=sum(cell.restarted for cell in every_cell),
        pages=_run_pages(every_cell, labels, folder),
        charts=charts,
        wins=WINS,
        style=Markup((PAGE / "report.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return (piece.encode() for piece in pieces)


def anchor(run: Run) -> str:
    return f"run/{run.target}/{run.agent}/{run.seed}" + (f"/{run.trial}" if run.trial > 1 else "")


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


def _run_pages(every_cell: list[Cell], labels: dict[str, str], folder: Path) -> Iterator[tuple[str, Markup]]:
    total = sum(len(cell.begun) for cell in every_cell)
    room = min(MAX_TRANSCRIPT_CHARS, TRANSCRIPTS_CHARS // max(1, total))
    for cell in every_cell:
        for run in sorted(cell.begun, key=lambda run: run.seed):
            page = {"title": displayable(cell.target.name), "agent": labels[run.agent]} | _run_page(
                run, folder, room
            )
            yield anchor(run), Markup(msgspec.json.encode(page).decode().translate(SCRIPT_SAFE))


def _run_page(run: Run, folder: Path, room: int) -> Json:
    page: Json = {
        "seed": str(run.seed),
        "verdict": wording.verdict(run),
        "facts": _facts(run),
        "dir": run.dir,
    }
    if run.failure:
        page["failure"] = displayable(run.failure.message)
    try:
        story = msgspec.json.decode((folder / run.dir / STORY).read_bytes(), type=Story)
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
        return page
    page |= {"chart": story.chart, "rows": _excerpt(story.rows, room)}
    if story.report:
        page["report"] = displayable_lines(clip(story.report, max(MIN_ROW_CHARS, room // 3)))
    if run.score and run.score.ticks:
        # A leading dash would read as a flag.
        home = folder.absolute() if str(folder).startswith("-") else folder
        film = home / "films" / f"{run.target}-{run.agent}-{run.seed}.mp4"
        replay = ["python", "-m", "engine", "bench", "replay", str(home / run.dir), "--movie", str(film)]
        page["film"] = as_utf8(shlex.join(replay))
    return page


def _facts(run: Run) -> list[tuple[str, str]]:
    if (score := run.score) is None:
        return []
    if run.match is not None:
        by_seat = [dict(_facts(replace(run, score=seat, match=None))) for seat in run.match.seats]
        titles = {title: None for facts in by_seat for title in facts}
        told = {title: [facts.get(title, wording.NOTHING) for facts in by_seat] for title in titles}
        return [
            (title, " : ".join(dict.fromkeys(both) if title == "Ticks" else both))
            for title, both in told.items()
        ]
    ticks = score.outcome_tick or score.ticks
    facts = [
        ("Ticks", f"{ticks:,} ({ticks / TICKS_PER_S:,.1f} s)"),
        ("Turns", f"{score.turns:,}"),
        ("Objectives", f"{len(score.objectives_completed)} of {len(score.objectives_seen)}"),
        ("Kills", f"{score.kills:,}"),
    ]
    if score.attempts > 1:
        facts.append(("Attempts", f"{score.attempts:,}"))
    if score.resumes:
        facts.append(("Resumed", wording.count(score.resumes, "time")))
    if run.restarts:
        facts.append(("Started again", wording.count(run.restarts, "time")))
    spent = ((measure, measure.of(run)) for measure in (POINTS, *SPENDING))
    return facts + [(m.title, wording.figure(value, m.key)) for m, value in spent if value is not None]


def _excerpt(rows: list[Row], room: int) -> list[Row]:
    """As much of the beginning and the end as fits, and a row that says how much lies between."""
    longest = max(MIN_ROW_CHARS, room // 8)
    if sum(len(row.text) + ROW_OVERHEAD_CHARS for row in rows) <= room:
        return [Row(tick, lane, displayable(text)) for tick, lane, text in rows]

    def fitting(rows: list[Row]) -> Iterator[Row]:
        left = room // 2
        for tick, lane, text in rows:
            if (left := left - min(len(text), longest) - ROW_OVERHEAD_CHARS) < 0:
                return
            yield Row(tick, lane, displayable(clip(text, longest)))

    head = list(fitting(rows))
    tail = list(fitting(rows[len(head) :][::-1]))[::-1]
    if between := len(rows) - len(head) - len(tail):
        head.append(
            Row(rows[len(head)].tick, "gap", f"{wording.count(between, 'row')} left out: see audit.jsonl")
        )
    return head + tail

"""`runs.csv`: a row for each run, finished or not. No cell is a formula."""

import csv
import io
from collections.abc import Iterator

from msgspec.structs import asdict

from bench.sweep.index import Index, Run, Score, Usage
from bench.sweep.results import ending_of
from components.text import displayable

RUNS_CSV = "runs.csv"
FORMULA_STARTS = ("=", "+", "-", "@")
OF_SCORE = (
    *("points", "outcome", "outcome_tick", "ticks", "turns", "gestures", "damage_taken", "sections_lost"),
    *("ammo_spent", "kills", "attempts", "resumes", "cheated", "wall_seconds"),
)
OF_USAGE = {
    name: name if name in ("messages", "cost") else f"{name}_tokens" for name in Usage.__struct_fields__
}
COLUMNS = (
    *("target", "agent", "seed", "trial", "seat", "rival", "finished", "won", "ending"),
    *(*OF_SCORE, *OF_USAGE.values(), "restarts", "failure", "dir"),
)


def runs_csv(index: Index) -> bytes:
    text = io.StringIO()
    table = csv.DictWriter(text, COLUMNS)
    table.writeheader()
    for run in sorted(index.runs + index.unfinished(), key=lambda run: run.key):
        table.writerows({name: _cell(value) for name, value in row.items()} for row in _rows(index, run))
    return text.getvalue().encode()


def _rows(index: Index, run: Run) -> Iterator[dict[str, object]]:
    """One for each seat. An unfinished run has no figures."""
    target = next((each.name for each in index.targets if each.id == run.target), run.target)
    lines = {agent.id: agent.line for agent in index.agents}
    seated = [lines.get(id, id) for id in run.seated]
    for seat, line in enumerate(seated):
        row: dict[str, object] = {"target": target, "agent": line, "seed": run.seed, "trial": run.trial}
        row |= {"seat": seat, "finished": not run.failure, "restarts": run.restarts, "dir": run.dir}
        if index.ladder:
            row["rival"] = seated[1 - seat]
        if run.failure:
            row["failure"] = run.failure.message
        elif run.match:
            row |= _figures(run.match.seats[seat]) | {"won": run.match.winner == seat}
        elif run.score:
            row |= _figures(run.score) | {"won": run.won}
        yield row


def _figures(score: Score) -> dict[str, object]:
    usage = {OF_USAGE[name]: value for name, value in asdict(score.llm).items()} if score.llm else {}
    return {name: getattr(score, name) for name in OF_SCORE} | usage | {"ending": ending_of(score)}


def _cell(value: object) -> object:
    """Text that a spreadsheet would work out gets a quote before it.

    So does such text after a semicolon, at which a spreadsheet splits cells in much of the world.
    """
    if not isinstance(value, str):
        return int(value) if isinstance(value, bool) else value
    parts = displayable(value).split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(FORMULA_STARTS) else part for part in parts)

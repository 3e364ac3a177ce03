"""What the page is told of one run. It is data, which the player draws when the run is opened."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

import msgspec
from markupsafe import Markup
from msgspec.structs import replace

from bench.runs.audit import as_utf8
from bench.runs.rows import Row
from bench.runs.rundir import AUDIT
from bench.runs.story import STORY, Story, tell
from bench.runs.track import TRACK, Chart, decode_chart
from bench.sweep import wording
from bench.sweep.index import Run
from bench.sweep.results import POINTS, SPENDING
from components.text import clip, displayable, displayable_lines
from engine.protocol.files import is_inside
from engine.protocol.report import Json
from engine.protocol.units import TICKS_PER_S

FILMS_DIR = "films"
ROW_OVERHEAD_CHARS = 16
MIN_ROW_CHARS = 200
MAX_SEED_DIGITS = 10
SCRIPT_SAFE = {ord(char): f"\\u{ord(char):04x}" for char in "<>&"}


def anchor(run: Run) -> str:
    return f"run/{run.target}/{run.agent}/{run.seed}" + (f"/{run.trial}" if run.trial > 1 else "")


def film_name(run: Run) -> str:
    """Where a sweep keeps the run's movie, if it has one."""
    return f"{FILMS_DIR}/{anchor(run).removeprefix('run/').replace('/', '-')}.mp4"


def seed_label(run: Run) -> str:
    """`Run.label`, with a long seed cut short."""
    return run.label.replace(str(run.seed), clip(str(run.seed), MAX_SEED_DIGITS + 1), 1)


def stored_story(run_dir: Path, root: Path) -> Story:
    """What a run's folder keeps beside its audit: a whole story, only a map, or nothing."""

    def read(name: str) -> bytes:
        path = run_dir / name
        return path.read_bytes() if is_inside(path, root) and path.is_file() else b""

    try:
        return msgspec.json.decode(read(STORY), type=Story)
    except (msgspec.DecodeError, UnicodeError):
        return Story(decode_chart(read(TRACK)))
    except OSError:
        return Story(Chart())


def story_of(run: Run, folder: Path) -> Story:
    """The stored story or, if that is lost or of 0.1.0, what the audit can tell."""
    stored, audit = stored_story(folder / run.dir, folder), folder / run.dir / AUDIT
    if stored.seats or not (is_inside(audit, folder) and audit.is_file()):
        return stored
    return fuller(tell(audit, stored.chart), stored)


def fuller(told: Story, stored: Story) -> Story:
    """The story that the audit told, unless that is damaged and the stored one goes further."""
    if len(stored.rows) > len(told.rows) and (told.flaw or told.ticks < stored.ticks):
        return replace(stored, flaw=told.flaw or f"{AUDIT} stops at tick {told.ticks:,}")
    return told


def record_line(key: str, group: str, record: Json) -> Markup:
    """A run as the page holds it. Those of one `group` can be set side by side."""
    data = msgspec.json.encode(record).decode().translate(SCRIPT_SAFE)
    return Markup("#{} {} ").format(key, group) + Markup(data)


def heading(run: Run, target: str, agent: str) -> Json:
    return {
        "title": f"{displayable(target)}, {seed_label(run)}",
        "agent": agent,
        "verdict": wording.verdict(run),
    }


def details(run: Run, story: Story, folder: Path, room: int) -> Json:
    """All but the heading. `room` is how many characters of transcript it may have."""
    goal = next((row.text for row in story.rows[:1] if row.lane == "goal"), "")
    seats = [
        replace(each, ending=each.ending and displayable(each.ending), unmet=[*map(displayable, each.unmet)])
        for each in story.seats
    ]
    record: Json = {
        "facts": _facts(run),
        "dir": as_utf8(run.dir),
        "notes": [displayable(note) for note in (run.failure and run.failure.message, story.flaw) if note],
        "goal": displayable(clip(goal, max(MIN_ROW_CHARS, room // 8))),
        "ticks": story.ticks or max(run.audited_tick, run.score.ticks if run.score else 0),
        "seats": seats,
        "moments": [moment._replace(text=displayable(moment.text)) for moment in story.moments],
        "chart": story.chart,
        "rows": _excerpt(story.rows, room),
    }
    if story.report:
        record["report"] = displayable_lines(clip(story.report, max(MIN_ROW_CHARS, room // 3)))
    if run.score and run.score.ticks and run.dir:
        # A leading dash would read as a flag.
        home = folder.absolute() if str(folder).startswith("-") else folder
        bench, film = ["voidhelm", "bench"], home / film_name(run)
        record["watch"] = as_utf8(shlex.join([*bench, "view", str(home)]))
        record["film"] = as_utf8(shlex.join([*bench, "replay", str(home / run.dir), "--movie", str(film)]))
        if os.path.isfile(film):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            record["movie"] = film_name(run)
    return record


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

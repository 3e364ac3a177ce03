"""What the action rail says on each frame of a movie, worked out from the audit."""

import textwrap
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from bench.runs.audit import read_events, read_start
from bench.runs.rows import Narrator, Row, joined_waits
from bench.runs.target import short_name
from components.text import ELLIPSIS
from components.text import clip as shortened
from engine.media.glyphs import cells
from engine.protocol.recording import WHOLE_RUN, Clip
from engine.protocol.units import TICKS_PER_S

LINES = 6
LABEL_COLUMNS = 9
TEXT_COLUMNS = 76
NAME_COLUMNS = 26
WIDEST_GAP_FRAMES = 21
READ_LAST_ROW_FRAMES = 120
MAX_HELD_FRAMES = 1800


class Line(NamedTuple):
    lane: str
    text: str
    age: int
    """How many rows are newer than this line's."""


class Story:
    """A run as the rail tells it."""

    def __init__(self, audit: Path, until_tick: int | None = None, seat: int = 0) -> None:
        """It has the rows of one seat. With `until_tick`, what happened later is left out."""
        start = read_start(audit)
        narrator = Narrator()
        # More than can be shown is dropped early, so that a wordy agent costs no memory.
        most_chars = 2 * LINES * TEXT_COLUMNS
        self.versions: list[list[Row]] = []
        """What each row says as time passes. Only a wait has more than one: it takes in those after it."""
        self.last_tick = narrator.tick
        for event in read_events(audit):
            if event["event"] == "channel_in" and isinstance(tick := event.get("tick"), int):
                self.last_tick = tick
            if start.seats and event.get("seat", seat) != seat:
                continue
            for row in narrator.rows(event):
                if until_tick is not None and row.tick > until_tick:
                    continue
                if self.versions and (total := joined_waits(self.versions[-1][-1], row)):
                    self.versions[-1].append(total)
                else:
                    self.versions.append([row._replace(text=cells(shortened(row.text, most_chars)))])
        self.rows = [versions[0] for versions in self.versions]
        self.turn_ticks = narrator.turn_ticks
        self.cheated_tick = narrator.cheated_tick
        names = (shortened(cells(name), NAME_COLUMNS) for name in (short_name(start.scenario), start.agent))
        self.title = "   ".join([*names, f"seed {'os' if start.seed is None else start.seed}"])


class Timeline:
    def __init__(
        self, story: Story, run_frames: int, clip: Clip = WHOLE_RUN, aftermath_frames: int = 0
    ) -> None:
        """A film that reaches the run's end has its aftermath, and goes on until the last row is read."""
        self._story, self._clip = story, clip
        self._last_run_frame = last = run_frames - 1
        due = [min(-((clip.from_tick - row.tick) // clip.speed), last) for row in story.rows]
        earlier = sum(row.tick < clip.from_tick for row in story.rows)
        # A time-lapse has no time to bring rows in one by one.
        self._row_frames = due if clip.speed > 1 else due[:earlier] + _schedule(due[earlier:], last)
        self.frames = run_frames
        if not clip.reaches(story.last_tick):
            return
        self.frames += aftermath_frames
        if not story.rows or self._row_frames[-1] <= last:
            return
        held = min(self._row_frames[-1] + READ_LAST_ROW_FRAMES - last, MAX_HELD_FRAMES)
        self.frames = max(self.frames, run_frames + held)
        # Rows that even the longest hold has no time for arrive together, so the ending is always read.
        latest = self.frames - 1 - READ_LAST_ROW_FRAMES
        self._row_frames = [min(frame, latest) for frame in self._row_frames]

    @property
    def widest_columns(self) -> int:
        longest = max((len(versions[-1].text) for versions in self._story.versions), default=0)
        return LABEL_COLUMNS + min(TEXT_COLUMNS, longest)

    def is_cheated(self, frame: int) -> bool:
        marked = self._story.cheated_tick
        return marked is not None and self._tick(frame) >= marked

    def header(self, frame: int) -> str:
        tick = self._tick(frame)
        minutes, hundredths = divmod(round(tick * 100 / TICKS_PER_S), 6000)
        clock = f"{minutes:02d}:{hundredths // 100:02d}.{hundredths % 100:02d}"
        turn = bisect_right(self._story.turn_ticks, tick)
        mark = "   CHEATED" if self.is_cheated(frame) else ""
        return f"{self._story.title}   {clock}   tick {tick}   turn {turn}{mark}"

    def rows_shown(self, frame: int) -> int:
        return bisect_right(self._row_frames, frame)

    def rows(self, frame: int) -> list[Row]:
        """The newest few, oldest first, each as it reads on this frame."""
        shown, tick = self.rows_shown(frame), self._tick(frame)
        return [
            versions[bisect_right(versions, tick, lo=1, key=lambda row: row.tick) - 1]
            for versions in self._story.versions[max(0, shown - LINES) : shown]
        ]

    def lines(self, frame: int) -> list[Line]:
        """The lines of text on this frame, oldest first."""
        rows = self.rows(frame)
        lines = [Line(row.lane, text, len(rows) - n) for n, row in enumerate(rows, 1) for text in _wrap(row)]
        return lines[-LINES:]

    def _tick(self, frame: int) -> int:
        return self._clip.tick_of(min(frame, self._last_run_frame))


def movie_line(movie: Path, frames: int, filmed: int, run_frames: int) -> str:
    """Says where a movie is, and whether it has all of the run's frames."""
    part = f"; only {filmed} of the run's {run_frames} frames were filmed" if filmed < run_frames else ""
    return f"movie {movie} ({frames} frames, {frames / TICKS_PER_S:.1f} s{part})"


def _schedule(due: list[int], last: int) -> list[int]:
    """The frame on which each row appears: as far apart as lets them all in by the last frame."""
    # Several rows made on the last tick overrun at any gap, which is no reason to rush those before them.
    paced = len(due) - max(0, due.count(last) - 1)
    for gap in range(WIDEST_GAP_FRAMES, 0, -1):
        frames = _spread(due[:paced], gap)
        if max(frames, default=0) <= last:
            break
    return _spread(frames + due[paced:], 1)


def _spread(due: list[int], gap: int) -> list[int]:
    return list(accumulate(due, lambda previous, frame: max(frame, previous + gap)))


def _wrap(row: Row) -> list[str]:
    lines = textwrap.wrap(row.text, TEXT_COLUMNS, break_on_hyphens=False) or [""]
    if len(lines) > LINES:
        lines[LINES - 1 :] = [lines[LINES - 1][: TEXT_COLUMNS - 1] + ELLIPSIS]
    return [(f"> {row.lane}" if n == 0 else "").ljust(LABEL_COLUMNS) + line for n, line in enumerate(lines)]

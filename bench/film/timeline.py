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
SHARED_TEXT_COLUMNS = 44
SHARED_LINES = (5, 3, 2, 1)
"""Rails that share a frame stand in pairs, and have fewer lines the more pairs there are."""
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

    def __init__(
        self, audit: Path, until_tick: int | None = None, seat: int = 0, shared: bool = False
    ) -> None:
        """It has the rows of one seat. With `until_tick`, what happened later is left out.

        If `shared`, its rail is a small one, with every other seat's beside it.
        """
        start = read_start(audit)
        self.seat = seat if start.seats else None
        self.shared = shared
        self.most_lines = SHARED_LINES[(len(start.seats) - 1) // 2] if shared else LINES
        self.text_columns = SHARED_TEXT_COLUMNS if shared else TEXT_COLUMNS
        scenario, agent = (
            shortened(cells(name), NAME_COLUMNS)
            for name in (short_name(start.scenario), start.by_seat()[seat].agent)
        )
        seed = f"seed {'os' if start.seed is None else start.seed}"
        agent = f"SEAT {seat} {agent}" if start.seats else agent
        self.title = agent if shared else f"{scenario}   {agent}   {seed}"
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
                if shared and row.lane == "goal":
                    row = row._replace(text=f"{scenario}, {seed}")
                if self.versions and (total := joined_waits(self.versions[-1][-1], row)):
                    self.versions[-1].append(total)
                else:
                    self.versions.append([row._replace(text=cells(shortened(row.text, most_chars)))])
        self.rows = [versions[0] for versions in self.versions]
        self.turn_ticks = narrator.turn_ticks
        self.cheated_tick = narrator.cheated_tick


def stories(audit: Path, until_tick: int | None, seat: int | None) -> list[Story]:
    """One for each rail of a film: that seat's or, with None, every seat's."""
    if seat is None and (seats := len(read_start(audit).seats)):
        return [Story(audit, until_tick, each, shared=True) for each in range(seats)]
    return [Story(audit, until_tick, seat or 0)]


class Timeline:
    def __init__(
        self, story: Story, run_frames: int, clip: Clip = WHOLE_RUN, aftermath_frames: int = 0
    ) -> None:
        """A film that reaches the run's end has its aftermath, and goes on until the last row is read."""
        self.story, self._clip = story, clip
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
        longest = max((len(versions[-1].text) for versions in self.story.versions), default=0)
        return LABEL_COLUMNS + min(self.story.text_columns, longest)

    def is_cheated(self, frame: int) -> bool:
        marked = self.story.cheated_tick
        return marked is not None and self._tick(frame) >= marked

    def header(self, frame: int) -> str:
        tick = self._tick(frame)
        minutes, hundredths = divmod(round(tick * 100 / TICKS_PER_S), 6000)
        clock = f"{minutes:02d}:{hundredths // 100:02d}.{hundredths % 100:02d}"
        turn = bisect_right(self.story.turn_ticks, tick)
        mark = "   CHEATED" if self.is_cheated(frame) else ""
        when = clock if self.story.shared else f"{clock}   tick {tick}"
        return f"{self.story.title}   {when}   turn {turn}{mark}"

    def rows_shown(self, frame: int) -> int:
        return bisect_right(self._row_frames, frame)

    def rows(self, frame: int) -> list[Row]:
        """The newest few, oldest first, each as it reads on this frame."""
        shown, tick = self.rows_shown(frame), self._tick(frame)
        return [
            versions[bisect_right(versions, tick, lo=1, key=lambda row: row.tick) - 1]
            for versions in self.story.versions[max(0, shown - LINES) : shown]
        ]

    def lines(self, frame: int) -> list[Line]:
        """The lines of text on this frame, oldest first."""
        rows = self.rows(frame)
        most, columns = self.story.most_lines, self.story.text_columns
        lines = [
            Line(row.lane, text, len(rows) - n)
            for n, row in enumerate(rows, 1)
            for text in _wrap(row, most, columns)
        ]
        return lines[-most:]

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


def _wrap(row: Row, most_lines: int, columns: int) -> list[str]:
    lines = textwrap.wrap(row.text, columns, break_on_hyphens=False) or [""]
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [lines[most_lines - 1][: columns - 1] + ELLIPSIS]
    return [(f"> {row.lane}" if n == 0 else "").ljust(LABEL_COLUMNS) + line for n, line in enumerate(lines)]

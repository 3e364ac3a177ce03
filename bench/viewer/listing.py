"""What there is to see under PATH: a sweep or a ladder, one run, or a folder that holds runs."""

import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import msgspec
from markupsafe import Markup
from msgspec.structs import replace

from bench.runs.audit import RunStart, as_utf8, read_start
from bench.runs.ledger import DAMAGE
from bench.runs.rundir import AUDIT, SCORE
from bench.runs.story import Teller
from bench.runs.target import short_name
from bench.support.errors import BenchError
from bench.sweep.collect import RECORD, RUN_DIR, read_record, with_score
from bench.sweep.index import INDEX, Index, Run, read_index
from bench.sweep.page import fill
from bench.sweep.record import anchor, details, fuller, heading, record_line, stored_story
from bench.sweep.report import REPORT, Served, in_order, labels_of, render
from bench.sweep.standings import ladders
from bench.sweep.store import FAILURES_DIR, LOCK, PLAYING, RUNS_DIR
from components.text import displayable
from engine.protocol.files import is_inside, lock
from engine.protocol.report import Json

MODULES = [Path(__file__).with_name("page") / name for name in ("given.js", "screen.js", "viewer.js")]
TRANSCRIPT_CHARS = 2_000_000
MOST_TELLERS = 4
MOST_LOOSE_RUNS = 2000
MOST_FOLDERS = 20_000


class Entry(NamedTuple):
    run: Run
    target: str
    agent: str
    """Both as they are shown."""
    is_filed: bool
    """Whether the sweep's index has its score."""


class Listing:
    """The runs under PATH, and the page that shows them. It writes nothing, so a sweep may go on there."""

    def __init__(self, path: Path, baseline: Index | None = None, baseline_path: Path | None = None) -> None:
        if not path.exists():
            raise BenchError(f"{path}: no such file or folder")
        self.root = path if path.is_dir() else path.parent
        self._baseline, self._baseline_path = baseline, baseline_path
        self._lock = threading.RLock()
        self._tellers: dict[Path, Teller] = {}
        self._index: Index | None = None
        self._playing: list[Run] = []
        self.entries: dict[str, Entry] = {}
        """By anchor, in the page's order."""
        if not path.is_dir() and path.name not in (AUDIT, INDEX, SCORE, REPORT):
            raise BenchError(f"{path} is a file: name the folder of a run, a sweep or a ladder")
        self._look()
        if self._index is None and not self.entries:
            raise BenchError(f"{self.root} holds no run ({AUDIT}), and no sweep or ladder ({INDEX})")
        if baseline and (self._index is None or self._index.ladder):
            raise BenchError("--baseline goes with a sweep of `bench run`")

    def _look(self) -> None:
        if not ((self.root / INDEX).is_file() and is_inside(self.root / INDEX, self.root)):
            self.entries = {f"run/{quote(os.fsencode(each.run.dir))}": each for each in self._loose()}
            return
        index = self._index = read_index(self.root / INDEX)
        labels, names = labels_of(index, self._baseline), {target.id: target.name for target in index.targets}
        filed = {anchor(run): run for run in in_order(index)}
        playing = {
            anchor(run): run for run in self._unfiled(index) if run.target in names and run.agent in labels
        }
        self._playing = [run for run in playing.values() if run.dir.startswith(PLAYING)]
        self.entries = {
            key: Entry(run, names[run.target], labels[run.agent], key not in playing)
            for key, run in (filed | playing).items()
        }

    def _unfiled(self, index: Index) -> Iterator[Run]:
        """The runs that are being played, and those that ended after the index was written."""
        known = {run.dir for run in index.runs + index.failures}
        patterns = (f"{PLAYING}/*", f"{FAILURES_DIR}/*/*/*", f"{RUNS_DIR}/*/*/*")
        for folder in (each.parent for pattern in patterns for each in self.root.glob(f"{pattern}/{RECORD}")):
            home = folder.relative_to(self.root).as_posix()
            if home not in known and is_inside(folder / RECORD, self.root):
                with suppress(OSError, msgspec.DecodeError):
                    run = read_record(folder)
                    if home.startswith(PLAYING) or run.dir == home:
                        yield replace(run, dir=run.dir or f"{home}/{RUN_DIR}")

    def _loose(self) -> Iterator[Entry]:
        found = 0
        for walked, (folder, folders, files) in enumerate(os.walk(self.root)):
            folders[:] = [] if AUDIT in files else sorted(folders)
            if found == MOST_LOOSE_RUNS or walked == MOST_FOLDERS:
                return
            if AUDIT in files and is_inside(audit := Path(folder, AUDIT), self.root):
                start, score = RunStart(scenario=audit.resolve().parent.name), None
                with suppress(BenchError, OSError):
                    start = read_start(audit)
                with suppress(OSError, msgspec.DecodeError, UnicodeError):
                    if is_inside(Path(folder, SCORE), self.root):
                        score = msgspec.json.decode(Path(folder, SCORE).read_bytes())
                home, name = Path(folder).relative_to(self.root).as_posix(), short_name(start.scenario)
                run = Run(target=quote(name), agent=quote(start.agent, ""), seed=start.seed or 0, dir=home)
                agents = " vs ".join(seat.agent for seat in start.by_seat())
                found += 1
                yield Entry(_scored(run, score), name, displayable(agents), False)

    def page(self) -> bytes:
        with self._lock:
            self._look()
            records = [*self._headings()]
            if (index := self._index) is None:
                title, only = as_utf8(self.root.resolve().name), len(self.entries) == 1
                return b"".join(
                    fill("runs.html.j2", MODULES, title=title, runs=self.entries, records=records, only=only)
                )
            served = Served(MODULES, records, self._playing)
        return b"".join(render(index, self.root, self._baseline, ladders(index), self._baseline_path, served))

    def _headings(self) -> Iterator[Markup]:
        for key, (run, target, agent, _) in self.entries.items():
            yield record_line(key, f"{run.target}/{run.seed}", heading(run, target, agent))

    def audit(self, key: str) -> Path:
        """A run's audit. Raises `LookupError` for a run that is not there, or lies outside PATH."""
        with self._lock:
            if key not in self.entries or not (self.root / self.entries[key].run.dir).is_dir():
                self._look()
            audit = self.root / self.entries[key].run.dir / AUDIT
        if not is_inside(audit, self.root):
            raise LookupError(key)
        return audit

    def _teller(self, key: str) -> Teller:
        audit = self.audit(key)
        teller = self._tellers[audit] = self._tellers.pop(audit) if audit in self._tellers else Teller(audit)
        while len(self._tellers) > MOST_TELLERS:
            del self._tellers[next(iter(self._tellers))]
        teller.read_on()
        return teller

    def record(self, key: str) -> Json:
        with self._lock:
            teller = self._teller(key)
            run, target, agent, is_filed = self.entries[key]
            run = run if is_filed else _scored(run, teller.score)
            stored = stored_story(self.root / run.dir, self.root)
            story = fuller(teller.story(stored.chart), stored)
            record = heading(run, target, agent) | details(run, story, self.root, TRANSCRIPT_CHARS)
            start, is_over = teller.start, is_filed or teller.score is not None
        holder = self.root / LOCK if run.dir.startswith(PLAYING) else self.root / run.dir / AUDIT
        # A referee that has yet to lock its audit must not find it locked.
        record["live"] = not is_over and (start is not None or holder.name == LOCK) and _is_held(holder)
        record["over"], record["agents"] = (
            is_over,
            [displayable(e.agent) for e in start.by_seat()] if start else [],
        )
        if record["live"]:
            record["verdict"], record["notes"] = ("live", "playing now"), []
        elif not (is_over or story.flaw):
            record["notes"].append(f"This run was cut short at tick {story.ticks:,}, and has no ending.")
        if start and start.parent:
            parent = f"Up to tick {start.parent.tick:,} these are the acts of {start.parent.run}."
            record["notes"].append(displayable(parent))
        return record

    def given(self, key: str, seat: int, tick: int) -> Json:
        with self._lock:
            return self._teller(key).given(seat, tick)


def _is_held(path: Path) -> bool:
    """Whether a referee or a sweep has locked the file, as each does for as long as it lives."""
    with suppress(OSError), path.open("rb") as file:
        return not lock(file, wait=False)
    return False


def _scored(run: Run, score: Json | None) -> Run:
    """The run with a `score.json`, as far as that can be read."""
    with suppress(*DAMAGE):
        return run if score is None else with_score(run, score)
    return run

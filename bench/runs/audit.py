"""The audit: one JSON event a line, flushed as written, from which a run is replayed and its rail painted."""

import threading
import time
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from bench.support.budget import Budget
from bench.support.errors import BenchError
from bench.support.journal import Journal
from bench.support.masking import masked
from components.constants import MOST_SEATS
from engine.protocol.report import Json

FORMAT = 2
MAX_SEED = 2**64 - 1
MAX_EVENT_BYTES = 128 << 20
"""Room for the longest line that the game may write, and for the view made of it."""
# Requests that cost no turn are audited within an allowance, so that a flood cannot fill the disk.
FREE_AUDIT_BYTES = 16 << 20
FREE_AUDIT_BYTES_PER_TURN = 128 << 10
# These replay the run, so they stay exact. They hold no key, since a request is masked as it comes in.
VERBATIM_EVENTS = ("channel_out", "channel_in", "agent_request", "agent_reply")
# JSON may hold these raw, but many line readers split on them.
LINE_BREAKS = {char.encode(): b"\\u%04x" % ord(char) for char in "\x85\u2028\u2029"}

ViewKind = Literal["full", "brief", "pixels"]

_encode_lines = msgspec.json.Encoder().encode_lines
_decode_event = msgspec.json.Decoder(Json).decode


class Audit(Journal):
    """Appends events to the file and shows each to one listener."""

    def __init__(self, path: Path, listener: Callable[[Json], None], resumed: bool = False) -> None:
        """A resumed audit writes nothing until `go_on`: it holds the steps that are being replayed."""
        super().__init__(path, "ab" if resumed else "wb")
        self.lock = threading.RLock()
        """Each seat writes from a thread of its own. Whoever holds this keeps their events together."""
        self._silent = resumed
        self._listener = listener
        self._started = time.monotonic()

    @property
    def elapsed_s(self) -> float:
        return time.monotonic() - self._started

    def go_on(self, events_kept: int, elapsed_s: float) -> None:
        """Drops what a kill left after this many events, and lets the next one follow them."""
        with self.path.open("rb") as file:
            for line in islice(filter(bytes.strip, file), events_kept):
                kept_bytes, is_closed = file.tell(), line.endswith(b"\n")
        self._file.truncate(kept_bytes)
        if not is_closed:
            self.append(b"\n")
        self._silent, self._started = False, time.monotonic() - elapsed_s

    def write(self, event: str, **fields: object) -> None:
        self.write_each(event, (fields,))

    def write_each(self, event: str, each: Iterable[Json], tag: Json | None = None) -> int:
        """Writes one event for each set of fields, with `tag` before them. Returns how many bytes."""
        if self._silent:
            return 0
        with self.lock:
            head = {"t": round(self.elapsed_s, 3), "event": event, **(tag or {})}
            records = [head | fields for fields in each]
            if event not in VERBATIM_EVENTS:
                records = masked(records)
            data = _encode_lines(records)
            if not data.isascii():
                for raw, escaped in LINE_BREAKS.items():
                    data = data.replace(raw, escaped)
            self.append(data)
            for record in records:
                self._listener(record)
        return len(data)

    def note(self, text: str) -> None:
        self.write("note", text=as_utf8(text))


class SeatAudit:
    """Writes one seat's events. In a match, each says whose it is."""

    def __init__(self, audit: Audit, tag: Json) -> None:
        self.bytes_written = 0
        self._audit, self._tag = audit, tag

    def write(self, event: str, **fields: object) -> None:
        self.write_each(event, (fields,))

    def write_each(self, event: str, each: Iterable[Json]) -> None:
        self.bytes_written += self._audit.write_each(event, each, self._tag)

    def note(self, text: str) -> None:
        self.write("note", text=as_utf8(text))


def as_utf8(text: str) -> str:
    """Replaces the undecodable bytes of an argument or a path, which JSON cannot carry."""
    return text.encode(errors="replace").decode()


def read_events(path: Path) -> Iterator[Json]:
    """Streams an audit. A last line that was cut off is skipped; any other damage is an error."""
    return (placed[0] for placed in read_placed(path))


def read_placed(path: Path, offset: int = 0, lines_before: int = 0) -> Iterator[tuple[Json, int, int, int]]:
    """Streams the events from a byte on, each with where it begins, where it ends and its line's number."""
    with path.open("rb") as file:
        end = file.seek(offset)
        for number, data in enumerate(
            iter(lambda: file.readline(MAX_EVENT_BYTES + 1), b""), lines_before + 1
        ):
            offset, end = end, end + len(data)
            if len(data) > MAX_EVENT_BYTES:
                raise BenchError(
                    f"{path}:{number}: an audit's line may be at most {MAX_EVENT_BYTES >> 20} MiB"
                )
            line = data.removeprefix(BOM_UTF8).decode(errors="replace")
            if not line.strip():
                continue
            try:
                event = _decode_event(line)
            except (msgspec.DecodeError, RecursionError) as error:
                if not line.endswith("\n"):
                    return
                raise BenchError(f"{path}:{number}: not an audit event ({error})") from None
            if not isinstance(event.get("event"), str):
                raise BenchError(f'{path}:{number}: not an audit event (it has no "event")')
            yield event, offset, end, number


class Copies(msgspec.Struct, frozen=True):
    """Where the run directory keeps the content that is not installed."""

    scenario: str | None = None
    mods: tuple[str, ...] = ()


class TaskPlayed(msgspec.Struct, frozen=True):
    name: str
    difficulty: str
    version: int


class SeatStart(msgspec.Struct, frozen=True, omit_defaults=True):
    agent: str
    budget: Budget
    view: ViewKind = "full"


class Parent(msgspec.Struct, frozen=True):
    """The run whose acts a branch began with, and the tick at which its own agent sat down."""

    run: str
    tick: int


class RunStart(msgspec.Struct, frozen=True, kw_only=True):
    """The fields of the first event."""

    scenario: str
    agent: str = ""
    goal: str | None = None
    seed: int | None = None
    budget: Budget = Budget()
    run_dir: str = ""
    format: int = FORMAT
    version: str | None = None
    rules: str | None = None
    """The rules digest. Format 1 has none."""
    content_hash: str | None = None
    content: Copies = Copies()
    session: str | None = None
    world_seed: int | None = None
    """Both only for New Game."""
    task: TaskPlayed | None = None
    """Only for a seeded task, as is `overrides`: which of its goal and budgets were not the task's own."""
    overrides: tuple[str, ...] = ()
    past_outcome: bool = False
    """Only for the replay of an audit of format 1, whose steps ran on past an outcome."""
    seats: Annotated[tuple[SeatStart, ...], msgspec.Meta(max_length=MOST_SEATS)] = ()
    """Only for a match."""
    view: ViewKind = "full"
    parent: Parent | None = None

    def by_seat(self) -> "list[RunStart]":
        """The start as each seat has it."""
        return [msgspec.structs.replace(self, **msgspec.structs.asdict(seat)) for seat in self.seats] or [
            self
        ]

    def last_tick_after(self, tick: int) -> int:
        """How far an act that begins at this tick may run. One that a branch inherits stops at the fork."""
        is_inherited = self.parent is not None and tick < self.parent.tick
        return self.parent.tick if self.parent and is_inherited else self.budget.ticks

    @property
    def release(self) -> str:
        """What can replay this run exactly."""
        return f"Voidhelm {self.version or 'of an unknown version'}" + (
            f" with rules {self.rules}" if self.rules else ""
        )


def read_start(path: Path) -> RunStart:
    first = next(read_events(path), None)
    if first is None or first["event"] != "run_start":
        raise BenchError(f"{path} is not an audit: it does not begin with run_start")
    try:
        start = msgspec.convert(first, RunStart)
    except msgspec.ValidationError as error:
        raise BenchError(f"{path}: run_start is damaged ({error})") from None
    if "\0" in start.scenario:
        raise BenchError(f"{path}: run_start is damaged (its scenario holds a NUL)")
    if len(start.seats) == 1:
        raise BenchError(f"{path}: run_start is damaged (a match has more seats than one)")
    if start.format > FORMAT:
        raise BenchError(f"{path} is in audit format {start.format}; this version reads up to {FORMAT}")
    return start

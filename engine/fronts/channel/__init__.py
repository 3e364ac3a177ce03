"""The process channel: JSON lines in on stdin, errors and snapshots or reports out on stdout."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from queue import Queue
from threading import Thread
from typing import TYPE_CHECKING, BinaryIO

import msgspec

from components.constants import MOST_SEATS
from components.orders import Receipt
from components.run import TICK_S
from components.seat import Tally
from engine.core.errors import InputError, UserError
from engine.core.exchange import Exchange
from engine.core.game import CoreGame
from engine.core.screen_controller import Answer
from engine.core.snapshot import snapshot
from engine.core.snapshot.units import Record
from engine.fronts.channel.lines import MOST_LINE_BYTES, Line, parse_line
from engine.fronts.pipes import Reader, read_lines
from engine.perception.happenings import note_happenings
from engine.perception.until import Watch
from engine.protocol.report import Ask
from systems.seats import seats

if TYPE_CHECKING:
    from engine.render.stills import Stills

MOST_TICKS_AHEAD = 10_000_000
MOST_WAITING_BYTES = 32 << 20
MOST_LINES_A_FRAME = 10_000


def write_error(output: BinaryIO, message: str, line: int) -> None:
    output.write(_error_line(message, line))
    output.flush()


def _error_line(message: str, line: int) -> bytes:
    # A path that is not UTF-8 reaches a message as lone surrogates, which JSON cannot hold.
    message = message.encode(errors="backslashreplace").decode()
    return msgspec.json.encode({"schema": 1, "error": message, "line": line}) + b"\n"


def _numbered_lines(source: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Blank lines are counted and skipped."""
    for number, text in enumerate(read_lines(source, MOST_LINE_BYTES), 1):
        if text.strip() or len(text) > MOST_LINE_BYTES:
            yield number, text


def _room(line: Line) -> int:
    """Whose allowance a waiting line takes from. The seats that cannot exist share one."""
    return min(line.seat or 0, MOST_SEATS)


class Channel:
    def __init__(
        self,
        game: CoreGame,
        output: BinaryIO,
        *,
        lean: bool,
        after_tick: Callable[[CoreGame], None] | None = None,
        after_step: Callable[[], None] | None = None,
        stop_at_outcome: bool = False,
    ) -> None:
        """With `stop_at_outcome`, a step ends at the tick in which any seat gets a Victory or Defeat."""
        self._stop_at_outcome, self._after_step = stop_at_outcome, after_step
        self._game, self._output, self._lean, self._after_tick = game, output, lean, after_tick
        self._queued: dict[int, list[Line]] = {}
        self._reader = Reader(output)
        self._waiting_bytes = Counter[int]()
        """By seat, so that none can crowd out another's lines."""
        self._horizon = 0
        self._stills: dict[int, Stills] = {}
        self._applied: list[Record] = []
        self._exchanges: dict[int, Exchange] = defaultdict(Exchange)
        """By seat, as are the watches."""
        self._watches: dict[int, Watch] = {}
        self._viewed: set[int] = set()
        """The seats whose views have been asked for. Only theirs need events."""

    def serve_steps(self, source: BinaryIO) -> None:
        """The world moves only for a bare tick. Returns at the end of input, or after an Exit button."""
        for number, text in _numbered_lines(source):
            line = self._accept(number, text, stepped=True)
            if line is not None and line.is_bare:
                if line.tick is not None:
                    self._run_step()
                    if self._after_step:
                        self._after_step()
                self._write(self._report(line.ask, line.tick) if line.ask else self._snapshot("step"))
                if self._game.exiting:
                    return

    def serve_freely(self, source: BinaryIO) -> None:
        """The world runs at its own pace, past the end of input, until a closed output raises."""
        arrived: Queue[tuple[int, bytes]] = Queue(MOST_LINES_A_FRAME)

        def read() -> None:
            for each in _numbered_lines(source):
                arrived.put(each)

        Thread(target=read, daemon=True).start()
        due = time.monotonic()
        while not self._game.exiting:
            self._reader.check(max(due - time.monotonic(), 0.0))
            due = max(due + TICK_S, time.monotonic())
            for _ in range(arrived.qsize()):
                if (line := self._accept(*arrived.get(), stepped=False)) and line.ask:
                    self._write(self._report(line.ask))
            if self._run_tick():
                self._write(self._snapshot("applied"))

    def _accept(self, number: int, text: bytes, *, stepped: bool) -> Line | None:
        now = self._game.tick
        try:
            line = parse_line(number, text)
            if line.ask:
                for seat in line.ask.seats:
                    self._game.seat(seat)
                self._viewed.update(line.ask.seats)
                if line.ask.picture is not None:
                    self._open_stills(self._game.seat(line.ask.picture).number)
                if line.tick is None:
                    return line
            if line.until:
                if not stepped:
                    raise InputError("until ends a step, so it needs --channel step")
                self._viewed.add(self._game.seat(line.seat or 0).number)
            if stepped and (line.tick is None or line.tick <= now):
                raise InputError(f"tick is required, and must be greater than the current tick, {now}")
            tick = max(line.tick or 0, now + 1)
            if tick > now + MOST_TICKS_AHEAD:
                raise InputError(f"tick may be at most {MOST_TICKS_AHEAD} ahead of the current tick, {now}")
            waiting_bytes = self._waiting_bytes[_room(line)] + line.size_bytes
            if not line.is_bare and waiting_bytes > MOST_WAITING_BYTES:
                raise InputError(f"at most {MOST_WAITING_BYTES >> 20} MiB of lines may wait for their tick")
        except InputError as error:
            write_error(self._output, str(error), number)
            return None
        line.late = line.tick is not None and line.tick <= now
        self._horizon = max(self._horizon, tick)
        if not line.is_bare:
            self._queued.setdefault(tick, []).append(line)
            self._waiting_bytes[_room(line)] = waiting_bytes
        return line

    def _open_stills(self, seat: int) -> None:
        from engine.render.stills import Stills

        if seat not in self._stills:
            try:
                self._stills[seat] = Stills(seat)
            except UserError as error:
                raise InputError(str(error)) from None

    def _run_step(self) -> None:
        game = self._game
        while game.tick < self._horizon and not game.exiting:
            self._reader.check()
            self._run_tick()
            if (self._watches and self._meets_until()) or (self._stop_at_outcome and self._has_new_outcome()):
                self._queued, self._waiting_bytes, self._horizon = {}, Counter(), game.tick

    def _meets_until(self) -> bool:
        game, is_met = self._game, False
        for number, watch in [*self._watches.items()]:
            if number in game.sim.seat_numbers and (met := watch.met(game.seat(number))):
                self._exchanges[number].until, is_met = met, True
                del self._watches[number]
        return is_met

    def _has_new_outcome(self) -> bool:
        tick = self._game.tick
        return any(tally.outcome_tick == tick for _, tally in self._game.sim.query(Tally))

    def _run_tick(self) -> bool:
        """True if the tick consumed a line."""
        tick = self._game.tick + 1
        lines = []
        for line in self._queued.pop(tick, ()):
            self._waiting_bytes[_room(line)] -= line.size_bytes
            if line.until is None:
                lines.append(line)
            elif (seat := line.seat or 0) in self._game.sim.seat_numbers:
                self._watches[seat] = Watch(line.until, self._game.seat(seat), self._exchanges[seat])
        for line, reply in zip(lines, self._game.step([each.sent for each in lines]), strict=True):
            if (seat := line.seat or 0) < MOST_SEATS:
                self._exchanges[seat].take(line.sent.sent, reply)
            if isinstance(reply, InputError):
                # The snapshot that follows flushes it.
                self._output.write(_error_line(str(reply), line.number))
                continue
            echo: Record = {"line": line.number, "input": line.echo[0], "phase": line.echo[1], "tick": tick}
            if isinstance(reply, Answer):
                echo = {"line": line.number, "tick": tick, "command": reply.command, "class": reply.kind}
                echo |= {"state": reply.state, "detail": reply.detail, "rows": reply.rows}
            elif isinstance(reply, Receipt):
                echo = {"line": line.number, "tick": tick, "order": reply}
            if line.seat is not None:
                echo["seat"] = line.seat
            self._applied.append(echo | {"late": True} if line.late else echo)
        if (sim := self._game.sim).events:
            for seat in self._viewed.intersection(sim.seat_numbers):
                note_happenings(self._game.seat(seat), self._exchanges[seat].happenings)
        if self._after_tick:
            self._after_tick(self._game)
        return bool(lines)

    def _snapshot(self, reason: str) -> bytes:
        for exchange in self._exchanges.values():
            exchange.forget_answers(self._game.tick)
        self._watches.clear()
        return snapshot(self._game, lean=self._lean, reason=reason, applied=self._applied)

    def _report(self, ask: Ask, for_tick: int | None = None) -> bytes:
        """A seat's answers wait for the next report that has its view."""
        from engine.fronts.channel.reports import encode_report

        if ask.decided:
            now = self._game.tick
            decided = {seat.number for seat in seats(self._game.sim) if seat.one(Tally).outcome_tick == now}
            decided.update(seat for seat, exchange in self._exchanges.items() if exchange.until)
            due = ask.seats if (for_tick or now) <= now else []
            ask = msgspec.structs.replace(ask, seats=sorted(decided.union(due)))
        picture = b"" if ask.picture is None else self._stills[ask.picture].take(self._game)
        text = encode_report(
            self._game, ask, self._exchanges, lean=self._lean, applied=self._applied, picture=picture
        )
        for seat in ask.seats:
            self._exchanges[seat].forget_answers(self._game.tick)
            self._watches.pop(seat, None)
        return text

    def _write(self, text: bytes) -> None:
        self._output.write(text + b"\n")
        self._output.flush()
        self._applied = []

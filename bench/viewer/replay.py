"""One run, replayed so that any tick of it is quick to reach. It needs no OpenGL."""

import io
import pickle
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

from isal import isal_zlib

from bench.film.playback import Inputs, start_game
from bench.runs.audit import read_placed, read_start
from bench.runs.ledger import DAMAGE
from bench.support.errors import BenchError
from content.catalog import Catalog
from engine.core.errors import InputError, UserError
from engine.core.game import CoreGame
from engine.core.packed import Packed
from engine.core.preferences import Preferences
from engine.protocol.filming import SPECTATOR
from engine.protocol.release import VERSION, rules_digest
from engine.render.art.hulls import HullArt
from engine.render.depict.heavens import Skies
from engine.render.depict.rocks import Rocks
from engine.render.onlooker import Onlooker
from engine.render.scene import Model
from systems.sensing.coverage import under_fog

CHECKPOINT_EVERY_S = 0.05
"""Of the CPU time that replaying takes, which is what a seek has to spend again."""
MOST_CHECKPOINT_BYTES = 150_000_000
CHECK_EVERY_TICKS = 60
SHARED = (Catalog, HullArt, Model, Rocks, Skies)
"""What never changes, or holds only what is costly to draw: every checkpoint refers to the same one."""
FAULTS = (BenchError, UserError, InputError, OSError, *DAMAGE)


class Checkpoint(NamedTuple):
    tick: int
    game: bytes
    onlookers: dict[int | None, bytes]


@dataclass
class Playhead:
    """A game at some tick of the run, with the history that one picture of it needs."""

    game: CoreGame
    onlooker: Onlooker
    seat: int | None
    """None for the truth."""
    is_over: bool = False


class SeekableReplay:
    """Plays the run ahead once, checks it against the audit, and leaves checkpoints to seek from."""

    def __init__(self, audit: Path) -> None:
        """Raises one of `FAULTS` if the run's game cannot be started."""
        self._audit, self._start = audit, read_start(audit)
        self._same_rules = (self._start.version, self._start.rules) == (VERSION, rules_digest())
        game = self._game = start_game(audit)
        # What a run changes in its settings must not reach the next run.
        game.preferences = Preferences()
        self._onlookers: dict[int | None, Onlooker] = {n: Onlooker(n) for n in game.sim.seat_numbers}
        if game.sim.shared or under_fog(game.sim):
            truth = self._onlookers[None] = Onlooker(0, camera=SPECTATOR if game.sim.shared else "chase")
            truth.builder.spectating = True
        self._inputs = Inputs()
        self._offset = self._lines = self._checked_tick = 0
        self._shared: dict[int, object] = {}
        self._checkpoints: list[Checkpoint] = []
        self._checkpoint_bytes, self._every_s, self._since_s = 0, CHECKPOINT_EVERY_S, 0.0
        self._playing_ahead = self._play()
        self.flaw: str | None = None
        """Why nothing after `reached` can be shown."""
        self._keep()

    @property
    def reached(self) -> int:
        """The last tick that can be shown so far. Under other rules, only what has been checked."""
        return self._game.tick if self._same_rules and not self.flaw else self._checked_tick

    def play_ahead(self, for_s: float, until_tick: float = float("inf")) -> bool:
        """Goes on for about this much CPU time. False if there is nothing more to play for now."""
        began = last = process_time()
        while self.flaw is None and last - began < for_s and self.reached < until_tick:
            try:
                if not next(self._playing_ahead):
                    return False
            except FAULTS as error:
                self.flaw = self._explained(error)
            self._since_s += process_time() - last
            # The first picture waits for tick 1, and not for the hulls that it does not show.
            if self._since_s > self._every_s and self._game.tick > 1:
                for onlooker in self._onlookers.values():
                    onlooker.builder.prepare(self._game.sim)
                self._keep()
            last = process_time()
        return self.flaw is None

    def _explained(self, fault: Exception) -> str:
        if self._same_rules:
            return f"This run is damaged, so it cannot be drawn: {fault}."
        return f"This run was played by {self._start.release}. These rules cannot draw it: {fault}."

    def _play(self) -> Iterator[bool]:
        """Yields True after each tick, and False whenever it is at the audit's present end."""
        game, inputs = self._game, self._inputs
        while True:
            for event, _, end, line in read_placed(self._audit, self._offset, self._lines):
                self._offset, self._lines = end, line
                inputs.take(event)
                while game.tick < inputs.last_tick:
                    game.step(inputs.by_tick.get(game.tick + 1, ()))
                    for onlooker in self._onlookers.values():
                        onlooker.advance(game)
                    if game.tick == inputs.last_tick and (
                        game.tick == 1 or game.tick - self._checked_tick >= CHECK_EVERY_TICKS
                    ):
                        self._check()
                    yield True
            if game.tick > self._checked_tick:
                self._check()
            yield False

    def _check(self) -> None:
        if self._game.state_hash != self._inputs.state_hash:
            raise BenchError(f"the state differs at tick {self._game.tick:,}")
        self._checked_tick = self._game.tick

    def _keep(self) -> None:
        onlookers = {seat: self._frozen(onlooker) for seat, onlooker in self._onlookers.items()}
        self._checkpoints.append(Checkpoint(self._game.tick, self._frozen(Packed.of(self._game)), onlookers))
        self._checkpoint_bytes += _size(self._checkpoints[-1])
        self._since_s = 0.0
        if self._checkpoint_bytes > MOST_CHECKPOINT_BYTES:
            del self._checkpoints[1::2]
            self._checkpoint_bytes, self._every_s = sum(map(_size, self._checkpoints)), 2 * self._every_s

    def head_at(self, tick: int, seat: int | None, head: Playhead | None = None) -> Playhead:
        """A head at a tick that has been `reached`: the one given, if it is on the way, or else a new one."""
        # A new head takes at least one step, which brings back that tick's events.
        kept = self._checkpoints[bisect_right(self._checkpoints, tick - 1, key=lambda each: each.tick) - 1]
        if head is None or head.seat != seat or head.is_over or not kept.tick <= head.game.tick <= tick:
            game: CoreGame = self._thawed(kept.game).unpack()
            # With no fog and no other seat, the truth has the same history as the seat.
            onlooker: Onlooker = self._thawed(kept.onlookers.get(seat) or kept.onlookers[0])
            onlooker.builder.spectating = seat is None
            onlooker.follow_copy(game)
            head = Playhead(game, onlooker, seat)
        while head.game.tick < tick:
            head.game.step(self._inputs.by_tick.get(head.game.tick + 1, ()))
            head.onlooker.advance(head.game)
        return head

    def head_after(self, last_tick: int, frames: int, seat: int | None, head: Playhead | None) -> Playhead:
        """A head in the aftermath of a run, where the world stands still and effects play out."""
        if not (head and head.is_over and head.seat == seat and head.game.tick <= last_tick + frames):
            head = self.head_at(last_tick, seat, head)
        while head.game.tick < last_tick + frames:
            head.is_over = True
            head.game.stand_still()
            head.onlooker.advance(head.game, over=True)
        return head

    def _frozen(self, value: object) -> bytes:
        data = io.BytesIO()
        _Freezer(data, self._shared).dump(value)
        return isal_zlib.compress(data.getvalue(), 1)

    def _thawed(self, data: bytes) -> Any:
        return _Thawer(io.BytesIO(isal_zlib.decompress(data)), self._shared).load()


def _size(checkpoint: Checkpoint) -> int:
    return len(checkpoint.game) + sum(map(len, checkpoint.onlookers.values()))


class _Freezer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, shared: dict[int, object]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._shared = shared

    def persistent_id(self, value: object) -> int | None:
        if type(value) not in SHARED:
            return None
        self._shared[id(value)] = value
        return id(value)


class _Thawer(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, shared: dict[int, object]) -> None:
        super().__init__(file)
        self._shared = shared

    def persistent_load(self, key: int) -> object:
        return self._shared[key]

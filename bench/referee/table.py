"""Keeps the seats in step: the world moves only while every seat in play has an act in flight."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

from bench.referee.place import Place
from bench.referee.stage import Stage
from bench.support.interrupts import Interrupted, Interrupts
from engine.protocol.report import Json

HEED_SIGNALS_EVERY_S = 0.2


class Table:
    """Each seat plays on a thread of its own, and whichever acts last runs the world for all.

    A step is made of the acts in flight, in the order of the seats, so it cannot depend on who came first.
    """

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.interrupts = [stage.interrupts]
        """By seat."""
        self._in_play = set(stage.places)
        self._halted = False
        self._changed = threading.Condition()
        self._undo = ExitStack()

    def __enter__(self) -> Self:
        if self._is_shared:
            follow = self._undo.enter_context
            self.interrupts = [follow(Interrupts(self.stage.interrupts)) for _ in self.stage.places]
        return self

    def __exit__(self, *exception: object) -> None:
        self._undo.close()

    @property
    def _is_shared(self) -> bool:
        return len(self.stage.places) > 1

    def seat_all(self, sit: Callable[[int], None]) -> None:
        """Calls `sit` with the number of each seat, all at once, and waits for them."""
        if not self._is_shared:
            sit(0)
            return
        from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

        with ThreadPoolExecutor(len(self.stage.places)) as threads:
            sittings = [threads.submit(sit, place.number) for place in self.stage.places]
            # Only this thread runs signal handlers, and a signal that goes to another does not wake it.
            while (so_far := wait(sittings, HEED_SIGNALS_EVERY_S, FIRST_EXCEPTION)).not_done:
                if any(sitting.exception() for sitting in so_far.done):
                    with self._changed:
                        self._halt()
                    break
        for sitting in sittings:
            sitting.result()

    def play(self, place: Place, lines: list[Json], audited: bool = False) -> None:
        """Returns when this act has ended, or can no longer be audited.

        Raises `Interrupted` if another seat has left the match unfinished, and what the game raises.
        """
        with self._changed:
            if not (audited and place.is_acting):
                place.begin(lines, audited)
            while place.is_acting and self.stage.audit.failure is None:
                if self._halted:
                    raise Interrupted("interrupted")
                if all(each.is_acting for each in self._in_play):
                    self._advance()
                else:
                    self._changed.wait()

    def picture(self, place: Place) -> bytes:
        """`Stage.picture`, between two steps."""
        with self._changed:
            return self.stage.picture(place)

    def leave(self, place: Place, halting: bool = False) -> None:
        """Takes a seat out of play. With `halting` the others stop too, to be resumed with it."""
        with self._changed:
            self._in_play.discard(place)
            if halting:
                self._halt()
            if not self._in_play:
                self.stage.game.hang_up()
            self._changed.notify_all()

    def _advance(self) -> None:
        try:
            self.stage.advance()
        except BaseException:
            self._halted = True
            raise
        finally:
            self._changed.notify_all()

    def _halt(self) -> None:
        self._halted = True
        if self._is_shared:
            for place in self._in_play:
                self.interrupts[place.number].interrupt()
        self._changed.notify_all()

"""Turns Ctrl-C and termination signals into an exception raised only where a run can stop whole."""

import os
import signal
import threading
from contextlib import ExitStack, suppress
from types import FrameType
from typing import Self

SIGNALLED = 128
"""A shell adds the number of the signal to this."""


class Interrupted(Exception):
    """The user or the system asked the bench to stop."""


class Interrupts:
    """Defers signals to where a run can stop.

    While entered, a signal only makes `fd` readable. Whoever waits includes it, and then calls `check`.
    """

    def __init__(self, leader: "Interrupts | None" = None) -> None:
        """One with a `leader` is for another thread, and hears whatever the leader hears."""
        self.first: signal.Signals | None = None
        self._leader = leader
        self._followers: list[Interrupts] = []
        self._pending = False
        self._undo = ExitStack()

    def __enter__(self) -> Self:
        self.fd, self._wake_fd = os.pipe()
        for fd in (self.fd, self._wake_fd):
            os.set_blocking(fd, False)
            self._undo.callback(os.close, fd)
        if (leader := self._leader) is not None:
            leader._followers.append(self)
            self._undo.callback(leader._followers.remove, self)
            if leader.first:
                self.interrupt()
        elif threading.current_thread() is threading.main_thread():
            self._undo.callback(
                signal.set_wakeup_fd, signal.set_wakeup_fd(self._wake_fd, warn_on_full_buffer=False)
            )
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
                if not under_nohup:
                    self._undo.callback(signal.signal, number, signal.signal(number, self._note))
        return self

    def __exit__(self, *exception: object) -> None:
        self._undo.close()

    def check(self) -> None:
        """Raises `Interrupted`, once for each signal."""
        with suppress(BlockingIOError):
            os.read(self.fd, 4096)
        if self._pending:
            self._pending = False
            raise Interrupted("interrupted")

    def interrupt(self) -> None:
        """Makes the next `check` raise, here and in every follower. Any thread may call it."""
        self._pending = True
        with suppress(BlockingIOError):
            os.write(self._wake_fd, b"\0")
        for follower in self._followers:
            follower.interrupt()

    def exit_status(self, otherwise: int) -> int:
        """The status that a shell reports for death by the signal, or `otherwise` if there was none."""
        return otherwise if self.first is None else SIGNALLED + self.first

    def _note(self, number: int, _frame: FrameType | None) -> None:
        self.first = self.first or signal.Signals(number)
        self.interrupt()

"""The window on a copy of a refereed game: inputs go to the referee, and come back with their ticks."""

import time
from typing import Any, Protocol

from components.controls import Pause
from engine.audio.soundscape import Soundscape
from engine.core.game import CoreGame
from engine.core.inputs import Aim, Input, Key, Text
from engine.core.screen_controller import OPENS_SHELL, in_flight
from engine.fronts.window.flight import QUIT, Flight
from engine.protocol.recording import AFTERMATH_FRAMES

LEAST_ACT_TICKS = 3
"""Each act is audited with a view, so shorter ones would cost more disk than they save in lag."""
UNREMARKED_WAIT_S = 0.4
ESCAPE = Key("Escape")
READY = "Press a key or click to begin"
WAITING = "Waiting for another seat"
OVER = "The run is over"
HINTS = {
    Pause.UNPAUSED: "Esc frees the mouse",
    Pause.PAUSED: "Time runs on: Esc goes back, Q gives up",
}


class Link(Protocol):
    """The way to the real game. No method may block."""

    @property
    def ticks_in_hand(self) -> int:
        """How far the real game is known to be ahead of the copy."""

    @property
    def is_busy(self) -> bool:
        """An act is in flight."""

    @property
    def is_over(self) -> bool: ...

    def poll(self) -> None:
        """Brings the three above up to date."""

    def act(self, inputs: list[Input], ticks: int) -> None: ...

    def step(self) -> None:
        """Runs one of the ticks in hand in the copy."""


def _opens_shell(sent: Input) -> bool:
    return isinstance(sent, Text) and OPENS_SHELL in sent.text


class LinkedFlight(Flight):
    def __init__(
        self,
        link: Link,
        game: CoreGame,
        seat: int,
        window: Any,
        graphics: str | None,
        soundscape: Soundscape | None,
    ) -> None:
        super().__init__(game, seat, window, graphics, soundscape)
        self._link, self._notice = link, READY
        self._unsent: list[Input] = []
        self._moved_at_s = 0.0
        """When the world last ran a tick that was due."""
        self._is_behind = False
        self._sent: list[tuple[int, Input]] = []
        """Those that the copy has yet to play, with their ticks."""
        self._aftermath_ticks = 0

    @property
    def _on_the_way(self) -> list[Input]:
        return [each for _, each in self._sent] + self._unsent

    @property
    def _has_escaped(self) -> bool:
        """Whether the menu is open, or will be: during a wait, the game hears of an Escape much later."""
        is_toggled = self._on_the_way.count(ESCAPE) % 2 == 1
        return is_toggled if in_flight(self._seat) else self._is_at_top_menu and not is_toggled

    @property
    def _hint(self) -> str:
        if self._notice == WAITING and self._has_escaped:
            return f"{self._notice}: Q gives up"
        return self._notice or HINTS.get(self._pause) or super()._hint

    @property
    def _wants_mouse(self) -> bool:
        return super()._wants_mouse and self._notice not in (READY, OVER) and not self._has_escaped

    def _play(self, ticks: int) -> bool:
        link, inputs, now_s = self._link, self._devices.take(1), time.perf_counter()
        link.poll()
        if link.is_over and not link.ticks_in_hand:
            self._play_out(ticks)
            return True
        if self._notice == READY:
            if not any(isinstance(each, Key) and each.down for each in inputs):
                return False
            self._notice, self._moved_at_s = "", now_s
        for sent in inputs:
            self._keep(sent)
        played = min(ticks, link.ticks_in_hand)
        for _ in range(played):
            link.step()
            self._take_in()
        self._sent = [(tick, each) for tick, each in self._sent if tick > self._game.tick]
        if ticks:
            self._is_behind = played < ticks
        if played:
            self._notice, self._moved_at_s = "", now_s
        elif self._is_behind and now_s - self._moved_at_s > UNREMARKED_WAIT_S:
            self._notice = WAITING
        # The next act leaves while a frame's ticks are still in hand, so that its answer is there in time.
        if not (link.is_busy or link.is_over) and link.ticks_in_hand <= max(ticks, 1):
            first_tick = self._game.tick + link.ticks_in_hand + 1
            self._sent += [(first_tick, each) for each in self._unsent]
            link.act(self._unsent, max(ticks, LEAST_ACT_TICKS))
            self._unsent = []
        return not self._is_behind

    def _keep(self, sent: Input) -> None:
        """Keeps an input for the next act, if it can do any good."""
        match sent:
            case Aim() if self._notice == WAITING:
                return  # Unseen, it would come as one jerk.
            case Text() if in_flight(self._seat) and not any(map(_opens_shell, [sent, *self._on_the_way])):
                return
        self._unsent.append(sent)
        self._window.has_exit |= sent == QUIT and self._has_escaped

    def _play_out(self, ticks: int) -> None:
        self._notice = OVER
        for _ in range(ticks):
            self._game.stand_still()
            self._take_in(over=True)
        self._aftermath_ticks += ticks
        self._window.has_exit |= self._aftermath_ticks >= AFTERMATH_FRAMES

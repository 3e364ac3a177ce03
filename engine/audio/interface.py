"""The sounds of the mission and the screens, which are found by watching their state change."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple, TypeVar

from components.controls import Controls, Pause
from components.mission import LogEntry, Mission, RadioLine, Story
from components.screens import Menu, Screens
from engine.audio.stage import Stage

T = TypeVar("T")


def _since(entries: Sequence[T], last: T | None) -> list[T]:
    """Newest first."""
    return list(takewhile(lambda entry: entry is not last, reversed(entries)))


class _Screen(NamedTuple):
    pause: Pause
    menu: Menu
    pane: int
    hud_hidden: bool
    clicks: int
    lit: str


class Interface:
    """Watches one playing of one scenario."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.mission = stage.sim.one(Mission)
        self._story = stage.seat.one(Story)
        self._entry: LogEntry | None = None
        self._line: RadioLine | None = None
        self._ended = False
        self._screen = self._current_screen()

    def _current_screen(self) -> _Screen:
        controls, screens = self._stage.seat.one(Controls), self._stage.seat.one(Screens)
        lit = screens.hovered or screens.chosen
        return _Screen(controls.pause, screens.menu, controls.pane, controls.hud_hidden, screens.clicks, lit)

    def listen(self) -> None:
        for name in (self._news(), self._radio(), self._screen_change()):
            if name is not None:
                self._stage.play(None, name)

    def _news(self) -> str | None:
        """Of several things in one tick, only the weightiest is sounded."""
        entries, outcome = _since(self._story.log, self._entry), self._stage.seat.outcome
        self._entry = entries[0] if entries else self._entry
        if outcome is not None and not self._ended:
            self._ended = True
            return "victory" if outcome.kind == "Victory" else "defeat"
        if any(entry.kind == "completed" for entry in entries):
            return "objective_complete"
        return "objective_new" if entries else None

    def _radio(self) -> str | None:
        lines = _since(self._story.comms, self._line)
        self._line = lines[0] if lines else self._line
        return "radio" if lines else None

    def _screen_change(self) -> str | None:
        was, now = self._screen, self._current_screen()
        self._screen = now
        if now.pause is not was.pause:
            return "menu_back" if now.pause is Pause.UNPAUSED else "menu_select"
        if now.menu is not was.menu:
            return "menu_back" if now.menu is Menu.TOP else "menu_select"
        if now.pane != was.pane or (now.lit and now.lit != was.lit):
            return "menu_focus"
        return "menu_toggle" if (now.hud_hidden, now.clicks) != (was.hud_hidden, was.clicks) else None

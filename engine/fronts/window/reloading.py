"""`--watch` in the window: each save starts the scenario again, and a fault leaves the last one running."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

from components.mission import Mission
from components.text import printable
from content.errors import ContentError
from content.lint import check_start
from engine.core.errors import UserError
from engine.core.game import CoreGame
from engine.core.session import at_menu, begin
from engine.fronts.watch import saves
from systems.script.runner import present_choice

NOTICE = "Not reloaded: this is the last good version"


class Reloader:
    def __init__(self, paths: Sequence[Path], launch: Callable[[], CoreGame]) -> None:
        """`launch` starts a game from the files as they are, or raises `UserError`."""
        self._paths, self._launch = paths, launch
        self._saved = Event()
        self.notice = ""
        """What is wrong with the files, under a heading."""
        self.focused = True
        """Whether the window had the focus at the last reload. One that had not must leave the mouse free."""

    @contextmanager
    def watching(self) -> Iterator[None]:
        stop = Event()
        thread = Thread(target=self._listen, args=(stop,), name="watch")
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def _listen(self, stop: Event) -> None:
        try:
            for number, _ in enumerate(saves(self._paths, stop)):
                if number:
                    self._saved.set()
                else:
                    print("watching for saves", file=sys.stderr)
        except ContentError as error:
            print(error, file=sys.stderr)

    def successor(self, playing: CoreGame) -> CoreGame | None:
        """The same scenario at its start, if files that load have been saved since this was last asked."""
        if not self._saved.is_set():
            return None
        self._saved.clear()
        scenario = "" if at_menu(playing.sim) else playing.sim.one(Mission).scenario or ""
        world_seed, role = present_choice(playing.sim)
        try:
            game = self._launch()
            sim = game.sim
            for mod in sim.catalog.switched_off:
                if any(mod.path.is_relative_to(path) for path in self._paths):
                    raise ContentError(*mod.errors)
            if scenario in sim.catalog.scenarios and scenario != sim.one(Mission).scenario:
                check_start(sim.catalog, scenario)
                begin(sim, scenario, world_seed, role=role if role in sim.catalog.start_roles else None)
        except (UserError, ContentError) as error:
            print(error, file=sys.stderr)
            lines = [line for line in str(error).split("\n") if not line.startswith(" ")]
            self.notice = f"{NOTICE}\n{printable(next((x for x in lines if ': error: ' in x), lines[0]))}"
            return None
        self.notice = ""
        print("reloaded", file=sys.stderr)
        return game

"""One text session: a line goes in, and one block comes out."""

from collections.abc import Callable
from contextlib import suppress

import msgspec

from components.mission import Mission
from components.sectors import OpenWorld
from engine.core.errors import InputError
from engine.core.game import Game
from engine.core.inputs import Button
from engine.core.saves.envelope import SaveError
from engine.core.saves.slots import DEFAULT_NAME, load_slot, quick_slot, save_slot, slot_name
from engine.core.wires import ADVANCE
from engine.fronts.text import verbs as verbs  # Registers every verb.
from engine.fronts.text.anchors import anchor_text
from engine.fronts.text.frame import day_of, frame
from engine.fronts.text.hands import inputs, is_workable, let_go
from engine.fronts.text.journal import Journal
from engine.fronts.text.page import safe
from engine.fronts.text.panels import Panel
from engine.fronts.text.seat import Entry, Memory, Queue, Seat
from engine.fronts.text.spelling import spoken
from engine.fronts.text.verbs.registry import plan_line
from engine.fronts.text.view import Refused, View

NOTES = "text"
MOST_TYPED = 200
"""Lines that may queue something between two ticks."""


class Console:
    def __init__(
        self, game: Game, write: Callable[[str], object], after_tick: Callable[[Game], None] | None = None
    ) -> None:
        """`write` takes each line, without its end, as soon as it is known."""
        self.game, self._write, self._after_tick = game, write, after_tick
        self.leaving = False
        self._begun = False
        self._output: list[str] = []
        self._panel: Panel | None = None
        self._sit(Seat())

    def _sit(self, seat: Seat) -> None:
        self.seat = seat
        self._journal = Journal(self.game.sim, seat.memory, self._print_event)

    def _print_event(self, entry: Entry) -> None:
        self._write(f"{entry.tick} {entry.text}" + (f" {anchor_text(entry.anchor)}" if entry.anchor else ""))

    def _observe(self, *, ticked: bool) -> None:
        if self._journal.observe(ticked=ticked):
            self.seat.queue, self.seat.cursor, self.seat.selection = Queue(), None, None

    def answer(self, line: str, fault: str | None = None) -> None:
        """`fault` is why the line could not be read."""
        if not self._begun:
            self._begun = True
            self._observe(ticked=False)
        self._output, self._panel = [], None
        try:
            if fault:
                raise Refused(fault)
            plan_line(View(self.game, self.seat), line)(self)
            del self.seat.queue.typed[:-MOST_TYPED]
            status = f"ok tick:{self.game.tick} day:{day_of(self.game.tick)}"
        except (Refused, SaveError) as refusal:
            status = f"err {safe(str(refusal))}"
        for each in (*self._output, *frame(View(self.game, self.seat), self._panel), f"-- {status}"):
            self._write(each)

    def say(self, *lines: str) -> None:
        """The command's own output: safe text that starts with our own words or with spaces."""
        self._output += lines

    def show(self, panel: Panel) -> None:
        self._panel = panel

    def leave(self) -> None:
        self.leaving = True

    def wait(self, ticks: int) -> None:
        game, sim, told = self.game, self.game.sim, list[str]()
        for _ in range(ticks):
            replies = game.step(inputs(sim, self.seat.queue, told.append))
            told += [f"not done: {reply}" for reply in replies if isinstance(reply, InputError)]
            while told:
                self._journal.tell(safe(told.pop(0)))
            self._observe(ticked=True)
            if self._after_tick:
                self._after_tick(game)
            if sim.one(Mission).outcome:
                return
            if not sim.player and sim.one(OpenWorld).seed is not None:
                self._journal.tell("run ended: the ship is lost")
                return

    def go_on(self) -> None:
        sim, before = self.game.sim, self.game.sim.one(Mission)
        self.game.apply([*let_go(sim), Button(ADVANCE), Button(ADVANCE, down=False)])
        if sim.one(Mission) is before:
            self.say("The scenario that was queued has errors and cannot start.")
        self._observe(ticked=False)

    def shell(self, line: str) -> None:
        before = self.game.sim.one(Mission)
        answer = self.game.screens(self.game.seat(0)).command(line, discreet=True)
        self.say(
            *(f"  {spoken(row) if answer.command in ('objectives', 'log') else row}" for row in answer.rows)
        )
        if answer.state != "ok":
            raise Refused(answer.detail)
        if self.game.sim.one(Mission) is not before:
            self.game.apply(let_go(self.game.sim))
            self._observe(ticked=False)

    def save(self, name: str) -> None:
        aside = save_slot(self.game, name, {NOTES: msgspec.msgpack.encode(self.seat)})
        self.say(f"Saved as `{slot_name(name)}`.")
        if aside:
            self.say(f"The save that had this name is kept as `{aside}`.")

    def load(self, name: str | None) -> None:
        """With no name, it loads the last bare `save`: of this scenario, if it has one."""
        is_bare, name = name is None, name or quick_slot(self.game)
        notes, seat = load_slot(self.game, name, rewind_clock=True), None
        with suppress(KeyError, ValueError, msgspec.DecodeError, RecursionError):
            seat = msgspec.msgpack.decode(notes[NOTES], type=Seat)
        if seat and not is_workable(self.game.sim, seat.queue):
            seat = None
        mission = self.game.sim.one(Mission)
        self._sit(seat or Seat(memory=Memory(radio_lines=len(mission.comms), log_entries=len(mission.log))))
        if seat is None:
            # It was saved from the menu, perhaps with keys down.
            self.game.apply(let_go(self.game.sim))
            self._observe(ticked=False)
        self.say(f"Loaded `{name.lower()}`.")
        if is_bare and name != DEFAULT_NAME:
            self.say(f"`load {DEFAULT_NAME}` takes a later save, of another scenario.")

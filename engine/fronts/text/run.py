"""One seat's run in text mode, and all that a verb can do with it."""

from collections.abc import Callable, Iterable
from contextlib import suppress

import msgspec

from components.controls import Controls
from components.mission import Mission, Story
from components.orders import OrderLog, Receipt
from components.sectors import OpenWorld
from engine.core.game import CoreGame, FromSeat
from engine.core.inputs import Button, Give, Input, Key
from engine.core.saves.slots import DEFAULT_NAME, load_slot, quick_slot, save_slot, slot_name
from engine.core.wires import ADVANCE, SKIP
from engine.fronts.text.anchors import anchor_text
from engine.fronts.text.cockpit import Cockpit, Refused
from engine.fronts.text.journal import Journal
from engine.fronts.text.notes import Entry, Log, Notes
from engine.fronts.text.panels import Panel
from engine.fronts.text.wording import in_verbs
from systems.orders.giving import give_order
from systems.orders.order import Order
from systems.seats import Seat

NOTES = "text"


class TextRun:
    def __init__(
        self,
        game: CoreGame,
        write: Callable[[str], object],
        after_tick: Callable[[CoreGame], None] | None = None,
        seat: int = 0,
    ) -> None:
        """`write` takes each line, without its end, as soon as it is known."""
        self.game, self._write, self._after_tick, self._seat_number = game, write, after_tick, seat
        self.leaving = False
        self._output: list[str] = []
        self._panel: Panel | None = None
        self._take_up(Notes())

    @property
    def seat(self) -> Seat:
        return self.game.seat(self._seat_number)

    def cockpit(self) -> Cockpit:
        return Cockpit(self.game, self._seat_number, self.notes)

    def _take_up(self, notes: Notes) -> None:
        self.notes = notes
        self._journal = Journal(self.seat, notes.log, self._print_event)

    def _print_event(self, entry: Entry) -> None:
        self._write(f"{entry.tick} {entry.text}" + (f" {anchor_text(entry.anchor)}" if entry.anchor else ""))

    def _observe(self, receipts: Iterable[Receipt] = (), *, ticked: bool) -> None:
        if (gone := self._seat_number) not in self.game.sim.seat_numbers:
            self._seat_number, receipts = 0, ()
            self._take_up(Notes(log=Log(recent=self.notes.log.recent)))
            self._journal.tell(f"the next scenario has no seat {gone}, so you take seat 0")
        if self._journal.observe(receipts, ticked=ticked):
            self.notes = Notes(log=self.notes.log)

    def _apply(self, *inputs: Input) -> None:
        """Lets go of every key first, since no verb could."""
        released = [Key(key, down=False) for key in self.seat.one(Controls).down]
        self.game.apply(FromSeat(self._seat_number, each) for each in (*released, *inputs))

    def say(self, *lines: str) -> None:
        """The verb's own output: safe text that starts with our own words or with spaces."""
        self._output += lines

    def show(self, panel: Panel) -> None:
        self._panel = panel

    def leave(self) -> None:
        self.leaving = True

    def skip(self) -> None:
        self.notes.skipping = True

    def give(self, order: Order) -> None:
        """Gives an order at once, between two ticks."""
        self._observe([give_order(self.seat, order)], ticked=False)

    def _take_queue(self) -> list[Input]:
        notes = self.notes
        inputs: list[Input] = [Button(SKIP), Button(SKIP, down=False)] if notes.skipping else []
        inputs += map(Give, notes.orders)
        notes.orders, notes.skipping, notes.typed = [], False, []
        return inputs

    def wait(self, ticks: int) -> None:
        game = self.game
        for _ in range(ticks):
            replies = game.step(FromSeat(self._seat_number, each) for each in self._take_queue())
            self._observe([each for each in replies if isinstance(each, Receipt)], ticked=True)
            if self._after_tick:
                self._after_tick(game)
            if (seat := self.seat).outcome:
                return
            if not seat.ship and seat.sim.one(OpenWorld).seed is not None:
                self._journal.tell("run ended: the ship is lost")
                return

    def go_on(self) -> None:
        before = self.game.sim.one(Mission)
        self._apply(Button(ADVANCE), Button(ADVANCE, down=False))
        if self.game.sim.one(Mission) is before:
            self.say("The scenario that was queued has errors and cannot start.")
        self._observe(ticked=False)

    def shell(self, line: str) -> None:
        before = self.game.sim.one(Mission)
        answer = self.game.screens(self.seat).command(line, discreet=True)
        is_story = answer.command in ("objectives", "log")
        self.say(*(f"  {in_verbs(row) if is_story else row}" for row in answer.rows))
        if answer.state != "ok":
            raise Refused(answer.detail)
        if self.game.sim.one(Mission) is not before:
            self._apply()
            self._observe(ticked=False)

    def save(self, name: str) -> None:
        aside = save_slot(self.game, name, {NOTES: msgspec.msgpack.encode(self.notes)})
        self.say(f"Saved as `{slot_name(name)}`.")
        if aside:
            self.say(f"The save that had this name is kept as `{aside}`.")

    def load(self, name: str | None) -> None:
        """Loads a save. With no name it takes the last bare `save`: of this scenario, if it has one."""
        is_bare, name = name is None, name or quick_slot(self.game)
        stored, notes = load_slot(self.game, name, rewind_clock=True), None
        with suppress(KeyError, ValueError, msgspec.DecodeError, RecursionError):
            notes = msgspec.msgpack.decode(stored[NOTES], type=Notes)
        story, ends = self.seat.one(Story), self.seat.one(OrderLog).ends
        told = Log(radio_lines=len(story.comms), log_entries=len(story.log), orders_ended=ends)
        self._take_up(notes or Notes(log=told))
        if notes is None:
            # It was saved from the menu, perhaps with keys down.
            self._apply()
            self._observe(ticked=False)
        self.say(f"Loaded `{name.lower()}`.")
        if is_bare and name != DEFAULT_NAME:
            self.say(f"`load {DEFAULT_NAME}` takes a later save, of another scenario.")

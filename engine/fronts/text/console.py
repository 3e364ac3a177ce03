"""A line goes in, and one block comes out."""

from contextlib import suppress

from engine.core.saves.envelope import SaveError
from engine.fronts.text.cockpit import Refused
from engine.fronts.text.frame import day_of, frame
from engine.fronts.text.page import safe
from engine.fronts.text.run import TextRun
from engine.fronts.text.verbs.registry import plan_line, queues


class Console(TextRun):
    _begun = False

    def answer(self, line: str, fault: str | None = None) -> None:
        """Carries out one line, and writes its block. `fault` is why the line could not be read."""
        if not self._begun:
            self._begun = True
            self._observe(ticked=False)
        self._output, self._panel = [], None
        try:
            if fault:
                raise Refused(fault)
            plan_line(self.cockpit(), line)(self)
            status = f"ok tick:{self.game.tick} day:{day_of(self.game.tick)}"
        except (Refused, SaveError) as refusal:
            status = f"err {safe(str(refusal))}"
        for each in (*self._output, *frame(self.cockpit(), self._panel), f"-- {status}"):
            self._write(each)

    def load(self, name: str | None) -> None:
        super().load(name)
        unread, self.notes.unread = self.notes.unread, []
        # A save may have come from anyone, so it can do no more than queue orders.
        for line in filter(queues, unread):
            with suppress(Refused):
                plan_line(self.cockpit(), line)(self)

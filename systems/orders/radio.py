"""The order with which seats talk to each other."""

import json
from typing import Annotated

from msgspec import Meta

from components.mission import Mission, RadioLine, Story
from components.refusals import Reason, Refusal
from components.run import ticks_in
from components.seat import Fleet
from components.text import displayable
from systems.orders.order import Order, Recipient
from systems.seats import seats

MOST_SAID_CHARACTERS = 200
SAY_EVERY_S = 2.0
SHOWN_TICKS = ticks_in(8.0)
SEAT_AMBER = (1.0, 0.75, 0.3, 1.0)


class Say(Order, frozen=True, tag="say"):
    """Radio one line to every seat. They read it in quotes, as yours."""

    text: Annotated[str, Meta(max_length=MOST_SAID_CHARACTERS)]

    def refusal(self, to: Recipient) -> Refusal | None:
        sim, seat = to.sim, to.seat
        if not sim.catalog.scenarios[sim.one(Mission).scenario or ""].radio:
            return Refusal(Reason.WITHHELD, "this scenario has no radio between seats")
        if not displayable(self.text).strip():
            return Refusal(Reason.BAD_ORDER, "there is nothing to say")
        last = next((line for line in reversed(seat.one(Story).comms) if line.seat == seat.number), None)
        if last is not None and sim.now < last.since_tick + ticks_in(SAY_EVERY_S):
            return Refusal(Reason.TOO_MANY, f"the radio takes one line every {SAY_EVERY_S:g} s")
        return None

    def begin(self, to: Recipient) -> None:
        """The line is quoted here, once, so that no reader can show it as the scenario's or the referee's."""
        number, now = to.seat.number, to.sim.now
        quoted = json.dumps(displayable(self.text).strip(), ensure_ascii=False)
        for seat in seats(to.sim):
            if not seat.one(Fleet).ended:
                line = RadioLine(f"seat {number}", quoted, now, now + SHOWN_TICKS, SEAT_AMBER, seat=number)
                seat.one(Story).hear(line)

"""What the world itself says to a seat."""

from components.mission import RadioLine, Story
from components.run import ticks_in
from systems.seats import Seat

SHOWN_TICKS = ticks_in(8.0)


def radio(seat: Seat, speaker: str, text: str) -> None:
    now = seat.sim.now
    seat.one(Story).hear(RadioLine(speaker, text, now, now + SHOWN_TICKS))

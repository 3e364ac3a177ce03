"""Which of a tick's events a seat can know of."""

from components.events import (
    BrokeUp,
    Cue,
    Cut,
    Detonated,
    Event,
    Fired,
    KeyRefused,
    Left,
    Notice,
    PartLost,
    Played,
    Struck,
)
from components.sensors import Signature, Tracks
from systems.combat.launchers import TORPEDO_SIGNATURE_M
from systems.seats import Seat
from systems.sensing.coverage import senses_place, under_fog

BLAST = Signature(TORPEDO_SIGNATURE_M)


def read_events(seat: Seat) -> list[Event]:
    """The tick's events that the seat can know of. Without fog, all of them."""
    events = seat.sim.events
    if not (events and under_fog(seat.sim)):
        return events
    tracks = seat.one(Tracks)

    def seen(serial: int) -> bool:
        return serial in tracks.sensed or serial in tracks.vanished

    def known(event: Event) -> bool:
        match event:
            case Notice(Cue.HOSTILE_LOCK):
                return event.ship in seat.ships and seen(event.other)
            case KeyRefused():
                return event.ship in seat.ships
            case Fired() | Cut() | Notice() | Left():
                return seen(event.ship)
            case Struck() | PartLost() | BrokeUp():
                return seen(event.body)
            case Detonated():
                return senses_place(seat, event.position, BLAST)
            case Played():
                return True

    return [event for event in events if known(event)]

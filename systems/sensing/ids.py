"""The ids by which a seat knows things, and which its orders take."""

from components.body import Identity
from components.sensors import Tracks
from components.world import NOBODY
from systems.seats import Seat
from systems.sensing.coverage import senses, under_fog
from systems.sensing.naming import is_known

MOST_DIGITS = 18


def number_for(seat: Seat, serial: int) -> int:
    """The `n` of `#n`. Under fog each seat counts for itself, and what it has never sensed is 0."""
    return seat.one(Tracks).numbers.get(serial, 0) if under_fog(seat.sim) else serial


def id_for(seat: Seat, serial: int) -> str:
    """A thing's scenario id; or `#n` if it has none or, under fog, is not one of the seat's ships."""
    identity = seat.sim.get(serial, Identity)
    if identity and identity.id and (serial in seat.ships or not under_fog(seat.sim)):
        return identity.id
    return f"#{number_for(seat, serial)}"


def _numbered(seat: Seat, id: str) -> int:
    digits = id[1:]
    if not (id.startswith("#") and digits.isascii() and digits.isdigit() and len(digits) <= MOST_DIGITS):
        return NOBODY
    number = int(digits)
    if not under_fog(seat.sim):
        return number
    return next((serial for serial, each in seat.one(Tracks).numbers.items() if each == number), NOBODY)


def find_sensed(seat: Seat, id: str) -> int:
    """What `#n` or a scenario id names, or `NOBODY` alike for what is hidden and what does not exist.

    Under fog a scenario id has to have been earned.
    """
    named = seat.sim.find(id)
    if named in seat.ships:
        return named
    if not under_fog(seat.sim):
        serial = named or _numbered(seat, id)
    else:
        serial = _numbered(seat, id) or (named if is_known(seat, named) else NOBODY)
    return serial if senses(seat, serial) else NOBODY

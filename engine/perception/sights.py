"""What fog takes out of the picture and the sound: bodies, and rounds in flight."""

import numpy as np
from numpy.typing import NDArray

from components.body import Body
from components.scenery import Globe, Rock
from components.sensors import RANGE_PER_SIGNATURE, Kind, Signature, Tracks
from components.weapons import Rounds, Row
from systems.seats import Seat
from systems.sensing.coverage import is_terrain, senses_place
from systems.sensing.naming import kind_of

PLAIN_SIGHT_M = 1000.0
"""Wreckage and rounds, which hardly show on radar, are seen within this of a ship."""
IN_PLAIN_SIGHT = Signature(PLAIN_SIGHT_M / RANGE_PER_SIGNATURE)


def read_unseen(seat: Seat) -> frozenset[int]:
    """All that the seat does not sense, but for rocks, planets and the wreckage that is in plain sight."""
    sim, sensed = seat.sim, seat.one(Tracks).sensed
    return frozenset(
        serial
        for serial, body, _ in sim.query(Body, Signature)
        if serial not in sensed and not is_terrain(sim, serial)
        if not (kind_of(sim, serial) is Kind.WRECK and senses_place(seat, body.position, IN_PLAIN_SIGHT))
    )


def read_unsensed_terrain(seat: Seat) -> frozenset[int]:
    sensed = seat.one(Tracks).sensed
    return frozenset(row[0] for kind in (Rock, Globe) for row in seat.sim.query(kind) if row[0] not in sensed)


def read_rounds(seat: Seat) -> NDArray[np.float64]:
    """The rounds that were fired by something sensed, or are within plain sight."""
    table = seat.sim.one(Rounds).table
    seen = np.isin(table[Row.OWNER], list(seat.one(Tracks).sensed))
    for ship in seat.ships:
        offsets = table[: Row.Z + 1].T - seat.sim.of(ship, Body).position
        seen |= (offsets * offsets).sum(axis=1) < PLAIN_SIGHT_M * PLAIN_SIGHT_M
    return table[:, seen]

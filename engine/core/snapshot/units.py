"""How numbers and names go on the wire: engine units of 10 m, four decimals and no negative zero."""

from collections.abc import Iterable
from typing import Any

from components.body import Identity
from components.vec import Vec
from engine.protocol.rounding import rounder
from systems.sim import Sim

UNIT_M = 10.0
Record = dict[str, Any]

number = rounder(4)
units = rounder(4, lambda metres: metres / UNIT_M)


def numbers(values: Iterable[float]) -> list[float]:
    return [*map(number, values)]


def vector(metres: Vec) -> Vec:
    x, y, z = metres
    return units(x), units(y), units(z)


def health(current: float, most: float) -> Record:
    return {"current": number(current), "max": number(most)}


def ref(sim: Sim, serial: int) -> str | None:
    identity = sim.get(serial, Identity) if serial else None
    return identity.ref if identity else None

"""How numbers and names go on the wire: engine units of 10 m, four decimals and no negative zero."""

from collections.abc import Iterable
from typing import Any

from components.body import Identity
from components.vec import Vec
from systems.sim import Sim

UNIT_M = 10.0
Record = dict[str, Any]


def number(value: float) -> float:
    return round(value, 4) + 0.0


def numbers(values: Iterable[float]) -> list[float]:
    return [round(value, 4) + 0.0 for value in values]


def units(metres: float) -> float:
    return round(metres / UNIT_M, 4) + 0.0


def vector(metres: Vec) -> list[float]:
    return [round(axis / UNIT_M, 4) + 0.0 for axis in metres]


def health(current: float, most: float) -> Record:
    return {"current": number(current), "max": number(most)}


def ref(sim: Sim, serial: int) -> str | None:
    identity = sim.get(serial, Identity) if serial else None
    return identity.ref if identity else None

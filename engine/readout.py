"""A seat's perception as one frozen value, for a program that keeps it past the tick or writes it as JSON."""

from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from engine.perception import facts, perceive
from systems.sim import Sim

Gated = TypeVar("Gated", facts.Action, facts.Beam, facts.Ports)


class VesselReadout(Struct, frozen=True):
    flight: facts.Flight
    course: facts.Course | None
    contacts: tuple[facts.Contact, ...]
    lost: tuple[facts.LastKnown, ...]
    targeting: facts.Targeting
    armament: facts.Armament
    ports: facts.Ports | None
    docked: facts.Docked | None
    freight: facts.Freight
    actions: tuple[facts.Action, ...]


class Readout(Struct, frozen=True):
    tick: int
    hidden: bool
    resume_key: str | None
    mission: facts.Mission
    vessel: VesselReadout | None


def _in_words(fact: Gated) -> Gated:
    """The fact with its refusal as plain text, which JSON can hold."""
    return replace(fact, refusal=fact.refusal and fact.refusal.words)


def read_out(sim: Sim, seat: int = 0, *, hold_outcome: bool = False) -> Readout:
    """Works out at once what `perceive` would work out when asked. It shares nothing with the world."""
    readout = msgspec.convert(perceive(sim, seat, hold_outcome=hold_outcome), Readout, from_attributes=True)
    if (vessel := readout.vessel) is None:
        return readout
    freight = replace(vessel.freight, beams=tuple(map(_in_words, vessel.freight.beams)))
    ports, actions = vessel.ports and _in_words(vessel.ports), tuple(map(_in_words, vessel.actions))
    return replace(readout, vessel=replace(vessel, freight=freight, ports=ports, actions=actions))

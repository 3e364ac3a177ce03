"""Canisters in the snapshot."""

from components.body import Body
from components.cargo import Canister, Stacks
from components.items import Item
from engine.core.snapshot.units import Record, vector
from systems.sim import Sim

ITEMS = tuple(Item)


def stack_records(stacks: Stacks) -> list[Record]:
    return [{"item": item, "count": stacks[item]} for item in ITEMS if item in stacks]


def canisters(sim: Sim) -> list[Record]:
    return [
        {
            "id": serial,
            "position": vector(body.position),
            "velocity": vector(body.velocity),
            "stacks": stack_records(canister.stacks),
        }
        for serial, body, canister in sim.query(Body, Canister)
    ]

"""Canisters in the snapshot."""

from components.body import Body
from components.cargo import Canister, Stacks
from components.items import in_order
from engine.core.snapshot.units import Record, vector
from systems.sim import Sim


def stack_records(stacks: Stacks) -> list[Record]:
    return [{"item": item, "count": count} for item, count in in_order(stacks).items()]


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

"""The hold, the mining beams, and the canisters that are near."""

from components.body import Body
from components.cargo import Canister, CargoGear, Stacks
from components.items import in_order
from components.seat import Crew
from components.ship import Cargo
from components.vec import ZERO, distance
from content.defs.items import Item, mass_g
from engine.core.wires import key_label
from engine.perception.contacts import Contacts
from engine.perception.facts import Beam, Freight, Load, Stall
from systems.cargo.faces import face_of
from systems.cargo.mining import sight_beam
from systems.cargo.trade import is_trader, price_list
from systems.flight.docking import partner_of
from systems.seats import Seat
from systems.sensing.ids import number_for
from systems.ship.hold import free_g, room_refusal
from systems.sim import Sim

NEAR_M = 200.0


def _contents(sim: Sim, stacks: Stacks) -> tuple[tuple[Item, int], ...]:
    return tuple((sim.items[id], count) for id, count in in_order(stacks).items())


def _loads(sim: Sim, ship: int, cargo: Cargo, gear: CargoGear, contacts: Contacts) -> tuple[Load, ...]:
    own, near = sim.of(ship, Body), []
    canisters = sim.query(Body, Canister)
    doors = [face_of(sim, ship, intake.part) for intake in gear.intakes] if canisters else []
    for serial, body, canister in canisters:
        door = min(doors, key=lambda door: distance(door.centre, body.position), default=None)
        range_m = distance(own.position, body.position)
        door_m = range_m if door is None else distance(door.centre, body.position)
        if min(range_m - own.radius_m, door_m) <= NEAR_M and (contact := contacts.recall(serial)):
            near.append(
                Load(
                    serial=serial,
                    number=contact.number,
                    position=body.position,
                    velocity=body.velocity,
                    contents=_contents(sim, canister.stacks),
                    fits=room_refusal(sim.items, cargo, canister.stacks) is None,
                    gap_m=max(min(range_m - own.radius_m, door_m), 0.0),
                    door=door.centre if door else None,
                    door_axis=door.outward if door else ZERO,
                    door_m=door_m,
                )
            )
    return tuple(sorted(near, key=lambda load: load.door_m))


def read_freight(sim: Sim, ship: int, contacts: Contacts) -> Freight:
    cargo, gear, beams = sim.of(ship, Cargo), sim.get(ship, CargoGear) or CargoGear([], []), []
    for emitter in gear.emitters:
        _, rock, range_m, refusal = sight_beam(sim, ship, emitter.part)
        key = key_label(sim.of(ship, Crew).keys[emitter.part][0])
        id = sim.blueprint_of(ship).design.sections[emitter.part].id
        beams.append(Beam(id, key, emitter.deployed, range_m if rock else None, refusal))
    return Freight(
        contents=_contents(sim, cargo.items),
        used_g=mass_g(sim.items, cargo.items),
        capacity_g=cargo.capacity_g,
        credits=cargo.credits,
        beams=tuple(beams),
        loads=_loads(sim, ship, cargo, gear, contacts),
    )


def read_stall(seat: Seat, ship: int) -> Stall | None:
    """What the Inventory pane shows of the other ship."""
    sim = seat.sim
    if not (partner := partner_of(sim, ship)):
        return None
    cargo = sim.of(partner, Cargo)
    return Stall(
        partner,
        number_for(seat, partner),
        is_trader(sim, partner),
        _contents(sim, cargo.items),
        free_g(sim.items, cargo),
        cargo.credits,
        price_list(sim, partner, ship),
    )

"""Rounds and torpedoes in the snapshot."""

import msgspec
import numpy as np

from components.body import Body
from components.run import TICK_S
from components.weapons import Damage, Missile, Rounds, Row
from content.defs.sections import Torpedo
from engine.core.snapshot.units import Record, number, ref, units, vector
from systems.seats import Seat
from systems.ship.sides import allegiance


def _bullet(seat: Seat, figures: list[float]) -> Record:
    sim = seat.sim
    x, y, z, vx, vy, vz = figures[:6]
    kind = Damage(int(figures[Row.KIND])).name.title()
    total_s, left_s = figures[Row.TICKS_TOTAL] * TICK_S, figures[Row.TICKS_LEFT] * TICK_S
    return {
        "kind": "bullet",
        "type": None,
        "owner": ref(sim, int(figures[Row.OWNER])),
        "allegiance": allegiance(seat, sim.one(Rounds).sides[int(figures[Row.SIDE])]),
        "position": vector((x, y, z)),
        "velocity": vector((vx, vy, vz)),
        "damage": {"kind": kind, "amount": number(figures[Row.AMOUNT]), "power": number(figures[Row.POWER])},
        "lifetime": {"total": number(total_s), "remaining": number(left_s)},
        "target": None,
        "target_position": None,
        "armed": None,
    }


def _torpedo(seat: Seat, body: Body, missile: Missile) -> Record:
    sim = seat.sim
    bay = sim.blueprint(missile.design).kind(missile.bay, Torpedo)
    total_s = bay.projectile_lifetime
    return {
        "kind": "torpedo",
        "type": bay.torpedo_type.name,
        "owner": ref(sim, missile.owner),
        "allegiance": allegiance(seat, missile.side),
        "position": vector(body.position),
        "velocity": vector(body.velocity),
        "damage": {
            "kind": "Explosive",
            "amount": number(bay.blast_damage),
            "radius": units(bay.blast_radius),
        },
        "lifetime": {"total": number(total_s), "remaining": number(total_s - missile.age_s)},
        "target": ref(sim, missile.target),
        "target_position": missile.target_position and vector(missile.target_position),
        "armed": missile.armed,
    }


def ordnance(seat: Seat, lean: bool) -> list[msgspec.Raw]:
    sim = seat.sim
    records = [_torpedo(seat, body, missile) for _, body, missile in sim.query(Body, Missile)]
    if not lean:
        records += [_bullet(seat, figures) for figures in sim.one(Rounds).table.T.tolist()]
    ordered = sorted(
        (record["kind"], record["owner"] or "", msgspec.json.encode(record)) for record in records
    )
    return [msgspec.Raw(text) for _, _, text in ordered]


def rounds_in_flight(seat: Seat) -> Record:
    owners = seat.sim.one(Rounds).table[Row.OWNER]
    mine = sum(int(np.count_nonzero(owners == ship)) for ship in seat.ships) if len(owners) else 0
    return {"player": mine, "others": len(owners) - mine}

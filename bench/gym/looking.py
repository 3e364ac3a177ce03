"""The parts of the referee's view that a policy is shown, read straight from a game in this process.

Printing a snapshot and condensing it costs more than the ticks of a step. So each figure is rounded here as
the channel rounds it and then as the view does, and a test holds the two equal to the bit on every task.
"""

from collections.abc import Collection
from math import degrees, dist

from bench import snapshot as wire
from bench.geometry import METRES_PER_UNIT, Eye, length, metres, minus, tenth
from bench.tiers import NEAR_SURFACE_M
from bench.view import AT_REST_MPS
from components.body import Body, Identity
from components.cargo import Canister
from components.flight import Autopilot
from components.mission import Mission
from components.scenery import Globe, Mark, Rock
from components.sensors import Radar
from components.ship import Cargo, Hull, Ship
from components.vec import ZERO, Vec
from components.weapons import Missile, Mount, Rounds, Row, TurretMount, Weapons
from content.defs.sections import Mining
from engine.core.snapshot.canisters import stack_records
from engine.core.snapshot.units import health, number, ref, units, vector
from systems.flight.docking import dock_refusal, nearest_approach
from systems.hulls import measure
from systems.physics.gravity import well_of
from systems.sim import Sim

Json = wire.Json
ROUNDING_SLACK_M = 1.0


def _health(sim: Sim, hull: Hull) -> Json:
    blueprint = sim.blueprint(hull.design)
    return health(measure.health(hull, blueprint), blueprint.built_health)


def _weapon(mount: Mount) -> Json:
    magazine = mount.magazine
    aiming = isinstance(mount, TurretMount) and mount.target is not None and mount.error_rad <= mount.gate_rad
    limited = magazine is not None and not magazine.suspended
    ammo = {"rounds": magazine.rounds, "capacity": magazine.capacity} if magazine and limited else None
    return {"firing": mount.firing, "on_target": aiming, "ammo": ammo}


def _sections(sim: Sim, player: int, hull: Hull) -> list[Json]:
    """The living weapons and beams."""
    built, key = sim.blueprint(hull.design).design.sections, (Mining, hull.design)
    if key not in sim.cache:
        sim.cache[key] = [part for part, section in enumerate(built) if isinstance(section.kind, Mining)]
    return [
        {"id": built[mount.part].id, "class": None, "weapon": _weapon(mount)}
        for mount in sim.of(player, Weapons).mounts
        if hull.hp[mount.part] > 0.0
    ] + [{"id": built[part].id, "class": "Mining"} for part in sim.cache[key] if hull.hp[part] > 0.0]


def _pair(sim: Sim, player: int, eye: Eye) -> Json | None:
    pair = nearest_approach(sim, player)
    if pair is None:
        return None
    x, y, z = map(number, pair.theirs.axis)
    starboard, up, ahead = eye.in_hull_frame(minus(vector(pair.theirs.face), vector(pair.mine.face)))
    gates = pair.gap_holds, pair.facing_holds, pair.motion_holds
    return {
        "their_face_offset_m": (metres(starboard), metres(up), metres(ahead)),
        "align_bearing_deg": eye.bearing_deg((-x, -y, -z)),
        "facing_deg": tenth(number(pair.facing_deg)),
        "relative_mps": metres(units(pair.speed_mps)),
        "gap_ok": gates[0],
        "facing_ok": gates[1],
        "motion_ok": gates[2],
        "eligible": all(gates) and dock_refusal(sim, player, pair) is None,
    }


def _me(sim: Sim, player: int, body: Body, hull: Hull, eye: Eye) -> Json:
    radar, course = sim.of(player, Radar), sim.of(player, Autopilot).course
    search, speed, (x, y, z) = radar.search, length(eye.velocity), body.spin
    return {
        "speed_mps": metres(speed),
        "velocity_bearing_deg": eye.bearing_deg(eye.velocity)
        if speed * METRES_PER_UNIT > AT_REST_MPS
        else None,
        "turn_rate_dps": tenth(degrees(length((number(x), number(y), number(z))))),
        "health": _health(sim, hull),
        "cargo": {"items": stack_records(items) if (items := sim.of(player, Cargo).items) else []},
        "weapons_hot": sim.of(player, Weapons).hot,
        "travel_lock": radar.travel and ref(sim, radar.travel.target),
        "combat_lock": radar.combat and ref(sim, radar.combat.target),
        "autopilot": {"engaged": course and {"action": course.action, "phase": course.phase}},
        "radar": search
        and {
            "candidate": ref(sim, search.candidate),
            "dwell_fill": number(search.dwell_s / search.needed_s) if search.needed_s else None,
        },
        "gravity_well": ref(sim, well_of(sim, player)),
        "docking": {"docked": bool(body.carrier), "pair": _pair(sim, player, eye)},
        "sections": _sections(sim, player, hull),
    }


def _contacts(sim: Sim, player: int, eye: Eye) -> list[Json]:
    contacts = []
    for serial, ship, identity, body, hull in sim.query(Ship, Identity, Body, Hull):
        if serial != player:
            velocity = vector(body.velocity)
            seen = eye.sight(vector(measure.to_world(body, hull, ZERO)), velocity)
            seen["id"], seen["allegiance"], seen["defeated"] = identity.id, ship.side, ship.defeated
            seen["health"], seen["speed_mps"] = _health(sim, hull), metres(length(velocity))
            contacts.append(seen)
    return contacts


def _bodies(sim: Sim, at_m: Vec, eye: Eye, target: str) -> list[Json]:
    """The target, and those that could be the nearest obstacle."""
    rows = [
        (dist(body.position, at_m) - body.radius_m, serial, identity, body)
        for kind in (Rock, Globe)
        for serial, identity, body, _ in sim.query(Identity, Body, kind)
    ]
    nearest_m = max(min([NEAR_SURFACE_M] + [row[0] for row in rows if row[2].id != target]), 0.0)
    bodies = []
    for surface_m, serial, identity, body in rows:
        if surface_m <= nearest_m + ROUNDING_SLACK_M or identity.id == target:
            position = vector(body.position)
            seen = eye.sight(position, wire.ZERO)
            seen["id"] = identity.id or f"{identity.type_name}#{serial}"
            seen["surface_m"] = metres(max(0.0, length(minus(position, eye.position)) - units(body.radius_m)))
            bodies.append(seen)
    return bodies


def _inbound(sim: Sim, player: int) -> int:
    table = sim.one(Rounds).table
    owners: list[float] = table[Row.OWNER].tolist() if table.size else []
    owners += [missile.owner for _, missile in sim.query(Missile)]
    return len(owners) - owners.count(player)


def look(sim: Sim, held: Collection[str], target: str) -> Json:
    player = sim.player
    hull = sim.get(player, Hull)
    if hull is None:
        return {"me": None}
    body = sim.of(player, Body)
    at_m, (x, y, z, w) = measure.to_world(body, hull, ZERO), body.rotation
    eye = Eye(vector(at_m), (number(x), number(y), number(z), number(w)), vector(body.velocity))
    return {
        "me": _me(sim, player, body, hull, eye),
        "objective_log": [{"kind": entry.kind, "message": entry.message} for entry in sim.one(Mission).log],
        "contacts": _contacts(sim, player, eye),
        "beacons": [
            {"id": identity.id, **eye.sight(vector(mark.position))}
            for _, identity, mark, _ in sim.query(Identity, Body, Mark)
        ],
        "canisters": [
            {"id": serial, **eye.sight(vector(can.position))} for serial, can, _ in sim.query(Body, Canister)
        ],
        "bodies": {"near": _bodies(sim, at_m, eye, target), "in_the_way": [], "groups": []},
        "ordnance": {"inbound": _inbound(sim, player)},
        "inputs": {"held": sorted(held)},
    }

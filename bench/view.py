"""Condenses a snapshot into what an agent is shown. The referee puts the clock and the budget in front."""

import math
from collections.abc import Collection
from functools import lru_cache

from bench.geometry import METRES_PER_UNIT, Eye, length, metres, minus, tenth
from bench.snapshot import Json, PortPair, Section, Ship, Snapshot, Vector, Weapon, decode_sections
from bench.tiers import body_tiers

COMMS_SHOWN = 12
AT_REST_MPS = 0.05
CAPABILITIES = {
    "dock": "Dock",
    "goto": "Goto",
    "lock": "Lock",
    "orbit": "Orbit",
    "point_defense": "PointDefense",
    "rcs": "Rcs",
    "stop": "Stop",
}


def observe(snapshot: Snapshot, held: Collection[str] = ()) -> Json:
    """The view without its first six keys, every group of bodies closed."""
    player = snapshot.player
    eye = None if player is None else Eye.of(player)

    def sight(position: Vector, velocity: Vector | None = None) -> Json:
        return {} if eye is None else eye.sight(position, velocity)

    mission = snapshot.mission
    seen = {
        "game_state": snapshot.game_state,
        "scenario": snapshot.scenario,
        "world_seed": snapshot.world_seed,
        "ui": _ui(snapshot),
        "objectives": mission.objectives,
        "outcome": mission.outcome,
        "objective_log": mission.log,
        "comms": mission.comms[-COMMS_SHOWN:],
        "me": player and eye and _me(player, eye, snapshot.ships),
        "contacts": [
            _contact(ship) | sight(ship.position, ship.linear_velocity)
            for ship in snapshot.ships
            if ship is not player
        ],
        "beacons": [
            {"id": mark.id, "label": mark.label, **sight(mark.position)} for mark in snapshot.beacons
        ],
        "canisters": [
            {"id": can.id, **sight(can.position), "stacks": can.stacks} for can in snapshot.canisters
        ],
        "bodies": body_tiers(snapshot),
        "ordnance": _ordnance(snapshot, player),
        "inputs": {"live": snapshot.input.live, "held": sorted(held), "shared": snapshot.input.shared},
        "commands": [
            {"command": entry.command, "state": entry.state, "detail": entry.detail, "rows": entry.rows}
            for entry in snapshot.applied
            if entry.command is not None
        ],
    }
    if mission.cinematic.get("playing") is not None:
        seen["cinematic"] = {key: mission.cinematic.get(key) for key in ("playing", "skippable")}
    if snapshot.tally.cheated:
        seen["cheats_marked"] = True
    return seen


def _ui(snapshot: Snapshot) -> Json:
    ui = snapshot.ui
    if snapshot.game_state == "MainMenu" or ui.pause == "Interface":
        return {"pause": ui.pause, "targets": ui.targets}
    return {"pause": ui.pause}


def _contact(ship: Ship) -> Json:
    return {
        "id": ship.id,
        "name": ship.name,
        "allegiance": ship.allegiance,
        "controller": ship.controller,
        "health": ship.health,
        "weapons_hot": ship.weapons_hot,
        "ai_target": ship.ai_target,
        "combat_lock": ship.combat_lock,
        "collapsing": ship.collapsing,
        "defeated": ship.defeated,
        "neutralized": ship.neutralized,
        "speed_mps": metres(length(ship.linear_velocity)),
    }


def _ordnance(snapshot: Snapshot, player: Ship | None) -> Json:
    if player is None:
        return {"inbound": 0, "outbound": 0}
    # A lean snapshot lists no bullets, so they are always taken from the counts.
    owners = [item.owner for item in snapshot.ordnance if item.kind != "bullet"]
    own = owners.count(player.id)
    rounds = snapshot.rounds_in_flight
    return {"inbound": len(owners) - own + rounds.others, "outbound": own + rounds.player}


def _partner_cargo(connection: Json | None, ships: list[Ship]) -> Json:
    """What the Inventory pane shows of the docked ship."""
    holds = [ship.cargo for ship in ships if connection and ship.id == connection["ship"]]
    return {"partner_cargo": holds[0]} if holds else {}


def _me(ship: Ship, eye: Eye, ships: list[Ship]) -> Json:
    speed = length(ship.linear_velocity)
    moving = speed * METRES_PER_UNIT > AT_REST_MPS
    sections, hull_plates = _structure(bytes(ship.sections), ship.hull_cells_built)
    docking = ship.docking
    return {
        "id": ship.id,
        "name": ship.name,
        "position_m": [metres(axis) for axis in ship.position],
        "speed_mps": metres(speed),
        "velocity_bearing_deg": eye.bearing_deg(ship.linear_velocity) if moving else None,
        "turn_rate_dps": tenth(math.degrees(length(ship.angular_velocity))),
        "health": ship.health,
        "cargo": ship.cargo,
        "weapons_hot": ship.weapons_hot,
        "combat_lock": ship.combat_lock,
        "travel_lock": ship.travel_lock,
        "autopilot": ship.autopilot,
        "radar": ship.radar,
        "gravity_well": ship.gravity_well,
        "collapsing": ship.collapsing,
        "defeated": ship.defeated,
        "docking": {
            "docked": docking.docked,
            "connection": docking.connection,
            "pair": None if docking.pair is None else _approach(docking.pair, eye),
            **_partner_cargo(docking.connection, ships),
        },
        "sections": sections,
        "hull_plates": hull_plates,
        "withheld_capabilities": [
            name for key, name in CAPABILITIES.items() if not ship.capabilities.get(key, True)
        ],
    }


@lru_cache(maxsize=1)
def _structure(printed: bytes, hull_cells_built: int) -> tuple[list[Json], Json]:
    """Decoding a hull costs more than all the rest of a view, and outside a fight it seldom changes."""
    sections = decode_sections(printed)
    return [_section(each) for each in sections if each.kind != "Hull"], _hull_plates(
        sections, hull_cells_built
    )


def _section(section: Section) -> Json:
    seen: Json = {"id": section.id, "class": section.kind, "health": section.health, "alive": section.alive}
    if section.disabled:
        seen["disabled"] = True
    if section.weapon is not None:
        seen["weapon"] = _weapon(section.weapon)
    return seen


def _weapon(weapon: Weapon) -> Json:
    seen: Json = {
        "kind": weapon.kind,
        "firing": weapon.firing,
        "on_target": weapon.on_target,
        "ammo": weapon.ammo,
    }
    if weapon.charge is not None:
        seen["charging_secs"] = tenth(weapon.charge)
    if weapon.reload and weapon.reload.get("elapsed"):
        seen["reloading"] = True
    return seen


def _hull_plates(sections: list[Section], built: int) -> Json:
    living = [section.health for section in sections if section.kind == "Hull" and section.alive]
    damaged = sum(1 for health in living if health and health["current"] < health["max"])
    return {"total": built, "damaged": damaged, "lost": max(0, built - len(living))}


def _approach(pair: PortPair, eye: Eye) -> Json:
    x, y, z = pair.their_axis
    return {
        "my_port": pair.my_port,
        "their_port": pair.their_port,
        "eligible": pair.eligible,
        "gap_m": metres(pair.gap),
        "capture_m": metres(pair.capture_distance),
        "their_face_offset_m": [
            metres(axis) for axis in eye.in_hull_frame(minus(pair.their_face, pair.my_face))
        ],
        "their_face_bearing_deg": eye.bearing_deg(minus(pair.their_face, eye.position)),
        "align_bearing_deg": eye.bearing_deg((-x, -y, -z)),
        "facing_deg": tenth(pair.facing_deg),
        "capture_deg": tenth(pair.capture_deg),
        "relative_mps": metres(pair.relative_speed),
        "max_relative_mps": metres(pair.maximum_relative_speed),
        "relative_spin_dps": tenth(pair.relative_spin_dps),
        "max_relative_spin_dps": tenth(pair.maximum_relative_spin_dps),
        "gap_ok": pair.gap_holds,
        "facing_ok": pair.facing_holds,
        "motion_ok": pair.motion_holds,
    }

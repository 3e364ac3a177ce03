"""Sorts rocks and planets into tiers, so that a field of a hundred does not swamp the view."""

from bisect import bisect
from collections.abc import Collection
from math import dist, hypot
from operator import itemgetter
from typing import Literal, NamedTuple

from components.body import Body, Identity
from components.flight import Autopilot, Manoeuvre
from components.scenery import Globe, Mark, Rock
from components.sensors import Radar
from components.ship import Hull, Ship
from components.vec import ZERO, Vec, sub
from engine.core.snapshot.units import Record
from engine.perception.view.eye import Eye, tenth
from engine.perception.view.lookout import Lookout
from engine.protocol import view
from engine.protocol.view import NEAR_SURFACE_M
from systems.hulls.measure import to_world

GOTO_MARGIN_M = 300.0
NEAR_PASS_S = 60.0
NEAR_PASS_M = 500.0
BAND_ENDS_M = (5000.0, 10000.0, 25000.0)
BANDS = ("2-5km", "5-10km", "10-25km", ">25km")
BOW_DEG = 45.0
BEAM_DEG = 135.0
ROUNDING_SLACK_M = 1.0
CLOSEST_SHOWN = 3

BodyKind = Literal["Asteroid", "Planet"]
KINDS: tuple[tuple[BodyKind, type], ...] = (("Asteroid", Rock), ("Planet", Globe))
Grouped = dict[str, list[view.Body]]
"""The bodies of each group, by its key."""


class SightLine(NamedTuple):
    """A line from the ship that a body can stand in the way of."""

    target: int
    path: Vec
    margin_m: float
    why: str


def _rows(lookout: Lookout) -> list[tuple[int, Identity, Body, BodyKind]]:
    return [
        (serial, identity, body, kind)
        for kind, component in KINDS
        for serial, identity, body, _ in lookout.shown(lookout.sim.query(Identity, Body, component))
    ]


def _record(lookout: Lookout, serial: int, identity: Identity, body: Body, kind: BodyKind) -> view.Body:
    seen: view.Body = {
        "id": identity.id or f"{identity.type_name}#{serial}",
        "name": identity.name or None,
        "kind": kind,
        "radius_m": tenth(body.radius_m),
    }
    if lookout.sensed is not None:
        contact = lookout.sensed[serial]
        seen["id"], seen["scenario_id"], seen["name"] = contact.ref, contact.id, contact.name or None
    if lookout.eye:
        seen["surface_m"] = tenth(max(0.0, lookout.eye.measure(seen, body.position, ZERO) - body.radius_m))
    return seen


def closest_bodies(lookout: Lookout, eye: Eye, named: Collection[int], target: str | None) -> Record:
    """Tiers with only the `named`, the one with the id `target`, and any that could be of the nearest few."""
    found, others = [], []
    for row in _rows(lookout):
        if row[0] in named or row[1].id == target:
            found.append(row)
        elif (
            surface_m := dist(row[2].position, eye.position) - row[2].radius_m
        ) <= NEAR_SURFACE_M + ROUNDING_SLACK_M:
            others.append((surface_m, row))
    if len(others) > CLOSEST_SHOWN:
        reach_m = max(sorted(surface_m for surface_m, _ in others)[CLOSEST_SHOWN - 1], 0.0) + ROUNDING_SLACK_M
        others = [each for each in others if each[0] <= reach_m]
    records = {row[0]: _record(lookout, *row) for row in found + [row for _, row in others]}
    return {
        "near": [*records.values()],
        "in_the_way": [],
        "named": [records[row[0]] for row in found if row[0] in named],
    }


def body_tiers(lookout: Lookout, named: Collection[int]) -> tuple[view.Bodies, Grouped]:
    """With every group closed. `named` are the serials of what the objectives are about."""
    found = [(_record(lookout, *row), row[0], row[2]) for row in _rows(lookout)]
    if lookout.sensed is None:
        found.sort(key=lambda each: each[0]["id"])
    tiers: view.Bodies = {"near": [], "in_the_way": [], "groups": [], "expanded": [], "named": []}
    grouped: Grouped = {}
    eye = lookout.eye
    lines = _sight_lines(lookout, eye) if eye and found else []
    for seen, serial, body in found:
        if serial in named:
            tiers["named"].append(seen.copy())
        if eye is None:
            tiers["near"].append(seen)
        elif lines and (why := _in_the_way(serial, body, eye, lines)):
            seen["why"] = why
            tiers["in_the_way"].append(seen)
        elif seen["surface_m"] <= NEAR_SURFACE_M or _passes_close(body, eye):
            tiers["near"].append(seen)
        else:
            grouped.setdefault(_group_key(seen), []).append(seen)
    groups = (_group(key, records) for key, records in grouped.items())
    tiers["groups"] = sorted(groups, key=itemgetter("nearest_surface_m", "key"))
    return tiers, grouped


def _sight_lines(lookout: Lookout, eye: Eye) -> list[SightLine]:
    """To the locks and to a Goto's target, where that is a ship, a beacon or a body."""
    sim = lookout.sim
    radar, course = sim.of(lookout.ship, Radar), sim.of(lookout.ship, Autopilot).course
    wanted = (
        (radar.combat, 0.0, "occludes the combat_lock on"),
        (radar.travel, 0.0, "occludes the travel_lock on"),
        (
            course if course and course.action is Manoeuvre.GOTO else None,
            GOTO_MARGIN_M,
            "in the GOTO path to",
        ),
    )
    lines = []
    for aimed, margin_m, why in wanted:
        if aimed is None or (id := lookout.id_of(aimed.target)) is None:
            continue
        if any(sim.get(aimed.target, kind) for kind in (Ship, Mark, Rock, Globe)):
            body, hull = sim.of(aimed.target, Body), sim.get(aimed.target, Hull)
            place = to_world(body, hull, ZERO) if hull else body.position
            lines.append(SightLine(aimed.target, sub(place, eye.position), margin_m, f"{why} {id}"))
    return lines


def _nearest_pass(body: Body, eye: Eye, path: Vec) -> tuple[float, float]:
    """After how many lengths of `path` a line from the eye is nearest to a body, and how near its surface."""
    (x, y, z), (u, v, w) = sub(body.position, eye.position), path
    span = u * u + v * v + w * w
    lengths = (x * u + y * v + z * w) / span if span else 0.0
    return lengths, hypot(x - u * lengths, y - v * lengths, z - w * lengths) - body.radius_m


def _in_the_way(serial: int, body: Body, eye: Eye, lines: list[SightLine]) -> str | None:
    for line in lines:
        share, clearance_m = _nearest_pass(body, eye, line.path)
        if serial != line.target and 0.0 < share < 1.0 and clearance_m < line.margin_m:
            return line.why
    return None


def _passes_close(body: Body, eye: Eye) -> bool:
    ahead_s, clearance_m = _nearest_pass(body, eye, eye.velocity)
    return 0.0 < ahead_s <= NEAR_PASS_S and tenth(clearance_m) <= NEAR_PASS_M


def _group_key(seen: view.Body) -> str:
    band = BANDS[bisect(BAND_ENDS_M, seen["surface_m"])]
    azimuth = seen["bearing_deg"][0]
    if abs(azimuth) <= BOW_DEG:
        return f"{band}.bow"
    if abs(azimuth) <= BEAM_DEG:
        return f"{band}.starboard" if azimuth > 0 else f"{band}.port"
    return f"{band}.astern"


def _group(key: str, records: list[view.Body]) -> view.BodyGroup:
    surfaces_m = [seen["surface_m"] for seen in records]
    return {
        "key": key,
        "count": len(records),
        "nearest_surface_m": min(surfaces_m),
        "farthest_surface_m": max(surfaces_m),
        "largest_radius_m": max(seen["radius_m"] for seen in records),
    }

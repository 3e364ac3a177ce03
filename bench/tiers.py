"""Sorts rocks and planets into tiers, so that a field of a hundred does not swamp the view."""

from collections.abc import Collection
from typing import NamedTuple

from bench.geometry import METRES_PER_UNIT, Eye, length, metres, minus, nearest_pass
from bench.snapshot import ZERO, Body, Json, Ship, Snapshot, Vector

GOTO_MARGIN_M = 300.0
NEAR_SURFACE_M = 2000.0
NEAR_PASS_S = 60.0
NEAR_PASS_M = 500.0
BANDS = ((5000.0, "2-5km"), (10000.0, "5-10km"), (25000.0, "10-25km"))
FARTHEST_BAND = ">25km"
BOW_DEG = 45.0
BEAM_DEG = 135.0
EVERY_GROUP = frozenset({"all", "bodies"})


class SightLine(NamedTuple):
    """A line from the ship that a body can stand in the way of."""

    target: object
    path: Vector
    margin_m: float
    why: str


def body_tiers(snapshot: Snapshot, expand: Collection[str] = ()) -> Json:
    player = snapshot.player
    if player is None or not snapshot.bodies:
        near = [_identity(body) for body in snapshot.bodies]
        return {"near": near, "in_the_way": [], "groups": [], "expanded": []}
    eye = Eye.of(player)
    lines = _sight_lines(snapshot, player)
    near, in_the_way = [], []
    far: dict[str, list[Json]] = {}
    for body in snapshot.bodies:
        offset = minus(body.position, eye.position)
        record = _identity(body) | eye.sight(body.position, ZERO)
        record["surface_m"] = metres(max(0.0, length(offset) - body.radius))
        why = next((line.why for line in lines if _blocks(body, offset, line)), None)
        if why is not None:
            in_the_way.append(record | {"why": why})
        elif record["surface_m"] <= NEAR_SURFACE_M or _passes_close(body, offset, eye.velocity):
            near.append(record)
        else:
            far.setdefault(_group_key(record), []).append(record)
    every = not EVERY_GROUP.isdisjoint(expand)
    groups = [_group(key, records, every or key in expand) for key, records in far.items()]
    groups.sort(key=lambda group: (group["nearest_surface_m"], group["key"]))
    expanded = [group["key"] for group in groups if "bodies" in group]
    return {"near": near, "in_the_way": in_the_way, "groups": groups, "expanded": expanded}


def _identity(body: Body) -> Json:
    return {"id": body.id, "name": body.name, "kind": body.kind, "radius_m": metres(body.radius)}


def _sight_lines(snapshot: Snapshot, player: Ship) -> list[SightLine]:
    engaged = player.autopilot.get("engaged") or {}
    wanted = (
        (player.combat_lock, 0.0, "occludes the combat_lock on"),
        (player.travel_lock, 0.0, "occludes the travel_lock on"),
        (
            engaged.get("target") if engaged.get("action") == "Goto" else None,
            GOTO_MARGIN_M,
            "in the GOTO path to",
        ),
    )
    lines = []
    for ref, margin_m, why in wanted:
        for things in (snapshot.ships, snapshot.beacons, snapshot.bodies):
            target = next((thing for thing in things if thing.id == ref), None)
            if target is not None:
                lines.append(
                    SightLine(target, minus(target.position, player.position), margin_m, f"{why} {ref}")
                )
                break
    return lines


def _blocks(body: Body, offset: Vector, line: SightLine) -> bool:
    along, miss = nearest_pass(offset, line.path)
    return (
        body is not line.target and 0 < along < 1 and (miss - body.radius) * METRES_PER_UNIT < line.margin_m
    )


def _passes_close(body: Body, offset: Vector, velocity: Vector) -> bool:
    ahead_s, miss = nearest_pass(offset, velocity)
    return 0 < ahead_s <= NEAR_PASS_S and metres(miss - body.radius) <= NEAR_PASS_M


def _group_key(record: Json) -> str:
    band = next((name for below_m, name in BANDS if record["surface_m"] < below_m), FARTHEST_BAND)
    azimuth = record["bearing_deg"][0]
    if abs(azimuth) <= BOW_DEG:
        return f"{band}.bow"
    if abs(azimuth) <= BEAM_DEG:
        return f"{band}.starboard" if azimuth > 0 else f"{band}.port"
    return f"{band}.astern"


def _group(key: str, records: list[Json], is_open: bool) -> Json:
    surfaces_m = [record["surface_m"] for record in records]
    group = {
        "key": key,
        "count": len(records),
        "nearest_surface_m": min(surfaces_m),
        "farthest_surface_m": max(surfaces_m),
        "largest_radius_m": max(record["radius_m"] for record in records),
    }
    return group | {"bodies": records} if is_open else group

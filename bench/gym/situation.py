"""Picks out of a view the few things that a policy is shown, as vectors in the hull's frame."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import cos, radians, sin
from operator import itemgetter
from typing import NamedTuple

from bench.snapshot import ZERO, Json, Vector
from bench.tiers import NEAR_SURFACE_M

ORES = ("StoneOre", "IronOre", "WaterIce", "CarbonOre")


class Goal(NamedTuple):
    """The figures in the objectives that change from seed to seed. One that is not stated is 0."""

    height_m: float
    speed_mps: float
    pull_mps2: float
    ore: str


class Situation(NamedTuple):
    """Each record is the view's own, or None where there is no such thing."""

    view: Json
    me: Json
    velocity_mps: Vector
    beacon: Json | None
    hostile: Json | None
    friend: Json | None
    body: Json | None
    obstacle: Json | None
    canister: Json | None
    goal: Goal

    @property
    def ore_aboard(self) -> int:
        for stack in self.me["cargo"]["items"]:
            if stack["item"] == self.goal.ore:
                return int(stack["count"])
        return 0

    @property
    def objectives_done(self) -> float:
        """As a share of those posted."""
        kinds = [entry["kind"] for entry in self.view["objective_log"]]
        return min(kinds.count("completed") / max(kinds.count("posted"), 1), 1.0)


def toward(bearing_deg: Sequence[float], size: float = 1.0) -> Vector:
    """As (starboard, up, ahead)."""
    azimuth, elevation = radians(bearing_deg[0]), radians(bearing_deg[1])
    level = size * cos(elevation)
    return level * sin(azimuth), size * sin(elevation), level * cos(azimuth)


def health_share(ship: Json) -> float:
    health = ship["health"]
    return float(health["current"] / health["max"]) if health and health["max"] else 0.0


def hides_target(view: Json, target: str) -> bool:
    """Whether the view's groups of far bodies must be opened to see the task's target."""
    tiers = view["bodies"]
    listed = (view["beacons"], view["contacts"], tiers["near"], tiers["in_the_way"])
    return bool(target and tiers["groups"]) and all(seen["id"] != target for kind in listed for seen in kind)


def _nearest(records: list[Json], key: str = "distance_m") -> Json | None:
    if len(records) > 1:
        return min(records, key=itemgetter(key, "id"))
    return records[0] if records else None


@lru_cache(maxsize=64)
def _goal(told: str) -> Goal:
    def stated(wording: str) -> float:
        found = re.search(wording.replace("#", r"(\d+)"), told)
        return sum(map(int, found.groups())) / len(found.groups()) if found else 0.0

    ore = next((ore for ore in ORES if ore in told), "")
    return Goal(stated("between # and # m above"), stated("at # to # m/s"), stated("surface is # m/s2"), ore)


def size_up(view: Json, target: str) -> Situation | None:
    """None once the player's ship is gone. `target` is the id of what the task is about."""
    me = view["me"]
    if me is None:
        return None
    tiers = view["bodies"]
    close = tiers["near"] + tiers["in_the_way"]
    far = [body for group in tiers["groups"] for body in group.get("bodies", ())]
    ships = [ship for ship in view["contacts"] if not ship["defeated"]]
    course_deg = me["velocity_bearing_deg"]
    return Situation(
        view,
        me,
        toward(course_deg, me["speed_mps"]) if course_deg else ZERO,
        _nearest(view["beacons"]),
        _nearest([ship for ship in ships if ship["allegiance"] == "Enemy"]),
        _nearest([ship for ship in ships if ship["allegiance"] != "Enemy"]),
        next((body for body in close + far if body["id"] == target), None),
        _nearest([b for b in close if b["id"] != target and b["surface_m"] <= NEAR_SURFACE_M], "surface_m"),
        _nearest(view["canisters"]),
        _goal(" ".join([entry["message"] or "" for entry in view["objective_log"]])),
    )

"""Picks out of a view the few things that a policy is shown, as vectors in the hull's frame."""

from collections.abc import Sequence
from math import cos, radians, sin
from operator import itemgetter
from typing import NamedTuple

from components.vec import ZERO, Vec
from engine.protocol.report import Json
from engine.protocol.view import NEAR_SURFACE_M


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
    velocity_mps: Vec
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


def toward(bearing_deg: Sequence[float], size: float = 1.0) -> Vec:
    """As (starboard, up, ahead)."""
    azimuth, elevation = radians(bearing_deg[0]), radians(bearing_deg[1])
    level = size * cos(elevation)
    return level * sin(azimuth), size * sin(elevation), level * cos(azimuth)


def health_share(ship: Json) -> float:
    health = ship["health"]
    return float(health["current"] / health["max"]) if health and health["max"] else 0.0


def _nearest(records: list[Json], key: str = "distance_m") -> Json | None:
    if len(records) > 1:
        return min(records, key=itemgetter(key, "id"))
    return records[0] if records else None


def goal_in(view: Json) -> Goal:
    """It is the same all through a task, whose objectives are all posted at its start."""
    figures: Json = {}
    for card in view["objective_log"] + view["objectives"]:
        figures |= card.get("figures", {})

    def midway(least: str, most: str) -> float:
        return float(figures.get(least, 0.0) + figures.get(most, 0.0)) / 2.0

    height_m, speed_mps = midway("lowest_m", "highest_m"), midway("slowest_mps", "fastest_mps")
    return Goal(height_m, speed_mps, figures.get("pull_mps2", 0.0), figures.get("item", ""))


def size_up(view: Json, target: str | None, goal: Goal) -> Situation | None:
    """None once the seat's ship is gone. `target` is the id of what the task is about.

    With None, as in a match, that is a body that the seat's objectives name, or else the nearest.
    """
    me = view["me"]
    if me is None:
        return None
    tiers = view["bodies"]
    close = tiers["near"] + tiers["in_the_way"]
    near = [body for body in close if body["surface_m"] <= NEAR_SURFACE_M]
    if target is None and (chosen := _nearest(tiers["named"] or near, "surface_m")):
        target = chosen["id"]
    ships = [ship for ship in view["contacts"] if not ship["defeated"]]
    course_deg = me["velocity_bearing_deg"]
    return Situation(
        view,
        me,
        toward(course_deg, me["speed_mps"]) if course_deg else ZERO,
        _nearest(view["beacons"]),
        _nearest([ship for ship in ships if ship["allegiance"] == "Enemy"]),
        _nearest([ship for ship in ships if ship["allegiance"] != "Enemy"]),
        next((body for body in close + tiers["named"] if body["id"] == target), None),
        _nearest([body for body in near if body["id"] != target], "surface_m"),
        _nearest(view["canisters"]),
        goal,
    )

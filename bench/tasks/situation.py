"""Picks out of a view the things that a policy is shown and that shaping is made of, in the hull's frame."""

from collections.abc import Callable, Sequence
from math import cos, log1p, radians, sin
from operator import itemgetter
from typing import NamedTuple

from components.vec import ZERO, Vec
from engine.protocol.report import Json
from engine.protocol.view import NEAR_SURFACE_M

Scale = Callable[[float], float]


def logarithmic(knee: float, full: float) -> Scale:
    """A scale from -1 to 1, on which the last metre of a docking and a trip of kilometres both show."""
    span = log1p(full / knee)

    def scale(value: float) -> float:
        if value > 0:
            return log1p(value / knee) / span if value < full else 1.0
        return -scale(-value) if value else 0.0

    return scale


RANGE = logarithmic(10.0, 20_000.0)
SPEED = logarithmic(5.0, 500.0)


class Situation(NamedTuple):
    """Each record is the view's own. A list has the nearest first, and no ship that is defeated."""

    view: Json
    """Only the keys that `engine.perception.view.glance` gives may be relied on."""
    me: Json
    velocity_mps: Vec
    beacons: list[Json]
    hostiles: list[Json]
    friends: list[Json]
    body: Json | None
    """The planet or rock that the task is about."""
    obstacles: list[Json]
    canisters: list[Json]
    torpedoes: list[Json]
    """Those that are homing on a ship of the seat."""
    figures: Json
    """Those of all the objectives, open or completed, by name."""
    ticks_left: int

    @property
    def beacon(self) -> Json | None:
        return self.beacons[0] if self.beacons else None

    @property
    def hostile(self) -> Json | None:
        return self.hostiles[0] if self.hostiles else None

    @property
    def friend(self) -> Json | None:
        return self.friends[0] if self.friends else None

    @property
    def target(self) -> Json | None:
        """What the first open objective is about, of those whose target is in the view."""
        view = self.view
        for card in view["objectives"]:
            if (id := card.get("target")) and (
                seen := _called(id, view["beacons"] + view["contacts"] + view["bodies"]["named"])
            ):
                return seen
        return None

    @property
    def progress(self) -> Json:
        """That of the open objectives, by name."""
        return {
            key: each for card in self.view["objectives"] for key, each in card.get("progress", {}).items()
        }

    @property
    def ore(self) -> str:
        """The item that the objectives name."""
        return str(self.figures.get("item", ""))

    @property
    def ore_aboard(self) -> int:
        return self.ore_in(self.me["cargo"]["items"])

    def ore_in(self, stacks: list[Json]) -> int:
        for stack in stacks:
            if stack["item"] == self.ore:
                return int(stack["count"])
        return 0

    @property
    def objectives_done(self) -> float:
        """As a share of those posted."""
        kinds = [entry["kind"] for entry in self.view["objective_log"]]
        return min(kinds.count("completed") / max(kinds.count("posted"), 1), 1.0)

    def figure(self, name: str) -> float:
        """One that is not stated, or is no number, is 0."""
        value = self.figures.get(name)
        return value if isinstance(value, int | float) else 0.0

    @property
    def height_m(self) -> float:
        """The middle of the band of heights that the objectives give."""
        return (self.figure("lowest_m") + self.figure("highest_m")) / 2.0

    @property
    def speed_mps(self) -> float:
        """The middle of the speeds that they give."""
        return (self.figure("slowest_mps") + self.figure("fastest_mps")) / 2.0


def toward(bearing_deg: Sequence[float], size: float = 1.0) -> Vec:
    """As (starboard, up, ahead)."""
    azimuth, elevation = radians(bearing_deg[0]), radians(bearing_deg[1])
    level = size * cos(elevation)
    return level * sin(azimuth), size * sin(elevation), level * cos(azimuth)


def health_share(ship: Json) -> float:
    health = ship["health"]
    return float(health["current"] / health["max"]) if health and health["max"] else 0.0


def _called(id: str, records: list[Json]) -> Json | None:
    """The one with this scenario id."""
    for record in records:
        if record.get("scenario_id", record["id"]) == id:
            return record
    return None


def _nearest_first(records: list[Json], key: str = "distance_m") -> list[Json]:
    return sorted(records, key=itemgetter(key, "id")) if len(records) > 1 else records


def size_up(view: Json, target: str | None, ticks_left: int) -> Situation | None:
    """None once the seat's ship is gone. `target` is the id of what the task is about.

    With None, where there is no task, that is a body that the seat's objectives name, or else the nearest.
    """
    me = view["me"]
    if me is None:
        return None
    tiers, figures = view["bodies"], {}
    for card in view["objective_log"] + view["objectives"]:
        figures.update(card.get("figures", ()))
    near = [body for body in tiers["near"] + tiers["in_the_way"] if body["surface_m"] <= NEAR_SURFACE_M]
    near = _nearest_first(near, "surface_m")
    if target is None:
        body = next(iter(_nearest_first(tiers["named"], "surface_m") or near), None)
    else:
        body = _called(target, tiers["named"] + near)
    hostiles: list[Json] = []
    friends: list[Json] = []
    for ship in _nearest_first(view["contacts"]):
        if not ship["defeated"]:
            (hostiles if ship["allegiance"] == "Enemy" else friends).append(ship)
    course_deg = me["velocity_bearing_deg"]
    return Situation(
        view,
        me,
        toward(course_deg, me["speed_mps"]) if course_deg else ZERO,
        _nearest_first(view["beacons"]),
        hostiles,
        friends,
        body,
        [each for each in near if each["id"] != body["id"]] if body else near,
        _nearest_first(view["canisters"]),
        view["ordnance"]["torpedoes"],
        figures,
        ticks_left,
    )

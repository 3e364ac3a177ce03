"""A seat's view, in the world's frame, which all of its ships share."""

from math import cos, radians
from typing import Any, NamedTuple

from bench.pilots.space import toward
from bench.shapes import Contact, Me, SeatView, Sighted, Weapon
from components.vec import ZERO, Mat, Vec, along, apply, distance, dot, sub, transpose, unit

HULL_RADIUS_M = 40.0
NOSE_ON = cos(radians(12.0))


class Thing(NamedTuple):
    id: str
    position: Vec
    velocity: Vec = ZERO
    radius_m: float = HULL_RADIUS_M


def _vec(parts: list[float]) -> Vec:
    return (parts[0], parts[1], parts[2])


class OwnShip:
    def __init__(self, record: Me) -> None:
        self.record, self.id = record, record["id"]
        starboard, up, self.nose = map(_vec, record["axes"])
        self.axes: Mat = (starboard, up, self.nose)
        self.to_world = transpose(self.axes)
        self.position = _vec(record["position_m"])
        self.velocity = apply(self.to_world, _vec(record["velocity_mps"]))

    def range_m(self, thing: Thing) -> float:
        return distance(self.position, thing.position)

    def faces(self, thing: Thing) -> bool:
        return dot(self.nose, unit(sub(thing.position, self.position))) > NOSE_ON

    def weapons(self, kind: str | None = None) -> dict[str, Weapon]:
        """Those that work, of one kind or of all, by section."""
        mounts = ((each["id"], each["weapon"]) for each in self.record["sections"] if "weapon" in each)
        return {id: weapon for id, weapon in mounts if kind in (None, weapon["kind"])}

    def is_doing(self, do: str, view: SeatView) -> bool:
        return any(each["do"] == do and each["ship"] == self.id for each in view["orders"]["under_way"])


def is_loaded(weapon: Weapon) -> bool:
    return weapon["ammo"] is None or weapon["ammo"]["rounds"] > 0


class Picture:
    def __init__(self, view: SeatView, me: Me, tick: int) -> None:
        self.view, self.tick = view, tick
        self._eye = OwnShip(me)
        fleet = [self._eye, *map(OwnShip, view["fleet"])]
        objective = next((each for each in view["objectives"] if each.get("target")), None)
        target = objective.get("target") if objective else None
        self.figures: dict[str, Any] = objective.get("figures", {}) if objective else {}
        self.ships = [ship for ship in fleet if _can_fight(ship.record) and ship.id != target]
        """Those to give orders to. One that is to be escorted is left to coast."""
        self.contacts: dict[str, Contact] = {each["id"]: each for each in view["contacts"]}
        hulls = [self._moving(each) for each in view["contacts"]]
        hostile = [
            each["id"] for each in view["contacts"] if each["allegiance"] == "Enemy" and _can_fight(each)
        ]
        self.foes = [each for each in hulls if each.id in hostile]
        bodies = view["bodies"]["near"] + view["bodies"]["in_the_way"]
        self.rocks = [Thing(each["id"], self._place(each), ZERO, each["radius_m"]) for each in bodies]
        own = [Thing(ship.id, ship.position, ship.velocity) for ship in fleet]
        self.solids = self.rocks + hulls + own
        self.aim = self._named(target, hulls + own)
        """What the objective is about, while it is sensed."""

    def _place(self, seen: Sighted) -> Vec:
        way = apply(self._eye.to_world, toward(seen["bearing_deg"]))
        return along(self._eye.position, way, seen["distance_m"])

    def _moving(self, seen: Contact) -> Thing:
        return Thing(seen["id"], self._place(seen), apply(self._eye.to_world, _vec(seen["velocity_mps"])))

    def _named(self, id: str | None, hulls: list[Thing]) -> Thing | None:
        for beacon in self.view["beacons"]:
            if id and id in (beacon["id"], beacon.get("scenario_id")):
                return Thing(beacon["id"], self._place(beacon))
        ids = [id] + [each["id"] for each in self.view["contacts"] if id and each.get("scenario_id") == id]
        return next((each for each in hulls if each.id in ids), None)

    def impact_s(self, ship: OwnShip) -> float | None:
        """Until the first torpedo that is closing on this ship, or on the one that it escorts, arrives."""
        wards = (ship.id, self.aim and self.aim.id)
        inbound = (each for each in self.view["ordnance"]["torpedoes"] if each["target"] in wards)
        return min((each["impact_s"] for each in inbound if each["impact_s"] is not None), default=None)


def _can_fight(ship: Contact | Me) -> bool:
    return not (ship["defeated"] or ship["collapsing"])

"""The observation: a situation as float32 entries in [-1, 1], each with a name."""

from collections.abc import Callable, Sequence
from math import log1p
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench.gym.action import HELD_WIRES
from bench.gym.situation import Situation, health_share, toward
from components.vec import ZERO, Vec, length
from engine.protocol.report import Json

Observation = NDArray[np.float32]
AXES = ("starboard", "up", "ahead")
UNLIMITED = {"rounds": 1, "capacity": 1}
CANDIDATE = 0.5
"""`lock` for a thing that the radar is resting on."""


Scale = Callable[[float], float]


def _logarithmic(knee: float, full: float) -> Scale:
    """So that one entry serves for the last metre of a docking and for a trip of kilometres."""
    span = log1p(full / knee)

    def scale(value: float) -> float:
        if value > 0:
            return log1p(value / knee) / span if value < full else 1.0
        return -scale(-value) if value else 0.0

    return scale


def scaled(vector: Vec, scale: Scale) -> Vec:
    """The direction is kept, and the length is scaled."""
    size = length(vector)
    if not size:
        return ZERO
    by = scale(size) / size
    return vector[0] * by, vector[1] * by, vector[2] * by


RANGE = _logarithmic(10.0, 20_000.0)
SPEED = _logarithmic(5.0, 500.0)
TURN = _logarithmic(5.0, 180.0)
COUNT = _logarithmic(1.0, 1000.0)


class Group(NamedTuple):
    names: tuple[str, ...]
    read: Callable[[Situation], Sequence[float] | None]
    """None stands for zeros."""


def _axes(name: str) -> tuple[str, ...]:
    return tuple(f"{name}.{axis}" for axis in AXES)


def _ship(now: Situation) -> Sequence[float]:
    me = now.me
    return (
        *scaled(now.velocity_mps, SPEED),
        SPEED(me["speed_mps"]),
        TURN(me["turn_rate_dps"]),
        health_share(me),
        me["gravity_well"] is not None,
        me["docking"]["docked"],
        COUNT(now.ore_aboard),
    )


def _helm(now: Situation) -> Sequence[float]:
    engaged, held = now.me["autopilot"]["engaged"] or {}, now.view["inputs"]["held"]
    action = engaged.get("action")
    return (
        action == "Stop",
        action == "Goto",
        action == "Orbit",
        engaged.get("phase") == "Hold",
        *[wire in held for wire in HELD_WIRES.values()],
        min((now.me["radar"] or {}).get("dwell_fill") or 0.0, 1.0),
    )


def _weapons(now: Situation) -> Sequence[float]:
    weapons = firing = on_target = rounds = capacity = 0
    for section in now.me["sections"]:
        if weapon := section.get("weapon"):
            ammo = weapon["ammo"] or UNLIMITED
            weapons += 1
            firing += weapon["firing"]
            on_target += bool(weapon["on_target"])
            rounds += ammo["rounds"]
            capacity += ammo["capacity"]
    return (
        bool(now.me["weapons_hot"]),
        firing > 0,
        on_target / (weapons or 1),
        rounds / (capacity or 1),
        COUNT(now.view["ordnance"]["inbound"]),
    )


def _lock(me: Json, id: str) -> float:
    if id in (me["travel_lock"], me["combat_lock"]):
        return 1.0
    return CANDIDATE if me["radar"] and me["radar"]["candidate"] == id else 0.0


DETAILS: dict[str, Callable[[Json, Json], float]] = {
    "lock": lambda me, seen: _lock(me, seen["id"]),
    "closing": lambda _, seen: SPEED(seen.get("closing_mps", 0.0)),
    "speed": lambda _, seen: SPEED(seen["speed_mps"]),
    "health": lambda _, seen: health_share(seen),
    "surface": lambda _, seen: RANGE(seen["surface_m"]),
}


def _sight(kind: str, *details: str) -> Group:
    def read(now: Situation) -> Sequence[float] | None:
        seen = getattr(now, kind)
        if seen is None:
            return None
        reach = RANGE(seen["distance_m"])
        values = [1.0, *toward(seen["bearing_deg"], reach), reach]
        for detail in details:
            values.append(DETAILS[detail](now.me, seen))
        return values

    return Group(tuple(f"{kind}.{name}" for name in ("seen", *AXES, "range", *details)), read)


PORT_GATES = itemgetter("gap_ok", "facing_ok", "motion_ok", "eligible")


def _ports(now: Situation) -> Sequence[float] | None:
    pair = now.me["docking"]["pair"]
    if pair is None:
        return None
    return (
        1.0,
        *scaled(pair["their_face_offset_m"], RANGE),
        *toward(pair["align_bearing_deg"]),
        SPEED(pair["relative_mps"]),
        *PORT_GATES(pair),
    )


def _goal(now: Situation) -> Sequence[float]:
    goal = now.goal
    above_m = now.body["surface_m"] - goal.height_m if now.body and goal.height_m else 0.0
    return now.objectives_done, RANGE(above_m), SPEED(goal.speed_mps), SPEED(goal.pull_mps2)


GROUPS = (
    Group((*_axes("velocity"), "speed", "turn_rate", "health", "in_well", "docked", "ore"), _ship),
    Group(
        (
            *(f"autopilot.{name}" for name in ("stop", "goto", "orbit", "hold")),
            *(f"held.{name}" for name in HELD_WIRES),
            "radar.dwell",
        ),
        _helm,
    ),
    Group(("weapons.hot", "weapons.firing", "weapons.on_target", "weapons.ammo", "inbound"), _weapons),
    _sight("beacon", "lock"),
    _sight("hostile", "lock", "closing", "speed", "health"),
    _sight("friend", "lock", "closing", "speed", "health"),
    _sight("body", "lock", "closing", "surface"),
    _sight("obstacle", "closing", "surface"),
    _sight("canister"),
    Group(
        (
            "port.seen",
            *_axes("port"),
            *_axes("port.align"),
            *(f"port.{name}" for name in ("speed", "gap_ok", "facing_ok", "motion_ok", "eligible")),
        ),
        _ports,
    ),
    Group(("goal.done", "goal.above", "goal.speed", "goal.pull"), _goal),
)
OBSERVATIONS = tuple(name for group in GROUPS for name in group.names)


def encode(now: Situation | None) -> Observation:
    """A new array. With no ship, every entry is 0."""
    if now is None:
        return np.zeros(len(OBSERVATIONS), np.float32)
    values: list[float] = []
    for names, read in GROUPS:
        values += read(now) or [0.0] * len(names)
    return np.array(values, np.float32)

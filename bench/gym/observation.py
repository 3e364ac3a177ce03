"""The observation: a situation as float32 entries in [-1, 1], each with a name."""

from array import array
from collections.abc import Callable, Sequence
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench.gym.action import HELD_WIRES
from bench.tasks.situation import RANGE, SPEED, Scale, Situation, health_share, logarithmic, toward
from components.vec import ZERO, Vec, length, sub
from engine.protocol.report import Json
from engine.protocol.units import TICKS_PER_S

Observation = NDArray[np.float32]
AXES = ("starboard", "up", "ahead")
UNLIMITED = {"rounds": 1, "capacity": 1}
CANDIDATE = 0.5
"""`lock` for a thing that the radar is resting on."""
TERMS_SHOWN = 6
"""Of the open objectives' progress, and of their figures."""
TURN = logarithmic(5.0, 180.0)
COUNT = logarithmic(1.0, 1000.0)
TIME = logarithmic(1.0, 3600.0)
FIGURE = logarithmic(1.0, 100_000.0)


def scaled(vector: Vec, scale: Scale) -> Vec:
    """The direction is kept, and the length is scaled."""
    size = length(vector)
    if not size:
        return ZERO
    by = scale(size) / size
    return vector[0] * by, vector[1] * by, vector[2] * by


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


def _velocity(now: Situation, seen: Json) -> Vec:
    """Relative to one's own."""
    return scaled(sub(seen["velocity_mps"], now.me["velocity_mps"]), SPEED)


DETAILS: dict[str, Callable[[Situation, Json], Sequence[float]]] = {
    "lock": lambda now, seen: (_lock(now.me, seen["id"]),),
    "closing": lambda _, seen: (SPEED(seen.get("closing_mps", 0.0)),),
    "speed": lambda _, seen: (SPEED(seen["speed_mps"]),),
    "health": lambda _, seen: (health_share(seen),),
    "surface": lambda _, seen: (RANGE(seen["surface_m"]),),
    "velocity": _velocity,
    "locks_us": lambda now, seen: (seen["combat_lock"] == now.me["id"],),
    "charging": lambda _, seen: ("railgun_charging" in seen,),
    "impact": lambda _, seen: (1.0 if seen["impact_s"] is None else TIME(seen["impact_s"]),),
}
Pick = Callable[[Situation], Json | None]


def _nth(kind: str, number: int = 0) -> Pick:
    def pick(now: Situation) -> Json | None:
        records: list[Json] = getattr(now, kind)
        return records[number] if len(records) > number else None

    return pick


def _sight(name: str, pick: Pick, *details: str, placed: bool = True) -> Group:
    """Whether a thing is seen and where, if it is `placed`; and then those details of it."""
    readers = [DETAILS[detail] for detail in details]

    def read(now: Situation) -> Sequence[float] | None:
        seen, values = pick(now), []
        if seen is None:
            return None
        if placed:
            reach = RANGE(seen["distance_m"])
            values = [1.0, *toward(seen["bearing_deg"], reach), reach]
        for reader in readers:
            values += reader(now, seen)
        return values

    names = ["seen", *AXES, "range"] if placed else []
    for detail in details:
        names += _axes(detail) if detail == "velocity" else (detail,)
    return Group(tuple(f"{name}.{each}" for each in names), read)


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
    above_m = now.body["surface_m"] - height_m if now.body and (height_m := now.height_m) else 0.0
    return now.objectives_done, RANGE(above_m), SPEED(now.speed_mps), SPEED(now.figure("pull_mps2"))


def _controls(now: Situation) -> Sequence[float]:
    me = now.me
    return (
        *toward(me["look_bearing_deg"]),
        *toward(me["aim_bearing_deg"]),
        *map(TURN, me["spin_dps"]),
        me["rcs_charge"] or 0.0,
        FIGURE(me["fuel_mps"]) if "fuel_mps" in me else 1.0,
    )


def _magazines(now: Situation) -> Sequence[float]:
    rounds, charge_s = dict.fromkeys(("turret", "torpedo_bay", "railgun"), 0), 0.0
    for section in now.me["sections"]:
        if weapon := section.get("weapon"):
            rounds[weapon["kind"]] += (weapon["ammo"] or UNLIMITED)["rounds"]
            charge_s = max(charge_s, weapon.get("charging_secs", 0.0))
    return *map(COUNT, rounds.values()), TIME(charge_s)


def _terms(key: str) -> Group:
    def read(now: Situation) -> Sequence[float]:
        values = [
            FIGURE(value or 0.0)
            for card in now.view["objectives"]
            for value in card.get(key, {}).values()
            if not isinstance(value, str)
        ]
        return (values + [0.0] * TERMS_SHOWN)[:TERMS_SHOWN]

    return Group(tuple(f"{key}.{number + 1}" for number in range(TERMS_SHOWN)), read)


def _run(now: Situation) -> Sequence[float]:
    return TIME(now.ticks_left / TICKS_PER_S), FIGURE(now.view.get("points", 0.0))


SHIP = ("lock", "closing", "speed", "health")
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
    _sight("beacon", _nth("beacons"), "lock"),
    _sight("hostile", _nth("hostiles"), *SHIP),
    _sight("friend", _nth("friends"), *SHIP),
    _sight("body", attrgetter("body"), "lock", "closing", "surface"),
    _sight("obstacle", _nth("obstacles"), "closing", "surface"),
    _sight("canister", _nth("canisters")),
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
    # Policies of 0.1.0 read the 83 entries above. New ones go at the end.
    Group(
        (*_axes("look"), *_axes("aim"), "spin.yaw", "spin.pitch", "spin.roll", "rcs.charge", "fuel"),
        _controls,
    ),
    Group(("rounds.turret", "rounds.torpedo", "rounds.railgun", "railgun.charge"), _magazines),
    _sight("hostile", _nth("hostiles"), "velocity", "locks_us", "charging", placed=False),
    _sight("friend", _nth("friends"), "velocity", placed=False),
    _sight("hostile2", _nth("hostiles", 1), *SHIP, "velocity"),
    _sight("hostile3", _nth("hostiles", 2), *SHIP, "velocity"),
    _sight("friend2", _nth("friends", 1), *SHIP, "velocity"),
    _sight("torpedo", _nth("torpedoes"), "closing", "impact"),
    _sight("torpedo2", _nth("torpedoes", 1), "closing", "impact"),
    _sight("beacon2", _nth("beacons", 1)),
    _sight("obstacle2", _nth("obstacles", 1), "closing", "surface"),
    _sight("target", attrgetter("target")),
    _terms("progress"),
    _terms("figures"),
    Group(("time_left", "points"), _run),
)
OBSERVATIONS = tuple(name for group in GROUPS for name in group.names)
_READERS = [(read, [0.0] * len(names)) for names, read in GROUPS]


def encode(now: Situation | None) -> Observation:
    """A new array. With no ship, every entry is 0."""
    if now is None:
        return np.zeros(len(OBSERVATIONS), np.float32)
    values: list[float] = []
    for read, zeros in _READERS:
        values += read(now) or zeros
    return np.frombuffer(array("f", values), np.float32)

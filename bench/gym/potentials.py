"""How near each task is to being won, from -1 to 0. Shaping pays the change in it."""

from collections.abc import Callable

from bench.gym.observation import RANGE, SPEED
from bench.gym.situation import Situation, health_share, toward
from components.vec import Vec, length, sub
from engine.protocol.report import Json

APPROACH_S = 5.0
"""The wanted velocity would cover what is left of the way in this time."""
MOST_APPROACH_MPS = 150.0
GUN_RANGE_M = 1000.0
HALF_TURN_DEG = 180.0


def _mean(*costs: float) -> float:
    return sum(costs) / len(costs)


def _arriving(now: Situation, offset_m: Vec) -> float:
    """Far from a place, and off the velocity that would come to rest on it."""
    range_m = length(offset_m)
    rate = min(1.0 / APPROACH_S, MOST_APPROACH_MPS / range_m) if range_m else 0.0
    wanted_mps = (offset_m[0] * rate, offset_m[1] * rate, offset_m[2] * rate)
    return _mean(RANGE(range_m), SPEED(length(sub(now.velocity_mps, wanted_mps))))


def _offset_m(seen: Json) -> Vec:
    return toward(seen["bearing_deg"], seen["distance_m"])


def _off_the_nose(seen: Json) -> float:
    return (1.0 - toward(seen["bearing_deg"])[2]) / 2.0


def _park(now: Situation) -> float:
    return _arriving(now, _offset_m(now.beacon)) if now.beacon else 1.0


def _orbit(now: Situation) -> float:
    planet, goal = now.body, now.goal
    if planet is None:
        return 1.0
    if goal.height_m:
        away = RANGE(abs(planet["surface_m"] - goal.height_m))
    else:
        away = 0.0 if now.me["gravity_well"] == planet["id"] else RANGE(planet["surface_m"])
    if goal.speed_mps:
        return _mean(away, SPEED(abs(now.me["speed_mps"] - goal.speed_mps) + abs(planet["closing_mps"])))
    helm = now.me["autopilot"]["engaged"] or {}
    orbiting = helm.get("action") == "Orbit"
    return _mean(away, 1.0 - _mean(orbiting, orbiting and helm["phase"] == "Hold"))


def _slingshot(now: Situation) -> float:
    if now.body is None or now.beacon is None:
        return 1.0
    if now.objectives_done:
        return _mean(0.0, RANGE(now.beacon["distance_m"]))
    return _mean(1.0, _mean(RANGE(now.body["surface_m"]), 1.0 - SPEED(now.me["speed_mps"])))


def _dock(now: Situation) -> float:
    docking = now.me["docking"]
    if docking["docked"]:
        return 0.0
    if pair := docking["pair"]:
        return _mean(0.0, _arriving(now, pair["their_face_offset_m"]), pair["facing_deg"] / HALF_TURN_DEG)
    return _mean(1.0, _arriving(now, _offset_m(now.friend)), _off_the_nose(now.friend)) if now.friend else 1.0


def _fight(now: Situation) -> float:
    """The nearest hostile: not locked, out of range, and unhurt. One's own damage counts too."""
    foe, hurt = now.hostile, 1.0 - health_share(now.me)
    if foe is None:
        return _mean(0.0, 0.0, 0.0, hurt)
    unlocked = 0.0 if now.me["combat_lock"] == foe["id"] else _mean(1.0, _off_the_nose(foe))
    return _mean(unlocked, RANGE(max(foe["distance_m"] - GUN_RANGE_M, 0.0)), health_share(foe), hurt)


def _escort(now: Situation) -> float:
    ward = now.friend
    return _mean(_fight(now), 1.0 - health_share(ward), RANGE(ward["distance_m"])) if ward else 1.0


def _prospect(now: Situation) -> float:
    """Three stages: reach the rock, catch a canister, and dock."""
    if now.ore_aboard or now.objectives_done:
        return _mean(0.0, 0.0, _dock(now))
    if now.canister:
        return _mean(0.0, RANGE(now.canister["distance_m"]), 1.0)
    if now.body is None:
        return 1.0
    unlocked = now.me["travel_lock"] != now.body["id"]
    return _mean(_mean(unlocked, RANGE(now.body["surface_m"]), _off_the_nose(now.body)), 1.0, 1.0)


COSTS: dict[str, Callable[[Situation], float]] = {
    "park": _park,
    "orbit": _orbit,
    "slingshot": _slingshot,
    "dock": _dock,
    "duel": _fight,
    "escort": _escort,
    "prospect": _prospect,
}


def potential(task: str, now: Situation | None) -> float:
    return -COSTS[task](now) if now else -1.0

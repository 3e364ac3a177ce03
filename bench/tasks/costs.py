"""What tasks make their `potential` of: costs from 0, when the thing is done, to 1."""

from bench.tasks.situation import RANGE, SPEED, Situation, health_share, toward
from components.vec import Vec, length, sub
from engine.protocol.report import Json

APPROACH_S = 5.0
"""The wanted velocity would cover what is left of the way in this time."""
MOST_APPROACH_MPS = 150.0
GUN_RANGE_M = 1000.0
HALF_TURN_DEG = 180.0


def mean(*costs: float) -> float:
    return sum(costs) / len(costs)


def _arriving(now: Situation, offset_m: Vec) -> float:
    range_m = length(offset_m)
    rate = min(1.0 / APPROACH_S, MOST_APPROACH_MPS / range_m) if range_m else 0.0
    wanted_mps = (offset_m[0] * rate, offset_m[1] * rate, offset_m[2] * rate)
    return mean(RANGE(range_m), SPEED(length(sub(now.velocity_mps, wanted_mps))))


def arriving(now: Situation, seen: Json) -> float:
    """Far from a thing, and off the velocity that would come to rest on it."""
    return _arriving(now, toward(seen["bearing_deg"], seen["distance_m"]))


def off_the_nose(seen: Json) -> float:
    return (1.0 - toward(seen["bearing_deg"])[2]) / 2.0


def damage(ship: Json) -> float:
    return 1.0 - health_share(ship)


def docking(now: Situation) -> float:
    """With the nearest friend: no travel lock, far from its port, and not facing that."""
    if now.me["docking"]["docked"]:
        return 0.0
    if pair := now.me["docking"]["pair"]:
        return mean(0.0, _arriving(now, pair["their_face_offset_m"]), pair["facing_deg"] / HALF_TURN_DEG)
    return mean(1.0, arriving(now, now.friend), off_the_nose(now.friend)) if now.friend else 1.0


def beating(now: Situation, foe: Json) -> float:
    """A hostile is not locked, is out of range, and is unhurt."""
    unlocked = 0.0 if now.me["combat_lock"] == foe["id"] else mean(1.0, off_the_nose(foe))
    return mean(unlocked, RANGE(max(foe["distance_m"] - GUN_RANGE_M, 0.0)), health_share(foe))

"""Policies for the tests, which the `policy:` seat also loads from this file."""

from hashlib import shake_128
from math import atan2, degrees

import numpy as np

from bench.gym.action import ACTION_SETS, ACTIONS
from bench.gym.observation import OBSERVATIONS


def named(observation):
    return dict(zip(OBSERVATIONS, observation.tolist(), strict=True))


def wishing(**wishes):
    """An action. An underscore in a name stands for a dot."""
    action = np.zeros(len(ACTIONS), np.float32)
    for name, value in wishes.items():
        action[ACTIONS.index(name.replace("_", "."))] = value
    return action


def restless(observation):
    """Works every control, and quite otherwise if one bit of the observation differs."""
    return np.frombuffer(shake_128(observation.tobytes()).digest(len(ACTIONS)), np.int8) / 100.0


def twitchy(observation):
    return restless(observation)


twitchy.ticks_per_step = 1


def choosy(observation):
    return shake_128(observation.tobytes()).digest(1)[0] % len(ACTION_SETS["discrete"])


choosy.action_set = "discrete"


def facing(seen, thing):
    starboard, up, ahead = (seen[f"{thing}.{axis}"] for axis in ("starboard", "up", "ahead"))
    return {"yaw": degrees(atan2(starboard, ahead)) / 90.0, "pitch": degrees(atan2(up, abs(ahead))) / 90.0}


def gunner(observation):
    """Holds the trigger from the first step, long before the weapons are hot."""
    seen = named(observation)
    locking = seen["hostile.lock"] < 1.0 and seen["hostile.ahead"] > 0.98 * seen["hostile.range"]
    return wishing(
        **facing(seen, "hostile"), stance=locking, radar=locking, fire=seen["hostile.range"] < 0.67
    )


def docker(observation):
    seen = named(observation)
    if not seen["port.seen"]:
        return wishing(**facing(seen, "friend"), radar=1)
    if seen["port.align.ahead"] < 0.995:
        return wishing(**facing(seen, "port.align"))
    pushes = {
        f"rcs_{axis}": 2.0 * (0.9 * seen[f"port.{axis}"] - seen[f"velocity.{axis}"])
        for axis in ("starboard", "up", "ahead")
    }
    return wishing(**pushes, rcs=1, dock=1)

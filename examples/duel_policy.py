"""The policy that train_duel.py learned by self-play. POLICY_WEIGHTS names weights of your own.

The network works the jets and the drive. It never turns or attacks, so its turrets shoot down torpedoes.

voidhelm bench match arena:duel --seat policy:examples/duel_policy.py:act --seat rung:1 --seed 3 --record duel
"""

from pathlib import Path

import numpy as np
from networks import network

from bench.gym.action import ACTION_SETS
from bench.gym.observation import OBSERVATIONS

TICKS_PER_STEP = 30
STEMS = ("velocity", "speed", "rcs", "beacon.", "body.", "progress.1", "progress.2")
SEEN = [number for number, name in enumerate(OBSERVATIONS) if name.startswith(STEMS)]
FLIGHT = ACTION_SETS["flight"]
WORKED = [FLIGHT.index(name) for name in ("rcs.starboard", "rcs.up", "rcs.ahead", "drive")]
DRIVE_ABOVE, SLACK = 0.5, 0.1
run = network(Path(__file__).with_suffix(".npz"))


def inputs(observation: np.ndarray) -> np.ndarray:
    return observation[SEEN]


def action(outputs: np.ndarray) -> np.ndarray:
    """The jets rest, and so refill, while little is asked of them."""
    made = np.zeros(len(FLIGHT), np.float32)
    made[WORKED] = outputs - (0.0, 0.0, 0.0, DRIVE_ABOVE)
    made[WORKED[:3]] *= np.abs(outputs[:3])
    made[FLIGHT.index("rcs")] = np.abs(made[WORKED[:3]]).max() - SLACK
    return made


def act(observation: np.ndarray) -> np.ndarray:
    return action(run(inputs(observation)).clip(-1.0, 1.0))


act.ticks_per_step, act.action_set = TICKS_PER_STEP, "flight"

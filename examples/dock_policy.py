"""The policy that train_dock.py learned. POLICY_WEIGHTS names weights of your own.

The network gives the five axes. The buttons are fixed: `radar` and `dock` stay down, and `rcs` is down on
every second step, so that the ship turns and pushes by turns.

voidhelm bench play task:dock --seed 3 --agent policy:examples/dock_policy.py:act --record dock
"""

from pathlib import Path

import numpy as np
from networks import network

from bench.gym.action import ACTION_SETS
from bench.gym.observation import AXES, OBSERVATIONS

TICKS_PER_STEP = 15
STEMS = ("velocity", "speed", "held.rcs", "radar", "port", "aim", "spin", "rcs")
FRIEND = ("friend.starboard", "friend.up", "friend.ahead", "friend.range")
SEEN = [number for number, name in enumerate(OBSERVATIONS) if name.startswith(STEMS) or name in FRIEND]
NEAR = [OBSERVATIONS.index(f"{name}.{axis}") for name in ("port", "velocity") for axis in AXES]
GAINS = np.array([1.0, 1.0, 0.5, 0.5, 0.5])
FLIGHT = ACTION_SETS["flight"]
run = network(Path(__file__).with_suffix(".npz"))


def inputs(observation: np.ndarray) -> np.ndarray:
    """The way to the port and the velocity come twice, the second time magnified for the last metres."""
    return np.concatenate([observation[SEEN], np.tanh(6.0 * observation[NEAR])])


def action(axes: np.ndarray, observation: np.ndarray) -> np.ndarray:
    """Each axis is curved, for a fine touch near zero."""
    axes, made = axes.clip(-1.0, 1.0), np.zeros(len(FLIGHT), np.float32)
    made[: len(GAINS)] = GAINS * axes * (0.25 + 0.75 * np.abs(axes))
    made[FLIGHT.index("radar")] = made[FLIGHT.index("dock")] = 1.0
    made[FLIGHT.index("rcs")] = 1.0 - observation[OBSERVATIONS.index("held.rcs")]
    return made


def act(observation: np.ndarray) -> np.ndarray:
    return action(run(inputs(observation)), observation)


act.ticks_per_step, act.action_set = TICKS_PER_STEP, "flight"

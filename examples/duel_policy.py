"""The policy that train_duel.py learned by self-play. POLICY_WEIGHTS names weights of your own.

voidhelm bench match arena:duel --seat policy:examples/duel_policy.py:act --seat rung:1 --seed 3 --record duel
"""

from pathlib import Path

import numpy as np
from networks import network

from bench.gym.observation import OBSERVATIONS

TICKS_PER_STEP = 30
STEMS = ("velocity", "speed", "health", "autopilot.", "held.", "radar", "weapons.hot", "rcs", "aim", "rounds")
THINGS = ("beacon.", "hostile.", "torpedo.", "body.", "progress.1", "progress.2")
SEEN = [number for number, name in enumerate(OBSERVATIONS) if name.startswith(STEMS + THINGS)]
run = network(Path(__file__).with_suffix(".npz"))


def inputs(observation: np.ndarray) -> np.ndarray:
    return observation[SEEN]


def act(observation: np.ndarray) -> int:
    return int(run(inputs(observation)).argmax())


act.ticks_per_step, act.action_set = TICKS_PER_STEP, "discrete"

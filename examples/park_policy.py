"""The policy that train_park.py learned, on the 83 entries of 0.1.0. POLICY_WEIGHTS names other weights.

voidhelm bench play task:park:easy --seed 3 --agent policy:examples/park_policy.py:act --record park
"""

from pathlib import Path

import numpy as np
from networks import network

run = network(Path(__file__).with_suffix(".npz"))


def inputs(observation: np.ndarray) -> np.ndarray:
    return observation[:83]


def act(observation: np.ndarray) -> np.ndarray:
    return run(inputs(observation))

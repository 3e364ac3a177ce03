"""The policy that train_park.py learned, run with numpy alone. POLICY_WEIGHTS names weights of your own.

voidhelm bench play task:park:easy --seed 3 --agent policy:examples/park_policy.py:act --record park
"""

import os
from pathlib import Path

import numpy as np

with np.load(os.environ.get("POLICY_WEIGHTS") or Path(__file__).with_suffix(".npz")) as file:
    w1, b1, w2, b2, w3, b3 = file.values()


def act(observation: np.ndarray) -> np.ndarray:
    return w3 @ np.tanh(w2 @ np.tanh(w1 @ observation[: w1.shape[1]] + b1) + b2) + b3

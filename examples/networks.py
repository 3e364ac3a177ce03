"""Runs a network that one of the train_*.py scripts wrote, with numpy alone."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np


def network(shipped: Path) -> Callable[[np.ndarray], np.ndarray]:
    """That in the file which POLICY_WEIGHTS names, or else the shipped one. It is read at its first use."""
    layers: list[np.ndarray] = []

    def run(inputs: np.ndarray) -> np.ndarray:
        if not layers:
            with np.load(os.environ.get("POLICY_WEIGHTS") or shipped) as file:
                layers.extend(file.values())
        w1, b1, w2, b2, w3, b3 = layers
        return w3 @ np.tanh(w2 @ np.tanh(w1 @ inputs + b1) + b2) + b3

    return run

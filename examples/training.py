"""What the train_*.py scripts share: the command line, the learning curve, and the weights as arrays."""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback

FIRST_SEED = 1000
"""Each environment's first episode is the layout of its seed, and 0 to 49 are kept for evaluation."""


def read_arguments(about: str | None, steps: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=about, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("weights", type=Path, help="the .npz file to write, with the curve beside it as .csv")
    parser.add_argument("--steps", type=int, default=steps, help="to train for (default: %(default)s)")
    args = parser.parse_args()
    args.weights.parent.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    return args


def write_weights(model: PPO, file: Path) -> None:
    """For networks.py. Any scaling of the observations is folded into the first layer."""
    layers = [*model.policy.mlp_extractor.policy_net[::2], model.policy.action_net]
    arrays = [array.detach().numpy() for layer in layers for array in (layer.weight, layer.bias)]
    scaler = model.get_vec_normalize_env()
    if scaler is not None and scaler.norm_obs:
        arrays[0] = arrays[0] / np.sqrt(scaler.obs_rms.var + scaler.epsilon)
        arrays[1] = arrays[1] - arrays[0] @ scaler.obs_rms.mean
    np.savez_compressed(file, *(array.astype(np.float32) for array in arrays))


class Progress(BaseCallback):
    """After each rollout, writes the weights, and the wins and mean return of the last hundred episodes."""

    def __init__(self, weights: Path) -> None:
        super().__init__()
        self.weights, self.rows = weights, ["steps,cpu_seconds,won,return"]
        print(self.rows[0])

    @property
    def won(self) -> float:
        return float(np.mean(self.model.ep_success_buffer or [0.0]))

    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        paid = np.mean([episode["r"] for episode in self.model.ep_info_buffer] or [0.0])
        self.rows.append(f"{self.num_timesteps},{time.process_time():.0f},{self.won:.2f},{paid:.3f}")
        print(self.rows[-1], flush=True)
        self._on_training_end()

    def _on_training_end(self) -> None:
        write_weights(self.model, self.weights)
        self.weights.with_suffix(".csv").write_text("\n".join(self.rows) + "\n", encoding="utf-8")

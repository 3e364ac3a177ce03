"""Trains a policy for `park:easy` with Stable-Baselines3's PPO. It needs the `train` extra.

It leaves the network's weights as plain arrays, and the learning curve beside them as CSV.
park_policy.py plays the weights that POLICY_WEIGHTS names.

examples:
  python examples/train_park.py park.npz
"""

import argparse
import time
from pathlib import Path

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from engine.env import ACTIONS

ENVIRONMENTS = 8
GAMMA = 0.95
NOISE = 0.35
"""Of an action, while exploring. Much more would spend the RCS budget on jitter."""
LEANING = 2.5 * NOISE
FIRST_SEED = 1000
"""Each environment's first episode is the layout of its seed, and 0 to 49 are kept for evaluation."""


class Curve(BaseCallback):
    """After each rollout, the share of the last hundred episodes that were won."""

    def __init__(self) -> None:
        super().__init__()
        self.rows = ["steps,cpu_seconds,won"]

    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        won = np.mean(self.model.ep_success_buffer or [0.0])
        self.rows.append(f"{self.num_timesteps},{time.process_time():.0f},{won:.2f}")
        print(self.rows[-1], flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("weights", type=Path, help="the .npz file to write")
    parser.add_argument("--steps", type=int, default=50_000, help="to train for (default: %(default)s)")
    args = parser.parse_args()
    args.weights.parent.mkdir(parents=True, exist_ok=True)

    torch.set_num_threads(1)
    environments = make_vec_env(
        lambda: gym.make("engine.env:Voidhelm/Park-v1", difficulty="easy"), ENVIRONMENTS, seed=FIRST_SEED
    )
    model = PPO(
        "MlpPolicy",
        # A step's shaping is a few thousandths, which an untrained critic's noise would drown.
        VecNormalize(environments, norm_obs=False, gamma=GAMMA),
        n_steps=128,
        batch_size=256,
        learning_rate=1e-3,
        gamma=GAMMA,
        gae_lambda=0.8,
        policy_kwargs={"log_std_init": np.log(NOISE)},
        seed=FIRST_SEED,
        device="cpu",
    )
    # Pressing every button half the time explores badly. It starts with RCS mostly on, and the rest off.
    with torch.no_grad():
        model.policy.action_net.bias[ACTIONS.index("drive") :] = -LEANING
        model.policy.action_net.bias[ACTIONS.index("rcs")] = LEANING
    curve = Curve()
    print(curve.rows[0])
    model.learn(args.steps, callback=curve)

    layers = [*model.policy.mlp_extractor.policy_net[::2], model.policy.action_net]
    arrays = [array.detach().numpy() for layer in layers for array in (layer.weight, layer.bias)]
    np.savez_compressed(args.weights, *arrays)
    args.weights.with_suffix(".csv").write_text("\n".join(curve.rows) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

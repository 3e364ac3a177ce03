"""Trains a policy for `park:easy` with Stable-Baselines3's PPO. It needs the `train` extra.

park_policy.py plays the weights that POLICY_WEIGHTS names.

examples:
  python examples/train_park.py park.npz
"""

import gymnasium as gym
import numpy as np
import torch
from gymnasium.wrappers import TransformObservation
from park_policy import inputs
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize
from training import FIRST_SEED, Progress, read_arguments

from engine.env import ACTIONS

ENVIRONMENTS = 8
GAMMA = 0.95
NOISE = 0.35
"""Of an action, while exploring. Much more would spend the RCS budget on jitter."""
LEANING = 2.5 * NOISE


def new_environment() -> gym.Env:
    space = gym.spaces.Box(-1.0, 1.0, (83,), np.float32)
    return TransformObservation(gym.make("engine.env:Voidhelm/Park-v1", difficulty="easy"), inputs, space)


def main() -> None:
    args = read_arguments(__doc__, 50_000)
    environments = make_vec_env(new_environment, ENVIRONMENTS, seed=FIRST_SEED)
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
    model.learn(args.steps, callback=Progress(args.weights))


if __name__ == "__main__":
    main()

"""Trains a policy for `dock:normal` with Stable-Baselines3's PPO. It needs the `train` extra.

It starts on `easy`. dock_policy.py says what the network sees and does, and plays the weights that
POLICY_WEIGHTS names.

examples:
  python examples/train_dock.py dock.npz
"""

import dock_policy
import gymnasium as gym
import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize
from training import FIRST_SEED, Progress, read_arguments

ENVIRONMENTS = 16
GAMMA = 0.9
NOISE = 0.35
SHAPING, MOST_SHAPING = 10.0, 0.25
"""The task's shaping is scaled and clipped. Otherwise the luck of a lock or a win would drown it."""
EASY_STEPS = 15_000
TICKS = 2400
"""Less than half the task's, so that it sees more starts."""


class Axes(gym.Wrapper):
    """The task as the network has it."""

    def __init__(self) -> None:
        options = {"action_set": "flight", "ticks_per_step": dock_policy.TICKS_PER_STEP}
        super().__init__(gym.make("engine.env:Voidhelm/Dock-v1", difficulty="easy", ticks=TICKS, **options))
        self.observation_space = gym.spaces.Box(
            -1.0, 1.0, (len(dock_policy.SEEN + dock_policy.NEAR),), np.float32
        )
        self.action_space = gym.spaces.Box(-1.0, 1.0, dock_policy.GAINS.shape, np.float32)

    def reset(self, **options):
        self._seen, info = self.env.reset(**options)
        return dock_policy.inputs(self._seen), info

    def step(self, axes):
        self._seen, reward, ended, spent, info = self.env.step(dock_policy.action(axes, self._seen))
        outcome = (1.0 if info["is_success"] else -1.0) if ended else 0.0
        shaping = np.clip(SHAPING * (reward - outcome), -MOST_SHAPING, MOST_SHAPING)
        return dock_policy.inputs(self._seen), outcome + shaping, ended, spent, info


class Curriculum(Progress):
    def _on_rollout_start(self) -> None:
        if self.num_timesteps >= EASY_STEPS:
            self.training_env.env_method("set_wrapper_attr", "level", "normal")


def main() -> None:
    args = read_arguments(__doc__, 100_000)
    environments = make_vec_env(Axes, ENVIRONMENTS, seed=FIRST_SEED)
    model = PPO(
        "MlpPolicy",
        # The epsilon keeps an entry that seldom changes from being blown up when it does.
        VecNormalize(environments, gamma=GAMMA, epsilon=1e-2),
        n_steps=64,
        batch_size=256,
        learning_rate=lambda left: 1e-4 + 1.1e-3 * left,
        gamma=GAMMA,
        gae_lambda=0.7,
        policy_kwargs={"log_std_init": np.log(NOISE)},
        seed=FIRST_SEED,
        device="cpu",
    )
    model.learn(args.steps, callback=Curriculum(args.weights))


if __name__ == "__main__":
    main()

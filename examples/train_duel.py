"""Trains a policy for `arena:duel` by self-play, with Stable-Baselines3's PPO. It needs the `train` extra.

The one network flies both seats of every match and learns from both. It meets no other pilot. It is paid the
outcome, and the change in `potential`. duel_policy.py plays the weights that POLICY_WEIGHTS names.

examples:
  python examples/train_duel.py duel.npz
"""

import duel_policy
import numpy as np
from gymnasium import spaces
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecMonitor, VecNormalize
from training import FIRST_SEED, Progress, read_arguments

from bench.tasks.costs import arriving, damage
from engine.env import parallel_env

MATCHES = 8
GAMMA = 0.93
NOISE = 0.5


def potential(now) -> float:
    """The lead in points, less one's damage, and less the way to the mark and the error in speed for it."""
    lead = now.progress["points"] - now.progress["rival_points"]
    return lead / 10.0 - damage(now.me) - 3.0 * (arriving(now, now.beacon) if now.beacon else 1.0)


class Seats(VecEnv):
    """Each seat of each match, as one environment of a vector."""

    def __init__(self) -> None:
        options = {"action_set": "flight", "ticks_per_step": duel_policy.TICKS_PER_STEP}
        self.matches = [parallel_env("duel", **options) for _ in range(MATCHES)]
        self.potentials = np.zeros((MATCHES, 2))
        seen = spaces.Box(-1.0, 1.0, (len(duel_policy.SEEN),), np.float32)
        super().__init__(2 * MATCHES, seen, spaces.Box(-1.0, 1.0, (len(duel_policy.WORKED),), np.float32))

    def _begin(self, number: int, seed: int | None = None) -> list[np.ndarray]:
        observations, _ = self.matches[number].reset(seed)
        self.potentials[number] = [*map(potential, self.matches[number].episode.situations)]
        return [*map(duel_policy.inputs, observations.values())]

    def reset(self) -> np.ndarray:
        return np.concatenate([self._begin(number, FIRST_SEED + number) for number in range(MATCHES)])

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = np.reshape([*map(duel_policy.action, actions)], (MATCHES, 2, -1))

    def step_wait(self):
        seen, rewards, ends, infos = [], [], [], []
        for number, match in enumerate(self.matches):
            observations, paid, ended, _, _ = match.step(
                dict(zip(match.agents, self._actions[number], strict=True))
            )
            inputs, is_over = [*map(duel_policy.inputs, observations.values())], not match.agents
            for seat, agent in enumerate(observations):
                before, now = self.potentials[number, seat], match.episode.situations[seat]
                self.potentials[number, seat] = potential(now) if now else before
                rewards.append(paid[agent] + self.potentials[number, seat] - before)
                last = {"terminal_observation": inputs[seat], "TimeLimit.truncated": not ended[agent]}
                infos.append(last | {"is_success": paid[agent] > 0.0} if is_over else {})
            seen += self._begin(number) if is_over else inputs
            ends += [is_over] * 2
        return np.array(seen), np.array(rewards), np.array(ends), infos

    def get_attr(self, name, indices=None):
        return [getattr(match, name) for match in self.matches for _ in range(2)]

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False] * self.num_envs

    def close(self) -> None:
        for match in self.matches:
            match.close()

    set_attr = env_method = None


def main() -> None:
    args = read_arguments(__doc__, 200_000)
    model = PPO(
        "MlpPolicy",
        VecNormalize(VecMonitor(Seats()), gamma=GAMMA, epsilon=1e-2),
        n_steps=64,
        batch_size=256,
        learning_rate=lambda left: 3e-4 + 1.2e-3 * left,
        gamma=GAMMA,
        gae_lambda=0.7,
        policy_kwargs={"log_std_init": np.log(NOISE)},
        seed=FIRST_SEED,
        device="cpu",
    )
    model.learn(args.steps, callback=Progress(args.weights))


if __name__ == "__main__":
    main()

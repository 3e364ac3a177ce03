"""Every kind of vector gives what lone environments give, and ours fails cleanly."""

import os
import signal
from itertools import product

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ClosedEnvironmentError
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector.utils import iterate

from bench.gym.vector import WorkerDied
from engine.env import ACTION_SETS, IDS

SENSED = ("vector", "colour", "depth", "segmentation")
SMALL = {"difficulty": "easy", "ticks": 13, "size": (24, 16), "graphics": "low"}
MODES = {
    "sync": {"vectorization_mode": "sync"},
    "async": {"vectorization_mode": "async"},
    "ours alone": {"processes": 1},
    "ours": {"processes": 2},
}
# A further process costs a second, so the modes that have one take each type and each set once.
CASES = [
    *product(("sync", "ours alone"), ("vector", "text", "depth", SENSED), ACTION_SETS),
    ("ours alone", "pixels", "flight"),
    *(("async", "vector", action_set) for action_set in ACTION_SETS),
    ("ours", "text", "full"),
    ("ours", SENSED, "discrete"),
]


def vector(count=3, **options):
    return gymnasium.make_vec(IDS["dock"], count, **SMALL | options)


@pytest.mark.parametrize(("mode", "obs_type", "action_set"), CASES, ids=str)
def test_a_vectors_last_member_is_a_lone_environment_across_an_episodes_end(mode, obs_type, action_set):
    options = {"obs_type": obs_type, "action_set": action_set}
    envs, lone = vector(2, **options, **MODES[mode]), gymnasium.make(IDS["dock"], **SMALL, **options)
    envs.action_space.seed(0)
    together, alone = [envs.reset(seed=60)], [lone.reset(seed=61)]
    for step in range(4):
        together.append(envs.step(actions := envs.action_space.sample()))
        alone.append(lone.reset() if step == 2 else lone.step(actions[1]))
    assert alone[2][3] and envs.get_attr("state_hash")[1] == lone.unwrapped.state_hash
    for (seen, *columns, infos), (own, *values, info) in zip(together, alone, strict=True):
        first, last = iterate(envs.observation_space, seen)
        assert data_equivalence(last, own, exact=True) and own in lone.observation_space
        assert not data_equivalence(first, own, exact=True)
        assert [column[1] for column in columns] == (values or [0] * len(columns))
        assert {key: infos[key][1] for key in info} == info
    envs.close(), lone.close()


@pytest.fixture(scope="module")
def pair():
    def reward(view):
        if view["me"]["speed_mps"] > 0.0:
            raise KeyError("no reward for that")
        return view["tick"]

    options, mode = {"action_set": "flight", "reward": reward}, {"autoreset_mode": "SameStep"}
    both = vector(**options, **mode, processes=2), vector(**options, **MODES["sync"], vector_kwargs=mode)
    yield both
    both[0].close()


def test_ours_is_a_sync_vector_in_its_infos_masks_and_levels(pair):
    def run(envs):
        idle = np.zeros(envs.action_space.shape)
        results = [envs.reset(seed=60), envs.step(idle)]
        envs.set_attr("level", ["easy", "normal", "hard"])
        results.append(envs.reset(options={"reset_mask": np.array([False, False, True])}))
        return [
            *results,
            envs.step(idle),
            envs.step(idle),
            envs.get_attr("state_hash"),
            envs.get_attr("level"),
        ]

    ours, theirs = map(run, pair)
    assert data_equivalence(ours, theirs, exact=True)
    assert ours[3][4]["_final_info"].tolist() == [True, True, False] and ours[1][1].tolist() == [7, 7, 7]


def test_an_error_in_a_worker_is_raised_as_itself_and_the_vector_goes_on(pair):
    envs, actions = pair[0], np.zeros(pair[0].action_space.shape)
    envs.reset(seed=60, options={"level": "easy"})
    actions[2, ACTION_SETS["flight"].index("drive")] = 1.0
    with pytest.raises(KeyError, match="no reward for that") as raised:
        envs.step(actions)
    assert "in reward" in raised.value.__notes__[0]
    with pytest.raises(ValueError, match="must be 3 actions"):
        envs.step(actions[:2])
    assert envs.reset(seed=7)[1]["seed"].tolist() == [7, 8, 9]


def test_a_worker_that_dies_raises_and_leaves_no_process():
    envs = vector(processes=3)
    envs.reset(seed=60)
    os.kill(envs.worker_pids[0], signal.SIGKILL)
    with pytest.raises(WorkerDied, match="-9, 0"):
        envs.step(envs.action_space.sample())
    for pid in envs.worker_pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
    with pytest.raises(ClosedEnvironmentError):
        envs.reset()


def test_a_wrong_option_is_refused_before_any_worker_starts(monkeypatch):
    monkeypatch.setattr("subprocess.Popen", None)
    with pytest.raises(ValueError, match="unknown option 'proceses'"):
        vector(proceses=2)
    with pytest.raises(ValueError, match="processes must be a whole number from 1"):
        vector(processes=0)
    with pytest.raises(ValueError, match="num_envs must be a whole number from 1 to 65536"):
        vector(65_537)

"""An arena as a PettingZoo environment."""

import json
import pickle

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from pettingzoo.test import parallel_api_test, parallel_seed_test

from bench.cli import main
from bench.runs.audit import read_events
from components.body import Body
from engine.core.errors import UserError
from engine.env import parallel_env
from tests.gym import policies
from tests.gym.harness import POLICIES, python

SHIP = """SpawnScenarioObject((
  base: (id: "ship{0}", name: "Ship", position: (0, 0, 900), rotation: (0, 0, 0, 1)), side: {0},
  kind: Spaceship((design: Prototype(id: "block_cutter"), controller: Player((seat: {0})), team: "t{0}"))))"""
# Seat 0 loses in the middle of a step, seat 2 wins later, and seat 1 runs out of ticks.
STAGGERED = f"""[Scenario((
  id: "arena_staggered", name: "Staggered", description: "", cubemap: "dep://base/textures/cubemap.png",
  role: Arena, fog: true, goal: "Wait.", budget: (ticks: 58, turns: 60),
  events: [
    (name: OnStart, actions: [{", ".join(map(SHIP.format, range(3)))},
      TimerStart((key: "a", seconds: 0.25)), TimerStart((key: "b", seconds: 0.55))]),
    (name: OnTimerEnd, filters: [Timer((key: "a"))], actions: [Outcome((outcome: Defeat, seat: 0))]),
    (name: OnTimerEnd, filters: [Timer((key: "b"))], actions: [Outcome((outcome: Victory, seat: 2))]),
  ],
))]"""


@pytest.fixture
def mod(tmp_path):
    (file := tmp_path / "staggered.content.ron").write_text(STAGGERED)
    return file


def play(env, seed, steps=10**6):
    """Each step's five results, with the restless policy in every seat."""
    observations, results = env.reset(seed=seed)[0], []
    while env.agents and len(results) < steps:
        results.append(env.step({agent: policies.restless(observations[agent]) for agent in env.agents}))
        observations = results[-1][0]
        assert all(seen in env.observation_space(agent) for agent, seen in observations.items())
        assert env.state() in env.state_space
    return results


def match(tmp_path, arena, seats, *flags):
    """The score and the last hash of the same policy under the referee."""
    out, seated = tmp_path / "run", ["--seat", f"policy:{POLICIES}:restless"] * seats
    assert main(["match", arena, *seated, "--seed", "2", "--out", str(out), "--ui", "quiet", *flags]) == 0
    hashes = [each["state_hash"] for each in read_events(out / "audit.jsonl") if "state_hash" in each]
    return json.loads((out / "score.json").read_text()), hashes[-1]


@pytest.mark.filterwarnings("error", "ignore:an arena's reset has no options")
@pytest.mark.parametrize("arena", ["duel", "fleet", "convoy", "claim", "staggered"])
def test_pettingzoos_own_checks_pass(arena, mod):
    parallel_api_test(parallel_env(arena, mods=mod), num_cycles=12)
    parallel_seed_test(lambda: parallel_env(arena, mods=mod), num_cycles=3)


@pytest.mark.parametrize("arena", ["duel", "claim"])
def test_a_policy_reaches_the_same_state_in_a_match(tmp_path, arena):
    env = parallel_env(arena, seats=2, ticks=241)
    play(env, 2, 40)
    assert match(tmp_path, f"arena:{arena}", 2, "--ticks", "241")[1] == env.state_hash


def test_a_seat_ends_alone_and_is_scored_as_the_referee_scores_it(tmp_path, mod):
    env = parallel_env("arena:staggered", mods=[mod])
    results = play(env, 2)
    ends = [
        (step, agent, rewards[agent], terminated[agent], truncated[agent])
        for step, (_, rewards, terminated, truncated, infos) in enumerate(results)
        for agent in rewards
        if rewards[agent] or terminated[agent] or truncated[agent] or "outcome" in infos[agent]
    ]
    assert ends == [
        (2, "seat_0", -1, True, False),
        (5, "seat_2", 1, True, False),
        (9, "seat_1", 0, False, True),
    ]
    assert [len(result[0]) for result in results] == [3, 3, 3, 2, 2, 2, 1, 1, 1, 1]
    score, last_hash = match(tmp_path, "arena:staggered", 3, "--mod", str(mod))
    assert last_hash == env.state_hash
    for step, agent, *_ in ends:
        info, own = results[step][4][agent], score["seats"][int(agent[-1])]
        assert (info["outcome"], info["ticks"]) == (own["outcome"], own["ticks"])
    with pytest.raises(ResetNeeded):
        env.step({})


def test_a_hidden_rival_is_in_the_state_and_not_in_the_observation():
    seen, states = [], []
    for far_m in (15_000.0, 18_000.0):
        env = parallel_env("duel", ticks_per_step=30)
        env.reset(seed=1)
        game = env.episode.core
        game.sim.of(game.seat(1).ship, Body).position = (far_m, 90_000.0, 0.0)
        seen.append(env.step(dict.fromkeys(env.agents, policies.wishing()))[0]["seat_0"])
        states.append(dict(zip(env.state_names, env.state(), strict=True)))
    assert np.array_equal(*seen) and not policies.named(seen[0])["hostile.seen"]
    differing = {name.rpartition(".")[0] for name in states[0] if states[0][name] != states[1][name]}
    assert differing == {"seat_1.ship_0.position"}


def test_with_no_body_named_the_nearest_is_the_target_and_the_next_the_obstacle():
    for observation in parallel_env("claim").reset(seed=0)[0].values():
        seen = policies.named(observation)
        assert 0.0 < seen["body.surface"] < seen["obstacle.surface"]


def test_each_agent_has_its_own_text():
    texts = parallel_env("duel", obs_type="text").reset(seed=0)[0]
    assert texts["seat_0"] != texts["seat_1"]


def test_a_copy_goes_on_alike_and_draws_the_same_seeds():
    env = parallel_env("duel")
    play(env, 3, 2)
    twin = pickle.loads(pickle.dumps(env))
    for each in (env, twin):
        each.step(dict.fromkeys(each.agents, policies.wishing(drive=1)))
    assert env.state_hash == twin.state_hash and np.array_equal(env.state(), twin.state())
    assert env.reset()[1] == twin.reset()[1]


def test_what_is_wrong_is_named_and_moves_nothing():
    with pytest.raises(ValueError, match=r"unknown arena 'dual': use .*'duel'"):
        parallel_env("dual")
    with pytest.raises(ValueError, match="unknown option 'shaping'"):
        parallel_env("duel", shaping=True)
    with pytest.raises(UserError, match="seats"):
        parallel_env("duel", seats=3)
    env, idle = parallel_env("duel"), policies.wishing()
    env.reset(seed=0)
    for actions, words in [
        ({"seat_0": idle}, "no action for seat_1"),
        ({"seat_0": idle, "seat_1": idle, "red": idle}, "unknown agent 'red'"),
        ({"seat_0": idle, "seat_1": [1.0]}, "has the shape"),
    ]:
        with pytest.raises(ValueError, match=words):
            env.step(actions)
    assert env.episode.tick == 1


def test_the_tasks_do_not_import_pettingzoo():
    assert python("import sys, engine.env; print('pettingzoo' in sys.modules)") == ["False"]

"""Plays episodes, in this process and in others."""

import subprocess
import sys
import textwrap
from pathlib import Path

import gymnasium

from engine.env import IDS

ROOT = Path(__file__).resolve().parents[2]
POLICIES = Path(__file__).with_name("policies.py")


def make(task, difficulty="easy", **options):
    return gymnasium.make(f"engine.env:{IDS[task]}", difficulty=difficulty, **options)


def run(env, policy, observation, steps=10**6):
    """Each step's five results, to the end of the episode or for so many steps."""
    results = []
    while len(results) < steps and not (results and any(results[-1][2:4])):
        results.append(env.step(policy(observation)))
        observation = results[-1][0]
    return results


def play(env, policy, seed, steps=10**6):
    return run(env, policy, env.reset(seed=seed)[0], steps)


def python(code):
    """What a new process prints."""
    command = [sys.executable, "-W", "error::UserWarning", "-c", textwrap.dedent(code)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()

"""Plays tasks in process, with the ship put where a test wants it."""

from bench.tasks import make_task
from components.mission import Mission
from components.vec import add
from tests.support import Play, game_from_text


def start(name, difficulty="normal", seed=0):
    return Play(game_from_text(make_task(name, difficulty, seed).text, seed)).run()


def outcome(play):
    verdict = play.sim.one(Mission).outcome
    return verdict and verdict.kind


def put(play, beside, offset=(0.0, 0.0, 0.0), velocity=(0.0, 0.0, 0.0)):
    body = play.of("player")
    body.position, body.velocity = add(play.of(beside).position, offset), velocity
    return play

"""Scenes under fog."""

from components.body import Body
from tests.support import Play, game_from_text, scenario_text, ship

FAR = (0.0, 0.0, -400_000.0)


def fog_text(*on_start, events=""):
    return scenario_text(*on_start, events=events).replace("events: [", "fog: true, events: [", 1)


def fogged(*on_start, events=""):
    return Play(game_from_text(fog_text(*on_start, events=events)))


def seated(id, seat, team, at, **rest):
    return ship(id, at=at, controller=f"Player((seat: {seat}))", extra=f'team: "{team}"', **rest)


def move(play, id, to):
    """Puts a thing elsewhere, and runs the tick in which the radars find out."""
    play.of(id, Body).position = to
    return play.run()

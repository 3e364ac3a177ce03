"""Scenarios with several seats, as text."""

from engine import Game
from tests.support import ABOUT_FACE, PLAIN, scenario_text, ship

AMMO = "inventory: {PdcRound: 8000}"


def seated(id, seat, at=(0, 0, 0), team=None, rotation=PLAIN, design="block_gunship"):
    extra = AMMO + (f', team: "{team}"' if team else "")
    return ship(id, design, at, rotation, f"Player((seat: {seat}))", extra)


RIVALS = (seated("red", 0, team="red"), seated("blue", 1, (0, 0, -900), "blue", ABOUT_FACE))


def at_tick(tick, *actions):
    due = f'Expression("elapsed > {(tick - 0.5) / 60}")'
    return f"(name: OnUpdate, once: true, filters: [{due}], actions: [{', '.join(actions)}]),"


def table(*on_start, events=""):
    return Game(ron=scenario_text(*on_start, events=events))


def ships(game):
    return {each["id"]: each for each in game.snapshot()["ships"]}


def missions(game):
    return [seat["mission"] for seat in game.snapshot()["seats"]]


def tallies(game, key):
    return [seat["tally"][key] for seat in game.snapshot()["seats"]]

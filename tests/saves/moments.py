"""Runs that are in the middle of something. As a program, it goes on from saves and prints the hashes."""

import sys
from pathlib import Path

import engine
from components.body import Joint
from components.mission import Mission
from components.scenery import Rock
from components.weapons import Missile, Rounds
from engine.core.launch import launch
from engine.screens.entry import screens_of
from tests.text.typist import Typist

ONWARD_TICKS, HASH_EVERY = 40, 10


def typist_in(scenario=None, world_seed=None):
    return Typist(launch(scenario, None, (), 7, world_seed=world_seed, screens=screens_of))


def scripted(scenario, script, world_seed=None):
    def play():
        typist = typist_in(scenario, world_seed)
        typist.do(*script.split("|"))
        return typist.game

    return play


def docked(scenario):
    def play():
        typist = typist_in(scenario)
        typist.follow("docked with", 30)
        typist.do("helm", "wait 1", "burn on", "left 20", "wait 1")
        return typist.game

    return play


def carved(sim):
    return any(rock.bricks.size for _, rock in sim.query(Rock))


LOCK = "weapons up|radar on|wait 75|radar off"
MOMENTS = {
    "hunt": (
        scripted("hunt", f"{LOCK}|burn on|wait 200|fire|wait 9"),
        lambda sim: sim.one(Rounds).table.size,
    ),
    "arsenal": (scripted("arsenal", f"{LOCK}|fire|wait 130"), lambda sim: sim.query(Missile) and carved(sim)),
    "range": (scripted("range", "goto work|wait 60"), lambda sim: True),
    "slingshot": (scripted("slingshot", "burn on|wait 200"), lambda sim: True),
    "docking": (docked("docking"), lambda sim: sim.query(Joint)),
    "docking_warship_tender": (docked("docking_warship_tender"), lambda sim: sim.query(Joint)),
    "overdue": (scripted("overdue", "wait 30"), lambda sim: sim.one(Mission).cinematic),
    "open_world": (
        scripted(None, f"face 4|wait 120|{LOCK}|fire torpedo|fire spinal|burn on|wait 120", 1),
        carved,
    ),
}


def onward(game):
    hashes = []
    for _ in range(ONWARD_TICKS // HASH_EVERY):
        game.step(HASH_EVERY)
        hashes.append(game.state_hash)
    return hashes


if __name__ == "__main__":
    for path in sys.argv[1:]:
        print(*onward(engine.Game.from_save(Path(path).read_bytes())))

"""A scene in which every mechanic is at work, and a seeded random pilot for it.

`python -m tests.engine.melee TICKS [STATE]` prints the state hash every 50 ticks.
"""

import random
import sys
import tempfile
from pathlib import Path

from content.catalog import load_catalog
from engine.core.game import CoreGame
from engine.core.inputs import Aim, Button, Wheel
from engine.core.wires import WIRES
from engine.screens.entry import screens_of
from tests.support import ABOUT_FACE, beacon, planet, player, rock, scenario_text, ship

STOCK = "inventory: {PdcRound: 2000, Torpedo: 4, RailSlug: 4}"
LATE = ship("late", "block_picket", (2500, 0, 0), controller="AI(())")
TEXT = scenario_text(
    player("block_line_warship", extra=STOCK),
    ship("foe", "block_line_warship", (300, 200, -2200), ABOUT_FACE, "AI(())", STOCK),
    ship("picket", "block_picket", (-700, 0, -900), ABOUT_FACE, "AI((leash: 4000))"),
    ship("ally", "block_gunship", (400, -200, -300), controller="AI(())", extra="allegiance: Some(Player)"),
    ship("ram", "block_hauler", (600, 10, 40), extra="initial_velocity: (-260, 0, 0)"),
    ship("moon", "block_cutter", (0, -900, 1500), controller='AI((orbit: "world"))'),
    rock("stone", 10, (150, 40, -900), "initial_velocity: (-12, 0, 0)"),
    rock("pebble", 5, (-30, 40, -900), "initial_velocity: (25, 0, 0)"),
    planet("world", 500, (0, -2600, 600)),
    beacon("mark", (0, 0, -400), "area_radius: 350"),
    'TimerStart((key: "wave", seconds: "6"))',
    events=f"(name: OnTimerEnd, actions: [{LATE}])",
)
BUTTONS = [wire.name for wire in WIRES.values() if wire.context == "flight" and not wire.is_axis]
TRIGGERS = [
    f"section.{id}" for id in ("spinal_lance", "torpedo_port", "pdc_forward_port", "pdc_ventral_port")
]


def catalog():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "melee.content.ron")
        path.write_text(TEXT)
        return load_catalog(path, installed=False)


def melee(seed=7):
    game = CoreGame(catalog(), seed, screens=screens_of)
    game.start("test")
    return game


def inputs_for(tick, pilot=0):
    rng = random.Random(tick * 1000 + pilot)
    if rng.random() > 0.2:
        return []
    wire = rng.choice(BUTTONS + 2 * TRIGGERS + 3 * ["targeting.combat_stance"])
    axis = rng.choice(["camera.camera_rotate", "flight.rcs_aim"])
    delta = (rng.uniform(-60, 60), rng.uniform(-60, 60))
    return [
        Button(wire, rng.random() < 0.6),
        rng.choice([Aim(axis, delta), Aim(axis, (0.0, 0.0)), Wheel(1.0)]),
    ]


def hashes(game, until_tick, pilot=0):
    found = []
    while game.tick < until_tick:
        game.step(inputs_for(game.tick, pilot))
        if game.tick % 50 == 0:
            found.append(game.state_hash)
    return found


if __name__ == "__main__":
    begun = (
        CoreGame.decode(catalog(), Path(sys.argv[2]).read_bytes(), screens=screens_of)
        if sys.argv[2:]
        else melee()
    )
    print(*hashes(begun, int(sys.argv[1])))

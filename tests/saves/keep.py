"""Writes this release's samples into `kept/`: saves, a Gymnasium state and settings, and what it saw in each.

Run `python -m tests.saves.keep` when a new save format is released. It never rewrites a sample.
"""

import gzip
import json
from itertools import product
from pathlib import Path

import numpy as np

import engine
from components.body import Lifetime
from components.cargo import Canister, Spoil
from components.script import Order
from engine.core.inputs import Button, KeyTap, Text
from engine.core.launch import launch
from engine.core.preferences import settings_path
from engine.core.saves import encode_save
from engine.core.saves.envelope import FORMAT
from engine.core.saves.slots import saves_folder
from engine.screens.entry import screens_of
from systems.physics.carving import strike_rock
from tests.gym.harness import make
from tests.saves.moments import LOCK, MOMENTS, typist_in
from tests.screens.hands import Driver
from tests.support import Play, beacon, game_from_file, player, rock, scenario_text, ship, spawn
from tests.text.typist import Typist
from tools.fuzz.oracle import own_profile

KEPT = Path(__file__).parent / "kept"
SEEN_KEYS = (
    *("scenario", "world_seed", "began_in", "frame", "t_game", "elapsed", "mission", "tally"),
    *("ships", "ordnance", "beacons", "bodies", "canisters"),
)
SETTINGS = ("graphics low", "window borderless", "volume music 0.25", "bind main_drive KeyP")
ROCK = 'Asteroid((radius: 12.0, kind: "rock", texture: "base/textures/asteroid.png"))'
OWN_SCENARIO = scenario_text(
    player("block_line_warship"),
    spawn("seam", ROCK.replace("12.0", "20.0"), (0.0, 0.0, -200.0)),
    ship(
        "boat",
        "block_picket",
        (3000.0, 0.0, 0.0),
        controller="AI((order_interruption: OnDamage))",
        extra="allegiance: Neutral",
    ),
    beacon("mark", (0.0, 900.0, 0.0), "area_radius: 50.0"),
    spawn("box", "SalvageCrate((size: 4.0, area_radius: 30.0))", (0.0, -900.0, 0.0)),
    'MoveShipTo((ship: "boat", order: "go", position: (3000.0, 0.0, -4000.0)))',
    'VariableSet((key: "laps", expression: "3"))',
    'TimerStart((key: "later", seconds: "500"))',
    'ScatterObjects((id_prefix: "pebble", count: 2, seed: 3, asteroid_kinds: [("rock", 1)], '
    "region: Box(min: (-900.0, 2000.0, 0.0), max: (900.0, 2900.0, 900.0)), "
    f'template: (base: (id: "p", name: "p", position: (0.0, 0.0, 0.0), rotation: (0.0, 0.0, 0.0, 1.0)), '
    f"kind: {ROCK})))",
)


def text_save(typist):
    typist.do("save")
    return (saves_folder() / "quick.save").read_bytes()


def text_notes():
    typist = typist_in("hunt")
    typist.do(*f"{LOCK}|burn on|wait 200|fire|wait 9|focus last|left 5|rcs up 2".split("|"))
    return text_save(typist)


def mining():
    file = sample("mining", "content.ron")
    keep(file, OWN_SCENARIO.encode())
    typist = Typist(launch(None, file, (), 7, screens=screens_of))
    typist.do("shell cheats enable", "shell item give player PdcRound 9")
    typist.lock("seam")
    typist.do("jettison PdcRound 5", "mine on", "wait 1")
    for _ in range(600):
        if typist.do("wait 1") and typist.sim.query(Spoil):
            break
    assert all(typist.sim.query(kind) for kind in (Spoil, Canister, Order)), typist.do("look").text
    typist.do("jettison PdcRound 1")
    return text_save(typist)


def chunk():
    file = sample("chunk", "content.ron")
    keep(file, scenario_text(rock("stone", 12, (0, 0, 0))).encode())
    play = Play(game_from_file(file))
    for x, z in product(range(-60, 61, 20), range(-60, 61, 10)):
        strike_rock(play.sim, play.sim.find("stone"), (x, 15.0, z), 10_000.0, joins=False, most_m=20.0)
    assert play.run(60).sim.query(Lifetime)
    return encode_save(play.game)


def screens():
    driver = Driver(typist_in("docking_warship_tender").game).run(5)
    driver.command("cheats enable")
    driver.command("bind main_drive KeyP")
    driver.keys("Tab").click("InterfaceTabInventory")
    driver.send(Text(":status"), KeyTap("Enter"), Text("sect"), Button("flight.main_drive"))
    return encode_save(driver.game)


def queued():
    game = engine.Game("slingshot", seed=7)
    game.press("flight.main_drive")
    game.step(100)
    game.release("flight.main_drive")
    game.command("status")
    return game.save()


def moment(name):
    return lambda: encode_save(MOMENTS[name][0]())


SAVES = {
    **{name: moment(name) for name in ("arsenal", "docking", "overdue", "open_world")},
    **{play.__name__: play for play in (text_notes, mining, chunk, screens, queued)},
}


def sample(name, suffix, format=FORMAT):
    return KEPT / f"{name}-format-{format}.{suffix}"


def keep(path, data):
    if not path.exists():
        path.write_bytes(data)


def opened(path):
    """The game in a kept save, with the scenario file that is kept beside it."""
    file = path.with_suffix(".content.ron")
    return engine.Game.from_save(path.read_bytes(), file=file if file.exists() else None)


def seen_in(game):
    """What a user can see of a game that has just been loaded."""
    snapshot = game.snapshot(lean=False)
    seen = {key: snapshot[key] for key in SEEN_KEYS}
    seen["screen"] = snapshot["ui"]["pause"], (snapshot["ui"]["computer"] or {}).get("prompt")
    seen["variables"] = game.core.screens(game.core.seat(0)).command("variables", discreet=False).rows
    return json.loads(json.dumps(seen))


def seen_in_episode(episode):
    """A task's shell keeps its variables to itself, so they are read in an ordinary game."""
    return seen_in(engine.Game.from_save(episode.save(), ron=episode.task.text))


def keep_seen(name, seen):
    keep(sample(name, "seen.json.gz"), gzip.compress(json.dumps(seen).encode(), mtime=0))


def keep_all():
    for name, play in SAVES.items():
        if not sample(name, "save").exists():
            with own_profile():
                keep(sample(name, "save"), play())
        keep_seen(name, seen_in(opened(sample(name, "save"))))
    env = make("duel").unwrapped
    env.reset(seed=3)
    for _ in range(12):
        env.step(np.full(env.action_space.shape, 0.6, np.float32))
    keep(sample("gym", "state"), env.save_state())
    observation, _ = env.reset(options={"state": sample("gym", "state").read_bytes()})
    keep_seen("gym", seen_in_episode(env.episode) | {"observation": observation.tolist()})
    with own_profile():
        typist_in("hunt").do(*(f"shell {line}" for line in SETTINGS))
        keep(sample("settings", "json"), settings_path().read_bytes())


if __name__ == "__main__":
    keep_all()

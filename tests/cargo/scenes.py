"""Small scenes with the Line Warship. Its beam is at (10, 10, -75) and its intake door at (0, 15, 55)."""

from collections import Counter

from components.body import Body
from components.cargo import Canister, CargoGear, Outlet, Spoil
from components.events import Notice
from components.ship import Cargo
from components.vec import IDENTITY, UP, ZERO
from systems.cargo.canisters import launch_canister
from tests.support import player, scene, ship, spawn

BEAM = "section.mining_beam"
DOOR = (0.0, 15.0, 55.0)
NEW_GAME_HOLD = "inventory: {HullPlate: 12, PdcRound: 6000, RailSlug: 20, Torpedo: 12}, credits: 2000"
TRADER_HOLD = "inventory: {StoneOre: 30, Rations: 40, Torpedo: 3}, credits: 500"


def warship(extra="", **pose):
    return player("block_line_warship", extra=extra, **pose)


def ore_rock(kind="metal", at=(10.0, 10.0, -250.0), radius=30.0, extra="", id="rock"):
    fields = (
        f'radius: {radius}, kind: "{kind}", seed: Some(5), texture: "base/textures/asteroid.png", {extra}'
    )
    return spawn(id, f"Asteroid(({fields}))", at)


def at_the_rock(*others, **rock):
    return scene(warship(), ore_rock(**rock), *others).lock("rock")


def tender(extra=TRADER_HOLD):
    """Its collar is 8 m from the warship's starboard one."""
    return ship(
        "tender", "block_frame_tender", (58.0, 0.0, 30.0), extra=f"allegiance: Some(Neutral), {extra}"
    )


def docked(theirs=TRADER_HOLD, mine=NEW_GAME_HOLD):
    play = scene(warship(mine), tender(theirs)).lock("tender").tap("flight.dock")
    assert play.of("player").carrier
    return play


def drop(play, stacks, at, velocity=ZERO, rotation=IDENTITY):
    """Puts a canister into the world, and gives its serial."""
    return launch_canister(play.sim, dict(stacks), Outlet(at, UP, velocity), rotation, 0.0)


def adrift(play):
    return [canister.stacks for _, canister in play.sim.query(Canister)]


def canister_bodies(play):
    return [body for _, body, _ in play.sim.query(Body, Canister)]


def gear(play):
    return play.of("player", CargoGear)


def hold(play, id="player"):
    return play.of(id, Cargo)


def cues(play, cue):
    return len([event for event in play.events if isinstance(event, Notice) and event.cue is cue])


def all_items(play):
    """Wherever they are: in a hold, in a canister, or waiting for one."""
    sim = play.sim
    heaps = [cargo.items for _, cargo in sim.query(Cargo)] + adrift(play)
    heaps += [
        stacks for _, each in sim.query(CargoGear) for intake in each.intakes for stacks in intake.queue
    ]
    heaps += [stacks for _, spoil in sim.query(Spoil) for stacks in spoil.queue]
    return sum(map(Counter, heaps), Counter())

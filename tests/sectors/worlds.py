"""Open worlds to test in."""

from functools import cache

from components.body import Body, Identity
from components.sectors import Native, OpenWorld
from content.catalog import load_catalog
from content.defs.ships import Spaceship
from engine.core.game import CoreGame
from engine.screens.entry import screens_of
from systems.sectors import start_world
from systems.sectors.contents import sector_contents
from systems.sectors.grid import HOME, block_round, sector_of
from tests.support import Play


@cache
def catalog():
    return load_catalog(installed=False)


def world(world_seed=1, seed=7):
    game = CoreGame(catalog(), seed, screens=screens_of)
    start_world(game.sim, world_seed)
    return Play(game)


@cache
def survey():
    """The members of each sector that has any, by seed and sector: round the start, and 1,300 km out."""
    return {
        (seed, sector): members
        for seed in range(12)
        for centre in (HOME, (41, -3, 2))
        for sector in block_round(centre)
        if (members := sector_contents(catalog(), seed, sector))
    }


def of_kind(members, kind):
    return [member for member in members if isinstance(member.kind, kind)]


def find_ship(wanted):
    """A world seed, and a ship of that world that `wanted` accepts."""
    ships = ((seed, ship) for (seed, _), members in survey().items() for ship in of_kind(members, Spaceship))
    return next((seed, ship) for seed, ship in ships if wanted(ship.kind))


def settle(play):
    state = play.sim.one(OpenWorld)
    play.run().until(lambda: not state.arriving and not state.leaving, 600)
    return play


def jump(play, position):
    play.of("player").position = tuple(map(float, position))
    return settle(play)


def natives(play, sector=None):
    return {
        identity.id: body
        for _, identity, body, _ in play.sim.query(Identity, Body, Native)
        if sector in (None, sector_of(body.position))
    }

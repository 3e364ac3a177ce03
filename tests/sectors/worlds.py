"""Open worlds to test in."""

from functools import cache

from components.body import Body, Identity
from components.jobs import Board
from components.run import Clock, ticks_in
from components.sectors import Native, OpenWorld
from content.catalog import load_catalog
from content.defs.ships import Spaceship
from engine.core.game import CoreGame
from engine.core.session import begin, new_game_scenario
from engine.screens.entry import screens_of
from systems.flight.docking import undock
from systems.flight.mooring import moor
from systems.jobs.offers import renew
from systems.orders.giving import give_order
from systems.sectors.contents import cluster_members
from systems.sectors.grid import HOME, block_round, sector_of
from tests.support import Play, game_from_text, scenario_text


class WorldPlay(Play):
    def order(self, order):
        """Gives an order at once, and returns its receipt."""
        return give_order(self.game.seat(0), order)

    def do(self, order):
        receipt = self.order(order)
        assert not receipt.refused, receipt.words
        return self


@cache
def catalog():
    return load_catalog(installed=False)


def world(world_seed=1, seed=7, role=None):
    game = CoreGame(catalog(), seed, screens=screens_of)
    begin(game.sim, new_game_scenario(catalog(), role), world_seed, role=role)
    return WorldPlay(game)


@cache
def survey():
    """The members of each sector that has any, by seed and sector: round the start, and 1,300 km out."""
    return {
        (seed, sector): members
        for seed in range(12)
        for centre in (HOME, (41, -3, 2))
        for sector in block_round(centre)
        if (members := cluster_members(catalog(), seed, sector))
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


def dock_at(play, id):
    """Puts the player at a port of this station or ship."""
    sim, ship = play.sim, play.game.seat(0).ship
    if sim.of(ship, Body).carrier:
        undock(sim, ship)
    assert moor(sim, ship, sim.find(id))
    return play.run(15)


def skip_ahead(play, seconds):
    """Moves the game's clock on, to the tick before all that is done now and then is due."""
    clock = play.sim.one(Clock)
    clock.game_tick = (clock.game_tick + ticks_in(seconds)) // 600 * 600 + 599
    return play.run()


def generated(world, *on_start, events=""):
    text = scenario_text(*on_start, events=events)
    return WorldPlay(game_from_text(text.replace("events:", f"world: Generated(({world})), events:", 1)))


def offer_of(play, station, kind, number=1):
    """Renews a slot of the docked station's board until it offers this kind of job."""
    slot = play.of(station, Board).slots[number]
    while slot.offer is None or slot.offer.kind is not kind:
        renew(play.game.seat(0), play.sim.find(station), slot)
    return slot.offer

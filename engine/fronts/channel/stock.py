"""Does once, for a fork server, all the work of a game's start that depends on neither scenario nor seed."""

from importlib import import_module
from io import BytesIO

import msgspec

from content.catalog import Catalog, load_catalog
from content.defs.ships import DesignPrototype
from content.lint import check_start
from engine.core.game import CoreGame
from engine.fronts.channel import Channel
from engine.protocol.report import Ask

REHEARSED = ("hunt", "arsenal", "slingshot", "docking")
"""Between them, they have ships, rocks, a planet and a port."""
LAZY_MODULES = ("engine.core.launch", "engine.screens.entry")


def import_game() -> None:
    for module in LAZY_MODULES:
        import_module(module)


def load_stock() -> Catalog:
    """The base content, all parsed, with each ship compiled.

    A few ticks are then played and reported, since decoders and tables are made when they are first used.
    """
    stock = load_catalog(installed=False)
    for table in (stock.scenarios, stock.sections, stock.items, stock.stations):
        list(table.values())
    game = CoreGame(stock)
    for ship in stock.ships:
        game.sim.blueprint(stock.design_key(DesignPrototype(ship)))
    for scenario in REHEARSED:
        check_start(stock, scenario)
        game.start(scenario)
        step = msgspec.json.encode({"tick": game.tick + 2, "report": Ask([0], survey=True)})
        Channel(game, BytesIO(), lean=True).serve_steps(BytesIO(step))
    return stock

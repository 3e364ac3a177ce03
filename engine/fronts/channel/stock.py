"""Does once, for a fork server, all the work of a game's start that depends on neither scenario nor seed."""

from io import BytesIO

import msgspec

from content.catalog import Catalog, load_catalog
from content.defs.ships import DesignPrototype
from content.lint import check_start
from engine.core.game import CoreGame
from engine.fronts.channel import Channel
from engine.protocol.report import Ask

REHEARSED_SCENARIO = "hunt"


def load_stock() -> Catalog:
    """The base content, all parsed, with each ship compiled.

    A tick is then played and reported, since decoders and tables are made when they are first used.
    """
    stock = load_catalog(installed=False)
    for table in (stock.scenarios, stock.sections, stock.items, stock.stations):
        list(table.values())
    game = CoreGame(stock)
    for ship in stock.ships:
        game.sim.blueprint(stock.design_key(DesignPrototype(ship)))
    check_start(stock, REHEARSED_SCENARIO)
    game.start(REHEARSED_SCENARIO)
    step = msgspec.json.encode({"tick": 1, "report": Ask([0], survey=True)})
    Channel(game, BytesIO(), lean=True).serve_steps(BytesIO(step))
    return stock

"""What a trader asks and bids.

Each unit of a trader's stock has a place on its shelf, counted from 1, and each place has one ask and bid.
A purchase empties the top places and a sale fills the next ones, so no round trip can gain.
"""

from collections.abc import Callable, Mapping
from math import floor, fsum

from components.items import ItemCategory
from components.ship import Cargo
from components.stations import Market, Price, Station
from components.world import NOBODY
from content.defs.economy import ClusterType, Factor, PriceTable, ShipRole
from content.defs.items import Item
from systems.seats import seat_of
from systems.sim import Sim

Pair = tuple[float, float]
"""An ask and a bid, or the factors on them."""
ASK, BID = 0, 1


def open_market(
    sim: Sim, trader: int, cluster: str | None, roles: Mapping[str, float], lawful: bool = False
) -> None:
    """Makes a trader's prices follow its stock. What it holds now is its target."""
    total = fsum(roles.values())
    shares = {str(role): weight / total for role, weight in roles.items() if weight}
    sim.add(trader, Market(cluster and str(cluster), shares, dict(sim.of(trader, Cargo).items), lawful))


def _pair(factor: Factor) -> Pair:
    return factor.ask, factor.bid


def _standing(table: PriceTable, market: Market, category: ItemCategory, side: int) -> float:
    """The factor for the trader's place and civilization."""
    place = (
        _pair(table.cluster_factor(ClusterType(market.cluster), category))[side] if market.cluster else 1.0
    )
    terms = [
        share * _pair(table.role_factor(ShipRole(role), category))[side]
        for role, share in market.roles.items()
    ]
    return place * fsum(terms) if terms else place


class _Terms:
    """What follows from the price table alone, as it is first needed."""

    def __init__(self) -> None:
        self.standings: dict[tuple[object, ...], float] = {}
        self.book_cr: dict[str, float] = {}


def _scarcity(table: PriceTable, target: int, stock: int, side: int) -> float:
    rule = table.scarcity
    if not target:
        return _pair(rule.unkept)[side]
    if stock <= target:
        return 1.0 + (_pair(rule.starved)[side] - 1.0) * (target - stock) / target
    surplus = min((stock - target) / (target * (rule.glut_share - 1.0)), 1.0)
    return 1.0 + (_pair(rule.glut)[side] - 1.0) * surplus


def _priced(table: PriceTable, item: Item, factor: float, side: int) -> int:
    """Rounding never makes a thing free that has a price."""
    least, most = table.clamp.min, table.clamp.max
    price_cr = floor((item.ask_cr, item.bid_cr)[side] * min(max(factor, least), most) + 0.5)
    return max(price_cr, min(item.ask_cr, 1)) if side == ASK else price_cr


def _shelf(sim: Sim, trader: int, item: Item, side: int) -> Callable[[int], int]:
    """The price of a lot by its place. It never rises with the place."""
    market, table = sim.get(trader, Market), sim.catalog.price_table
    if market is None:
        return lambda _: (item.ask_cr, item.bid_cr)[side]
    known, asked = sim.cached(_Terms).standings, (market.cluster, item.category, side, *market.roles.items())
    if asked not in known:
        known[asked] = _standing(table, market, item.category, side)
    standing, target = known[asked], market.targets.get(item.id, 0)
    return lambda place: _priced(table, item, standing * _scarcity(table, target, place, side), side)


def _sum_over(price: Callable[[int], int], first: int, last: int) -> int:
    """Places between two that have one price have it too, so a long run takes a few steps."""
    if (top := price(first)) == price(last):
        return top * (last - first + 1)
    middle = (first + last) // 2
    return _sum_over(price, first, middle) + _sum_over(price, middle + 1, last)


def owns(sim: Sim, ship: int, trader: int) -> bool:
    """Whether the trader is a station of the ship's seat."""
    station, seat = sim.get(trader, Station), seat_of(sim, ship)
    return station is not None and seat is not None and station.owner == seat.number


def ask_cr(sim: Sim, trader: int, item: str, count: int, buyer: int = NOBODY) -> int:
    """What a trader charges for so many, rounded up. A station sells to its owner at its bid."""
    made, stock = sim.items[item], max(sim.of(trader, Cargo).items.get(item, 0), count)
    shelf = _shelf(sim, trader, made, BID if owns(sim, buyer, trader) else ASK)
    return made.cost_cr(1, _sum_over(shelf, stock - count + 1, stock)) if count > 0 else 0


def bid_cr(sim: Sim, trader: int, item: str, count: int) -> int:
    """What a trader pays for so many, rounded down."""
    made, stock = sim.items[item], sim.of(trader, Cargo).items.get(item, 0)
    total = _sum_over(_shelf(sim, trader, made, BID), stock + 1, stock + count) if count > 0 else 0
    return made.worth_cr(1, total)


def is_banned(sim: Sim, trader: int, item: str) -> bool:
    """Whether it is contraband, and the trader is a lawful station."""
    market = sim.get(trader, Market)
    is_lawful = market is not None and market.lawful and sim.get(trader, Station) is not None
    return is_lawful and sim.items[item].category is ItemCategory.CONTRABAND


def price_of(sim: Sim, trader: int, item: str, buyer: int = NOBODY) -> Price:
    """The prices of a lot at the top of the shelf."""
    made, stock = sim.items[item], sim.of(trader, Cargo).items.get(item, 0)
    if is_banned(sim, trader, item):
        return Price(None, None, stock)
    ask = _shelf(sim, trader, made, BID if owns(sim, buyer, trader) else ASK)(stock) if stock else None
    return Price(ask, _shelf(sim, trader, made, BID)(stock + 1), stock)


def price_bounds_cr(sim: Sim, trader: int, item: str) -> Pair:
    """The least that a trader would ever ask for one unit, and the most that it would ever bid."""
    made, market = sim.items[item], sim.get(trader, Market)
    glut = (
        floor(market.targets.get(item, 0) * sim.catalog.price_table.scarcity.glut_share) + 1 if market else 1
    )
    ask, bid = _shelf(sim, trader, made, ASK)(glut), _shelf(sim, trader, made, BID)(1)
    return ask / made.price_lot, bid / made.price_lot


def book_price_cr(table: PriceTable, item: Item) -> int:
    """A lot's part in net worth: its bid, or the least that any trader could ask, if that is less."""
    scarcity = min(table.scarcity.glut.ask, table.scarcity.unkept.ask, 1.0)
    place = min(1.0, *(table.cluster_factor(each, item.category).ask for each in ClusterType))
    people = min(1.0, *(table.role_factor(each, item.category).ask for each in ShipRole))
    return min(item.bid_cr, _priced(table, item, place * people * scarcity, ASK))


def book_value_cr(sim: Sim, item: str) -> float:
    """The book price of one unit."""
    known = sim.cached(_Terms).book_cr
    if item not in known:
        made = sim.items[item]
        known[item] = book_price_cr(sim.catalog.price_table, made) / made.price_lot
    return known[item]

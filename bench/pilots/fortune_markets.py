"""What a trader has learned of each station's shelves, and the load that pays best between two of them."""

from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush
from math import inf

from bench.pilots.pilot import Pilot
from bench.shapes import Listing

RECOVERY_S = 600.0
STARVED_ASK, GLUT_BID, GLUT_SHARE = 1.5, 0.6, 3.0
CHEAP = {"AsteroidRich": "Raw", "DerelictField": "Parts"}
DEAR = {"AsteroidRich": "Parts", "RockOnly": "Parts", "PlanetHeavy": "Raw"}
"""By market, as the manual has them."""
GUESSED_CHEAP, GUESSED_DEAR, GUESSED_STOCK_CR = 0.7, 1.3, 6000
STEP_CR = 150
"""Loads are planned in lots of about this cost."""


@dataclass
class Shelf:
    """One item at one station. The prices are those at its target stock."""

    ask: float
    bid: float
    target: int
    stock: float

    def ask_at(self, stock: float) -> float:
        return self.ask * (1.0 + (STARVED_ASK - 1.0) * max(1.0 - stock / self.target, 0.0))

    def bid_at(self, stock: float) -> float:
        glut = max(stock / self.target - 1.0, 0.0) / (GLUT_SHARE - 1.0) if self.target else 0.0
        return self.bid * (1.0 - (1.0 - GLUT_BID) * min(glut, 1.0))

    def stock_after(self, seconds: float) -> float:
        due = self.target * seconds / RECOVERY_S
        return self.stock + min(max(self.target - self.stock, -due), due)


@dataclass
class Market:
    shelves: dict[str, Shelf]
    full_purse_cr: float = inf
    purse_cr: float = inf
    seen_s: float = 0.0


@dataclass
class Load:
    counts: dict[str, int] = field(default_factory=dict)
    mass_g: int = 0
    cost_cr: float = 0.0
    profit_cr: float = 0.0


class Markets:
    def __init__(self, pilot: Pilot) -> None:
        self._pilot = pilot
        self._kinds = {each["id"]: each["market"] for each in pilot.view["chart"]}
        self._visited: dict[str, Market] = {}
        self.listings: dict[str, Listing] = {}

    def note(self) -> None:
        """Takes in the view. A station's stock at the first visit is its target."""
        view = self._pilot.view
        self.listings |= self._pilot.me.get("listings", {})
        if (station := view.get("station")) is None:
            return
        prices = station.get("prices", {})
        shelves = {
            item: Shelf(price["ask"] or inf, price["bid"] or 0.0, price["stock"], price["stock"])
            for item, price in prices.items()
        }
        market = self._visited.setdefault(str(station["id"]), Market(shelves, station["credits"]))
        market.seen_s, market.purse_cr = view["game_seconds"], station["credits"]
        for item, shelf in market.shelves.items():
            shelf.stock = prices[item]["stock"]

    def on_sale(self) -> set[str]:
        """The items that it knows where to buy."""
        return {
            item for each in self._visited.values() for item, shelf in each.shelves.items() if shelf.target
        }

    def _market(self, id: str) -> Market:
        """As it was seen, or else as its kind suggests."""
        if id in self._visited:
            return self._visited[id]
        shelves = {}
        for item, listing in self.listings.items():
            category, stock = listing["category"], max(GUESSED_STOCK_CR // listing["ask_cr"], 1)
            if category == CHEAP.get(self._kinds[id]):
                shelves[item] = Shelf(GUESSED_CHEAP * listing["ask_cr"], 0.0, stock, stock)
            elif category == DEAR.get(self._kinds[id]):
                shelves[item] = Shelf(inf, GUESSED_DEAR * listing["bid_cr"], stock, stock)
        return Market(shelves)

    def _age_s(self, market: Market, in_s: float) -> float:
        return self._pilot.view["game_seconds"] + in_s - market.seen_s

    def fetches_cr(self, id: str, goods: dict[str, int], in_s: float) -> float:
        """About what a station will pay for some goods."""
        market = self._market(id)
        return sum(
            count * shelf.bid_at(shelf.stock_after(self._age_s(market, in_s)) + count / 2.0)
            for item, count in goods.items()
            if (shelf := market.shelves.get(item))
        )

    def load(
        self,
        route: tuple[str, str],
        times_s: tuple[float, float],
        credits: float,
        room_g: float,
        thrift: float,
    ) -> Load:
        """What to buy at one station for another, so many seconds from now.

        Shelves recover at one pace however bare they are. So a lot must still make the share `thrift` of what
        the first of a full shelf would, or it only spoils the next trip's prices.
        """
        seller, buyer = map(self._market, route)
        load, sold_cr = Load(), 0.0
        refill_cr = buyer.full_purse_cr * (1.0 + self._age_s(buyer, times_s[1])) / RECOVERY_S
        purse_cr = min(buyer.purse_cr + refill_cr, buyer.full_purse_cr)

        def next_lot(item: str) -> tuple[float, str, int, float, float] | None:
            there, here, taken = buyer.shelves.get(item), seller.shelves[item], load.counts.get(item, 0)
            if there is None or not here.target or there.bid <= here.ask or item not in self.listings:
                return None
            count = max(int(STEP_CR // here.ask), 1)
            left = here.stock_after(self._age_s(seller, times_s[0])) - taken
            ask = here.ask_at(left - count / 2.0)
            bid = there.bid_at(there.stock_after(self._age_s(buyer, times_s[1])) + taken + count)
            if left < count or bid - ask <= thrift * (there.bid - here.ask):
                return None
            scarce = ask / max(credits, 1.0) + self.listings[item]["mass_g"] / max(room_g, 1.0)
            return (ask - bid) / scarce, item, count, ask, bid

        lots = [lot for lot in map(next_lot, seller.shelves) if lot]
        heapify(lots)
        while lots:
            _, item, count, ask, bid = heappop(lots)
            mass_g = count * self.listings[item]["mass_g"]
            is_paid = load.cost_cr + count * ask <= credits and sold_cr + count * bid <= purse_cr
            if is_paid and load.mass_g + mass_g <= room_g:
                load.counts[item] = load.counts.get(item, 0) + count
                load.mass_g += mass_g
                load.cost_cr += count * ask
                sold_cr += count * bid
                if lot := next_lot(item):
                    heappush(lots, lot)
        load.profit_cr = sold_cr - load.cost_cr
        return load

"""Two ways to spend the hour of `task:fortune`: a merchant's, and that of one who only mines and sells."""

from collections import Counter
from math import ceil, dist, inf
from typing import NamedTuple

from bench.client import Gesture, order
from bench.pilots.fortune_flying import DOCKING_S, act, dock_at, flight_s, mine, seconds_left
from bench.pilots.fortune_markets import Load, Markets
from bench.pilots.pilot import GaveUp, Pilot
from bench.pilots.space import place_of

NEARBY_M, FIELD_M = 50_000.0, 10_000.0
"""Within these of the start are the stations that it uses, and the rocks."""
ORE_CR = {"Iron asteroid": 12, "Ice asteroid": 9, "Carbon asteroid": 6, "Stone asteroid": 3}
AT_A_ROCK_S = 130.0
LARGE_ROCK_M = 1000.0
"""The face of a rock of this radius would take as long to find as the rest of the work."""
WORN_SHARE = 0.8
"""What a rock counts for after each visit, since a second fan of bores may meet the first."""
LEAST_CAPITAL_CR = 2500
"""With less, a load of ore pays better than a load of goods."""
THRIFT, LAST_TRIPS_S = 0.6, 400.0
CELL, DRIVE, CONTROLLER = "light_hull_section", "basic_thruster_section", "basic_controller_section"
CELL_G, CELL_CR = 100_000, 150
"""The price includes a cell's share of the drives and controllers."""
CELLS_A_DRIVE, CELLS_A_CONTROLLER, MOST_CELLS = 8, 32, 128
LAST_REFIT_S = 600.0
DOCKING_TRIES = 3


class Trip(NamedTuple):
    to: str
    load: Load


class Career:
    """What both pilots do: choose a rock, mine it, and sell where that pays best."""

    def __init__(self, pilot: Pilot) -> None:
        if "chart" not in pilot.view:
            raise GaveUp("this is no generated world")
        self.pilot, self.markets = pilot, Markets(pilot)
        self.places = {
            each["id"]: each["position"]
            for each in pilot.view["chart"]
            if each["distance_m"] < NEARBY_M and each["stance"] in ("Ally", "Neutral")
        }
        rocks = [body for body in pilot.bodies() if body["distance_m"] < FIELD_M]
        self._rocks = {
            body["id"]: ORE_CR.get(body["name"] or "", 0) / (1.0 + body["radius_m"] / LARGE_ROCK_M)
            for body in rocks
        }
        if not (rocks and self.places):
            raise GaveUp("there are no rocks near, or no stations")
        # A task starts at the origin, facing -Z.
        seen = {body["id"]: place_of(body) for body in rocks}
        self._centres = {id: (at.starboard, at.up, -at.ahead) for id, at in seen.items()}

    @property
    def credits(self) -> int:
        return self.pilot.me["cargo"]["credits"]

    def aboard(self) -> dict[str, int]:
        return {stack["item"]: stack["count"] for stack in self.pilot.me["cargo"]["items"]}

    def leg_s(self, to: str, start: str | None = None) -> float:
        here = self.pilot.me["position_m"] if start is None else self.places[start]
        return flight_s(dist(here, self.places[to])) + DOCKING_S

    def visit(self, id: str) -> None:
        if not any(dock_at(self.pilot, id) for _ in range(DOCKING_TRIES)):
            del self.places[id]
            if not self.places:
                raise GaveUp("no station lets this ship dock")
        self.markets.note()

    def sell(self, kept: Counter[str] | None = None) -> None:
        """Sells all but what is `kept`, as far as the station can pay."""
        spare = Counter(self.aboard()) - (kept or Counter())
        if spare and "station" in self.pilot.view:
            sales = (
                order("sell", item=id, count=n if kept and kept[id] else "max") for id, n in spare.items()
            )
            act(self.pilot, *sales)
            self.markets.note()

    def fetch_ore(self) -> None:
        """Mines one load, and docks where it is worth the most."""
        rock = max(self._rocks, key=self._rocks.__getitem__)
        mine(self.pilot, rock, self._centres[rock])
        self._rocks[rock] *= WORN_SHARE if self.aboard() else 0.0
        self.markets.note()

        def rate(id: str) -> float:
            leg_s = self.leg_s(id)
            return self.markets.fetches_cr(id, self.aboard(), leg_s) / (2.0 * leg_s + AT_A_ROCK_S)

        if self.aboard():
            self.pilot.say("Taking the ore to market.")
            self.visit(max(self.places, key=rate))


class Merchant(Career):
    """Mines for its first capital. Then it trades, supplies jobs on the way, and enlarges its hold."""

    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self._cells = 0

    def _owed(self) -> Counter[str]:
        """The goods of the jobs that it holds."""
        owed: Counter[str] = Counter()
        for job in self.pilot.view["jobs"]["held"]:
            owed[job["item"] or ""] += job["count"]
        return owed

    def _work_board(self, here: str) -> None:
        """Takes each Procure that needs no flight of its own, and hands in those that it can."""
        jobs = self.pilot.view["jobs"]
        at_hand = self.markets.on_sale() | self.aboard().keys()
        new = [job for job in jobs["board"] or () if job["kind"] == "Procure" and job["item"] in at_hand]
        due = [
            job
            for job in jobs["held"] + new
            if job["station"] == here and self.aboard().get(job["item"] or "", 0) >= job["count"]
        ]
        if due:
            self.pilot.say(f"Handing in goods for {sum(job['reward_cr'] for job in due):,}.")
        if new or due:
            accepting = (order("accept_job", job=job["id"]) for job in new)
            act(self.pilot, *accepting, *(order("hand_in", job=job["id"]) for job in due))

    def _plan(self, here: str, credits: float, room_g: float) -> Trip | None:
        """The first of the two legs that pay best for their time. None if there is no time for one."""
        left_s = seconds_left(self.pilot)

        def load(start: str, end: str, after_s: float, credits: float) -> Load:
            arrival_s = after_s + self.leg_s(end, start)
            if arrival_s + DOCKING_S > left_s:
                return Load()
            thrift = THRIFT * min((left_s - arrival_s) / LAST_TRIPS_S, 1.0)
            return self.markets.load((start, end), (after_s, arrival_s), credits, room_g, thrift)

        def rate(trip: Trip) -> float:
            first_s, gain_cr = self.leg_s(trip.to, here), trip.load.profit_cr
            return max(
                (gain_cr + load(trip.to, then, first_s, credits + gain_cr).profit_cr)
                / (first_s + self.leg_s(then, trip.to))
                for then in self.places
                if then != trip.to
            )

        ends = [id for id in self.places if id != here and self.leg_s(id, here) < left_s]
        return max((Trip(id, load(here, id, 0.0, credits)) for id in ends), key=rate, default=None)

    def _refit(self, here: str) -> None:
        """Adds the cells that it could fill with what they would leave it."""
        trip, free_g = self._plan(here, self.credits, inf), self.pilot.me["cargo"]["free_g"]
        if trip is None or trip.load.mass_g <= free_g or seconds_left(self.pilot) < LAST_REFIT_S:
            return
        cr_a_g = trip.load.cost_cr / trip.load.mass_g
        affordable = int((self.credits - free_g * cr_a_g) / (CELL_CR + CELL_G * cr_a_g))
        cells = min(ceil((trip.load.mass_g - free_g) / CELL_G), affordable, MOST_CELLS - self._cells)
        work: list[Gesture] = []
        for number in range(self._cells, self._cells + cells):
            parts = [DRIVE] * (number % CELLS_A_DRIVE == 0) + [CELL]
            parts += [CONTROLLER] * ((number + 1) % CELLS_A_CONTROLLER == 0)
            work += (order("add", part=part) for part in parts)
        if work:
            self.pilot.say(f"Adding {cells * CELL_G // 1000} kg of hold, with the drives to push it.")
            act(self.pilot, *work)
            self._cells += cells
            self.markets.note()

    def _trade_from(self, here: str) -> bool:
        """Buys for the best trip and makes it. False once there is no time for one."""
        self._refit(here)
        prices = self.pilot.view["station"].get("prices", {})
        lacking = self._owed() - Counter(self.aboard())
        wanted = {item: n for item, n in lacking.items() if item in prices and prices[item]["stock"] >= n}
        if wanted:
            act(self.pilot, *(order("buy", item=item, count=count) for item, count in wanted.items()))
        # Each price is rounded, so a plan's cost is a little out.
        trip = self._plan(here, 0.99 * self.credits, self.pilot.me["cargo"]["free_g"])
        if trip is None:
            return False
        if trip.load.counts:
            self.pilot.say(f"Buying for {trip.load.cost_cr:,.0f}, to make {trip.load.profit_cr:,.0f}.")
            act(self.pilot, *(order("buy", item=id, count=n) for id, n in trip.load.counts.items()))
            self.markets.note()
        self.visit(trip.to)
        return True

    def step(self) -> bool:
        """One load, of ore or of goods. False once there is no time for one."""
        if station := self.pilot.view.get("station"):
            self._work_board(here := str(station["id"]))
            self.sell(self._owed())
            # A refit moves the centre of mass, from which the mining is measured.
            if self._cells or self.credits >= LEAST_CAPITAL_CR:
                return self._trade_from(here)
        if self._cells:
            self.visit(min(self.places, key=self.leg_s))
        else:
            self.fetch_ore()
        return True


def fly(pilot: Pilot, _: str | None) -> str:
    merchant = Merchant(pilot)
    while merchant.step():
        pass
    return f"There is no time for another trip. Net worth: {pilot.view['net_worth']['total']:,}."


def fly_miner(pilot: Pilot, _: str | None) -> str:
    """Goes on until the run ends."""
    miner = Career(pilot)
    while True:
        miner.fetch_ore()
        miner.sell()

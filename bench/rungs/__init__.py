"""Five scripted opponents for the arenas. Each sees only its seat's view, and plays a seed the same way.

`skills` says what each rung knows. `picture` reads the view, `helm` flies, and `fighter` and `miner` decide.
"""

from bench.client import Client, Gesture
from bench.rungs.fighter import Fighter
from bench.rungs.miner import Miner
from bench.rungs.picture import Picture
from bench.rungs.skills import Skill
from bench.shapes import SeatView

RUNGS = range(min(Skill), max(Skill) + 1)
IDLE_TICKS = 600


class Rung:
    """One seat's player for one match."""

    def __init__(self, number: int) -> None:
        self._skill = Skill(number)
        self._tick = 0
        self._crews: dict[str, Fighter | Miner] = {}

    def act(self, view: SeatView) -> tuple[list[Gesture], int]:
        """The orders to give now, and the ticks to let pass before the next view."""
        if view["me"] is None or view["outcome"]:
            return [], IDLE_TICKS
        picture = Picture(view, view["me"], self._tick)
        for ship in picture.ships:
            if ship.id not in self._crews:
                crew = Miner if "ore_radius_m" in picture.figures else Fighter
                self._crews[ship.id] = crew(self._skill)
        ticks = min((self._crews[ship.id].pace(ship, picture) for ship in picture.ships), default=IDLE_TICKS)
        orders = [
            each for ship in picture.ships for each in self._crews[ship.id].orders(ship, picture, ticks)
        ]
        self._tick += ticks
        return orders, ticks


def play(client: Client, number: int) -> None:
    """Plays a seat until its match is over."""
    rung, view = Rung(number), client.observe()
    while not view["over"]:
        orders, ticks = rung.act(view)
        view = client.act(*orders, ticks=ticks)

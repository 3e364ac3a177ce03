"""Where things are happening: a heat for each ship, which events raise and time cools."""

from components import vec
from components.body import Body
from components.events import BrokeUp, Cue, Cut, Fired, Notice, PartLost, Struck
from components.run import TICK_S
from components.ship import Ship
from components.weapons import Missile
from engine.perception import Perception

FIRING, HIT, THREATENED, HURT = 1.0, 2.0, 2.6, 3.0
COLD = 0.3
COOLING = 1.0 - TICK_S / 1.5
STAGE_M = 6000.0
"""What happens farther than this from every lead is another story."""
WARNING_S = 2.0
"""A torpedo draws the camera this long before it lands."""


class Drama:
    def __init__(self) -> None:
        self.heat: dict[int, float] = {}
        """By serial, for ships that are not cold."""
        self.killed: list[int] = []
        """The ships that were put out in this tick."""

    def advance(self, seen: Perception, leads: list[int]) -> None:
        """Heats and cools each ship by one tick. `leads` are the ships that the film is about."""
        sim = seen.seat.sim
        self.heat = {ship: heat * COOLING for ship, heat in self.heat.items() if heat > COLD}
        raised: dict[int, float] = {}
        killed = []
        for event in seen.events:
            match event:
                case Fired(ship) | Cut(ship):
                    raised.setdefault(ship, FIRING)
                case Struck(ship):
                    raised[ship] = max(raised.get(ship, 0.0), HIT)
                case PartLost(ship):
                    raised[ship] = HURT
                case Notice(Cue.DEFEATED, ship) | BrokeUp(ship):
                    raised[ship] = HURT
                    killed.append(ship)
        for serial, body, missile in sim.query(Body, Missile):
            target = sim.get(missile.target, Body)
            if target and serial not in seen.unseen and _lands_soon(body, target):
                raised[missile.target] = max(raised.get(missile.target, 0.0), THREATENED)
        places = [sim.of(lead, Body).position for lead in leads]
        for ship, heat in raised.items():
            if sim.get(ship, Ship) and ship not in seen.unseen:
                place = sim.of(ship, Body).position
                if any(vec.distance(place, each) < STAGE_M for each in places):
                    self.heat[ship] = max(self.heat.get(ship, 0.0), heat)
        self.killed = [ship for ship in killed if ship in self.heat]

    def hottest(self, seen: Perception, besides: int) -> int:
        """Or nobody."""
        sim = seen.seat.sim
        shown = (
            ship for ship in self.heat if ship != besides and ship not in seen.unseen and sim.exists(ship)
        )
        return max(shown, key=self.heat.__getitem__, default=0)


def _lands_soon(torpedo: Body, target: Body) -> bool:
    offset = vec.sub(target.position, torpedo.position)
    closing_mps = vec.dot(vec.sub(torpedo.velocity, target.velocity), vec.unit(offset))
    return vec.length(offset) - target.radius_m < closing_mps * WARNING_S

"""One moment from one ship of a seat: what it perceives, and what text mode has noted."""

from functools import cached_property

from components.orders import Job, Orders
from engine.core.game import CoreGame
from engine.fronts.text.anchors import anchor_of
from engine.fronts.text.notes import Notes
from engine.perception import perceive
from engine.perception.actions import read_action
from engine.perception.facts import Action, Contact, Kind, Mount
from engine.perception.vessel import Vessel
from systems.orders.driving import Jets
from systems.orders.order import Order, Recipient
from systems.sensing.ids import id_for

BODIES = (Kind.ASTEROID, Kind.PLANET, Kind.WRECK)


class Refused(Exception):
    """A line cannot be carried out. Nothing has changed."""


class Cockpit:
    def __init__(self, game: CoreGame, seat: int, notes: Notes, ship: Vessel | None = None) -> None:
        """Without `ship`, it is that of the ship which the seat flies."""
        self.game, self.notes = game, notes
        self.facts = perceive(game.sim, seat, hold_outcome=game.hold_outcome)
        self.seat, self._vessel = self.facts.seat, ship or self.facts.vessel

    @property
    def over(self) -> bool:
        """The open world has no outcome, and no way on without a ship."""
        lost = self._vessel is None and self.facts.briefing.generated
        return lost or self.facts.mission.outcome is not None

    @property
    def vessel(self) -> Vessel:
        if self._vessel is None:
            raise Refused("you have no ship; `wait` for the scenario, or `load` a save")
        return self._vessel

    def aboard(self, ship: Vessel) -> "Cockpit":
        return Cockpit(self.game, self.seat.number, self.notes, ship)

    @property
    def ref(self) -> str:
        """The id by which an order names this ship."""
        return id_for(self.seat, self.vessel.serial)

    @property
    def jobs(self) -> list[Job]:
        """This ship's orders that are under way."""
        orders = self._vessel and self.seat.sim.get(self._vessel.serial, Orders)
        return orders.jobs if orders else []

    @property
    def is_standing(self) -> bool:
        """The AI is flying it, under a standing order."""
        return any(job.mind for job in self.jobs)

    @property
    def jets_left(self) -> list[tuple[str, int]]:
        """The direction and the ticks of each burst that is not over."""
        bursts = (job for job in self.jobs if job.do == Jets.name())
        return [(job.order["direction"], job.order["ticks"] - job.ticks) for job in bursts]

    @property
    def is_flown(self) -> bool:
        return self.vessel.serial == self.seat.ship

    def is_active(self, kind: type[Order]) -> bool:
        return kind.is_active(Recipient(self.seat.sim, self.vessel.serial, Job()))

    def action(self, hint: str) -> Action:
        return read_action(self.seat, self.vessel.serial, hint)

    @property
    def travel_lock(self) -> Contact | None:
        return lock.contact if (lock := self.vessel.targeting.travel) else None

    @property
    def combat_lock(self) -> Contact | None:
        return lock.contact if (lock := self.vessel.targeting.combat) else None

    @cached_property
    def ranked(self) -> list[Contact]:
        """The contacts, those that matter most first."""
        locks = (self.combat_lock, self.travel_lock)

        def rank(each: Contact) -> tuple[bool, ...]:
            locked = each is locks[0] or each is locks[1]
            minor = each.kind in BODIES or each.kind is Kind.TORPEDO
            return not locked, each.marker is None, not each.threat, each.own, minor

        return sorted(self.vessel.contacts, key=rank)

    @cached_property
    def cursor(self) -> Contact | None:
        """Until `focus` has put it on something that is still there, it rests on the first contact."""
        chosen = (each for each in self.ranked if anchor_of(each) == self.notes.cursor)
        return next(chosen, next(iter(self.ranked), None))

    @property
    def selection(self) -> list[Mount]:
        chosen = self.notes.selection if self.is_flown else None
        return [mount for mount in self.vessel.armament.mounts if chosen is None or mount.id in chosen]

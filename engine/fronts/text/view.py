"""One moment as the frame, the nudge and the verbs all see it: the readout, and what the seat remembers."""

from functools import cached_property

from engine.core.game import Game
from engine.fronts.text.anchors import anchor_of
from engine.fronts.text.seat import Seat
from engine.perception import perceive
from engine.perception.facts import Action, Briefing, Contact, Kind, Mount
from engine.perception.mission import read_briefing
from engine.perception.vessel import Vessel

BODIES = (Kind.ASTEROID, Kind.PLANET, Kind.WRECK)


class Refused(Exception):
    """A line cannot be carried out. Nothing has changed."""


class View:
    def __init__(self, game: Game, seat: Seat) -> None:
        self.game, self.sim, self.seat, self.queue = game, game.sim, seat, seat.queue
        self.readout = perceive(self.sim, 0, hold_outcome=game.hold_outcome)
        self.briefing: Briefing = read_briefing(self.sim)

    @property
    def over(self) -> bool:
        """The open world has no outcome, and no way on without a ship."""
        lost = self.readout.vessel is None and self.briefing.world_seed is not None
        return lost or self.readout.mission.outcome is not None

    @property
    def vessel(self) -> Vessel:
        if self.readout.vessel is None:
            raise Refused("you have no ship; `wait` for the scenario, or `load` a save")
        return self.readout.vessel

    def action(self, *verbs: str) -> Action:
        return next(action for action in self.vessel.actions if action.verb in verbs)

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
            return not locked, each.marker is None, not each.threat, minor

        return sorted(self.vessel.contacts, key=rank)

    @cached_property
    def cursor(self) -> Contact | None:
        """Until `focus` has put it on something that is still there, it rests on the first contact."""
        chosen = (each for each in self.ranked if anchor_of(each) == self.seat.cursor)
        return next(chosen, next(iter(self.ranked), None))

    @property
    def selection(self) -> list[Mount]:
        chosen = self.seat.selection
        return [mount for mount in self.vessel.armament.mounts if chosen is None or mount.id in chosen]

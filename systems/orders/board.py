"""Orders about jobs and fines, and the course to wherever a job or the chart points."""

from components.body import Body
from components.flight import Manoeuvre
from components.jobs import Career, Errand, Posting
from components.orders import Orders
from components.refusals import Reason, Refusal
from components.sectors import OpenWorld
from components.ship import Capability
from components.vec import Vec
from content.defs.ships import DEFAULT_ENGAGE_RANGE_M
from content.errors import quote, suggest
from systems.flight.courses import engage_goto_point, helm_refusal
from systems.flight.docking import partner_of
from systems.jobs import board
from systems.jobs.fines import find_fine, fine_cr, pay_fine
from systems.orders.courses import CourseOrder
from systems.orders.order import Id, Order, Recipient
from systems.sectors.sites import charted

STANDOFF_M = 500.0
HOSTILE_STANDOFF_M = DEFAULT_ENGAGE_RANGE_M + 500.0
"""A ship brakes stern first, so it parks before an outlaw would attack."""


class JobOrder(Order, frozen=True):
    """`job` is a job's id, or what follows the `#` in it."""

    job: Id

    def find(self, to: Recipient) -> Posting | Refusal:
        return board.find_held(to.seat, self.job)

    def objection(self, to: Recipient, posting: Posting) -> Refusal | None:
        return None

    def do(self, to: Recipient, posting: Posting) -> str:
        raise NotImplementedError

    def refusal(self, to: Recipient) -> Refusal | None:
        posting = self.find(to)
        return posting if isinstance(posting, Refusal) else self.objection(to, posting)

    def begin(self, to: Recipient) -> str:
        posting = self.find(to)
        assert isinstance(posting, Posting)
        return self.do(to, posting)


class OfferOrder(JobOrder, frozen=True):
    def find(self, to: Recipient) -> Posting | Refusal:
        return board.find_offer(to.sim, to.ship, self.job)


class AcceptJob(OfferOrder, frozen=True, tag="accept_job"):
    """Take a job from the docked station's board."""

    def objection(self, to: Recipient, posting: Posting) -> Refusal | None:
        return board.accept_refusal(to.seat)

    def do(self, to: Recipient, posting: Posting) -> str:
        board.accept(to.seat, partner_of(to.sim, to.ship), posting)
        return f"Accepted the {posting.kind} job {posting.id}."


class DiscardJob(OfferOrder, frozen=True, tag="discard_job"):
    """Pay 100 credits to have an offer replaced."""

    def objection(self, to: Recipient, posting: Posting) -> Refusal | None:
        return board.discard_refusal(to.sim, to.ship, posting)

    def do(self, to: Recipient, posting: Posting) -> str:
        board.discard(to.seat, to.ship, posting)
        return f"Discarded the offer for {board.DISCARD_CR} credits."


class HandIn(JobOrder, frozen=True, tag="hand_in"):
    """Be paid for a job, at the station that posted it."""

    def find(self, to: Recipient) -> Posting | Refusal:
        return board.find_held(to.seat, self.job, partner_of(to.sim, to.ship))

    def objection(self, to: Recipient, posting: Posting) -> Refusal | None:
        return board.hand_in_refusal(to.sim, to.ship, posting)

    def do(self, to: Recipient, posting: Posting) -> str:
        board.hand_in(to.seat, to.ship, posting)
        return f"Handed in the {posting.kind} job for {posting.reward_cr} credits."


class DropJob(JobOrder, frozen=True, tag="drop_job"):
    """Give up a job, anywhere and at no cost."""

    def do(self, to: Recipient, posting: Posting) -> str:
        board.end_unpaid(to.seat, posting, "Abandoned")
        return f"Dropped the {posting.kind} job."


class PayFine(Order, frozen=True, tag="pay_fine"):
    """Make peace with an enemy, at a neighbour's station."""

    civilization: Id

    def refusal(self, to: Recipient) -> Refusal | None:
        enemy = find_fine(to.sim, to.ship, self.civilization)
        return enemy if isinstance(enemy, Refusal) else None

    def begin(self, to: Recipient) -> str:
        enemy = find_fine(to.sim, to.ship, self.civilization)
        assert not isinstance(enemy, Refusal)
        pay_fine(to.sim, to.ship, enemy)
        return f"Paid {enemy.name} a fine of {fine_cr(enemy)} credits."


class Travel(CourseOrder, frozen=True, tag="travel"):
    """Autopilot: fly to a charted station, or to where a job goes next."""

    to: Id

    manoeuvre = Manoeuvre.GOTO_POSITION

    @classmethod
    def is_active(cls, to: Recipient) -> bool:
        """Other orders fly to points too."""
        orders = to.sim.get(to.ship, Orders) or Orders()
        return super().is_active(to) and any(job.do == cls.name() for job in (to.job, *orders.jobs))

    def _goal(self, to: Recipient) -> tuple[Vec, float] | Refusal:
        """The point, and how far from it to park."""
        seed = to.sim.one(OpenWorld).seed
        if seed is None:
            return Refusal(Reason.WRONG_TARGET, "only a generated world has a chart")
        sites = charted(seed, to.of(Body).position)
        word = self.to.lower()
        named = [
            site
            for site in sites
            if word in (site.id, site.name.lower(), site.name.lower().partition(" ")[0])
        ]
        begun = [site for site in sites if site.name.lower().startswith(word)]
        if named or len(begun) == 1:
            return (named or begun)[0].position, STANDOFF_M
        posting = board.find_held(to.seat, self.to)
        if isinstance(posting, Posting):
            is_fight = posting.kind is Errand.NEUTRALIZE and not posting.done
            return board.next_place(posting), HOSTILE_STANDOFF_M if is_fight else STANDOFF_M
        if self.to[:1].isdigit() or "#" in self.to:
            return posting
        known = [site.id for site in sites] + [each.id for each in to.seat.one(Career).held]
        hint = suggest(self.to, known, "see the chart")
        return Refusal(Reason.WRONG_TARGET, f"{quote(self.to)} is no charted station or job of yours; {hint}")

    def refusal(self, to: Recipient) -> Refusal | None:
        goal = self._goal(to)
        return goal if isinstance(goal, Refusal) else helm_refusal(to.sim, to.ship, Capability.GOTO)

    def begin(self, to: Recipient) -> None:
        goal = self._goal(to)
        assert not isinstance(goal, Refusal)
        engage_goto_point(to.sim, to.ship, *goal)

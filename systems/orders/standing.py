"""Orders for a fleet: which ship the wires fly, and what the AI does with each of the others.

The AI flies and shoots as it does for a scenario's ships. But it locks by the radar's dwell, obeys what is
withheld, and knows only what the seat senses.
"""

from functools import partial

from components.ai import Mind, Mode
from components.body import Body
from components.controls import Controls
from components.flight import Autopilot, Intent, Manoeuvre
from components.orders import Control, Job, Orders, Progress
from components.refusals import Reason, Refusal
from components.run import ticks_in
from components.seat import Fleet
from components.sensors import Radar, Slot
from components.ship import Capability, Hull, Ship
from components.vec import ZERO, Vec, distance, length
from components.weapons import Weapons
from components.world import NOBODY
from systems.ai.gunnery import triggers
from systems.ai.manoeuvres import fight
from systems.ai.pilots import THINK_TICKS
from systems.ai.routine import IDLE_BRAKES_MPS, head_for
from systems.ai.targeting import nearest_hostile
from systems.combat.locks import set_lock
from systems.combat.radar import radar_refusal
from systems.combat.sight import target_radius_m
from systems.flight.courses import disengage, engage_goto, engage_stop, goto_refusal, helm_refusal
from systems.orders.courses import course_failure
from systems.orders.fighting import NO_WEAPON
from systems.orders.locking import is_locked, seek
from systems.orders.order import TARGET_LOST, Id, Order, Point, Recipient, Review
from systems.sensing.coverage import senses, under_fog

SEARCH_TICKS = ticks_in(10.0)
"""For this long a ship makes for where its target was last sensed."""
FLOWN = Refusal(Reason.FLOWN, "a standing order is for a ship that your wires do not fly")


class Fly(Order, frozen=True, tag="fly"):
    """Switch your wires to this ship. Held keys are let go, and orders go on."""

    def begin(self, to: Recipient) -> None:
        seat = to.seat
        if seat.ship != to.ship:
            left = to.sim.get(seat.ship, Orders) or Orders()
            if Control.RADAR not in left.held:
                to.sim.of(seat.ship, Radar).search = None
            to.sim.add(seat.ship, Intent())
            Recipient(to.sim, seat.ship, Job()).add_holds()
            seat.one(Fleet).flown, seat.one(Controls).down = to.ship, []


class StandingOrder(Order, frozen=True):
    """Hands the ship to the AI until a key or an order takes any control back.

    `job.vector` is where the target was last sensed, and `job.ticks` how long ago.
    """

    takes = uses = tuple(Control)

    def parts(self, to: Recipient) -> list[int]:
        return list(range(to.sim.blueprint_of(to.ship).section_count))

    def refusal(self, to: Recipient) -> Refusal | None:
        return FLOWN if to.seat.ship == to.ship else self.inability(to)

    def inability(self, to: Recipient) -> Refusal | None:
        """Why the ship cannot do this, now or any longer."""
        return helm_refusal(to.sim, to.ship, Capability.GOTO)

    def choose_foe(self, to: Recipient, mind: Mind) -> int:
        return NOBODY

    def steer(self, to: Recipient, mind: Mind) -> None:
        """Sets the course until the next thought."""
        raise NotImplementedError

    def begin(self, to: Recipient) -> None:
        disengage(to.sim, to.ship)
        autopilot = to.of(Autopilot)
        autopilot.arrived, autopilot.broke_off = False, None
        to.job.mind = Mind(home=to.of(Body).position)
        if to.job.target:
            to.job.vector = to.sim.of(to.job.target, Body).position

    def work(self, to: Recipient) -> None:
        job, mind = to.job, to.job.mind
        assert mind is not None
        if job.target and senses(to.seat, job.target):
            job.vector, job.ticks = to.sim.of(job.target, Body).position, 0
        elif job.target:
            job.ticks += 1
        lost_foe = mind.target and not senses(to.seat, mind.target)
        if (to.sim.now + job.number) % THINK_TICKS == 0 or lost_foe or job.ticks == 1:
            _take_on(to, mind, NOBODY if job.ticks else self.choose_foe(to, mind))
            if job.ticks:
                head_for(to.sim, to.ship, job.vector, mind.clearance_m)
            else:
                self.steer(to, mind)

    def review(self, to: Recipient) -> Review:
        if to.job.ticks >= SEARCH_TICKS:
            return TARGET_LOST
        return self.inability(to) or course_failure(to) or Progress.UNDER_WAY

    def end(self, to: Recipient) -> None:
        assert to.job.mind is not None
        _take_on(to, to.job.mind, NOBODY)
        disengage(to.sim, to.ship)

    def wind_down(self, to: Recipient) -> None:
        if length(to.of(Body).velocity) > IDLE_BRAKES_MPS:
            engage_stop(to.sim, to.ship)


def _take_on(to: Recipient, mind: Mind, foe: int) -> None:
    """Works the stance, the radar and the triggers against a foe, or stands them down."""
    sim, ship = to.sim, to.ship
    if foe != mind.target:
        mind.target, mind.circle, mind.mode = foe, ZERO, Mode.ENGAGE if foe else Mode.ROUTINE
        if not is_locked(to, foe, Slot.COMBAT):
            set_lock(sim, ship, to.of(Radar), Slot.COMBAT, NOBODY)
    to.release_parts(to.of(Orders).parts)
    (to.hold if foe else to.release)(Control.STANCE)
    if foe and not is_locked(to, foe, Slot.COMBAT):
        seek(to, foe, Slot.COMBAT)
        return
    to.release(Control.RADAR)
    if foe:
        due = triggers(sim, ship, to.of(Body), mind, partial(senses, to.seat))
        to.hold_parts(due)
        to.of(Intent).pressed += due


def _fight(to: Recipient, mind: Mind) -> None:
    fight(to.sim, to.ship, to.of(Body), to.of(Ship), mind, THINK_TICKS)


def _arms_refusal(to: Recipient) -> Refusal | None:
    return NO_WEAPON.unless(to.of(Weapons).mounts) or radar_refusal(to.sim, to.ship)


def _hostile_near(to: Recipient, mind: Mind, post: Vec) -> int:
    """The nearest hostile on the ship's own radar, if it is within the engage range of a post."""
    foe = NOBODY if _arms_refusal(to) else nearest_hostile(to.sim, to.ship, to.of(Body), to.of(Ship), mind)
    near = senses(to.seat, foe) and distance(post, to.sim.of(foe, Body).position) <= mind.engage_range_m
    return foe if near else NOBODY


class Attack(StandingOrder, frozen=True, tag="attack"):
    """Standing: close on a ship and fight it until it is beaten."""

    target: Id

    def refusal(self, to: Recipient) -> Refusal | None:
        if to.sim.get(to.job.target, Ship) is None or to.job.target in to.seat.ships:
            return Refusal(Reason.WRONG_TARGET, "only a ship that is not your own can be attacked")
        return super().refusal(to)

    def inability(self, to: Recipient) -> Refusal | None:
        return _arms_refusal(to) or super().inability(to)

    def choose_foe(self, to: Recipient, mind: Mind) -> int:
        return to.job.target

    def steer(self, to: Recipient, mind: Mind) -> None:
        _fight(to, mind)

    def review(self, to: Recipient) -> Review:
        """Under fog it takes a lock to tell how a ship fares."""
        sim, target = to.sim, to.job.target
        told = is_locked(to, target, Slot.COMBAT) if under_fog(sim) else sim.exists(target)
        if told and (sim.of(target, Ship).neutralized or sim.of(target, Hull).breaking_up):
            return Progress.DONE
        return super().review(to)


class Guard(StandingOrder, frozen=True, tag="guard"):
    """Standing: stay by the target, and fight any hostile that comes within 4 km of it."""

    target: Id

    def choose_foe(self, to: Recipient, mind: Mind) -> int:
        return _hostile_near(to, mind, to.job.vector)

    def refusal(self, to: Recipient) -> Refusal | None:
        return super().refusal(to) or goto_refusal(to.sim, to.ship, to.job.target)

    def steer(self, to: Recipient, mind: Mind) -> None:
        autopilot, ward = to.of(Autopilot), to.job.target
        gap_m = distance(to.of(Body).position, to.job.vector) - target_radius_m(to.sim, ward)
        strayed = gap_m > to.of(Hull).arm_m + autopilot.standoff_m + mind.slack_m
        if mind.target:
            _fight(to, mind)
        elif (
            autopilot.course.action not in (Manoeuvre.GOTO, Manoeuvre.ORBIT) if autopilot.course else strayed
        ):
            engage_goto(to.sim, to.ship, ward)


class Hold(StandingOrder, frozen=True, tag="hold"):
    """Standing: keep this place, and fire on any hostile within 4 km without giving chase."""

    def choose_foe(self, to: Recipient, mind: Mind) -> int:
        return _hostile_near(to, mind, mind.home)

    def steer(self, to: Recipient, mind: Mind) -> None:
        body = to.of(Body)
        strayed = distance(body.position, mind.home) > to.of(Hull).arm_m + mind.slack_m
        if to.of(Autopilot).course or strayed or length(body.velocity) > IDLE_BRAKES_MPS:
            head_for(to.sim, to.ship, mind.home, 0.0)


class Move(StandingOrder, frozen=True, tag="move"):
    """Standing: fly to a point, round whatever is in the way, and park."""

    point: Point

    def steer(self, to: Recipient, mind: Mind) -> None:
        head_for(to.sim, to.ship, self.point, 0.0)

    def review(self, to: Recipient) -> Review:
        return Progress.DONE if to.of(Autopilot).arrived else super().review(to)

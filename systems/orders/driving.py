"""Orders that push the ship by hand: the main drive, the jets and single thrusters."""

from typing import Literal, Self

from components.flight import Handling, Intent
from components.orders import Control, Orders, Progress
from components.refusals import Reason, Refusal
from components.seat import Crew
from systems.flight.courses import NO_THRUSTER, NOT_AT_HELM, disengage, fuel_refusal, jets_refusal
from systems.orders.order import HeldSwitch, Id, Key, Order, Recipient, Review, Switch, Ticks

MOST_QUEUED_JETS = 100
FULL_PUSH = 100.0
"""In pixels or notches, more than enough to open the jets fully."""
PUSHES = {
    "forward": (0.0, 0.0, -FULL_PUSH),
    "back": (0.0, 0.0, FULL_PUSH),
    "left": (-FULL_PUSH, 0.0, 0.0),
    "right": (FULL_PUSH, 0.0, 0.0),
    "up": (0.0, FULL_PUSH, 0.0),
    "down": (0.0, -FULL_PUSH, 0.0),
}


def _drive_refusal(to: Recipient) -> Refusal | None:
    handling = to.of(Handling)
    if not handling.at_helm:
        return NOT_AT_HELM
    return NO_THRUSTER.unless(handling.thrusters) or fuel_refusal(to.sim, to.ship)


class TimedSwitch(Switch, frozen=True):
    """A switch that, given `ticks`, is under way for so long."""

    ticks: Ticks | None = None

    def work(self, to: Recipient) -> None:
        to.job.ticks += 1

    def review(self, to: Recipient) -> Review:
        if not self.on or self.ticks is None or to.job.ticks >= self.ticks:
            return Progress.DONE
        return self.refusal(to) or Progress.UNDER_WAY


class Burn(TimedSwitch, HeldSwitch, frozen=True, tag="burn"):
    """The main drive, for `ticks` or until it is put off. Nothing slows you."""

    keys = (Key("flight.main_drive", ("KeyW", "Space"), "DRIVE", holds="drive"),)
    takes = uses = (Control.DRIVE,)

    def controls(self) -> tuple[Control, ...]:
        return (Control.DRIVE, Control.COURSE) if self.on else self.takes

    def refusal(self, to: Recipient) -> Refusal | None:
        return _drive_refusal(to) if self.on else None

    def begin(self, to: Recipient) -> None:
        if self.on:
            disengage(to.sim, to.ship)
            to.hold(Control.DRIVE)

    def end(self, to: Recipient) -> None:
        if self.ticks is not None:
            to.release(Control.DRIVE)


class Jets(Order, frozen=True, tag="rcs"):
    """The jets, at 0.8 m/s a tick along the hull. Several run one after another."""

    direction: Literal["forward", "back", "left", "right", "up", "down"]
    ticks: Ticks

    keys = (
        Key("flight.rcs_modifier", ("ShiftLeft", "ShiftRight"), "RCS", holds="rcs"),
        Key("flight.rcs_aim", holds="rcs_px"),
    )
    takes = (Control.COURSE,)
    uses = (Control.RCS,)

    @classmethod
    def is_active(cls, to: Recipient) -> bool:
        return to.of(Intent).rcs

    @classmethod
    def for_key(cls, to: Recipient, key: Key) -> Self:
        return cls("forward", 1)

    def refusal(self, to: Recipient) -> Refusal | None:
        orders = to.sim.get(to.ship, Orders)
        if orders and [job.do for job in orders.jobs].count(self.name()) >= MOST_QUEUED_JETS:
            return Refusal(Reason.TOO_MANY, f"{MOST_QUEUED_JETS} of those are queued already")
        return jets_refusal(to.sim, to.ship)

    def begin(self, to: Recipient) -> None:
        disengage(to.sim, to.ship)

    def work(self, to: Recipient) -> None:
        intent, (right, up, back) = to.of(Intent), PUSHES[self.direction]
        intent.rcs, intent.rcs_px, intent.rcs_notches = True, (right, back), up
        to.job.ticks += 1

    def review(self, to: Recipient) -> Review:
        return (
            Progress.DONE
            if to.job.ticks >= self.ticks
            else jets_refusal(to.sim, to.ship) or Progress.UNDER_WAY
        )

    def end(self, to: Recipient) -> None:
        to.release(Control.RCS)


class Thruster(TimedSwitch, frozen=True, kw_only=True, tag="thruster"):
    """One thruster that has a button of its own, for `ticks` or until it is put off."""

    section: Id

    def controls(self) -> tuple[Control, ...]:
        return (Control.SECTIONS, Control.COURSE) if self.on else (Control.SECTIONS,)

    def parts(self, to: Recipient) -> list[int]:
        return [part for part in [to.part_named(self.section)] if part is not None]

    def refusal(self, to: Recipient) -> Refusal | None:
        keyed = [each.part for each in to.of(Handling).thrusters if each.part in to.of(Crew).keys]
        refusal = to.section_refusal(self.section, keyed, "thruster with a button")
        return refusal or (_drive_refusal(to) if self.on else None)

    def begin(self, to: Recipient) -> None:
        if self.on:
            disengage(to.sim, to.ship)
            to.hold_parts(to.job.parts)

    def end(self, to: Recipient) -> None:
        if self.ticks is not None:
            to.release_parts(to.job.parts)

"""Orders to the weapons."""

from typing import Annotated, Literal, Self

from msgspec import Meta

from components.flight import Intent
from components.orders import Control, Progress
from components.refusals import Reason, Refusal
from components.sensors import Radar
from components.ship import Hull
from components.weapons import Weapons
from content.errors import quote
from systems.combat.fine_lock import cycle_section, pin_section
from systems.orders.order import HeldSwitch, Id, Key, Order, Recipient, Review

MOST_MOUNTS = 256
NO_WEAPON = Refusal(Reason.NOT_FITTED, "the ship has no weapon")
NEXT_SECTION = "targeting.component_next"


class Stance(HeldSwitch, frozen=True, tag="stance"):
    """Weapons up: they are hot, the radar makes combat locks, and the aim only looks."""

    keys = (Key("targeting.combat_stance", ("MouseRight",), "WEAPONS", holds="stance"),)
    takes = (Control.STANCE,)

    def refusal(self, to: Recipient) -> Refusal | None:
        return NO_WEAPON.unless(not self.on or to.of(Weapons).mounts)


class Section(Order, frozen=True, tag="component"):
    """Aim at another section of the combat lock: the one with this id, or the next."""

    step: Literal[1, -1] = 1
    section: Id | None = None

    keys = (
        Key(NEXT_SECTION, ("BracketRight", "WheelUp"), "COMPONENT"),
        Key("targeting.component_prev", ("BracketLeft", "WheelDown")),
    )

    @classmethod
    def for_key(cls, to: Recipient, key: Key) -> Self:
        return cls(1 if key.wire == NEXT_SECTION else -1)

    def _part(self, to: Recipient) -> int | None:
        lock = to.of(Radar).combat
        assert lock is not None
        sections, hp = to.sim.blueprint_of(lock.target).design.sections, to.sim.of(lock.target, Hull).hp
        return next((i for i, each in enumerate(sections) if each.id == self.section and hp[i] > 0.0), None)

    def refusal(self, to: Recipient) -> Refusal | None:
        if to.of(Radar).fine_part is None:
            return Refusal(Reason.NO_FINE_LOCK, "no fine lock")
        if self.section is not None and self._part(to) is None:
            return Refusal(Reason.WRONG_TARGET, f"the combat lock has no live section {quote(self.section)}")
        return None

    def begin(self, to: Recipient) -> None:
        if self.section is None:
            cycle_section(to.sim, to.ship, self.step)
        elif (part := self._part(to)) is not None:
            pin_section(to.sim, to.of(Radar), part)


class TriggerOrder(Order, frozen=True):
    """Works the triggers of the mounts with these section ids, or of all."""

    mounts: Annotated[list[Id], Meta(min_length=1, max_length=MOST_MOUNTS)] | None = None

    takes = (Control.SECTIONS,)

    def parts(self, to: Recipient) -> list[int]:
        sections, named = to.sim.blueprint_of(to.ship).design.sections, self.mounts
        return [m.part for m in to.of(Weapons).mounts if named is None or sections[m.part].id in named]

    def refusal(self, to: Recipient) -> Refusal | None:
        aboard = [mount.part for mount in to.of(Weapons).mounts]
        unknown = (to.section_refusal(mount, aboard, "weapon") for mount in self.mounts or ())
        return NO_WEAPON.unless(aboard) or next(filter(None, unknown), None)


class Fire(TriggerOrder, frozen=True, tag="fire"):
    """Press the triggers once weapons are up or locked, and hold them while they stay so."""

    @classmethod
    def is_active(cls, to: Recipient) -> bool:
        return any(mount.firing for mount in to.of(Weapons).mounts)

    def begin(self, to: Recipient) -> None:
        """Nothing happens yet: a press counts only within a tick."""

    def work(self, to: Recipient) -> None:
        """A press counts if the weapons were hot in the tick before, and stay so in this one."""
        intent = to.of(Intent)
        if to.of(Weapons).hot and (intent.stance or to.of(Radar).combat):
            intent.pressed += to.job.parts
            to.hold_parts(to.job.parts)
            to.job.ticks = 1

    def review(self, to: Recipient) -> Review:
        return Progress.DONE if to.job.ticks else Progress.UNDER_WAY


class Cease(TriggerOrder, frozen=True, tag="cease"):
    """Let the triggers go."""

    def begin(self, to: Recipient) -> None:
        """Taking the triggers has released them."""

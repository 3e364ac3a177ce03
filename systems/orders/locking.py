"""Orders to the radar."""

from typing import Literal

from components.body import Body
from components.cargo import Canister
from components.flight import Intent
from components.orders import Control, Progress
from components.refusals import Reason, Refusal
from components.sensors import Radar, Search, Signature, Slot
from systems.combat.locks import lock_in
from systems.combat.radar import drop_lock, radar_refusal, slot_to_clear
from systems.combat.sight import visible
from systems.orders.order import TARGET_LOST, HeldSwitch, Id, Key, Order, Recipient, Review

RADAR_HOLD = "targeting.radar_hold"
CONTROL_KEYS = ("ControlLeft", "ControlRight")
SlotName = Literal["travel", "combat"]
SLOTS = {"travel": Slot.TRAVEL, "combat": Slot.COMBAT}
NO_LOCK = Refusal(Reason.NO_LOCK, "no lock to clear")
OUT_OF_SIGHT = Refusal(Reason.OUT_OF_SIGHT, "it is beyond this ship's radar, or behind cover")


def is_locked(to: Recipient, target: int, slot: Slot) -> bool:
    lock = lock_in(to.of(Radar), slot)
    return lock is not None and lock.target == target


def seek(to: Recipient, target: int, slot: Slot) -> None:
    """Holds the radar on one thing, wherever the pilot looks. The dwell is the key's."""
    radar = to.of(Radar)
    if radar.search is None or radar.search.wanted != target:
        radar.search = Search(slot=slot, wanted=target)
    to.hold(Control.RADAR)


class Sweep(HeldSwitch, frozen=True, tag="radar"):
    """While on, the radar locks what you face. Off keeps the lock."""

    keys = (Key(RADAR_HOLD, CONTROL_KEYS, "RADAR", holds="radar"),)
    takes = (Control.RADAR,)

    def refusal(self, to: Recipient) -> Refusal | None:
        return radar_refusal(to.sim, to.ship) if self.on else None


class Lock(Order, frozen=True, tag="lock"):
    """Dwell on the target until it is locked: for combat if weapons are up, else for travel."""

    target: Id
    slot: SlotName | None = None

    takes = uses = (Control.RADAR,)

    def _slot(self, to: Recipient) -> Slot:
        """A search keeps the slot with which it began."""
        if name := self.slot or to.job.order.get("slot"):
            return SLOTS[name]
        return Slot.COMBAT if to.of(Intent).stance else Slot.TRAVEL

    def refusal(self, to: Recipient) -> Refusal | None:
        sim, target, slot = to.sim, to.job.target, self._slot(to)
        if refusal := radar_refusal(sim, to.ship):
            return refusal
        is_cargo = sim.get(target, Canister) is not None
        if sim.get(target, Signature) is None or (is_cargo and slot is Slot.COMBAT):
            return Refusal(Reason.WRONG_TARGET, f"it takes no {slot.lower()} lock")
        return OUT_OF_SIGHT.unless(
            is_locked(to, target, slot) or visible(sim, to.of(Body), to.of(Radar), target)
        )

    def begin(self, to: Recipient) -> None:
        to.job.order["slot"] = self._slot(to).lower()
        seek(to, to.job.target, self._slot(to))

    def review(self, to: Recipient) -> Review:
        if to.has_lost_target:
            return TARGET_LOST
        if is_locked(to, to.job.target, self._slot(to)):
            return Progress.DONE
        return self.refusal(to) or Progress.UNDER_WAY

    def end(self, to: Recipient) -> None:
        to.release(Control.RADAR)


class Unlock(Order, frozen=True, tag="unlock"):
    """Drop the combat lock, or with none and weapons down, the travel lock."""

    slot: SlotName | None = None

    keys = (Key("targeting.radar_clear", CONTROL_KEYS, "CLEAR", follows=RADAR_HOLD),)
    takes = (Control.RADAR,)

    def _slot(self, to: Recipient) -> Slot | None:
        radar = to.of(Radar)
        if self.slot is None:
            return slot_to_clear(radar, to.of(Intent))
        return SLOTS[self.slot] if lock_in(radar, SLOTS[self.slot]) else None

    def refusal(self, to: Recipient) -> Refusal | None:
        return radar_refusal(to.sim, to.ship) or NO_LOCK.unless(self._slot(to))

    def begin(self, to: Recipient) -> None:
        if slot := self._slot(to):
            drop_lock(to.sim, to.ship, slot)

"""Orders that join two ships, part them, and pass the helm of the pair."""

from components.body import Body
from components.flight import Handling
from components.orders import Control
from components.refusals import Reason, Refusal
from systems.flight.docking import (
    NOT_DOCKED,
    dock,
    dock_refusal,
    helm_refusal,
    nearest_approach,
    pass_helm,
    undock,
)
from systems.orders.order import Key, Order, Recipient, Switch
from systems.stations.holdings import note_visit

HELM = (Control.COURSE, Control.AIM, Control.RCS)
"""Each of these orders brings the helm to rest."""


class Dock(Order, frozen=True, tag="dock"):
    """Clamp on to the ship that you have a travel lock on."""

    keys = (Key("flight.dock", ("KeyD",), "DOCK"),)
    takes = HELM

    @classmethod
    def for_key(cls, to: Recipient, key: Key) -> Order:
        return Undock() if to.of(Body).carrier else cls()

    @classmethod
    def hint(cls, to: Recipient, key: Key) -> str:
        return "UNDOCK" if to.of(Body).carrier else key.hint

    def refusal(self, to: Recipient) -> Refusal | None:
        if to.of(Body).carrier:
            return Refusal(Reason.DOCKED, "already docked")
        return dock_refusal(to.sim, to.ship, nearest_approach(to.sim, to.ship))

    def begin(self, to: Recipient) -> None:
        approach = nearest_approach(to.sim, to.ship)
        assert approach is not None
        dock(to.sim, approach)


class Undock(Order, frozen=True, tag="undock"):
    """Let go of the docked ship."""

    takes = HELM

    def refusal(self, to: Recipient) -> Refusal | None:
        return NOT_DOCKED.unless(to.of(Body).carrier)

    def begin(self, to: Recipient) -> None:
        note_visit(to.sim, to.ship)
        undock(to.sim, to.ship)


class TakeHelm(Switch, frozen=True, tag="helm"):
    """Take the helm of a docked pair, or give it back."""

    keys = (Key("flight.dock_helm", ("KeyH",), "HELM"),)
    takes = HELM

    @classmethod
    def is_active(cls, to: Recipient) -> bool:
        return bool(to.of(Body).carrier) and to.of(Handling).at_helm

    def refusal(self, to: Recipient) -> Refusal | None:
        return helm_refusal(to.sim, to.ship)

    def begin(self, to: Recipient) -> None:
        if self.on != self.is_active(to):
            pass_helm(to.sim, to.ship)

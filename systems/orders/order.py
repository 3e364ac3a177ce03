"""What an order is. Its wire, HUD hint, text verb, help line and JSON schema all come from its class."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, Self, TypeVar

from msgspec import Meta, Struct

from components.flight import Intent
from components.orders import Control, Job, Orders, Progress
from components.refusals import Reason, Refusal
from components.sensors import Radar
from components.ship import Hull
from content.errors import quote, suggest
from systems.seats import Seat, seat_of
from systems.sensing.coverage import senses, under_fog
from systems.sim import Sim

T = TypeVar("T")

MOST_ID_CHARACTERS = 256
MOST_TICKS = 3600
FARTHEST_M = 1e9

Id = Annotated[str, Meta(max_length=MOST_ID_CHARACTERS)]
Ticks = Annotated[int, Meta(ge=1, le=MOST_TICKS)]
Metres = Annotated[float, Meta(ge=-FARTHEST_M, le=FARTHEST_M)]
Point = tuple[Metres, Metres, Metres]
Review = Literal[Progress.DONE, Progress.UNDER_WAY] | Refusal

TARGET_LOST = Refusal(Reason.TARGET_LOST, "the target is no longer sensed")


@dataclass(frozen=True, slots=True)
class Key:
    """A wire that gives an order to the flown ship."""

    wire: str
    keys: tuple[str, ...] = ()
    """An axis has none."""
    hint: str = ""
    """Its name among the HUD's key hints, if it is one."""
    holds: str | None = None
    """The field of `Intent` that is true while it is down, or that an axis adds to. Others are tapped."""
    follows: str | None = None
    """The wire whose key it shares, and whose system acts for it."""
    yields: bool = False
    """Its key gives way to any section or other wire that is bound to it. The wire itself still works."""
    modifier: str | None = None
    """For a chord, the held wire with which a tap of `wire` gives this order in place of its own."""

    @property
    def is_tapped(self) -> bool:
        return not (self.holds or self.follows)


@dataclass(slots=True)
class Recipient:
    """The ship that an order is for, with that order's own state."""

    sim: Sim
    ship: int
    job: Job

    def of(self, kind: type[T]) -> T:
        return self.sim.of(self.ship, kind)

    @property
    def seat(self) -> Seat:
        seat = seat_of(self.sim, self.ship)
        assert seat is not None
        return seat

    def hold(self, control: Control) -> None:
        """Holds a control as its key would, until it is released."""
        if control not in (held := self.of(Orders).held):
            held.append(control)
        setattr(self.of(Intent), control, True)

    def release(self, control: Control) -> None:
        if control in (held := self.of(Orders).held):
            held.remove(control)
        setattr(self.of(Intent), control, False)
        if control is Control.RADAR:
            # A short search that was left to end by itself would count as a tap, and drop a lock.
            self.of(Radar).search = None

    def add_holds(self) -> None:
        """Adds to the intent all that orders hold."""
        if orders := self.sim.get(self.ship, Orders):
            for control in orders.held:
                self.hold(control)
            self.hold_parts(orders.parts)

    def hold_parts(self, parts: Collection[int]) -> None:
        """Holds the buttons of these sections."""
        orders, intent = self.of(Orders), self.of(Intent)
        orders.parts, intent.held = sorted({*orders.parts, *parts}), sorted({*intent.held, *parts})

    def release_parts(self, parts: Collection[int]) -> None:
        orders, intent = self.of(Orders), self.of(Intent)
        orders.parts = [part for part in orders.parts if part not in parts]
        intent.held = [part for part in intent.held if part not in parts]

    def part_named(self, section: str) -> int | None:
        sections = self.sim.blueprint_of(self.ship).design.sections
        return next((part for part, each in enumerate(sections) if each.id == section), None)

    def section_refusal(self, section: str, among: Collection[int], what: str) -> Refusal | None:
        """Why an id names none of these parts, which are the ship's every `what`."""
        part = self.part_named(section)
        if part in among:
            return None
        if part is not None and self.of(Hull).hp[part] <= 0.0:
            return Refusal(Reason.DESTROYED, f"{quote(section)} has been destroyed")
        sections = self.sim.blueprint_of(self.ship).design.sections
        hint = suggest(section, [sections[part].id for part in among]) if among else "it has none"
        return Refusal(Reason.NOT_FITTED, f"the ship has no {what} {quote(section)}; {hint}")

    @property
    def has_lost_target(self) -> bool:
        """Without fog, only a target that has left the world is lost."""
        target = self.job.target
        return bool(target) and not (
            senses(self.seat, target) if under_fog(self.sim) else self.sim.exists(target)
        )


class Order(
    Struct, kw_only=True, frozen=True, forbid_unknown_fields=True, omit_defaults=True, tag_field="do"
):
    """A subclass declares an order. Its tag is its name, and its docstring's first line is its help.

    A field named `target` takes the id of something that the seat senses, which becomes `to.job.target`.
    """

    ship: Id | None = None

    keys: ClassVar[tuple[Key, ...]] = ()
    chords: ClassVar[tuple[Key, ...]] = ()
    takes: ClassVar[tuple[Control, ...]] = ()
    """Giving it releases these controls, and breaks off the orders that use them."""
    uses: ClassVar[tuple[Control, ...]] = ()
    """What it needs while it is under way."""

    @classmethod
    def name(cls) -> str:
        return str(cls.__struct_config__.tag)

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or "").partition("\n")[0].removesuffix(".")

    @classmethod
    def is_active(cls, to: Recipient) -> bool:
        """Whether what it starts is going on, by key or by order."""
        return False

    @classmethod
    def for_key(cls, to: Recipient, key: Key) -> "Order":
        """The order that a press of the key would give now."""
        return cls()

    @classmethod
    def hint(cls, to: Recipient, key: Key) -> str:
        return key.hint

    def controls(self) -> tuple[Control, ...]:
        """`takes`, for an order whose fields bear on it."""
        return self.takes

    def parts(self, to: Recipient) -> list[int]:
        """The sections whose buttons it takes. They become `to.job.parts`."""
        return []

    def refusal(self, to: Recipient) -> Refusal | None:
        """The gate. It changes nothing."""
        return None

    def begin(self, to: Recipient) -> str | None:
        """The deed, once the gate has passed. It may return words for the answer."""
        raise NotImplementedError

    def work(self, to: Recipient) -> None:
        """Runs in each tick while the order is under way, before the controls are read."""

    def review(self, to: Recipient) -> Review:
        """Says how the order stands, after `begin` and after each tick. A refusal breaks it off."""
        return Progress.DONE

    def end(self, to: Recipient) -> None:
        """Lets go of what it held, however it ended."""

    def wind_down(self, to: Recipient) -> None:
        """Runs after `end` when no key or order has taken over, so that the ship is left to itself."""


class Switch(Order, frozen=True):
    """An order that sets something on or off. A tap of its key toggles it."""

    on: bool = True

    @classmethod
    def for_key(cls, to: Recipient, key: Key) -> Self:
        return cls(on=bool(key.holds) or not cls.is_active(to))


class HeldSwitch(Switch, frozen=True):
    """A switch that holds the one control that it takes."""

    @classmethod
    def is_active(cls, to: Recipient) -> bool:
        return bool(getattr(to.of(Intent), cls.takes[0]))

    def begin(self, to: Recipient) -> None:
        if self.on:
            to.hold(self.takes[0])

"""Actions on purses, holds, jobs and stances. Each is done whole, or fires `OnActionRefused`."""

from __future__ import annotations

from enum import StrEnum

from content.defs.node import Bindable, Count, ItemId, Key, Signed, Wrapped


class SpawnStartRole(Wrapped, frozen=True):
    """Spawns the chosen start role's ship for the player. It needs `world: Generated((seed: None))`."""

    id: Key  # What the script calls the ship.


class GrantCredits(Wrapped, frozen=True):
    """Adds to a purse. Refusals: `insufficient_credits`, `credit_overflow`, `unknown_ship`."""

    BINDS = "ship"

    ship: Bindable  # A ship or a station.
    amount: Signed  # Not zero. Below zero, it takes credits away.


class HoldEdit(Wrapped, frozen=True):
    """The fields of an action that edits a hold."""

    BINDS = "ship"

    ship: Bindable  # A ship or a station.
    item: ItemId
    count: Count


class GiveItems(HoldEdit, frozen=True):
    """Adds to a hold, and fires no event. Refusals: `hold_full`, `unknown_ship`."""


class TakeItems(HoldEdit, frozen=True):
    """Takes from a hold, and fires no event. Refusals: `short_items`, `unknown_ship`."""


class PostJob(Wrapped, frozen=True):
    """Posts a Procure job, with no time limit. Refusals: `duplicate_job`, `no_job_board`, `unknown_station`.

    It needs a generated world.
    """

    BINDS = "station"

    station: Bindable
    key: Key  # Lower-case letters, digits and `_`, starting with a letter. It works once for each station.
    item: ItemId
    count: Count
    reward_cr: Count


class Stance(StrEnum):
    """How a civilization stands to the player."""

    ALLY = "Ally"
    NEUTRAL = "Neutral"
    ENEMY = "Enemy"


class SetStance(Wrapped, frozen=True):
    """Sets the stance of a body's civilization. Refusals: `unknown_body`, `no_civilization`.

    It needs a generated world.
    """

    BINDS = "body"

    body: Bindable
    stance: Stance


class SetTradeProfile(Wrapped, frozen=True):
    """Does nothing: visiting traders are not played."""

    BINDS = "ship"

    ship: Bindable
    profile: str | None = None  # A `TradeProfile`'s id.


EconomyAction = SpawnStartRole | GrantCredits | GiveItems | TakeItems | PostJob | SetStance | SetTradeProfile

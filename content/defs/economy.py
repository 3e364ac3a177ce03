"""What a generated world's economy is set by: the price table, start roles and trade profiles."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated

from msgspec import field

from components.items import ItemCategory
from content.defs.node import NAMED_BY_ID, Bounds, Count, Fielded, ItemId, Key, Node, Positive, Wrapped

PRICE_TABLE_ID = "prices"


class ClusterType(StrEnum):
    """What a cluster of a generated world is mostly made of."""

    ASTEROID_RICH = "AsteroidRich"
    ROCK_ONLY = "RockOnly"
    PLANET_HEAVY = "PlanetHeavy"
    DERELICT_FIELD = "DerelictField"


class ShipRole(StrEnum):
    """The trade of a generated ship."""

    CIVILIAN = "Civilian"
    INDUSTRIAL = "Industrial"
    SCAVENGER = "Scavenger"
    ARMORED = "Armored"


class Factor(Node, frozen=True):
    """What an item's two prices are multiplied by. Both lie within the table's `clamp`."""

    ask: float
    bid: float  # At most `ask`.


PAR = Factor(1.0, 1.0)


class Clamp(Node, frozen=True):
    """The limits on the product of all factors."""

    min: Annotated[float, Bounds(1e-6, 1.0)]
    max: Annotated[float, Bounds(1.0, 1000.0)]


class Scarcity(Node, frozen=True):
    """How prices follow stock. They are at par when a trader has the stock that it started with."""

    starved: Factor  # With none in stock. At least 1.
    glut: Factor  # At most 1.
    glut_share: float  # The glut is complete at this many times the starting stock. Above 1.
    unkept: Factor  # For an item that it started without.


class Restock(Node, frozen=True):
    """How stock recovers while the player is away."""

    recovery_seconds: Positive  # From none to the starting stock.


class JobTimes(Node, frozen=True):
    """How long a job is on offer, in seconds of play."""

    offer_seconds: Positive
    escort_offer_seconds: Positive = 3600.0


class ClusterRule(Node, frozen=True):
    """The factor on one category in one type of cluster."""

    cluster: ClusterType
    category: ItemCategory
    factor: Factor


class RoleRule(Node, frozen=True):
    """The factor on one category, weighted by how much a civilization favours the role."""

    role: ShipRole
    category: ItemCategory
    factor: Factor


class PriceTable(Wrapped, frozen=True):
    """How a generated world's prices vary. It has no id: the last one loaded stands, whole."""

    clamp: Clamp
    scarcity: Scarcity
    restock: Restock
    jobs: JobTimes
    clusters: tuple[ClusterRule, ...]  # No cluster and category twice.
    roles: tuple[RoleRule, ...]  # No role and category twice.

    @property
    def id(self) -> str:
        return PRICE_TABLE_ID

    def cluster_factor(self, cluster: ClusterType, category: ItemCategory) -> Factor:
        return next((r.factor for r in self.clusters if (r.cluster, r.category) == (cluster, category)), PAR)

    def role_factor(self, role: ShipRole, category: ItemCategory) -> Factor:
        return next((r.factor for r in self.roles if (r.role, r.category) == (role, category)), PAR)


class RoleIcon(StrEnum):
    """A start role's emblem."""

    DRILL = "Drill"
    CLAW = "Claw"
    CONTAINER = "Container"
    STAR = "Star"
    SHIELD = "Shield"
    BLADES = "Blades"


class JobMix(StrEnum):
    """Which jobs are offered most."""

    TRADE = "Trade"
    SALVAGE = "Salvage"
    COMBAT = "Combat"


class Kit(Node, frozen=True):
    """What a start role's ship opens with."""

    credits: int
    stock: dict[ItemId, int] = field(default_factory=dict)  # Must fit the hold.


class JobGoal(Fielded, frozen=True):
    """The field of a goal that counts jobs handed in."""

    jobs: Count

    @property
    def count(self) -> int:
        return self.jobs


class OreDeliveries(JobGoal, frozen=True):
    """Hand in Procure jobs for `Raw` items."""


class Recoveries(JobGoal, frozen=True):
    """Hand in Recover jobs."""


class Patrols(JobGoal, frozen=True):
    """Hand in Distress and Escort jobs."""


class HullGoal(Fielded, frozen=True):
    """The field of a goal that counts hulls."""

    hulls: Count

    @property
    def count(self) -> int:
        return self.hulls


class KillList(HullGoal, frozen=True):
    """Hand in Neutralize jobs."""


class Outlaw(HullGoal, frozen=True):
    """Neutralize ships of a civilization that the player's own kills have made an enemy."""


class StationNetwork(Fielded, frozen=True):
    """Be paid for jobs by different stations."""

    stations: Count

    @property
    def count(self) -> int:
        return self.stations


GoalKind = OreDeliveries | Recoveries | Patrols | KillList | Outlaw | StationNetwork


class Goal(Node, frozen=True):
    """A milestone: own a station, and meet `kind`. Reaching it ends nothing."""

    title: str
    kind: GoalKind | None = None


class StartRole(Wrapped, frozen=True):
    """A way to start a new game. They are listed in load order."""

    IMPLIED = (NAMED_BY_ID,)

    id: Key
    name: str
    about: str
    lore: str
    hull: (
        str  # A `Ship`'s id. It needs a cargo intake that is clear of its ports, and parts of advancement 0.
    )
    kit: Kit
    jobs: JobMix
    goal: Goal
    icon: RoleIcon = RoleIcon.CONTAINER


class TradeSide(StrEnum):
    """A trade, as the visitor sees it."""

    BUY = "Buy"
    SELL = "Sell"


class RoleWeight(Node, frozen=True):
    """The odds that a generated ship of a role has a trade profile."""

    role: ShipRole
    weight: Count


class VisitorTrade(Node, frozen=True):
    """One trade that a visitor tries."""

    item: ItemId
    side: TradeSide
    quantity: Annotated[int, Bounds(1, 1000)]
    limit_cr: Count  # The worst price a unit that it takes.


class Procure(Fielded, frozen=True):
    """A job that a visitor posts, written `Procure(item: ..)`."""

    item: ItemId
    count: Count
    reward_cr: Count


class TradeProfile(Wrapped, frozen=True):
    """What a visiting trader does at a station. It is read and checked, but visitors are not played."""

    id: Key
    generated: tuple[RoleWeight, ...] = ()
    trades: tuple[VisitorTrade, ...] = ()
    jobs: tuple[Procure, ...] = ()

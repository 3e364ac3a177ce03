"""Scenarios, their handlers, and the other items that a content file lists."""

from __future__ import annotations

from enum import StrEnum
from functools import cached_property
from typing import Annotated

from components.constants import MOST_SEATS
from components.sectors import LIVE_REACH
from content.defs.actions import (
    Action,
    Cinematic,
    CreateScenarioArea,
    ScatterObjects,
    Sequence,
    SpawnScenarioObject,
)
from content.defs.economy import PriceTable, StartRole, TradeProfile
from content.defs.events import Event, Filter
from content.defs.expressions import Expr, Query, QueryKind
from content.defs.items import Item
from content.defs.node import (
    NAMED_BY_ID,
    SMALLEST,
    Bounds,
    Key,
    Node,
    NonNegative,
    Point,
    Positional,
    Positive,
    Ref,
    Seed,
    Wrapped,
)
from content.defs.objects import ObjectTemplate
from content.defs.sections import Section
from content.defs.ships import Player, Ship, Spaceship
from content.defs.stations import Station


class Role(StrEnum):
    """What a scenario is for."""

    CHAPTER = "Chapter"  # A mission, listed in the menu.
    LESSON = "Lesson"  # A practice range.
    BACKDROP = "Backdrop"  # Scenery behind the menu.
    OPEN_WORLD = "OpenWorld"  # The same as `world: Generated((seed: None))`.
    ARENA = "Arena"  # A match between seats. The bench knows `arena_NAME` as `arena:NAME`.


class Budget(Node, frozen=True):
    """What a referee lets each seat spend."""

    ticks: Annotated[int, Bounds(1, 1e9)] = 18_000  # At 60 a second.
    turns: Annotated[int, Bounds(1, 1e9)] = 300  # Acts.
    deadline: Positive | None = None  # Seconds of the agent's own thinking. By default 120 for each turn.


class Watch(Node, frozen=True):
    """Copies a query into a read-only variable on every tick. With no answer, the variable is unset."""

    variable: Key
    query: Query


class Handler(Node, frozen=True):
    """Runs its actions, in order, when its event fires and all its filters pass."""

    name: Event
    once: bool = False  # Retires the first time that its filters pass.
    filters: tuple[Filter, ...] = ()
    actions: tuple[Action, ...] = ()
    label: str | None = None  # Names it in traces.


class Void(Positional, frozen=True):
    """Nothing but what the handlers spawn."""


class WorldBounds(Node, frozen=True):
    """A sphere that is made as the area `bounds`, before `OnStart`. Leaving it only fires `OnExit`."""

    position: Point
    radius: Annotated[float, Bounds(SMALLEST, 80_000.0)]  # In metres.


class Generated(Wrapped, frozen=True):
    """The open world. `OnStart` must spawn a player ship."""

    seed: Seed | None = None  # Left out, New Game gives it, and the scenario is not listed.
    bounds: WorldBounds | None = None
    reach: Annotated[int, Bounds(1, LIVE_REACH)] = LIVE_REACH  # In sectors: what is loaded round a ship.


World = Void | Generated
BOUNDS_ID = "bounds"
_NEW_GAME = Generated()


class Scenario(Wrapped, frozen=True):
    """A mission: a world and its script."""

    STRICT = True
    IMPLIED = (NAMED_BY_ID, ("description", ""), ("cubemap", "dep://base/textures/cubemap.png"))

    id: Key
    name: str  # Shown in menus.
    description: str  # Shown in menus.
    cubemap: Ref  # The sky, as six faces stacked vertically.
    skybox_brightness: NonNegative = 1000.0
    thumbnail: Ref | None = None
    role: Role = Role.CHAPTER
    watches: tuple[Watch, ...] = ()
    events: tuple[Handler, ...] = ()  # Handlers of one event run in this order.
    fog: bool = False  # An agent is shown only what the ships of its seat sense.
    radio: bool = False  # The seats can talk to each other, with the order `say`.
    goal: str | None = None  # What a referee tells each agent to do. An `Arena` or a task needs it.
    budget: Budget = Budget()  # Of a task, or an `Arena`, which should give every seat an outcome within it.
    points: Expr | None = None  # The score of a task, which an agent sees as it goes. With no value, 0.
    level: Annotated[int, Bounds(1, 20)] = 1  # What `level()` gives, unless `task:PATH:LEVEL` names another.
    pilot: str | None = None  # The stock pilot, such as "fight", that flies a task as `--agent reference`.
    fewest_seats: Annotated[int, Bounds(1, MOST_SEATS)] | None = None  # The seats beyond may stay empty.
    world: World = Void()

    @property
    def generated(self) -> Generated | None:
        """Its generated world, however that is written."""
        if isinstance(self.world, Generated):
            return self.world
        return _NEW_GAME if self.role is Role.OPEN_WORLD else None

    @cached_property
    def approaches(self) -> list[Query]:
        """Every `closest` that it asks."""
        return [node for node in self.walk() if isinstance(node, Query) and node.kind is QueryKind.CLOSEST]

    @cached_property
    def seat_count(self) -> int:
        """One more than the highest seat to which it can give a ship."""
        actions = [action for handler in self.events for action in handler.actions]
        highest = 0
        for action in actions:
            match action:
                case Sequence() | Cinematic():
                    actions += [each for step in action.steps for each in step.actions]
                case (
                    SpawnScenarioObject(kind=Spaceship(controller=Player() as player))
                    | ScatterObjects(template=ObjectTemplate(kind=Spaceship(controller=Player() as player)))
                ):
                    highest = max(highest, player.seat)
        return highest + 1

    @cached_property
    def waves(self) -> frozenset[str]:
        """The prefixes of its scatters that are no object's own id. In a filter, one stands for any copy."""
        nodes = list(self.walk())
        prefixes = frozenset(node.id_prefix for node in nodes if isinstance(node, ScatterObjects))
        spawned = {node.base.id for node in nodes if isinstance(node, SpawnScenarioObject)}
        return prefixes - spawned - {node.id for node in nodes if isinstance(node, CreateScenarioArea)}

    @property
    def seat_range(self) -> range:
        """The numbers of seats with which it can be played."""
        return range(self.fewest_seats or self.seat_count, self.seat_count + 1)


class Campaign(Wrapped, frozen=True):
    """Lists chapters in menu order. One leads to the next only through `NextScenario`."""

    IMPLIED = (NAMED_BY_ID,)

    id: Key
    name: str
    scenarios: tuple[str, ...]


class Unchecked(Wrapped, frozen=True):
    """An item of which only the id is read. Any other field is accepted."""

    id: Key


class Style(Unchecked, frozen=True):
    """A skin style. Only its id is read, and its skin is drawn plain."""


class Lesson(Unchecked, frozen=True):
    """A handbook page. Only its id is read."""


class UiTheme(Unchecked, frozen=True):
    """An interface theme. Only its id is read."""


ContentItem = (
    Scenario
    | Ship
    | Section
    | Item
    | Station
    | StartRole
    | PriceTable
    | TradeProfile
    | Campaign
    | Style
    | Lesson
    | UiTheme
)

"""The world as the systems see it: its entities, the content that they name, and this tick's events."""

import sys
from collections.abc import Callable, Collection, Sequence
from typing import Any, ClassVar, Protocol, TypeVar

import esper

from components.body import Body, Identity
from components.cargo import CANISTER_DESIGN
from components.coasting import Coasters
from components.events import Cue, Event, Left, Notice
from components.mission import Signal, Signals
from components.run import Clock
from components.seat import Crew
from components.ship import Hull, Ship
from components.text import printable
from components.world import NOBODY, OneOfKind, World
from content.catalog import Catalog
from content.defs.items import Items
from content.refits import base_key, design_of
from systems.hulls.blueprint import Blueprint, compile_blueprint
from systems.hulls.canister_shell import CANISTER_SHELL

MOST_WARNINGS = 1000
MOST_REFITS_KEPT = 64
MOST_OBJECTS = 10_000

T = TypeVar("T")


class OneOrNone(Protocol):
    def __call__(self, kind: type[T], /) -> T | None: ...


class _Cache(dict[type, Any]):
    def __missing__(self, kind: type) -> Any:
        made = self[kind] = kind()
        return made


class Sim(World):
    def __init__(self, catalog: Catalog) -> None:
        super().__init__()
        self.catalog = catalog
        self.items: Items = catalog.items
        self.events: list[Event] = []
        self.screenshots: list[str] = []
        self.cache: dict[type, Any] = _Cache()
        """One object of a class, for what can be rebuilt from the state."""
        self.cached: OneOfKind = self.cache.__getitem__
        """The cache's one object of a class, made when it is first asked for."""
        self.recall: OneOrNone = self.cache.get
        """The cache's one object of a class, if `remember` has put one there."""
        self.coasters = Coasters()
        self.schedule: Sequence[tuple[Collection[int], Callable[[Sim], None]]] = ()
        """Each system's `process`, after the entities that give it work."""
        self.trace: Callable[[str], None] | None = None
        self.on_leaving: Sequence[Callable[[Sim, int], None]] = ()
        """Each is told, in order, of a thing that is about to leave the world. The schedule lists them."""
        self._warned: dict[str, None] = {}
        self._blueprints: dict[str, Blueprint] = catalog.compiled
        self._by_id: dict[str, int] = {}

    @property
    def now(self) -> int:
        return self.one(Clock).game_tick

    def run_systems(self) -> None:
        for holders, process in self.schedule:
            if holders:
                process(self)

    def add(self, serial: int, *components: object) -> None:
        super().add(serial, *components)
        for each in components:
            if isinstance(each, Identity) and each.id:
                self._by_id[each.id] = serial

    def retire(self, serial: int) -> None:
        """Despawns a thing once all that holds on to it has let go. This is no defeat and no kill."""
        for let_go in self.on_leaving:
            let_go(self, serial)
        self.despawn(serial)

    def despawn(self, serial: int) -> None:
        if identity := self.get(serial, Identity):
            self._by_id.pop(identity.id, None)
            if self.get(serial, Ship):
                crew = self.get(serial, Crew)
                self.events.append(Left(serial, identity.id, crew.seat if crew else None))
        super().despawn(serial)

    def clear_scene(self) -> None:
        super().clear_scene()
        self.cache.clear()

    def remember(self, value: T) -> T:
        """Makes `value` the cache's one object of its class, and returns it."""
        self.cache[type(value)] = value
        return value

    def blueprint(self, design: str) -> Blueprint:
        known = self._blueprints.get(design)
        if known is None:
            if design != base_key(design):
                self._forget_refits()
            resolved = CANISTER_SHELL if design == CANISTER_DESIGN else design_of(self.catalog, design)
            known = self._blueprints[design] = compile_blueprint(design, resolved)
        return known

    def _forget_refits(self) -> None:
        """Play can make any number of refitted designs, so only the latest stay compiled."""
        for key in [key for key in self._blueprints if key != base_key(key)][:-MOST_REFITS_KEPT]:
            del self._blueprints[key]

    def blueprint_of(self, serial: int) -> Blueprint:
        return self.blueprint(self.of(serial, Hull).design)

    def find(self, object_id: str) -> int:
        """The live scenario object with this id, or `NOBODY`."""
        return self._by_id.get(object_id, NOBODY)

    def mover(self, body: Body) -> Body:
        """The body on which a push to this one acts: itself, or the docked pair that it is part of."""
        return self.of(body.carrier, Body) if body.carrier else body

    def signal(self, name: str, /, **payload: str | int) -> None:
        """Queues a scenario event."""
        self.one(Signals).queue.append(Signal(str(name), {key: str(each) for key, each in payload.items()}))

    def signal_about(self, name: str, subject: int, other: int = NOBODY, /, **fields: str | int) -> None:
        """Queues a scenario event about one or two live objects, with any further fields."""
        first = self.of(subject, Identity)
        payload = {"id": first.id, "type_name": first.type_name}
        if crew := self.get(subject, Crew):
            payload["seat"] = str(crew.seat)
        if other:
            second = self.of(other, Identity)
            payload |= {"other_id": second.id, "other_type_name": second.type_name}
            if crew := self.get(other, Crew):
                payload["other_seat"] = str(crew.seat)
        self.signal(name, **payload, **fields)

    def notice(self, cue: Cue, ship: int, part: int | None = None, other: int = NOBODY) -> None:
        self.events.append(Notice(cue, ship, part, other))

    def warn(self, text: str) -> None:
        """Tells a scenario's author of a fault, once."""
        if text not in self._warned and len(self._warned) < MOST_WARNINGS:
            self._warned[text] = None
            print("warning:", printable(text), file=sys.stderr)


class System(esper.Processor):
    """One mechanic. It keeps no state of its own."""

    needs: ClassVar[type] = Clock
    """It is skipped while no entity has a component of this type. Every world has a clock."""

    def process(self, sim: Sim) -> None:
        raise NotImplementedError

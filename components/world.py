"""The entities of one game: an esper world, addressed by our own serial ids and read in their order.

esper's ids and query order follow insertion history, which a decoded state does not share with the original.
Serials do not, and are never reused. Serial 0 is no entity: it carries the one-of-a-kind components.
Seats have the serials below it, so that their number shifts no object's.
"""

import weakref
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection
from itertools import count
from operator import itemgetter
from typing import Any, Protocol, TypeVar, overload

import esper

from components.registry import RUN_STATE, SCENE_STATE, SEAT_SCENE_STATE, SEAT_STATE, run_state

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
E = TypeVar("E")

Kinds = tuple[type[Any], ...]
Parts = dict[type[Any], Any]

NOBODY = 0
NO_PARTS: Parts = {}
MOST_MENDS = 32
"""With more entities changed than this, a cached query is run again instead of being patched."""
_world_numbers = count(1)


@run_state("serials")
class Serials:
    last: int = 0


def seat_serial(number: int) -> int:
    """The serial of a seat. It is its own inverse."""
    return -1 - number


def _delete_world(name: str) -> None:
    if esper.current_world == name:
        esper.switch_world("default")
    esper.delete_world(name)


class OneOfKind(Protocol):
    def __call__(self, kind: type[A], /) -> A: ...


class World:
    def __init__(self) -> None:
        self._name = f"voidhelm-{next(_world_numbers)}"
        self._entity: dict[int, int] = {}
        self._serial: dict[int, int] = {}
        # Each entity's components by type, which spares the commonest question a call into esper.
        self._singles: Parts = {}
        self._parts: dict[int, Parts] = {NOBODY: self._singles}
        self._seats: dict[int, Parts] = {}
        self.seat_numbers: tuple[int, ...] = ()
        """In order."""
        self.shared = False
        """Whether there is more than one seat."""
        self.one: OneOfKind = self._singles.__getitem__
        """The world's only component of a `run_state` or `scene_state` type."""
        self.holders: dict[type[Any], set[int]] = defaultdict(set)
        """The serials that have each type of component. Each set lasts as long as the world."""
        # esper drops every cached query when any entity changes; these are mended where they differ.
        self._queries: dict[Kinds, list[Any]] = {}
        self._stale: dict[Kinds, tuple[list[Any], list[int]]] = {}
        self._asked_with: dict[type[Any], dict[Kinds, None]] = {}
        self.activate()
        weakref.finalize(self, _delete_world, self._name)
        self.restore(NOBODY, *(kind() for kind in RUN_STATE + SCENE_STATE))
        self.open_seat(0)

    def activate(self) -> None:
        """Makes this world esper's current one. Whoever holds several calls it before using one."""
        if esper.current_world != self._name:
            esper.switch_world(self._name)

    def open_seat(self, number: int) -> None:
        """Makes a seat, unless it is there already."""
        if number not in self._seats:
            parts = self._parts[seat_serial(number)] = {}
            self._set_seats({**self._seats, number: parts})
            self.restore(seat_serial(number), *(kind() for kind in SEAT_STATE + SEAT_SCENE_STATE))

    def _set_seats(self, seats: dict[int, Parts]) -> None:
        self._seats, self.seat_numbers, self.shared = seats, tuple(sorted(seats)), len(seats) > 1

    def keep_seats(self, count: int) -> None:
        """Leaves the world with this many seats. Those that go must have no ships."""
        for number in self.seat_numbers:
            if number >= count:
                self.despawn(seat_serial(number))
        self._set_seats({number: parts for number, parts in self._seats.items() if number < count})
        for number in range(count):
            self.open_seat(number)

    def spawn(self, *components: object) -> int:
        serials = self.one(Serials)
        serials.last += 1
        self.restore(serials.last, *components)
        return serials.last

    def restore(self, serial: int, *components: object) -> None:
        """Gives components to a serial, whether or not it has been seen yet."""
        if serial < NOBODY:
            self.open_seat(seat_serial(serial))
        if serial not in self._entity:
            entity = self._entity[serial] = esper.create_entity()
            self._serial[entity] = serial
            self._parts.setdefault(serial, {})
        self.add(serial, *components)

    def add(self, serial: int, *components: object) -> None:
        for each in components:
            esper.add_component(self._entity[serial], each)
            self._parts[serial][type(each)] = each
            self.holders[type(each)].add(serial)
        self._note_change(serial, *map(type, components))

    def remove(self, serial: int, kind: type[Any]) -> None:
        if self._parts.get(serial, NO_PARTS).pop(kind, None) is not None:
            esper.remove_component(self._entity[serial], kind)
            self.holders[kind].remove(serial)
            self._note_change(serial, kind)

    def despawn(self, serial: int) -> None:
        entity = self._entity.pop(serial)
        del self._serial[entity]
        parts = self._parts.pop(serial)
        for kind in parts:
            self.holders[kind].remove(serial)
        self._note_change(serial, *parts)
        esper.delete_entity(entity, immediate=True)

    def clear_scene(self) -> None:
        for serial in [serial for serial in self._entity if serial > NOBODY]:
            self.despawn(serial)
        self.add(NOBODY, *(kind() for kind in SCENE_STATE))
        for number in self.seat_numbers:
            self.add(seat_serial(number), *(kind() for kind in SEAT_SCENE_STATE))

    @property
    def population(self) -> int:
        return len(self._entity) - 1 - len(self._seats)

    def exists(self, serial: int) -> bool:
        return serial > NOBODY and serial in self._entity

    def of_seat(self, number: int, kind: type[A]) -> A:
        """A seat's component of a `seat_state` or `seat_scene_state` type."""
        return self._seats[number][kind]  # type: ignore[no-any-return]

    def get(self, serial: int, kind: type[A]) -> A | None:
        """An entity's component, or None if it lacks one or is gone."""
        return self._parts.get(serial, NO_PARTS).get(kind)

    def components_of(self, serial: int) -> Collection[object]:
        """All that an entity has. The answer follows its changes, and outlasts it."""
        return self._parts[serial].values()

    def of(self, serial: int, kind: type[A]) -> A:
        """A component that the entity is known to have."""
        return self._parts[serial][kind]  # type: ignore[no-any-return]

    @overload
    def query(self, a: type[A], /) -> list[tuple[int, A]]: ...
    @overload
    def query(self, a: type[A], b: type[B], /) -> list[tuple[int, A, B]]: ...
    @overload
    def query(self, a: type[A], b: type[B], c: type[C], /) -> list[tuple[int, A, B, C]]: ...
    @overload
    def query(self, a: type[A], b: type[B], c: type[C], d: type[D], /) -> list[tuple[int, A, B, C, D]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], d: type[D], e: type[E], /
    ) -> list[tuple[int, A, B, C, D, E]]: ...
    def query(self, *kinds: type[Any]) -> list[Any]:
        """`(serial, *components)` for each entity that has them all, by serial.

        The list is never changed, so entities may come and go while it is walked, and it is the very same
        list for as long as its answer holds.
        """
        try:
            return self._queries[kinds]
        except KeyError:
            stale = self._stale.pop(kinds, None)
        rows = self._queries[kinds] = self._mend(kinds, *stale) if stale else self._ask(kinds)
        return rows

    def _ask(self, kinds: Kinds) -> list[Any]:
        for kind in kinds:
            self._asked_with.setdefault(kind, {})[kinds] = None
        return sorted((self._serial[entity], *parts) for entity, parts in esper.get_components(*kinds))

    def _mend(self, kinds: Kinds, rows: list[Any], changed: list[int]) -> list[Any]:
        mended = rows
        for serial in changed:
            parts = [self.get(serial, kind) for kind in kinds]
            new = [] if None in parts else [(serial, *parts)]
            at = bisect_left(mended, serial, key=itemgetter(0))
            old = [row for row in mended[at : at + 1] if row[0] == serial]
            if new != old:
                mended = mended[:at] + new + mended[at + len(old) :]
        return mended

    def _note_change(self, serial: int, *kinds: type[Any]) -> None:
        for kind in kinds:
            for key in self._asked_with.get(kind, ()):
                if key in self._queries:
                    self._stale[key] = (self._queries.pop(key), [serial])
                elif key in self._stale and serial not in (changed := self._stale[key][1]):
                    changed.append(serial)
                    if len(changed) > MOST_MENDS:
                        del self._stale[key]

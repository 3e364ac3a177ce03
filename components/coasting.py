"""Bodies that nothing acts on, which cost a tick next to nothing until something writes to them.

A coasting body is a `Body` whose class has been swapped for one that notices a write. If it moves, its
position is a row of one table, which one addition moves. Any write makes it a plain body again. Readers see
no difference, so this is a cache like any other: it is not saved, and changes only the cost.
"""

from dataclasses import fields
from struct import Struct
from typing import Any

import numpy as np

from components.body import Body
from components.run import TICK_S
from components.vec import ZERO, Vec, length, scale

REVIEW_TICKS = 60
LEASH_M = 100.0
"""No body coasts farther than this between two reviews. Whatever skips such bodies must allow for it."""
FASTEST_MPS = LEASH_M / (REVIEW_TICKS * TICK_S)

_ROW = Struct("3d")
_set = object.__setattr__


class Still(Body):
    """A coasting body. One of this very class is at rest."""

    __slots__ = ()
    _coasting: tuple["Coasters", int]

    def __setattr__(self, name: str, value: object) -> None:
        wake(self)
        setattr(self, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Body, tuple(getattr(self, field.name) for field in fields(Body))


class Drifting(Still):
    __slots__ = ()

    @property
    def position(self) -> Vec:  # type: ignore[override]
        coasters, offset = self._coasting
        return _ROW.unpack_from(coasters.places, offset)


def wake(body: Body) -> None:
    """Makes a body a plain one, if it is coasting."""
    if isinstance(body, Still):
        (coasters, offset), position = body._coasting, body.position
        if isinstance(body, Drifting):
            coasters.spare_offsets.append(offset)
        coasters.changes += 1
        _set(body, "__class__", Body)
        body.position = position


class Coasters:
    """The coasting bodies of one world."""

    def __init__(self) -> None:
        self.reviews = 0
        """Counts the reviews. Bodies begin to coast only in one."""
        self.changes = 0
        """Counts the times that the set of coasting bodies has changed."""
        self.spare_offsets: list[int] = []
        self._places = self._steps = np.zeros(0)
        self.places = self._places.data

    def admit(self, body: Body, *, may_move: bool) -> None:
        """Lets a plain body coast, unless it turns or is too fast."""
        if body.spin != ZERO:
            return
        if body.velocity == ZERO:
            kind, offset = Still, 0
        elif may_move and length(body.velocity) <= FASTEST_MPS:
            kind, offset = Drifting, self._spare_offset()
            _ROW.pack_into(self.places, offset, *body.position)
            _ROW.pack_into(self._steps.data, offset, *scale(body.velocity, TICK_S))
        else:
            return
        _set(body, "_coasting", (self, offset))
        body.__class__ = kind
        self.changes += 1

    def _spare_offset(self) -> int:
        if not self.spare_offsets:
            full, room = self._places.nbytes, np.zeros(self._places.size + 3)
            self._places, self._steps = np.append(self._places, room), np.append(self._steps, room)
            self.places = self._places.data
            self.spare_offsets = list(range(full, self._places.nbytes, _ROW.size))
        return self.spare_offsets.pop()

    def move(self) -> None:
        """Moves them all by one tick."""
        if self.places:
            self._places += self._steps

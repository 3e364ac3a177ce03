"""A game in a form that can be copied and pickled."""

from typing import Any, NamedTuple, Self

from components.events import Event
from content.catalog import Catalog
from engine.core.game import CoreGame


class Packed(NamedTuple):
    """A core game as plain data. Its world lives in esper's tables, which no copy of the object reaches."""

    catalog: Catalog
    state: bytes
    events: list[Event]
    beside_the_world: dict[str, Any]

    @classmethod
    def of(cls, game: CoreGame) -> Self:
        sim = game.sim
        rest = {name: value for name, value in vars(game).items() if value is not sim}
        return cls(sim.catalog, game.encode(), sim.events, rest)

    def unpack(self) -> CoreGame:
        game = CoreGame.decode(self.catalog, self.state)
        game.sim.events = self.events
        vars(game).update(self.beside_the_world)
        return game

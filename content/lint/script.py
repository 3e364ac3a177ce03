"""An index of one scenario's script, which the checks on it share."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeVar

from content.defs.actions import Action, CreateScenarioArea, ScatterObjects, SpawnScenarioObject, Step
from content.defs.economy_actions import SpawnStartRole
from content.defs.node import Node
from content.defs.objects import ObjectKind
from content.defs.scenario import BOUNDS_ID, Handler, Scenario
from content.defs.ships import Design, Player, Spaceship

N = TypeVar("N", bound=Node)


class ScriptIndex:
    """Every node of a scenario, by handler and by class, and the objects that it can place."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.handlers = [(handler, list(handler.walk())) for handler in scenario.events]
        self.nodes = [node for watch in scenario.watches for node in watch.walk()]
        self.nodes += scenario.points.walk() if scenario.points else []
        self.nodes += [node for _, nodes in self.handlers for node in nodes]
        self._by_class: dict[type[Node], list[Node]] = defaultdict(list)
        for node in self.nodes:
            self._by_class[type(node)].append(node)
        self.spawned: dict[str, list[ObjectKind]] = {area.id: [] for area in self.all(CreateScenarioArea)}
        if scenario.generated is not None and scenario.generated.bounds is not None:
            self.spawned[BOUNDS_ID] = []
        self._areas = set(self.spawned)
        for role in self.all(SpawnStartRole):
            # Which hull it is depends on the role that is chosen.
            self.spawned.setdefault(role.id, []).append(Spaceship(Design(), Player()))
        for spawn in self.all(SpawnScenarioObject):
            self.spawned.setdefault(spawn.base.id, []).append(spawn.kind)
        self._scattered: dict[str, list[ScatterObjects]] = {}
        for scatter in self.all(ScatterObjects):
            self._scattered.setdefault(scatter.id_prefix, []).append(scatter)
        self._prefix_lengths = sorted({len(prefix) for prefix in self._scattered})

    def all(self, kind: type[N]) -> list[N]:
        """The nodes of this class or of its subclasses."""
        lists = (nodes for cls, nodes in self._by_class.items() if issubclass(cls, kind))
        return [node for nodes in lists for node in nodes if isinstance(node, kind)]

    def beats(self) -> Iterator[tuple[Action, ...]]:
        """Each list of actions that run in one instant."""
        yield from (handler.actions for handler in self.all(Handler))
        yield from (step.actions for step in self.all(Step))

    def kinds_of(self, object_id: str) -> list[ObjectKind]:
        """Whatever may be in the world under this id."""
        copies = [scatter.template.kind for scatter in self.scatters_of(object_id)]
        return self.spawned.get(object_id, []) + copies

    def scatters_of(self, object_id: str) -> list[ScatterObjects]:
        """The scatters whose prefix this id starts with."""
        prefixes = (object_id[:size] for size in self._prefix_lengths if size <= len(object_id))
        return [scatter for prefix in prefixes for scatter in self._scattered.get(prefix, ())]

    def may_be_area(self, object_id: str) -> bool:
        kinds = self.kinds_of(object_id)
        return object_id in self._areas or any(getattr(kind, "area_radius", None) for kind in kinds)

    def knows(self, object_id: str) -> bool:
        return object_id in self.spawned or bool(self.kinds_of(object_id))

"""A scenario's script made ready to run. It is a cache: `Script` alone is enough to make it again."""

from operator import attrgetter

from components.mission import Mission
from components.script import Chain, Script
from content.defs.actions import Action, Cinematic, Objective, Sequence
from content.defs.events import Event, Filter
from content.defs.expressions import Expr
from content.defs.scenario import Scenario
from systems.script.expressions import Evaluator, evaluator
from systems.script.filters import Check, checks
from systems.script.queries import closest_key
from systems.script.tripwires import Listener, Tripwires
from systems.sim import Sim

_IS_IDLE = attrgetter("idle")


class Program:
    def __init__(self, scenario: Scenario, script: Script) -> None:
        self.scenario = scenario
        self.listeners: dict[str, list[Listener]] = {}
        """By event, in file order."""
        self.tripwires = Tripwires()
        self.for_first_tick: list[Action] = []
        """Sounds and screenshots asked for at time zero, which has no frame. They change no state."""
        self.watched = {watch.variable for watch in scenario.watches}
        self.approaches = {closest_key(query): query.ids for query in scenario.approaches}
        """The two objects of each `closest`, by the variable that keeps it."""
        self.objectives: dict[tuple[str, str, int | None], Objective] = {}
        """As they are written, by id, message and seat."""
        self._chains: dict[tuple[int, ...], Sequence | Cinematic] = {}
        self._paths: dict[int, tuple[int, ...]] = {}
        self._gates: dict[int, tuple[Check, ...]] = {}
        retired = set(script.retired)
        for index, handler in enumerate(scenario.events):
            tests = handler.compiled(lambda each: checks(each.filters))
            listener = Listener(index, handler, tests, index in retired, index in retired)
            self.listeners.setdefault(handler.name, []).append(listener)
            self._index(handler.actions, (index,))
        self._on_update = self.listeners.get(Event.UPDATE, ())

    def _index(self, actions: tuple[Action, ...], parent: tuple[int, ...]) -> None:
        for index, action in enumerate(actions):
            if isinstance(action, Objective):
                self.objectives[action.id, action.message, action.seat] = action
            elif isinstance(action, Sequence | Cinematic):
                path = self._paths[id(action)] = (*parent, index)
                self._chains[path] = action
                for number, step in enumerate(action.steps):
                    self._index(step.actions, (*path, number))

    def awaits_update(self) -> bool:
        """Whether some `OnUpdate` handler is neither retired nor asleep."""
        return not all(map(_IS_IDLE, self._on_update))

    def path_of(self, action: Sequence | Cinematic) -> list[int]:
        return list(self._paths[id(action)])

    def written(self, chain: Chain) -> Sequence | Cinematic:
        return self._chains[tuple(chain.path)]

    def evaluator(self, expression: Expr) -> Evaluator:
        return expression.compiled(evaluator)

    def gate_checks(self, filters: tuple[Filter, ...]) -> tuple[Check, ...]:
        if id(filters) not in self._gates:
            self._gates[id(filters)] = checks(filters)
        return self._gates[id(filters)]


def current_program(sim: Sim) -> Program | None:
    """None while no scenario is loaded."""
    program = sim.recall(Program)
    if program is None and (scenario := sim.one(Mission).scenario) is not None:
        program = sim.remember(Program(sim.catalog.scenarios[scenario], sim.one(Script)))
    return program


def announce_resume(sim: Sim) -> None:
    """Queues `OnResume`. A script that does not listen for it is left exactly as it was saved."""
    program = current_program(sim)
    gated = any(chain.awaits == Event.RESUME for chain in sim.one(Script).chains.values())
    if gated or (program is not None and Event.RESUME in program.listeners):
        sim.signal(Event.RESUME)

"""One tick of a script: hands events to handlers and gates, and actions to what carries them out."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from components.mission import Mission, Signal, Signals
from components.script import Chain, Script
from content.defs.actions import Action
from content.defs.events import Event
from content.defs.expressions import Expr, Name, Value
from systems.script import trace
from systems.script.bindings import for_this_event
from systems.script.filters import Check, settle_doubts
from systems.script.limits import MOST_ACTIONS_PER_TICK, MOST_ECHOES_PER_TICK
from systems.script.program import Program
from systems.script.queries import Hearing, ScriptError, reading
from systems.script.tripwires import Listener
from systems.sim import Sim

Performer = TypeVar("Performer", bound=Callable[["Dispatch", Any], None])
UPDATE = Event.UPDATE.value
REPEAT_TRACE_TICKS = 60
"""How often the trace shows what happens on every tick: a gate still shut, or a handler that always runs."""
RUNS = "runs"


class Entry(NamedTuple):
    perform: Callable[["Dispatch", Any], None]
    deferred: bool


ACTIONS: dict[type, Entry] = {}


def action(*kinds: type, deferred: bool = False) -> Callable[[Performer], Performer]:
    """Registers what carries out a kind of action. It raises `ScriptError` when it cannot.

    A deferred action touches the world or names an object in it, and waits until the tick's events are heard.
    """

    def register(perform: Performer) -> Performer:
        ACTIONS.update(dict.fromkeys(kinds, Entry(perform, deferred)))
        return perform

    return register


class Dispatch:
    __slots__ = ("_deferred", "_performed", "mission", "program", "script", "sim")

    def __init__(self, sim: Sim, program: Program) -> None:
        self.sim = sim
        self.program = program
        self.script = sim.one(Script)
        self.mission = sim.one(Mission)
        self._performed = 0
        self._deferred: list[Action] = []

    def evaluate(self, expression: Expr) -> Value:
        return self.program.evaluator(expression)(self.sim, self.script.variables)

    def number(self, expression: Expr, field: str) -> float:
        value = self.evaluate(expression)
        if not isinstance(value, float):
            raise ScriptError(f"`{field}` must come to a number")
        return value

    def store(self, name: str, value: Value | None) -> None:
        """Sets or unsets a variable."""
        variables = self.script.variables
        if value is None:
            variables.pop(name, None)
        else:
            variables[name] = value
        self.program.tripwires.feel_variable(name, value)

    def sample_watches(self) -> None:
        for watch in self.program.scenario.watches:
            self.store(watch.variable, reading(self.sim, watch.query))

    def perform(self, actions: tuple[Action, ...]) -> None:
        for each in actions:
            self._performed += 1
            if self._performed > MOST_ACTIONS_PER_TICK:
                self.sim.warn(
                    f"{each.at}: the script went past its limit of {MOST_ACTIONS_PER_TICK} actions in one "
                    "tick, and the rest of that tick's actions were dropped"
                )
                return
            if self.sim.trace:
                trace.note(self.sim, f"    {trace.line_of(each)}: {trace.show(each)}")
            if ACTIONS[type(each)].deferred:
                self._deferred += for_this_event(self.sim, each)
            else:
                self.carry_out(each)

    def carry_out(self, each: Action) -> None:
        try:
            ACTIONS[type(each)].perform(self, each)
        except ScriptError as error:
            self.sim.warn(f"{each.at}: {each.spelling()} did nothing: {error}")
            trace.note(self.sim, f"    {trace.line_of(each)}: {each.spelling()} did nothing: {error}")

    def drain(self) -> None:
        """Hears every queued event, and then changes the world. What that raises waits for the next tick."""
        queue = self.sim.one(Signals).queue
        hearing = self.sim.cached(Hearing)
        most = len(queue) + MOST_ECHOES_PER_TICK
        for heard, signal in enumerate(queue):
            if heard == most:
                self.sim.warn(
                    f"the script's handlers raised over {MOST_ECHOES_PER_TICK} events for each other in one "
                    f"tick, the last of them {signal.name}, and the rest were dropped"
                )
                break
            hearing.signal = signal
            self._hear(signal)
        hearing.signal = None
        queue.clear()
        for each in self._deferred:
            self.carry_out(each)
        self._deferred.clear()
        settle_doubts(self.sim)

    def _hear(self, signal: Signal) -> None:
        sim, variables, payload = self.sim, self.script.variables, signal.payload
        listeners = self.program.listeners.get(signal.name, ())
        # A gate is tested after the handlers, whose counts it may read, if it was waiting before them.
        gated = [chain for chain in self.script.chains.values() if chain.awaits == signal.name]
        every_tick, tracing = signal.name == UPDATE, sim.trace is not None
        if tracing and not every_tick:
            heard = "" if listeners or gated else ", which nothing listens for"
            trace.note(sim, f"event {trace.show_event(signal)}{heard}")
        for listener in listeners:
            if listener.idle:
                if tracing and not every_tick:
                    trace.note(sim, f"{trace.show_handler(listener.handler)} is `once` and has already run")
                continue
            for check in listener.checks:
                if not check.test(sim, variables, payload):
                    if every_tick:
                        self.program.tripwires.put_to_sleep(sim, variables, listener, check)
                    if tracing:
                        self._trace_refusal(listener, check, signal)
                    break
            else:
                self._run(listener)
        for chain in gated:
            self._try_gate(chain, signal)

    def _run(self, listener: Listener) -> None:
        handler = listener.handler
        if handler.once:
            listener.retired = listener.idle = True
            self.script.retired.append(listener.index)
        if self.sim.trace:
            self._run_traced(listener)
        else:
            self.perform(handler.actions)

    def _run_traced(self, listener: Listener) -> None:
        sim, handler, tracer = self.sim, listener.handler, self.sim.trace
        again = handler.name is Event.UPDATE and listener.traced == RUNS
        listener.traced = RUNS
        if again and self.mission.elapsed_ticks % REPEAT_TRACE_TICKS:
            sim.trace = None
        repeats = " on every tick, shown once a second" if again else ""
        trace.note(sim, f"{trace.show_handler(handler)} {RUNS}{repeats}")
        self.perform(handler.actions)
        sim.trace = tracer

    def _trace_refusal(self, listener: Listener, check: Check, signal: Signal) -> None:
        variables = self.script.variables
        if signal.name == UPDATE:
            # Said again only for a new reason: watches and queries move on every tick.
            names = [read.name for read in check.reads if isinstance(read, Name)]
            reason = repr(
                [id(check), *(variables.get(name) for name in names if name not in self.program.watched)]
            )
            if reason == listener.traced:
                return
            listener.traced = reason
        refusal = trace.show_refusal(self.sim, variables, check, signal.payload)
        trace.note(self.sim, f"{trace.show_handler(listener.handler)} {refusal}")

    def _try_gate(self, chain: Chain, signal: Signal) -> None:
        sim, variables = self.sim, self.script.variables
        written = self.program.written(chain)
        gate = written.steps[chain.step].until
        assert gate is not None
        waits = self.program.gate_checks(gate.filters)
        refusal = next((check for check in waits if not check.test(sim, variables, signal.payload)), None)
        if refusal is None:
            chain.awaits = chain.deadline_tick = None
        elif signal.name == UPDATE and self.mission.elapsed_ticks % REPEAT_TRACE_TICKS:
            return
        if sim.trace:
            verdict = (
                "opens" if refusal is None else trace.show_refusal(sim, variables, refusal, signal.payload)
            )
            trace.note(sim, f"  {trace.line_of(gate)}: the gate of {trace.show_value(written.key)} {verdict}")

"""Sequences and cinematics: when each step runs, and how a chain ends."""

from components.run import ticks_in
from components.script import Chain
from content.defs.actions import CancelCinematic, Cinematic, Sequence, Step
from content.defs.events import Event
from systems.script import trace
from systems.script.dispatch import Dispatch, action
from systems.script.limits import ticks_within
from systems.script.queries import ScriptError

SKIP_AFTER_TICKS = ticks_in(0.75)


@action(Sequence, Cinematic)
def start_chain(run: Dispatch, written: Sequence | Cinematic) -> None:
    if written.key in run.script.chains:
        raise ScriptError(f"the chain {written.key!r} is still running")
    if not written.steps:
        raise ScriptError("it has no steps")
    now = run.mission.elapsed_ticks
    chain = run.script.chains[written.key] = Chain(run.program.path_of(written), now)
    _wait_for(chain, written.steps[0], now)
    chain.due_tick = max(chain.due_tick, now + 1)
    show_scene(run)


@action(CancelCinematic)
def cancel_scene(run: Dispatch, cancel: CancelCinematic) -> None:
    chain = run.script.chains.get(cancel.key)
    if chain is not None and isinstance(written := run.program.written(chain), Cinematic):
        _end(run, written)


def skip_scene(run: Dispatch) -> None:
    if run.mission.cinematic is not None and run.mission.skippable:
        written = run.program.written(run.script.chains[run.mission.cinematic])
        run.sim.signal(Event.CINEMATIC_SKIPPED.value, cinematic=written.key)
        _end(run, written)


def _wait_for(chain: Chain, step: Step, now: int) -> None:
    chain.due_tick = now + ticks_within(step.after or 0.0)
    chain.awaits = None if step.until is None else step.until.name.value
    chain.deadline_tick = None
    if step.until is not None and step.deadline is not None:
        chain.deadline_tick = now + ticks_within(step.deadline)


def _end(run: Dispatch, written: Sequence | Cinematic) -> None:
    del run.script.chains[written.key]
    if isinstance(written, Cinematic):
        run.sim.signal(Event.CINEMATIC_FINISHED.value, cinematic=written.key)
        show_scene(run)


def show_scene(run: Dispatch) -> None:
    """Of several scenes that run at once, the newest is the one that is playing."""
    mission = run.mission
    mission.cinematic, mission.skippable = None, False
    for chain in reversed(run.script.chains.values()):
        if isinstance(written := run.program.written(chain), Cinematic):
            mission.cinematic = written.key
            mission.skippable = (
                written.skippable and mission.elapsed_ticks - chain.started_tick >= SKIP_AFTER_TICKS
            )
            return


def run_due_steps(run: Dispatch) -> None:
    chains, now = run.script.chains, run.mission.elapsed_ticks
    for key, chain in list(chains.items()):
        # A step may end its own chain or a later one.
        while chain.awaits is None and chain.due_tick <= now and chains.get(key) is chain:
            _run_step(run, chain)
        if chain.deadline_tick is not None and chain.deadline_tick <= now and chains.get(key) is chain:
            written = run.program.written(chain)
            problem = f"the chain {key!r} ended at its deadline, still waiting for {chain.awaits}"
            run.sim.warn(f"{written.steps[chain.step].at}: {problem}")
            trace.note(run.sim, f"{trace.line_of(written.steps[chain.step])}: {problem}")
            _end(run, written)
    if run.mission.cinematic is not None:
        show_scene(run)


def _run_step(run: Dispatch, chain: Chain) -> None:
    written = run.program.written(chain)
    step = written.steps[chain.step]
    chain.step += 1
    if run.sim.trace:
        trace.note(
            run.sim, f"{trace.line_of(step)}: step {chain.step} of {trace.show_value(written.key)} runs"
        )
    if chain.step < len(written.steps):
        _wait_for(chain, written.steps[chain.step], run.mission.elapsed_ticks)
    else:
        _end(run, written)
    run.perform(step.actions)

"""Loads a scenario, gives its script each tick, and goes on to the next scenario when it asks."""

from typing import NamedTuple

from components.body import Body
from components.mission import Mission, Signals
from components.run import Clock, Dice
from components.script import Script
from components.seat import Fleet, Tally
from components.sectors import FIRST_SECRET_SEED, OpenWorld
from components.staging import Staging
from components.vec import IDENTITY, distance
from content.defs.events import Event
from content.defs.scenario import BOUNDS_ID, Generated, Scenario
from content.errors import ContentError
from content.lint import check_start
from systems.lifecycle.spawn import spawn_area
from systems.script import actions as actions  # Registers every action.
from systems.script import trace
from systems.script.camera import follow_anchors
from systems.script.chains import run_due_steps, skip_scene
from systems.script.dispatch import UPDATE, Dispatch
from systems.script.program import Program, current_program
from systems.script.queries import elapsed_s
from systems.sectors.streaming import load_surroundings
from systems.sensing.survey import survey
from systems.sim import Sim, System

TIMER_SLACK_S = 1e-9
"""A timer of a whole number of ticks does not slip by one through rounding."""


class NewGame(NamedTuple):
    """What was chosen for a generated world whose scenario does not fix it."""

    world_seed: int | None = None
    role: str | None = None


NO_CHOICE = NewGame()


def present_choice(sim: Sim) -> NewGame:
    """What would start the world that is playing again."""
    world = sim.one(OpenWorld)
    return NewGame(world.seed, world.role)


def _sow(sim: Sim, scenario: Scenario, generated: Generated, choice: NewGame) -> None:
    """With no seed from either, New Game's own scenario has an empty sky, and any other draws one."""
    world = sim.one(OpenWorld)
    world.reach = generated.reach
    if generated.seed is not None:
        world.seed = generated.seed
    else:
        world.seed, world.role = choice
        if world.seed is None and scenario.id != sim.catalog.new_game_scenario:
            world.seed = sim.one(Dice).rng.bits() | FIRST_SECRET_SEED
    if bounds := generated.bounds:
        spawn_area(sim, BOUNDS_ID, "Bounds", bounds.position, IDENTITY, bounds.radius)


def start_scenario(sim: Sim, scenario_id: str, seats: int | None = None, choice: NewGame = NO_CHOICE) -> None:
    """Drops whatever was playing. On return the scenario stands complete at time zero.

    It has so many `seats` if it can be played by that many, and otherwise all of its own.
    """
    sim.clear_scene()
    sim.one(Mission).scenario = scenario_id
    program = current_program(sim)
    assert program is not None
    allowed = program.scenario.seat_range
    sim.keep_seats(seats if seats is not None and seats in allowed else program.scenario.seat_count)
    staging = sim.one(Staging)
    staging.sky, staging.sky_brightness = program.scenario.cubemap, program.scenario.skybox_brightness
    trace.note(sim, f"{trace.line_of(program.scenario)}: scenario {trace.show_value(scenario_id)} starts")
    if generated := program.scenario.generated:
        _sow(sim, program.scenario, generated, choice)
    run = Dispatch(sim, program)
    run.sample_watches()
    sim.signal(Event.START.value)
    run.drain()
    if (world_seed := sim.one(OpenWorld).seed) is not None:
        load_surroundings(sim, world_seed)
    run.sample_watches()
    survey(sim)
    _note_outcome(sim)


class ScriptRunner(System):
    """Hears what the tick's simulation raised, then the timers, the chains and `OnUpdate`."""

    def process(self, sim: Sim) -> None:
        program, queue = sim.recall(Program) or current_program(sim), sim.one(Signals).queue
        if program is None:
            queue.clear()
            return
        mission, script = sim.one(Mission), sim.one(Script)
        mission.elapsed_ticks += 1
        while program.for_first_tick:
            Dispatch(sim, program).carry_out(program.for_first_tick.pop(0))
        switch = mission.switch
        if switch is not None and switch.ticks_left:
            switch.ticks_left -= 1
        if program.approaches:
            _follow_approaches(sim, program, script)
        if program.watched:
            Dispatch(sim, program).sample_watches()
        if program.tripwires.on_queries:
            program.tripwires.feel_world(sim)
        if script.timers:
            _end_timers(sim, script)
        if queue or script.chains or program.awaits_update():
            run = Dispatch(sim, program)
            if script.chains:
                run_due_steps(run)
            if UPDATE in program.listeners or script.chains:
                sim.signal(UPDATE)
            run.drain()
        if shots := sim.one(Staging).shots:
            follow_anchors(sim, shots)
        if mission.switch is not None and mission.switch.ticks_left == 0:
            confirm(sim)
        if mission.outcome is not None or sim.shared:
            _note_outcome(sim)


def _follow_approaches(sim: Sim, program: Program, script: Script) -> None:
    for key, (first, second) in program.approaches.items():
        if (one := sim.find(first)) and (other := sim.find(second)):
            apart_m = distance(sim.of(one, Body).position, sim.of(other, Body).position)
            kept = script.variables.get(key)
            if not isinstance(kept, float) or apart_m < kept:
                script.variables[key] = apart_m


def _end_timers(sim: Sim, script: Script) -> None:
    now_s = elapsed_s(sim) + TIMER_SLACK_S
    if min(script.timers.values()) <= now_s:
        for _, key in sorted((ends_s, key) for key, ends_s in script.timers.items() if ends_s <= now_s):
            del script.timers[key]
            sim.signal(Event.TIMER_END.value, key=key)


def _note_outcome(sim: Sim) -> None:
    """Ends the play of each seat that has newly got an outcome, and stops the world once all have one."""
    mission, fleets = sim.one(Mission), sim.query(Fleet, Tally)
    for _, fleet, tally in fleets:
        if (verdict := fleet.outcome or mission.outcome) and not fleet.ended:
            fleet.ended, tally.outcome_tick = True, sim.one(Clock).tick
            if mission.outcome is None and all(each.outcome for _, each, _ in fleets):
                mission.outcome = verdict
            # While the others play on, its ships answer no key.
            fleet.suspended |= mission.outcome is None


def tick_outcome(sim: Sim) -> None:
    """One tick under the outcome's banner, where only the wait for the next scenario runs on."""
    switch, script = sim.one(Mission).switch, sim.one(Script)
    if switch is None:
        return
    if switch.linger and switch.ticks_left is None:
        switch.ticks_left = script.auto_advance_ticks
    if switch.ticks_left is not None:
        switch.ticks_left -= 1
        if switch.ticks_left <= 0:
            confirm(sim)


def confirm(sim: Sim) -> None:
    """Takes the switch that is waiting, if there is one."""
    mission = sim.one(Mission)
    switch, mission.switch = mission.switch, None
    if switch is None:
        return
    if switch.scenario == mission.scenario:
        for _, tally in sim.query(Tally):
            tally.attempts += 1
    elif not _passes_lint(sim, switch.scenario):
        return
    start_scenario(sim, switch.scenario, len(sim.seat_numbers), present_choice(sim))


class _RefusedScenarios(set[str]):
    """The ids of the scenarios that lint has refused."""


def _passes_lint(sim: Sim, scenario_id: str) -> bool:
    """Lints a scenario, and warns of what it finds. A refusal is remembered: a script may ask again."""
    refused = sim.cached(_RefusedScenarios)
    if scenario_id in refused:
        return False
    try:
        for warning in check_start(sim.catalog, scenario_id):
            sim.warn(warning.partition("\n")[0])
    except ContentError as error:
        refused.add(scenario_id)
        for finding in error.findings:
            sim.warn(f"the scenario {scenario_id!r} cannot start: {finding.headline}")
        return False
    return True


def skip(sim: Sim) -> None:
    """Skips the scene that is playing, if it may be skipped now. No seat may skip it for others."""
    program = current_program(sim)
    if program is not None and sim.one(Mission).outcome is None and not sim.shared:
        skip_scene(Dispatch(sim, program))

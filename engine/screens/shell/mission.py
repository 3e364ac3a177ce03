"""Commands that read the scenario."""

from operator import itemgetter

from components.mission import Mission, Story, Verdict
from components.run import TICK_S
from components.screens import Cheats
from components.script import Script
from components.seat import Tally
from components.sectors import OpenWorld
from components.text import counted
from engine.core.session import at_menu
from engine.screens.shell.registry import READONLY, Argument, Call, Refused, Reply, command, unknown
from engine.screens.shell.ships import summary

LOG_MARKS = {"posted": "OBJ +", "completed": "OBJ x"}


def _mission(call: Call) -> Mission:
    return Mission() if at_menu(call.sim) else call.sim.one(Mission)


def _story(call: Call) -> Story:
    return Story() if at_menu(call.sim) else call.seat.one(Story)


def _outcome(call: Call) -> Verdict | None:
    return None if at_menu(call.sim) else call.seat.outcome


def _headline(call: Call) -> str:
    mission, outcome = _mission(call), _outcome(call)
    if mission.scenario is None:
        return "main menu: no scenario is playing"
    return f"{mission.scenario}: {outcome.kind if outcome else 'playing'}"


@command("status", READONLY, "A summary of the run")
def status(call: Call) -> Reply:
    mission = _mission(call)
    rows = [
        _headline(call),
        f"attempt {call.seat.one(Tally).attempts}, {mission.elapsed_ticks * TICK_S:.1f} s in",
        f"ship {summary(call.seat, call.seat.ship)}" if call.seat.ship else "no player ship",
        f"{counted(len(_story(call).objectives), 'objective')} open",
        f"cheats {'marked' if call.seat.one(Tally).cheated else 'clean'}",
    ]
    return Reply(rows[0], rows)


@command("scenario", READONLY, "The scenario, its state and its outcome")
def show_scenario(call: Call) -> Reply:
    sim, mission = call.sim, _mission(call)
    rows = [_headline(call)]
    if mission.scenario is not None:
        outcome, seed = _outcome(call), sim.one(OpenWorld).shown_seed
        rows.append(f"name {sim.catalog.scenarios[mission.scenario].name}")
        rows.append(f"outcome {outcome.kind} {outcome.message or ''}".rstrip() if outcome else "outcome none")
        rows += [] if seed is None else [f"world seed {seed}"]
    return Reply(rows[0], rows)


@command("objectives", READONLY, "The open objectives")
def objectives(call: Call) -> Reply:
    # An objective is often given the id of the ship that it is about.
    rows = [text if call.fogged else f"{id}: {text}" for id, text in _story(call).objectives.items()]
    return Reply(f"{counted(len(rows), 'objective')} open", rows)


@command("log", READONLY, "The flight log, oldest first")
def log(call: Call) -> Reply:
    sim, story = call.sim, _story(call)
    entries = [(line.since_tick, f"COMMS {line.speaker} > {line.text}") for line in story.comms]
    entries += [(entry.tick, f"{LOG_MARKS[entry.kind]} {entry.message}") for entry in story.log]
    if (armed_tick := sim.one(Cheats).armed_tick) is not None:
        entries.append((armed_tick, "SYS ! cheats armed: this run is marked"))
    if outcome := _outcome(call):
        entries.append((sim.now, f"SYS ! {outcome.kind} {outcome.message or ''}".rstrip()))
    rows = [f"{number:04d} {text}" for number, (_, text) in enumerate(sorted(entries, key=itemgetter(0)), 1)]
    return Reply(counted(len(rows), "line"), rows)


def _variables(call: Call) -> dict[str, str]:
    if call.restricted_by:
        raise Refused(f"{call.restricted_by} does not show its script's variables")
    if call.discreet:
        raise Refused("a scenario's variables may tell of ships that have not been locked")
    values = {} if at_menu(call.sim) else call.sim.one(Script).variables
    return {name: f"{name} = {_spelled(values[name])}" for name in sorted(values)}


def _spelled(value: float | str | bool) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f'"{value}"' if isinstance(value, str) else f"{value:.12g}"


@command("variables", READONLY, "The scenario's variables")
def list_variables(call: Call) -> Reply:
    rows = list(_variables(call).values())
    return Reply(counted(len(rows), "variable"), rows)


@command("variable", READONLY, "One variable", Argument("name", lambda call, _: _variables(call)))
def show_variable(call: Call, name: str) -> Reply:
    rows = _variables(call)
    if name not in rows:
        raise unknown("variable", name, rows)
    return Reply(rows[name], [rows[name]])

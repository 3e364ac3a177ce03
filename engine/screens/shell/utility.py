"""Commands about the shell itself, and the one that loads a scenario."""

from components.controls import Controls
from components.screens import Shell
from components.text import counted
from engine.core.session import begin, start_refusal
from engine.screens.shell.registry import (
    CLASSES,
    COMMANDS,
    UTILITY,
    Argument,
    Call,
    Failure,
    Refused,
    Reply,
    Spec,
    command,
    one_of,
    unknown,
)

USAGE_COLUMNS = 48


def _row(spec: Spec) -> str:
    return f"{spec.usage:<{USAGE_COLUMNS}} {spec.summary}"


def _first_words(call: Call, before: object) -> list[str]:
    return [name.split()[0] for name in COMMANDS]


@command("help", UTILITY, "How to use a command", Argument("command", _first_words, optional=True))
def show_help(call: Call, name: str = "") -> Reply:
    if not name:
        by_class = {kind: [spec.name for spec in COMMANDS.values() if spec.kind == kind] for kind in CLASSES}
        rows = [f"{kind:<9} {', '.join(names)}" for kind, names in by_class.items()]
        detail = "`help <command>` explains one command; `commands` explains them all"
        return Reply(detail, [*rows, detail])
    specs = [spec for spec in COMMANDS.values() if f"{spec.name} ".startswith(f"{name.lower()} ")]
    if not specs:
        raise unknown("command", name, COMMANDS)
    return Reply(specs[0].usage, [f"{_row(spec)} ({spec.kind})" for spec in specs])


@command("commands", UTILITY, "List the commands", Argument("class", lambda *_: CLASSES, optional=True))
def list_commands(call: Call, kind: str = "") -> Reply:
    kinds = [one_of("class", kind, CLASSES)] if kind else CLASSES
    specs = [spec for each in kinds for spec in COMMANDS.values() if spec.kind == each]
    return Reply(counted(len(specs), "command"), [f"{spec.kind:<9} {_row(spec)}" for spec in specs])


def _need_screen(call: Call) -> None:
    if not call.on_screen:
        raise Refused("it works only at the prompt on screen")


@command("clear", UTILITY, "Empty the shell's screen")
def clear(call: Call) -> Reply:
    _need_screen(call)
    call.seat.one(Shell).lines = []
    return Reply("")


@command("close", UTILITY, "Close the shell")
def close(call: Call) -> Reply:
    _need_screen(call)
    controls = call.seat.one(Controls)
    controls.pause = controls.beneath
    return Reply("")


@command(
    "scenario load",
    UTILITY,
    "Drop this attempt and start that scenario",
    Argument("id", lambda call, _: call.sim.catalog.scenarios),
)
def load(call: Call, scenario_id: str) -> Reply:
    sim = call.sim
    if scenario_id not in sim.catalog.scenarios:
        raise unknown("scenario", scenario_id, sim.catalog.scenarios)
    if refusal := call.game.restart_refusal:
        raise Refused(refusal)
    if refusal := start_refusal(sim, scenario_id):
        raise Failure(refusal)
    begin(sim, scenario_id, again=True)
    return Reply(f"loaded {scenario_id}")

"""Parses a line, runs its command and completes a line that is half typed."""

import re
from contextlib import suppress
from itertools import takewhile

from components.screens import Cheats
from components.text import printable
from content.errors import nearest, quote
from engine.core.game import CoreGame
from engine.core.screen_controller import Answer
from engine.screens.preferences import preferences_of
from engine.screens.shell import cheats

# Importing these registers their commands.
from engine.screens.shell import mission as mission
from engine.screens.shell import settings as settings
from engine.screens.shell import utility as utility
from engine.screens.shell.registry import (
    CHEAT,
    COMMANDS,
    SETTING,
    Call,
    Failure,
    Preference,
    Refused,
    Reply,
    Spec,
)
from systems.seats import Seat

LONGEST_NAME = max(len(name.split()) for name in COMMANDS)
LONGEST_WORD = 60
WORD = re.compile(r'"([^"]+)"|(\S+)')
"""An id with a space in it is put in double quotes."""


def parse(line: str) -> tuple[Spec | None, list[str]]:
    """The command and its arguments; or None and every word."""
    words = [quoted or plain for quoted, plain in WORD.findall(line)]
    for count in range(min(LONGEST_NAME, len(words)), 0, -1):
        if spec := COMMANDS.get(" ".join(words[:count]).lower()):
            rest = words[count:]
            return spec, [" ".join(rest)] if rest and spec.name == "help" else rest
    return None, words


def _unknown(words: list[str]) -> Reply:
    if not words:
        return Reply("the line is empty; try `help`")
    detail, first = f"unknown command {quote(words[0])}", words[0].lower()
    family = [name for name in COMMANDS if name.split()[0] == first]
    typed = " ".join(words[:2])
    near = nearest(typed, family) if family and words[1:] else None
    meant = [near] if near else family or filter(None, [nearest(first, COMMANDS) or nearest(typed, COMMANDS)])
    hints = [f"did you mean `{name}`?" for name in meant]
    return Reply(detail, [detail, *(hints or ["`help` lists the commands"])])


def _run(call: Call, spec: Spec, arguments: list[str]) -> Reply:
    if spec.kind == CHEAT and call.game.one_attempt:
        raise Refused("a task allows no cheats")
    if spec.kind == CHEAT and call.sim.shared:
        raise Refused("a game with several seats allows no cheats")
    if spec.kind == CHEAT and call.game.outcome_held:
        raise Refused("the outcome stands")
    if spec.kind == CHEAT and spec.name != cheats.ARM and not call.sim.one(Cheats).armed:
        raise Refused(f"cheats are not armed; `{cheats.ARM}` arms them, and marks this run")
    if not spec.fewest <= len(arguments) <= len(spec.arguments):
        longer = [name for name in COMMANDS if name.startswith(f"{spec.name} ")]
        near = nearest(" ".join([spec.name, *arguments[:1]]), longer, 0.8)
        raise Failure(f"usage: {spec.usage}" + (f"; did you mean `{near}`?" if near else ""))
    return spec.run(call, *arguments)


def dispatch(call: Call, line: str) -> tuple[Spec | None, str, Reply]:
    """Runs a line. Returns its command, its state and its reply, whose rows default to the detail."""
    spec, words = parse(line)
    try:
        state, reply = ("ok", _run(call, spec, words)) if spec else ("error", _unknown(words))
    except Failure as failure:
        state, reply = failure.state, Reply(str(failure))
    return spec, state, reply if reply.rows or not reply.detail else Reply(reply.detail, [reply.detail])


def run_command(game: CoreGame, seat: Seat, line: str, *, discreet: bool = False) -> Answer:
    """Answers a line, and runs no tick. With `discreet` it answers as under fog."""
    spec, state, reply = dispatch(Call(game, seat, discreet=discreet), line)
    preferences = preferences_of(game, seat)
    rows = [
        row.text + preferences.shown(row.setting) if isinstance(row, Preference) else row
        for row in reply.rows
    ]
    if spec and preferences.trouble and (spec.kind == SETTING or spec.name == "settings"):
        rows.append(preferences.trouble)
    name = spec.name if spec else printable(next(iter(line.split()), "")[:LONGEST_WORD])
    return Answer(
        name, spec.kind if spec else None, state, printable(reply.detail), tuple(map(printable, rows))
    )


def candidates(call: Call, line: str) -> list[str]:
    """The words that the last, unfinished word of the line could become."""
    before, _, begun = line.rpartition(" ")
    done = before.lower().split()
    names = [name.split() for name in COMMANDS]
    words = {name[len(done)] for name in names if name[: len(done)] == done and len(name) > len(done)}
    spec, arguments = parse(before)
    if spec and len(arguments) < len(spec.arguments):
        with suppress(Failure):  # What the command would refuse to tell is not offered either.
            words.update(spec.arguments[len(arguments)].choices(call, arguments))
    return sorted(word for word in words if word.startswith(begun) and word.isprintable())


def completed(call: Call, line: str) -> str:
    """The line, as far as all its candidates agree."""
    words, kept = candidates(call, line), line[: line.rfind(" ") + 1]
    agreed = takewhile(lambda column: len(set(column)) == 1, zip(*words, strict=False))
    return kept + "".join(column[0] for column in agreed) + " " * (len(words) == 1) if words else line


def parse_state(line: str) -> str:
    """The snapshot's `ui.computer.parse`."""
    spec, words = parse(line)
    if spec is None and not words:
        return "Empty"
    if spec and spec.fewest <= len(words) <= len(spec.arguments):
        return "Valid"
    typed = " ".join(line.lower().split())
    unfinished = (spec and len(words) < spec.fewest) or any(name.startswith(typed) for name in COMMANDS)
    return "ValidPrefix" if unfinished else "Invalid"

"""What a verb is. The parser, `help` and the action rows are all made from these entries.

A verb first plans: it reads the view and either raises `Refused` or returns a deed. Only the deed changes
anything, so an error never does, and a row is disabled exactly when its line would be refused.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from content.errors import nearest, quote
from engine.fronts.text.view import Refused, View

if TYPE_CHECKING:
    from engine.fronts.text.console import Console

Deed = Callable[["Console"], object]
Words = Sequence[str]
Plan = Callable[[View, Words], Deed]
P = TypeVar("P", bound=Plan)
MANY = 1000


@dataclass(frozen=True, slots=True)
class Verb:
    name: str
    arguments: str
    summary: str
    plan: Plan
    words: tuple[int, int]
    """The fewest and the most that may follow it."""
    queues: bool
    after_end: bool

    @property
    def usage(self) -> str:
        return f"{self.name} {self.arguments}".rstrip()


VERBS: dict[str, Verb] = {}
VERB_OF_WIRE: dict[str, str] = {}
"""The line that a text player is told where a scenario names the wire."""
ALIASES = {"menu": "actions", "execute": "act"}
GUESSES = {
    **dict.fromkeys(("lock", "target"), "`face TARGET`, `radar on` and `wait 90` make a lock"),
    **dict.fromkeys(("attack", "shoot"), "`weapons up`, a lock and `fire` attack"),
    **dict.fromkeys(("thrust", "drive"), "`burn on` lights the drive"),
    **dict.fromkeys(("turn", "aim"), "`face TARGET`, `left`, `right`, `up` and `down` turn"),
    "undock": "`dock` also undocks",
    "exit": "`quit` leaves",
}
"""What a new player may try. These are only errors that point the way."""


def verb(
    usage: str,
    summary: str,
    *,
    works: Mapping[str, str] | None = None,
    most: int | None = None,
    queues: bool = True,
    after_end: bool = False,
) -> Callable[[P], P]:
    """In `usage`, a word in brackets may be left out. `most` is for an argument that may have spaces.

    `works` has each wire that the verb stands for, with the words to type after the verb.
    """
    name, _, arguments = usage.partition(" ")
    wanted = arguments.split()
    words = sum(not each.startswith("[") for each in wanted), len(wanted) if most is None else most

    def register(plan: P) -> P:
        VERBS[name] = Verb(name, arguments, summary, plan, words, queues, after_end)
        VERB_OF_WIRE.update({wire: f"{name} {rest}".rstrip() for wire, rest in (works or {}).items()})
        return plan

    return register


def gate(refusal: str | None, hint: str = "") -> None:
    if refusal:
        raise Refused(f"{refusal}; {hint}" if hint else refusal)


def in_turn(*deeds: Deed) -> Deed:
    return lambda console: [deed(console) for deed in deeds]


def plan_line(view: View, line: str) -> Deed:
    first, *words = line.split() or [""]
    found = VERBS.get(ALIASES.get(first.lower(), first.lower()))
    if view.over and not (found and found.after_end):
        raise Refused("run ended")
    if found is None:
        near = nearest(first, VERBS, 0.7)
        what = f"unknown verb {quote(first)}" if first else "the line is empty"
        hint = GUESSES.get(first.lower()) or (near and f"did you mean `{near}`?")
        raise Refused("; ".join(filter(None, (what, "`help` lists the verbs", hint))))
    if not found.words[0] <= len(words) <= found.words[1]:
        raise Refused(f"usage: {found.usage}")
    deed = found.plan(view, words)
    if not found.queues:
        return deed

    def queue(console: "Console") -> None:
        deed(console)
        view.queue.typed.append(" ".join([found.name, *words]).lower())

    return queue

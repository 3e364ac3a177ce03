"""What a verb is. The parser, `help` and the action rows are all made from these entries.

A verb first plans: it reads the cockpit and either raises `Refused` or returns a deed. Only the deed changes
anything, so an error never does, and a row is disabled exactly when its line would be refused.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from content.errors import nearest, quote
from engine.fronts.text.cockpit import Cockpit, Refused
from engine.fronts.text.run import TextRun
from engine.fronts.text.wording import VERB_OF_WIRE
from systems.orders.order import Order

Deed = Callable[[TextRun], object]
Words = Sequence[str]
Plan = Callable[[Cockpit, Words], Deed]
P = TypeVar("P", bound=Plan)
MANY = 1000
MOST_TYPED = 200
"""How many of the lines that wait for a tick are remembered."""


@dataclass(frozen=True, slots=True)
class Verb:
    name: str
    arguments: str
    summary: str
    plan: Plan
    words: tuple[int, int]
    """The fewest and the most that may follow it."""
    gives: tuple[type[Order], ...]
    queues: bool
    after_end: bool

    @property
    def usage(self) -> str:
        return f"{self.name} {self.arguments}".rstrip()


VERBS: dict[str, Verb] = {}
ALIASES = {"menu": "actions", "execute": "act"}
GUESSES = {
    "target": "`lock TARGET` and `wait 90` make a lock",
    "shoot": "`weapons up`, a lock and `fire` attack",
    "switch": "`fly SHIP` switches ship",
    **dict.fromkeys(("thrust", "drive"), "`burn on` lights the drive"),
    **dict.fromkeys(("turn", "aim"), "`face TARGET`, `left`, `right`, `up` and `down` turn"),
    "exit": "`quit` leaves",
}
"""What a new player may try. These are only errors that point the way."""


def verb(
    usage: str,
    summary: str,
    *,
    gives: tuple[type[Order], ...] = (),
    works: Mapping[str, str] | None = None,
    most: int | None = None,
    queues: bool = True,
    after_end: bool = False,
) -> Callable[[P], P]:
    """Registers a function as a verb.

    In `usage`, a word in brackets may be left out. `most` is for an argument that may have spaces.

    `gives` has the orders that it is the verb for, which then get none derived.
    `works` has each wire that the verb stands for, with the words to type after the verb.
    """
    name, _, arguments = usage.partition(" ")
    wanted = arguments.split()
    words = sum(not each.startswith("[") for each in wanted), len(wanted) if most is None else most

    def register(plan: P) -> P:
        VERBS[name] = Verb(name, arguments, summary, plan, words, gives, queues, after_end)
        VERB_OF_WIRE.update({wire: f"{name} {rest}".rstrip() for wire, rest in (works or {}).items()})
        return plan

    return register


def gate(refusal: str | None, hint: str = "") -> None:
    if refusal:
        raise Refused(f"{refusal}; {hint}" if hint else refusal)


def in_turn(*deeds: Deed) -> Deed:
    return lambda run: [deed(run) for deed in deeds]


def saying(*lines: str) -> Deed:
    return lambda run: run.say(*filter(None, lines))


def queues(line: str) -> bool:
    """Whether a line's verb is one that only queues orders."""
    found = VERBS.get(line.partition(" ")[0].lower())
    return found is not None and found.queues


def plan_words(cockpit: Cockpit, line: Words) -> tuple[Verb, Deed]:
    first, *words = line or [""]
    found = VERBS.get(ALIASES.get(first.lower(), first.lower()))
    if cockpit.over and not (found and found.after_end):
        raise Refused("run ended")
    if found is None:
        near = nearest(first, VERBS, 0.7)
        what = f"unknown verb {quote(first)}" if first else "the line is empty"
        hint = GUESSES.get(first.lower()) or (near and f"did you mean `{near}`?")
        raise Refused("; ".join(filter(None, (what, "`help` lists the verbs", hint))))
    if not found.words[0] <= len(words) <= found.words[1]:
        raise Refused(f"usage: {found.usage}")
    return found, found.plan(cockpit, words)


def plan_line(cockpit: Cockpit, line: str) -> Deed:
    found, deed = plan_words(cockpit, words := line.split())

    def note(run: TextRun) -> None:
        run.notes.typed = [*run.notes.typed[1 - MOST_TYPED :], " ".join(words).lower()]

    return in_turn(deed, note) if found.queues else deed

"""What a command is. Parsing, help and completion are all made from these entries."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from content.errors import quote, suggest
from engine.core.game import Game
from systems.seats import Seat
from systems.sim import Sim

UTILITY, READONLY, SETTING, CHEAT = CLASSES = ("utility", "readonly", "setting", "cheat")


class Failure(Exception):
    """The line is wrong. Nothing has changed."""

    state = "error"


class Refusal(Failure):
    """The line is right, but not allowed now."""

    state = "refused"


@dataclass(frozen=True, slots=True)
class Call:
    game: Game
    seat: Seat
    on_screen: bool = False
    discreet: bool = False
    """The answer may hold no name, id or health of a ship that was never locked or marked."""

    @property
    def sim(self) -> Sim:
        return self.seat.sim


class Preference(NamedTuple):
    """A row that ends in the value of one of the user's preferences."""

    text: str
    setting: str


class Reply(NamedTuple):
    detail: str
    rows: Sequence[str | Preference] = ()


class Argument(NamedTuple):
    name: str
    choices: Callable[[Call, Sequence[str]], Iterable[str]] = lambda call, before: ()
    """For completion, given the arguments before it."""
    optional: bool = False

    @classmethod
    def among(cls, values: Sequence[str], *, optional: bool = False) -> "Argument":
        return cls("|".join(values), lambda call, before: values, optional)


@dataclass(frozen=True, slots=True)
class Spec:
    name: str
    kind: str
    summary: str
    arguments: tuple[Argument, ...]
    run: Callable[..., Reply]

    @property
    def usage(self) -> str:
        shown = (f"[{each.name}]" if each.optional else f"<{each.name}>" for each in self.arguments)
        return " ".join((self.name, *shown))

    @property
    def fewest(self) -> int:
        return sum(not each.optional for each in self.arguments)


COMMANDS: dict[str, Spec] = {}
Run = TypeVar("Run", bound=Callable[..., Reply])


def command(name: str, kind: str, summary: str, *arguments: Argument) -> Callable[[Run], Run]:
    """The function takes the `Call`, then each argument that was typed."""

    def register(run: Run) -> Run:
        COMMANDS[name] = Spec(name, kind, summary, arguments, run)
        return run

    return register


def unknown(what: str, word: str, names: Iterable[str]) -> Failure:
    hint = suggest(word, names)
    return Failure(f"unknown {what} {quote(word)}" + (f": {hint}" if hint else ""))


def one_of(what: str, word: str, values: Sequence[str]) -> str:
    if word.lower() not in values:
        raise Failure(f"unknown {what} {quote(word)}: use {', '.join(values)}")
    return word.lower()


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"

"""What a command is. Parsing, help and completion are all made from these entries."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from content.errors import quote, suggest
from engine.core.game import CoreGame
from systems.seats import Seat
from systems.sensing.coverage import under_fog
from systems.sim import Sim

UTILITY, READONLY, SETTING, CHEAT = CLASSES = ("utility", "readonly", "setting", "cheat")


class Failure(Exception):
    """The line is wrong. Nothing has changed."""

    state = "error"


class Refused(Failure):
    """The line is right, but not allowed now."""

    state = "refused"


@dataclass(frozen=True, slots=True)
class Call:
    game: CoreGame
    seat: Seat
    on_screen: bool = False
    discreet: bool = False
    """The caller asks for fog, whether or not the scenario has it."""

    @property
    def sim(self) -> Sim:
        return self.seat.sim

    @property
    def fogged(self) -> bool:
        """The answer may tell only of what the seat senses, and name only what it has earned."""
        return self.discreet or under_fog(self.sim)

    @property
    def restricted_by(self) -> str | None:
        """What hides the script's variables and the insides of ships that are not the seat's, if anything."""
        if self.game.one_attempt:
            return "a task"
        if self.sim.shared:
            return "a game with several seats"
        return "a scenario with fog" if under_fog(self.sim) else None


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

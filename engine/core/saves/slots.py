"""Saves by name, as a pilot makes and loads them.

Under a referee (`hold_outcome`) they never touch the disk: a pilot can load only what it saved in this run,
so it cannot bring a Victory in from outside, and a replay needs no file.
"""

import re
from itertools import chain, count
from pathlib import Path

from platformdirs import user_data_path

from components.controls import Controls, Pause
from components.mission import Mission
from components.rng import name_seed
from components.run import Clock
from components.screens import Bindings
from components.seat import Tally
from components.sectors import FIRST_SECRET_SEED, OpenWorld
from components.text import printable
from content.errors import quote, suggest
from engine.core.game import CoreGame
from engine.core.saves import Notes, decode_save, encode_save, read_summary
from engine.core.saves.envelope import MOST_BYTES, SaveError
from engine.core.saves.summary import Summary, summary_of
from engine.core.session import at_menu, show
from engine.protocol.files import write_atomically
from systems.script.program import announce_resume

DEFAULT_NAME = "quick"
SUFFIX = ".save"
NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
ANY_NAME = re.compile(rf"{NAME.pattern}(\.{NAME.pattern}){{0,2}}")
"""A save that was set aside has a dot in its name, so that no pilot's save can land on it."""
MOST_KEPT = 16


def saves_folder() -> Path:
    return user_data_path("voidhelm", appauthor=False) / "saves"


def slot_name(typed: str, pattern: re.Pattern[str] = NAME) -> str:
    if not pattern.fullmatch(name := typed.lower()):
        raise SaveError(
            f"{quote(printable(typed))} cannot name a save: use up to 40 of a-z, 0-9, _ and -, "
            "starting with a letter or a digit"
        )
    return name


def own_slot(summary: Summary) -> str:
    """Where the menu saves. Each scenario and each world has its own."""
    if summary.world_seed is not None:
        seed = summary.world_seed
        return f"world-{seed}" if seed < FIRST_SECRET_SEED else f"world-x{name_seed(str(seed)):08x}"
    scenario = summary.scenario
    return scenario if NAME.fullmatch(scenario) else f"scenario-{name_seed(scenario):08x}"


def slot_names(game: CoreGame) -> list[str]:
    """The newest first."""
    if game.hold_outcome:
        return list(reversed(game.kept_saves))
    try:
        paths = [path for path in saves_folder().glob(f"*{SUFFIX}") if path.is_file()]
        paths.sort(key=lambda path: (-path.stat().st_mtime_ns, path.stem))
    except OSError:
        return []
    return [path.stem for path in paths if ANY_NAME.fullmatch(path.stem)]


def _read(game: CoreGame, name: str) -> bytes | None:
    """None if there is no such save."""
    if game.hold_outcome:
        return game.kept_saves.get(name)
    try:
        if not (path := saves_folder() / f"{name}{SUFFIX}").is_file():
            return None
        with path.open("rb") as file:
            return file.read(MOST_BYTES)
    except OSError as error:
        raise SaveError(f"cannot read {path.name}: {error.strerror}") from None


def _write(game: CoreGame, saves: dict[str, bytes]) -> None:
    """Writes them in order."""
    if game.hold_outcome and len({*game.kept_saves, *saves}) > MOST_KEPT:
        raise SaveError(f"a refereed run keeps at most {MOST_KEPT} saves")
    for name, data in saves.items():
        if game.hold_outcome:
            game.kept_saves.pop(name, None)
            game.kept_saves[name] = data
            continue
        try:
            saves_folder().mkdir(parents=True, exist_ok=True)
            write_atomically(saves_folder() / f"{name}{SUFFIX}", data)
        except OSError as error:
            raise SaveError(printable(f"cannot save in {saves_folder()}: {error.strerror}")) from None


def _summary(data: bytes | None) -> Summary | None:
    """None for what this release cannot read, which a later one or its owner may."""
    try:
        return None if data is None else read_summary(data)
    except SaveError:
        return None


def _may_replace(new: bytes, old: bytes | None) -> bool:
    if old is None or new == old:
        return True
    newer, older = _summary(new), _summary(old)
    return newer is not None and older is not None and newer.supersedes(older)


def _name_aside(game: CoreGame, name: str, displaced: bytes) -> str:
    """Such as `quick.hunt`, or `quick.hunt.2` if that holds something else that is worth keeping."""
    summary = _summary(displaced)
    about = own_slot(summary) if summary else "unreadable"
    stem = f"{name}.{'kept' if about == name else about}"
    names = chain([stem], (f"{stem}.{number}" for number in count(2)))
    return next(each for each in names if _may_replace(displaced, _read(game, each)))


def save_refusal(game: CoreGame) -> str | None:
    """A save of a run that is over would be the one that Continue takes, and would lead nowhere."""
    if game.one_attempt or game.sim.shared:
        return game.restart_refusal
    sim = game.sim
    seat = game.seat(0)
    if seat.outcome:
        is_over = seat.outcome.kind != "Victory" or sim.one(Mission).switch is None
    else:
        is_over = not seat.ship and sim.one(OpenWorld).seed is not None
    return "the run is over: there is nothing to save" if is_over else None


def save_slot(game: CoreGame, name: str | None = None, notes: Notes | None = None) -> str | None:
    """Saves under this name, or else the scenario's own, and loses nothing by it.

    What had the name is set aside under another, which is returned, unless the new save supersedes it.
    """
    if refusal := save_refusal(game):
        raise SaveError(refusal)
    data = encode_save(game, notes)
    name = own_slot(summary_of(game.sim)) if name is None else slot_name(name)
    displaced = _read(game, name)
    if displaced is None or _may_replace(data, displaced):
        _write(game, {name: data})
        return None
    aside = _name_aside(game, name, displaced)
    _write(game, {aside: displaced, name: data})
    return aside


def quick_slot(game: CoreGame) -> str:
    """What a bare `load` takes: the last bare `save` of what is being played, or else of anything."""
    if not at_menu(game.sim):
        playing = summary_of(game.sim)
        names = [name for name in slot_names(game) if name.startswith(f"{DEFAULT_NAME}.")]
        for name in (DEFAULT_NAME, *names):
            if (summary := _summary(_read(game, name))) and summary.is_same_game(playing):
                return name
            if summary is None and name == DEFAULT_NAME:
                break  # It may be of this very game, so the pilot must hear what is wrong with it.
    return DEFAULT_NAME


def load_slot(game: CoreGame, name: str, *, rewind_clock: bool) -> Notes:
    """Loads a save into the running game, and returns its notes.

    The pilot keeps their keys and any mark for cheating. Under a referee they keep the whole tally.
    """
    name = slot_name(name, ANY_NAME)
    try:
        if refusal := game.restart_refusal:
            raise SaveError(refusal)
        if (data := _read(game, name)) is None:
            hint = suggest(name, slot_names(game)) or "none has been made yet"
            raise SaveError(f"there is no such save; {hint}")
        loaded, notes = decode_save(data, game.sim.catalog)
    except SaveError as error:
        raise SaveError(f"cannot load {quote(name)}: {error}") from None
    tally, bindings, tick = game.seat(0).one(Tally), game.seat(0).one(Bindings), game.tick
    game.take_over(loaded)
    sim, seat = game.sim, game.seat(0)
    seat.put(bindings)
    if seat.one(Controls).pause is not Pause.UNPAUSED:
        show(seat, Pause.UNPAUSED)
    seat.one(Tally).cheated |= tally.cheated
    if game.hold_outcome:
        tally.attempts += 1
        seat.put(tally)
    if game.hold_outcome or not rewind_clock:
        sim.one(Clock).tick = tick
    announce_resume(sim)
    return notes

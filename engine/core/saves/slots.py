"""Saves by name, as a pilot makes and loads them.

Under a referee (`hold_outcome`) they never touch the disk: a pilot can load only what it saved in this run,
so it cannot bring a Victory in from outside, and a replay needs no file.
"""

import re
from pathlib import Path

from platformdirs import user_data_path

from components.controls import Controls, Pause
from components.mission import Mission
from components.rng import name_seed
from components.run import Clock, Tally
from components.screens import Bindings
from components.sectors import OpenWorld
from components.world import NOBODY
from content.errors import printable, quote, suggest
from engine.core.files import write_atomically
from engine.core.game import Game
from engine.core.saves import Notes, decode_save, encode_save
from engine.core.saves.envelope import MOST_BYTES, SaveError
from engine.core.session import show
from systems.sim import Sim

DEFAULT_NAME = "quick"
SUFFIX = ".save"
NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
MOST_KEPT = 16


def saves_folder() -> Path:
    return user_data_path("voidhelm", appauthor=False) / "saves"


def slot_name(typed: str) -> str:
    if not NAME.fullmatch(name := typed.lower()):
        raise SaveError(
            f"{quote(printable(typed))} cannot name a save: use up to 40 of a-z, 0-9, _ and -, "
            "starting with a letter or a digit"
        )
    return name


def own_slot(sim: Sim) -> str:
    """Where the menu saves. Each scenario and each world has its own, so none overwrites another."""
    scenario, seed = sim.one(Mission).scenario or "", sim.one(OpenWorld).seed
    if seed is not None:
        return f"world-{seed}"
    return scenario if NAME.fullmatch(scenario) else f"scenario-{name_seed(scenario):08x}"


def slot_names(game: Game) -> list[str]:
    """The newest first."""
    if game.hold_outcome:
        return list(reversed(game.kept_saves))
    try:
        paths = [path for path in saves_folder().glob(f"*{SUFFIX}") if path.is_file()]
        paths.sort(key=lambda path: (-path.stat().st_mtime_ns, path.name))
    except OSError:
        return []
    return [path.stem for path in paths if NAME.fullmatch(path.stem)]


def save_slot(game: Game, name: str = DEFAULT_NAME, notes: Notes | None = None) -> None:
    name, data = slot_name(name), encode_save(game, notes)
    if game.hold_outcome:
        if name not in game.kept_saves and len(game.kept_saves) >= MOST_KEPT:
            raise SaveError(f"a refereed run keeps at most {MOST_KEPT} saves")
        game.kept_saves.pop(name, None)
        game.kept_saves[name] = data
        return
    try:
        write_atomically(saves_folder() / f"{name}{SUFFIX}", data)
    except OSError as error:
        raise SaveError(printable(f"cannot save in {saves_folder()}: {error.strerror}")) from None


def _read(game: Game, name: str) -> bytes:
    if name not in (names := slot_names(game)):
        raise SaveError(f"there is no such save; {suggest(name, names) or 'none has been made yet'}")
    if game.hold_outcome:
        return game.kept_saves[name]
    try:
        with (saves_folder() / f"{name}{SUFFIX}").open("rb") as file:
            return file.read(MOST_BYTES)
    except OSError as error:
        raise SaveError(str(error.strerror)) from None


def load_slot(game: Game, name: str = DEFAULT_NAME, *, rewind_clock: bool) -> Notes:
    """The pilot keeps their keys and any mark for cheating. Under a referee they keep the whole tally."""
    name = slot_name(name)
    try:
        if game.outcome_held:
            raise SaveError("the outcome of a refereed run stands")
        loaded, notes = decode_save(_read(game, name), game.sim.catalog)
    except SaveError as error:
        raise SaveError(f"cannot load {quote(name)}: {error}") from None
    tally, bindings, tick = game.sim.one(Tally), game.sim.one(Bindings), game.tick
    game.take_over(loaded)
    sim = game.sim
    sim.add(NOBODY, bindings)
    if sim.one(Controls).pause is not Pause.UNPAUSED:
        show(sim, Pause.UNPAUSED)
    sim.one(Tally).cheated |= tally.cheated
    if game.hold_outcome:
        tally.attempts += 1
        sim.add(NOBODY, tally)
    if game.hold_outcome or not rewind_clock:
        sim.one(Clock).tick = tick
    return notes

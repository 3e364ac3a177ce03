"""What must hold whatever the input, and the games that the targets try it on."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from math import isfinite
from pathlib import Path
from unittest.mock import patch

import msgspec
import numpy as np

from components.mission import Mission
from components.weapons import Rounds
from content.catalog import load_catalog
from engine.core.game import CoreGame
from engine.core.saves import decode_save, encode_save
from engine.core.session import at_menu, begin, open_menu
from engine.screens.entry import screens_of


class Enough(BaseException):
    """Ends an input that asks, as it may, for more ticks than are worth running."""


def stop_after(ticks: int) -> Callable[[CoreGame], None]:
    left = iter(range(ticks))

    def count(_: CoreGame) -> None:
        if next(left, None) is None:
            raise Enough

    return count


@contextmanager
def own_profile() -> Iterator[None]:
    """Keeps whatever an input saves or sets out of the developer's own folders."""
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict(os.environ, XDG_DATA_HOME=folder, NOVA_CONFIG_ROOT=folder),
    ):
        yield


@contextmanager
def scratch_file(name: str, data: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(data)
        yield path


@cache
def _reused_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


@cache
def _reused_path(name: str) -> Path:
    (path := Path(_reused_folder().name, name).resolve()).parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    return path


def reused_file(name: str, data: bytes) -> Path:
    """One file for each name, overwritten in place, since a new one costs more than most parsers do."""
    with (path := _reused_path(name)).open("r+b", buffering=0) as file:
        file.truncate(file.write(data))
    return path


@cache
def stock() -> CoreGame:
    """Never played. It holds the base content, and the blueprints that other games have compiled."""
    return CoreGame(load_catalog(installed=False), screens=screens_of)


def new_game(
    scenario: str | None, seed: int = 7, *, hold_outcome: bool = False, seats: int | None = None
) -> CoreGame:
    """At the main menu if there is no scenario."""
    game = CoreGame(stock().sim.catalog, seed, hold_outcome=hold_outcome, screens=screens_of)
    if scenario is None:
        open_menu(game.sim)
    else:
        begin(game.sim, scenario, seated=seats)
    return game


def _is_finite(value: object) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_finite, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, float) or isfinite(value)


def check_finite(game: CoreGame) -> None:
    assert _is_finite(msgspec.msgpack.decode(game.encode())), "the state holds NaN or infinity"
    assert np.isfinite(game.sim.one(Rounds).table).all(), "a round is at NaN or infinity"


def check_played(game: CoreGame) -> None:
    """A state that was reached by playing is finite, and comes back from a save as it was."""
    check_finite(game)
    if game.sim.one(Mission).scenario is not None and not at_menu(game.sim):
        loaded, _ = decode_save(encode_save(game), game.sim.catalog)
        assert loaded.state_hash == game.state_hash, "a save does not give back the state"


def check_message(message: str) -> None:
    assert message.strip(), "a refusal gives no cause"
    assert all(map(str.isprintable, message.split("\n"))), f"a terminal would act on {message!r}"

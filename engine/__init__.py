"""The running game and its fronts. Importing this package imports nothing else until a name is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.core.errors import InputError, UserError
    from engine.core.saves.envelope import SaveError
    from engine.fronts.library import Game

__all__ = ["Game", "InputError", "SaveError", "UserError"]
_HOMES = {
    "Game": "engine.fronts.library",
    "InputError": "engine.core.errors",
    "SaveError": "engine.core.saves.envelope",
    "UserError": "engine.core.errors",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)

"""Which seat may read and change the user's settings."""

from engine.core.game import CoreGame
from engine.core.preferences import Preferences
from systems.seats import Seat


def preferences_refusal(seat: Seat) -> str | None:
    """Why a seat may not use the settings, if it may not.

    There is one window, one speaker and one settings file, and they are the first seat's.
    """
    return "the picture and the sound are set by seat 0" if seat.number else None


def preferences_of(game: CoreGame, seat: Seat) -> Preferences:
    """The user's settings; or for another seat the defaults, in a copy that is thrown away."""
    return Preferences() if preferences_refusal(seat) else game.preferences

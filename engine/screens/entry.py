"""What a front hands to a game to give it screens."""

from engine.core.game import CoreGame
from engine.core.screen_controller import ScreenController
from systems.seats import Seat


def screens_of(game: CoreGame, seat: Seat) -> ScreenController:
    """Makes a seat's screens.

    The screens are imported on first use, so a flight that opens none does not pay for them.
    """
    from engine.screens.controller import PageController

    return PageController(game, seat)

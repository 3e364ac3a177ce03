"""Seat 0's screens, for callers that do not yet name a seat."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from engine.core import screen_controller
from engine.core.screen_controller import OPENS_SHELL as OPENS_SHELL
from systems.seats import Seat
from systems.sim import Sim

if TYPE_CHECKING:
    from engine.core.game import Game

Desk = screen_controller.ScreenController


def desk_maker() -> Callable[["Game"], Desk]:
    return lambda game: screen_controller.controller_for(game, game.seat(0))


def in_flight(sim: Sim) -> bool:
    return screen_controller.in_flight(Seat(sim, 0))

"""The view as types, for agents' editors and type checkers: the game's own, and what the referee adds."""

from typing import NotRequired, TypedDict

from engine.protocol.view import *  # noqa: F403
from engine.protocol.view import SeatView


class BudgetLeft(TypedDict):
    ticks: int
    turns: int
    seconds: int


class Image(TypedDict):
    media_type: str
    data: str
    """Base64."""


class RunStatus(TypedDict):
    tick: int
    game_seconds: float
    over: bool
    ended_by: str | None
    budget_left: BudgetLeft
    game_errors: list[str]
    ignored: NotRequired[list[str]]
    image: NotRequired[Image]


class View(RunStatus, SeatView):
    pass

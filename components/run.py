"""What lasts for a whole run, across scenarios: the clock, the gameplay RNG and the score's counts."""

from dataclasses import field
from math import ceil

from components.registry import run_state
from components.rng import Rng

TICK_S = 0.016667


def ticks_in(seconds: float) -> int:
    """The number of ticks after which this much time has passed."""
    return ceil(seconds / TICK_S - 1e-9)


@run_state("clock")
class Clock:
    tick: int = 0
    """Counts on while the world is frozen."""
    game_tick: int = 0
    """The ticks that were simulated. Every rule that remembers a moment uses this one."""


@run_state("dice")
class Dice:
    rng: Rng = field(default_factory=Rng)


@run_state("tally")
class Tally:
    """Exact counts since the run began. Ammunition, damage and sections are the player's."""

    attempts: int = 1
    ammo_spent: int = 0
    damage_taken: float = 0.0
    sections_lost: int = 0
    kills: list[str] = field(default_factory=list)
    cheated: bool = False
    outcome_tick: int | None = None

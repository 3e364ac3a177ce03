"""What lasts for a whole run, across scenarios: the clock and the gameplay RNG."""

from dataclasses import field
from math import ceil

from components.registry import component, run_state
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
    seed: int = 0
    """That of `rng`, from which each ship's own stream follows too."""


@component("own_dice")
class OwnDice:
    """A ship's own stream, in a scenario with fog or several seats."""

    rng: Rng

"""The unit of time that the game and the referee share."""

TICKS_PER_S = 60

"""How far a door or a lift moves in one tick."""

from components.run import TICK_S

ARRIVED = 1e-6


def moved(share: float, outwards: bool, seconds: float) -> float:
    """From 0 to 1 and back, where the whole way takes `seconds`. It reverses from wherever it is."""
    step = TICK_S / max(seconds, TICK_S)
    share += step if outwards else -step
    return 1.0 if share > 1.0 - ARRIVED else 0.0 if share < ARRIVED else share

"""How far a door or a lift moves in one tick."""

from components.run import TICK_S

ARRIVED = 1e-6


def moved(share: float, outwards: bool, seconds: float) -> float:
    """A door's opening, 0 to 1, one tick later. The whole way takes `seconds`, and can reverse anywhere."""
    step = TICK_S / max(seconds, TICK_S)
    share += step if outwards else -step
    return 1.0 if share > 1.0 - ARRIVED else 0.0 if share < ARRIVED else share

"""What each rung knows. A rung has its own skill and all those below."""

from enum import IntEnum


class Skill(IntEnum):
    CHARGE = 1
    """Makes for the objective, points its nose at the enemy, and fires whatever might reach."""
    GUARD = 2
    """Saves its rounds, and lets its weapons go cold so that they shoot down torpedoes."""
    LEAD = 3
    """Keeps crossing the enemy's line of fire, and aims the railgun at where the enemy will be."""
    WEAVE = 4
    """Changes course every second within a railgun's reach, so that a led shot misses."""
    TIME = 5
    """Keeps its torpedoes to pin the enemy cold, and its slugs until they are too near to dodge."""

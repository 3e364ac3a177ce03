"""What each rung knows. A rung has its own skill and all those below."""

from enum import IntEnum


class Skill(IntEnum):
    CHARGE = 1
    """Makes for the objective, points its nose at the enemy, and holds every trigger."""
    GUARD = 2
    """Saves its ammunition for what is in reach, which includes going cold to shoot down torpedoes."""
    LEAD = 3
    """Keeps crossing the enemy's line of fire, and aims the railgun at where the enemy will be."""
    DODGE = 4
    """Sidesteps when a railgun charges at it, so that a led shot misses."""
    FOLLOW = 5
    """Follows a sidestep while its railgun charges, and spaces its torpedoes to keep the enemy cold."""

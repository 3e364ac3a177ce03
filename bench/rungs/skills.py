"""What each rung knows. A rung has its own skill and all those below."""

from enum import IntEnum


class Skill(IntEnum):
    CHARGE = 1
    """Flies at the objective, locks the enemy, and holds every trigger."""
    GUARD = 2
    """Makes its ammunition count: faces the enemy, fires only in reach, and shoots down torpedoes."""
    LEAD = 3
    """Keeps crossing the enemy's line of fire, and aims the railgun at where the enemy will be."""
    DODGE = 4
    """Sidesteps when a railgun charges at it, so that a led shot misses."""
    FOLLOW = 5
    """Follows a sidestep while its railgun charges, and spaces its torpedoes to keep the enemy cold."""

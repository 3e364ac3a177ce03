"""How things enter the world, come apart and leave it."""

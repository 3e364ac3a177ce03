"""What both the game and the referee must know. Any layer may import it."""

MOST_SEATS = 8
SPOIL_MPS = 2.0
"""At which ore leaves a beam that pulses once a second."""
MANIFEST_SUFFIX = ".bundle.ron"

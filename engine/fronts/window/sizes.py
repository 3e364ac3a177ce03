"""The sizes that a window may have."""

SIDE_PX = (64, 8192)
"""The least and the most, for each side."""

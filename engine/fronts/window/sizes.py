"""The sizes that a window may have."""

from engine.core.errors import UserError

SIDE_PX = (64, 8192)
"""The least and the most, for each side."""


def check_size(size: tuple[int, int]) -> None:
    least, most = SIDE_PX
    if not all(least <= side <= most for side in size):
        raise UserError(f"cannot open a {size[0]}x{size[1]} window: each side must be from {least} to {most}")

"""Types for argparse that the game's command line and the bench's share."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path


def whole(least: int, most: int) -> Callable[[str], int]:
    def parse(typed: str) -> int:
        if not re.fullmatch(r"[0-9]{1,30}", typed) or not least <= int(typed) <= most:
            raise argparse.ArgumentTypeError(f"{typed!r} is not a whole number from {least} to {most}")
        return int(typed)

    return parse


def path(typed: str) -> Path:
    if not typed:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(typed)

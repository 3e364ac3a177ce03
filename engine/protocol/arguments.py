"""Checks of arguments that the game and the bench share: for argparse, and for calls from Python."""

import argparse
import os
import re
from collections.abc import Callable
from numbers import Integral
from pathlib import Path

from components.constants import MANIFEST_SUFFIX


def check_whole(what: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise ValueError(f"{what} must be a whole number from {least} to {most}, not {value!r}")
    return int(value)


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


def is_path(scenario: str) -> bool:
    """Whether a typed scenario is a file or a mod. Any other folder, such as a recording, hides no id."""
    return (
        scenario.lower().endswith((".ron", ".zip"))
        or any(mark in scenario for mark in ("/", os.sep))
        or scenario in (os.curdir, os.pardir)
        or any(Path(scenario).glob(f"*{MANIFEST_SUFFIX}"))
    )

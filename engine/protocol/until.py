"""What can end an act before its ticks have passed."""

import re
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

WORDS = ("locked", "arrived", "done", "hit", "contact", "objective")
MAX_CONDITIONS = 16
RANGE = re.compile(r"(.{1,200}?) *([<>])=? *([0-9]{1,9}(?:\.[0-9]{1,9})?) *m?")
USAGE = f'{", ".join(WORDS)}, or a range in metres such as "raider<500" or "raider>2000"'


class Until(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """The payload of a channel line. It is watched from that line's tick until the seat's next view."""

    any: Annotated[list[str], Meta(max_length=MAX_CONDITIONS)]
    after: Annotated[int, Meta(ge=0)] = 0
    """How many more ticks pass whatever happens, so that no gesture is cut short."""


class Range(NamedTuple):
    id: str
    is_within: bool
    limit_m: float


def read_condition(typed: str) -> str | Range:
    """One of `WORDS`, or a range. Raises `ValueError` for anything else."""
    if (word := typed.strip().lower()) in WORDS:
        return word
    if found := RANGE.fullmatch(typed.strip()):
        return Range(found[1], found[2] == "<", float(found[3]))
    raise ValueError(f"until takes {USAGE}")

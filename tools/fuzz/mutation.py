"""Changes that keep an input's form: to one value of a JSON or msgpack tree, and to one line of many."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from random import Random
from typing import Any

import msgspec

WHOLES = (
    0,
    1,
    -1,
    2,
    3,
    7,
    60,
    255,
    3600,
    65_536,
    10**6,
    2**31,
    2**32,
    2**53,
    2**63 - 1,
    -(2**63),
    2**64 - 1,
)
FLOATS = (0.0, -0.0, 0.5, 1.0, -1.0, 1e-9, 5e-324, 1e3, 1e6, -1e6, 1e12, 1e29, -1e29, 1e154, 1.7e308)
STRINGS = (
    "",
    " ",
    "\0",
    "\n",
    "\x1b[2J",
    "\u2028",
    "\u202e",
    "\u6f22",
    "\u0663",
    "\u00b2",
    "{}",
    "%s",
    "x" * 300,
)
OTHERS: tuple[Any, ...] = (None, True, False, [], {}, [[]], [None], [0, 0], {"": None}, "x", 0, 0.5)

Place = tuple[Any, Any]
"""A list or dict, and a key of it."""


def _some_place(tree: Any, rng: Random) -> Place | None:
    """Found by descent, so that a long list is no likelier than a lone field beside it."""
    place = None
    while isinstance(tree, dict | list) and tree and (place is None or rng.random() < 0.92):
        place = tree, rng.choice(list(tree)) if isinstance(tree, dict) else rng.randrange(len(tree))
        tree = tree[place[1]]
    return place


def _alike(value: Any, rng: Random, words: Sequence[str], floats: Sequence[float]) -> Any:
    match value:
        case bool():
            return not value
        case int():
            return (
                rng.choice(WHOLES) if rng.random() < 0.5 else min(max(value + rng.randint(-3, 3), -9), 2**63)
            )
        case float():
            return rng.choice(floats) if rng.random() < 0.7 else value * rng.choice((-1.0, 0.5, 2.0, 1e3))
        case str():
            return rng.choice(words if rng.random() < 0.6 else STRINGS)
        case bytes() if value:
            at = rng.randrange(len(value))
            return value[:at] + rng.choice((b"\xff", b"\x7f", b"\0", b"\1", b"")) + value[at + 1 :]
        case _:
            return deepcopy(rng.choice((*OTHERS, *WHOLES[:6], *floats[:6], rng.choice(words))))


def mutate_tree(tree: Any, rng: Random, words: Sequence[str], floats: Sequence[float] = FLOATS) -> Any:
    """Changes, drops, repeats or borrows one value, in place."""
    place, other = _some_place(tree, rng), _some_place(tree, rng)
    if place is None or other is None:
        return deepcopy(rng.choice(OTHERS))
    holder, key = place
    roll = rng.random()
    if roll < 0.65:
        holder[key] = _alike(holder[key], rng, words, floats)
    elif roll < 0.73:
        holder[key] = deepcopy(rng.choice(OTHERS))
    elif roll < 0.81:
        holder[key] = deepcopy(other[0][other[1]])
    elif roll < 0.91:
        del holder[key]
    elif isinstance(holder, list):
        holder.insert(key, deepcopy(holder[key]))
    else:
        holder[rng.choice(words)] = deepcopy(holder[key])
    return tree


def mutate_json(line: bytes, rng: Random, words: Sequence[str]) -> bytes:
    try:
        return msgspec.json.encode(mutate_tree(msgspec.json.decode(line), rng, words))
    except (ValueError, msgspec.DecodeError, RecursionError):
        return b"{}"


def mutate_lines(
    data: bytes, rng: Random, change: Callable[[bytes], bytes], fresh: Callable[[], bytes]
) -> bytes:
    """Changes, adds, drops or repeats one line."""
    lines = data.removesuffix(b"\n").split(b"\n")
    at, roll = rng.randrange(len(lines)), rng.random()
    if roll < 0.5:
        lines[at] = change(lines[at])
    elif roll < 0.8:
        lines.insert(at + 1, fresh())
    elif roll < 0.92:
        del lines[at]
    else:
        lines.insert(at, rng.choice(lines))
    return b"\n".join(lines) + b"\n"

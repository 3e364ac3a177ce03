"""One order, as JSON. What is read must come back the same from the form in which a save keeps it."""

from random import Random

import msgspec

from components.refusals import Refusal
from systems.orders.registry import ORDERS, read_order
from tools.fuzz import gestures
from tools.fuzz.mutation import mutate_json
from tools.fuzz.oracle import check_message

WORDS = (
    *gestures.WORDS,
    "all",
    "max",
    *(name for kind in ORDERS.values() for name in kind.__struct_fields__),
)


def seeds() -> list[bytes]:
    rng = Random(0)
    return [msgspec.json.encode(gestures.order(rng, kinds=[name])["order"]) for name in [*ORDERS] * 2]


def mutate(data: bytes, rng: Random) -> bytes:
    return mutate_json(data, rng, WORDS)


def run(data: bytes) -> bool:
    try:
        sent = msgspec.json.decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return False  # The channel refuses such a line.
    order = read_order(sent)
    if isinstance(order, Refusal):
        check_message(order.words)
        return False
    assert read_order(msgspec.json.decode(msgspec.json.encode(order))) == order
    return True

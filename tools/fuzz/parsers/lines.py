"""One line of the channel."""

from random import Random

import msgspec

from engine.core.errors import InputError
from engine.fronts.channel.lines import parse_line
from tools.fuzz import channel, gestures
from tools.fuzz.mutation import mutate_json

WORDS = (*channel.WORDS, *gestures.CONDITIONS, "report", "seats", "picture", "until", "any")


def seeds() -> list[bytes]:
    rng = Random(0)
    others = [
        {"tick": 2, "report": {"seats": [0, 1], "survey": True}},
        {"tick": 2, "seat": 1, "until": {"any": gestures.CONDITIONS}},
    ]
    return [*map(msgspec.json.encode, others), *(channel.lines(rng, 1).split(b"\n")[0] for _ in range(60))]


def mutate(data: bytes, rng: Random) -> bytes:
    return mutate_json(data, rng, WORDS)


def run(data: bytes) -> bool:
    try:
        line = parse_line(1, data)
    except InputError as error:
        assert str(error).encode().strip(), "a refusal gives no cause"
        return False
    assert line.tick is None or line.tick >= 0
    assert (line.seat or 0) >= 0
    return True

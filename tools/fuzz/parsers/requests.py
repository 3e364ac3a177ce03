"""One request to the referee. What an audit keeps of it must be read the same way again."""

from random import Random

import msgspec

from bench.requests.parsing import decode_line, parse_request
from bench.support.errors import RequestError
from tools.fuzz import requests
from tools.fuzz.mutation import mutate_json


def seeds() -> list[bytes]:
    rng = Random(0)
    return [requests.request(rng) for _ in range(80)]


def mutate(data: bytes, rng: Random) -> bytes:
    return mutate_json(data, rng, requests.WORDS)


def run(data: bytes) -> bool:
    try:
        request = parse_request(sent := decode_line(data))
    except RequestError as error:
        assert str(error).encode().strip(), "a refusal gives no cause"
        return False
    assert parse_request(decode_line(msgspec.json.encode(sent))) == request
    return True

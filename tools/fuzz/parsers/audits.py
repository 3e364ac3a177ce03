"""A few events of an audit, read as a resumed run and the viewer read them, with no game."""

from contextlib import suppress
from functools import cache
from random import Random

import msgspec

from bench.runs.audit import read_events, read_start
from bench.runs.ledger import DAMAGE, Ledgers
from bench.runs.rundir import AUDIT
from bench.runs.story import Teller
from bench.support.errors import BenchError
from tools.fuzz import audits
from tools.fuzz.oracle import reused_file

EVENTS_A_SEED = 2


@cache
def seeds() -> list[bytes]:
    """A match's first event, and each few of the others."""
    first, *rest = audits.of_a_match().splitlines(keepends=True)
    return [first + b"".join(rest[at : at + EVENTS_A_SEED]) for at in range(len(rest))]


def mutate(data: bytes, rng: Random) -> bytes:
    return audits.mutate(data, rng)


def run(data: bytes) -> bool:
    teller = Teller(path := reused_file(AUDIT, data))
    teller.read_on()
    story = teller.story()
    msgspec.json.encode(story)
    with suppress(BenchError):
        ledgers = Ledgers(read_start(path))
        for event in read_events(path):
            with suppress(*DAMAGE):
                ledgers.take(event)
    return story.flaw is None

"""RON, parsed and decoded as an item, an action or a manifest. The first line says which."""

from pathlib import Path
from random import Random
from typing import Any

from content.decode.decoder import decode
from content.decode.reader import Reader
from content.defs.actions import Action
from content.defs.bundle import Manifest, ModList
from content.defs.scenario import ContentItem
from content.defs.shapes import shape_of
from content.errors import ContentError
from content.ron.parser import decode_source, parse
from tools.fuzz import ron
from tools.fuzz.authoring import write
from tools.fuzz.oracle import check_message

KINDS: dict[bytes, Any] = {b"item": ContentItem, b"action": Action, b"manifest": Manifest, b"mods": ModList}
LONGEST_SEED = 160


def seeds() -> list[bytes]:
    rng = Random(0)
    written = (
        b"%b\n%b" % (name, write(shape_of(KINDS[name]), rng).encode())
        for name in (b"item", b"action", b"action", b"manifest", b"mods")
        for _ in range(60)
    )
    return [each for each in written if len(each) <= LONGEST_SEED]


def mutate(data: bytes, rng: Random) -> bytes:
    name, _, text = data.partition(b"\n")
    return name + b"\n" + ron.mutate(text, rng)


def run(data: bytes) -> bool:
    name, _, text = data.partition(b"\n")
    try:
        reader = Reader(decode_source(Path("fuzzed"), text))
        value = decode(reader, parse(reader.source), KINDS.get(name, Action))
    except ContentError as error:
        check_message(str(error))
        return False
    assert value is not None or reader.failed, "it is refused with no cause"
    if reader.findings:
        check_message(str(ContentError(*reader.findings)))
    return not reader.failed

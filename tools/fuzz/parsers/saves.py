"""The body of a small save, sealed with a good checksum, and read but not played."""

from functools import cache
from random import Random

from content.catalog import Catalog, load_catalog
from engine.core.game import CoreGame
from engine.core.saves import decode_save, encode_save
from engine.core.saves.envelope import SaveError, seal, unseal
from engine.core.session import begin
from tools.fuzz import saves
from tools.fuzz.oracle import check_message, reused_file

ALONE = """[Scenario((id: "alone", events: [(name: OnStart, actions: [
  SpawnScenarioObject((base: (id: "player", position: (0, 0, 0)), kind: Spaceship((controller: Player(()),
    design: Inline((sections: [(id: "bridge", position: (0, 0, 0), source: Inline((
      base: (id: "bridge", health: 1), kind: Hull(()))))])))))),
])]))]"""


@cache
def _catalog() -> Catalog:
    return load_catalog(reused_file("alone.content.ron", ALONE.encode()), installed=False)


def seeds() -> list[bytes]:
    game = CoreGame(_catalog(), 7)
    begin(game.sim, "alone")
    game.step()
    return [unseal(encode_save(game)).body]


def mutate(data: bytes, rng: Random) -> bytes:
    return saves.changed(data, rng) or data


def run(data: bytes) -> bool:
    try:
        decode_save(seal(data), _catalog())
    except SaveError as error:
        check_message(str(error))
        return False
    return True

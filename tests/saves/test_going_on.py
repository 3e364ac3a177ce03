"""A save goes on as the run would have: in another process, and in a later release."""

import random
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from components.registry import COMPONENTS
from components.seat import Tally
from content.catalog import Catalog, load_catalog
from content.defs.scenario import Scenario
from content.shelf import ShelvedBundle, shelved_base
from engine.core.saves import decode_save, encode_save, manifest, soundness
from tests.saves.moments import HASH_EVERY, MOMENTS, ONWARD_TICKS
from tests.support import Play, base_game

SPAN_TICKS, SAVES_EACH = 80, 2


def test_a_save_at_any_tick_goes_on_to_the_same_hashes_in_a_new_process(tmp_path):
    dice, expected = random.Random(7), {}
    for name, (play, is_under_way) in MOMENTS.items():
        game, hashes = play(), []
        chosen = dice.sample(range(SPAN_TICKS), SAVES_EACH)
        for tick in range(max(chosen) + ONWARD_TICKS):
            if tick in chosen:
                assert is_under_way(game.sim), (name, tick)
                (tmp_path / f"{name}-{tick}").write_bytes(encode_save(game))
            game.step()
            is_compared = any(
                0 < tick + 1 - at <= ONWARD_TICKS and (tick + 1 - at) % HASH_EVERY == 0 for at in chosen
            )
            hashes.append(game.state_hash if is_compared else None)
        for tick in chosen:
            expected[f"{name}-{tick}"] = hashes[tick + HASH_EVERY - 1 : tick + ONWARD_TICKS : HASH_EVERY]
    command = [sys.executable, "-m", "tests.saves.moments", *(tmp_path / name for name in expected)]
    found = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True).splitlines()
    assert dict(zip(expected, map(str.split, found), strict=True)) == expected


def test_a_field_that_a_later_release_adds_takes_its_default(monkeypatch):
    game = base_game("hunt")
    game.seat(0).one(Tally).ammo_spent = 12
    data = encode_save(game)

    @dataclass(slots=True)
    class LaterTally(Tally):
        medals: int = 3

    monkeypatch.setitem(COMPONENTS, "tally", LaterTally)
    monkeypatch.setattr(soundness, "SEATS_OWN", {*soundness.SEATS_OWN, LaterTally})
    tally = decode_save(data, game.sim.catalog)[0].seat(0).one(LaterTally)
    assert (tally.ammo_spent, tally.medals) == (12, 3)


def test_a_definition_has_the_same_digest_when_a_later_release_gives_it_another_field():
    class LaterScenario(Scenario, frozen=True, tag=Scenario.spelling()):
        weather: str = "fair"

    now = load_catalog(installed=False).scenarios["hunt"]
    later = LaterScenario(**msgspec.structs.asdict(now))
    assert manifest._digest(later) == manifest._digest(now)
    assert manifest._digest(msgspec.structs.replace(later, weather="foul")) != manifest._digest(now)


def later_release(edit):
    """The base content, with the text of each item changed."""
    base = shelved_base()
    edited = ShelvedBundle(base.id, base.path, base.manifest, base.items)
    for entry in base.shelf:
        if (text := edit(entry.id, entry.source().text)) is not None:
            edited.shelf.append(replace(entry, bundle=edited, text=text, _item=None))
    return Catalog([edited])


def test_a_save_opens_as_it_was_after_a_release_has_changed_the_base_content(monkeypatch):
    def edit(id, text):
        return None if id == "hunt" else text.replace("health: 200", "health: 7")

    play = Play(base_game("hunt")).lock("raider", combat=True).press("flight.main_drive").run(30)
    data, catalog = encode_save(play.game), later_release(edit)
    assert catalog.sections["reinforced_hull_section"].base.health == 7
    key_of = Catalog.design_key
    # Its designs have other keys too, as they would with one more field in a patch.
    monkeypatch.setattr(
        Catalog,
        "design_key",
        lambda self, source: self.know_design(key := key_of(self, source)[::-1], source) or key,
    )
    loaded, _ = decode_save(data, catalog)
    again, _ = decode_save(encode_save(loaded), loaded.sim.catalog)
    assert len({Play(game).run(200).game.state_hash for game in (play.game, loaded, again)}) == 1
    assert catalog.sections["reinforced_hull_section"].base.health == 7

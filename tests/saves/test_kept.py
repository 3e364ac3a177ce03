"""What earlier releases stored opens whole, and no change to the state's shape can break that unnoticed."""

import gzip
import json
import shutil
from dataclasses import make_dataclass

import numpy as np
import pytest
from msgspec import msgpack

from components.registry import COMPONENTS
from engine.core.launch import launch
from engine.core.preferences import Preferences
from engine.core.saves.envelope import FORMAT, unseal
from engine.core.saves.migrations import STEPS, migrate
from engine.screens.entry import screens_of
from tests.gym.harness import make, python
from tests.saves.keep import KEPT, opened, sample, seen_in, seen_in_episode
from tests.saves.shape import breaks, recorded, shape
from tests.support import base_game
from tests.text.typist import Typist

SAVES = sorted(KEPT.glob("*.save"))
COMPONENTS_OF_FORMAT_1 = 53


def seen_then(path):
    return json.loads(gzip.decompress(path.with_suffix(".seen.json.gz").read_bytes()))


def lost(then, now, path=""):
    """Where `now` lacks or has changed something of `then`. A record may have gained keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [at for key in then for at in lost(then[key], now.get(key, ...), f"{path}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [at for index in range(len(then)) for at in lost(then[index], now[index], f"{path}[{index}]")]
    return [] if then == now else [path]


def tables_of(body):
    return msgpack.decode(msgpack.decode(body)["state"])


def test_every_earlier_format_has_steps_and_samples_and_the_first_has_every_component():
    formats = {path: unseal(path.read_bytes()).format for path in SAVES}
    assert set(formats.values()) >= set(STEPS) == set(range(1, FORMAT))
    names = {
        name for path in SAVES if formats[path] == 1 for name in tables_of(unseal(path.read_bytes()).body)
    }
    assert len(names) == COMPONENTS_OF_FORMAT_1


@pytest.mark.parametrize("path", SAVES, ids=lambda path: path.stem)
def test_a_kept_save_opens_as_its_release_saw_it_and_plays_on(path):
    game, (body, format, _) = opened(path), unseal(path.read_bytes())
    assert lost(seen_then(path), seen_in(game)) == []
    assert lost(tables_of(migrate(body, format)), msgpack.decode(game.core.encode())) == [], (
        "decoding drops it"
    )
    again = opened(path)
    again.load(game.save())
    before = game.state_hash
    game.step(20), again.step(20)
    assert again.state_hash == game.state_hash != before and game.outcome is None


def test_a_kept_save_keeps_the_inputs_that_were_queued():
    game = opened(sample("queued", "save", 1))
    assert [answer.command for answer in game.step()] == ["status"]


def test_a_bare_load_takes_a_kept_quick_save_with_its_log_cursor_and_queue(saves):
    saves.mkdir(parents=True)
    shutil.copy(sample("text_notes", "save", 1), saves / "quick.save")
    typist = Typist(base_game("docking"))
    block = typist.do("load")
    assert "queued: left 5, rcs up 2" in block.text and "59 locked Raider #2" in block.text
    assert "> #2 Raider" in block.text and "queued:" not in typist.do("wait 3").text


def test_a_kept_save_of_a_scenario_file_keeps_its_errand_and_is_known_as_that_scenarios(saves):
    saves.mkdir(parents=True)
    shutil.copy(sample("mining", "save", 1), saves / "quick.save")
    typist = Typist(launch(None, sample("mining", "content.ron", 1), (), 7, screens=screens_of))
    assert "queued: jettison pdcround 1" in typist.do("load").text
    assert typist.do("wait 1").events[0].endswith("Jettisoned 1 x PDC round.")
    assert typist.do("save").above == ["Saved as `quick`."]


@pytest.mark.parametrize("format", [1, 2])
def test_a_kept_gymnasium_state_opens_as_its_release_saw_it_and_plays_on(format):
    path, env = sample("gym", "state", format), make("duel").unwrapped
    observation, info = env.reset(options={"state": path.read_bytes()})
    then = seen_then(path)
    seen = then.pop("observation")
    assert observation[: len(seen)].tolist() == pytest.approx(seen) and info["seed"] == 3
    assert lost(then, seen_in_episode(env.episode)) == [] and env.episode.held
    env.step(np.zeros(env.action_space.shape, np.float32))
    assert env.episode.tick == then["frame"] + env.ticks_per_step


@pytest.mark.parametrize("format", [1, 2])
def test_kept_settings_open_whole(tmp_path, format):
    (tmp_path / "config").mkdir()
    shutil.copy(sample("settings", "json", format), tmp_path / "config" / "settings.json")
    preferences = Preferences.of_user()
    now = preferences.now
    assert (preferences.trouble, now.graphics, now.window, now.music) == (None, "low", "borderless", 0.25)
    assert now.bindings == {"flight.main_drive": "KeyP"}


def test_saves_open_with_the_same_hashes_after_components_are_renamed_in_the_source(tmp_path):
    (tmp_path / "new.save").write_bytes(opened(SAVES[0]).save())
    paths = [*SAVES, tmp_path / "new.save"]
    printed = python(f"""
        import re
        from importlib.machinery import SourceFileLoader
        from pathlib import Path

        get_code, NAMES = SourceFileLoader.get_code, re.compile(r"\\b(Spoil|Crumbling|Dice)\\b")

        def renaming(loader, name):
            source = loader.get_source(name) if name.startswith(("components", "systems", "engine")) else ""
            if not NAMES.search(source):
                return get_code(loader, name)
            return compile(NAMES.sub(r"Renamed\\1", source), loader.path, "exec")

        SourceFileLoader.get_code = renaming
        import engine
        from components.run import RenamedDice

        for path in map(Path, {list(map(str, paths))}):
            file = path.with_suffix(".content.ron")
            print(engine.Game.from_save(path.read_bytes(), file=file if file.exists() else None).state_hash)
    """)
    assert printed == [opened(path).state_hash for path in paths]


def test_the_stored_shape_is_the_recorded_one():
    now = shape()
    assert breaks(recorded(), now) == [], "add a step to engine/core/saves/migrations.py"
    assert now == recorded(), "run `python -m tests.saves.shape`"


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ([("last", int, 0), ("first", int, 0)], []),
        ([("newest", int, 0)], ["gone: serials.last: int"]),
        ([("last", str, "")], ["gone: serials.last: int"]),
        ([("first", int), ("last", int, 0)], ["new: serials.first is required"]),
    ],
)
def test_a_change_that_an_earlier_save_cannot_take_needs_a_step(monkeypatch, fields, found):
    before = shape()
    monkeypatch.setitem(COMPONENTS, "serials", make_dataclass("Another", fields))
    assert breaks(before, shape()) == found
    monkeypatch.setitem(STEPS, 1, (*STEPS[1], print))
    assert breaks(before, shape()) == []

"""A save that cannot be trusted is refused with the cause, and the running game goes on."""

import os
import signal
import subprocess
import sys
from hashlib import sha256

import pytest

import engine
from content.bundles import BASE_FOLDER
from engine.core.saves.envelope import seal, unseal
from tests.support import base_game, player, scenario_text, ship
from tests.text.typist import Typist

SCENE = scenario_text(player(), ship("other", at=(500.0, 0.0, 0.0)))


def refusal(game, data):
    before = game.state_hash
    with pytest.raises(engine.SaveError) as caught:
        game.load(data)
    assert game.state_hash == before
    return str(caught.value)


def mod(folder, id, text):
    (folder / id).mkdir(exist_ok=True)
    (folder / id / f"{id}.bundle.ron").write_text(f'(meta: (name: "{id}"), content: ["it.content.ron"])')
    (folder / id / "it.content.ron").write_text(text)
    return folder / id


def test_a_save_that_is_cut_anywhere_or_has_any_byte_changed_is_refused():
    game = engine.Game("hunt")
    data = game.save()
    places = [*range(90), *range(90, len(data), 97), len(data) - 1]
    assert {refusal(game, data[:at]) for at in places} == {"it is cut short"}
    for at in places:
        cause = refusal(game, data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
        assert "altered" in cause or "not a Voidhelm save" in cause
    assert "altered" in refusal(game, data + b"\n")


def test_a_newer_format_is_refused_with_the_release_that_wrote_it():
    game = engine.Game("hunt")
    rest = game.save().partition(b"\n")[2]
    assert "newer format (2, from Voidhelm 3.1.4)" in refusal(game, b"VOIDHELM-SAVE 2 3.1.4\n" + rest)


@pytest.mark.parametrize(("old", "new"), [(b"Tally", b"Tolly"), (b"footing", b"fooling"), (b"<f8", b"<q8")])
def test_a_body_that_makes_no_sense_is_refused_even_with_a_good_checksum(old, new):
    game = engine.Game("hunt")
    body, _ = unseal(game.save())
    assert old in body and "cannot read" in refusal(game, seal(body.replace(old, new)))


def test_a_body_that_inflates_past_the_limit_is_refused(monkeypatch):
    game = engine.Game("hunt")
    data = game.save()
    monkeypatch.setattr("engine.core.saves.envelope.MOST_BYTES", 1000)
    assert "does not end within" in refusal(game, data)


def test_a_save_from_other_content_is_refused_naming_what_differs(tmp_path):
    data = engine.Game(ron=SCENE).save()
    assert "the scenario `test`, from a scenario file, is not loaded" in refusal(engine.Game("hunt"), data)
    moved = engine.Game(ron=SCENE.replace("500.0", "501.0"))
    assert "the scenario `test`, from a scenario file, has changed" in refusal(moved, data)
    drive = (BASE_FOLDER / "sections" / "basic_controller_section.content.ron").read_text()
    tuned = engine.Game(ron=SCENE, mods=[mod(tmp_path, "tuned", drive.replace("Flight", "Fright"))])
    cause = "the section `basic_controller_section` was from the base content and is now from the mod `tuned`"
    assert cause in refusal(tuned, data)
    assert "from the mod `tuned` and is now from the base" in refusal(engine.Game(ron=SCENE), tuned.save())


def test_layout_comments_and_content_that_the_run_does_not_use_may_change(tmp_path):
    game = engine.Game(ron=SCENE)
    other = mod(tmp_path, "other", SCENE.replace('id: "test"', 'id: "another"'))
    loaded = engine.Game.from_save(game.save(), ron="// Mine.\n" + SCENE.replace(", ", ",\n  "), mods=[other])
    assert loaded.state_hash == game.state_hash


@pytest.mark.parametrize(
    "name", ["../out", "/tmp/out", "a/b", "..", ".hidden", "a\\b", "x" * 41, "é", "a\x00"]
)
def test_a_name_cannot_leave_the_saves_folder(name, saves, tmp_path):
    typist = Typist(base_game("hunt"))
    assert all("cannot name a save" in typist.refused(f"{verb} {name}") for verb in ("save", "load"))
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_link_in_the_folder_is_replaced_and_not_written_through(saves, tmp_path):
    saves.mkdir(parents=True)
    (tmp_path / "diary").write_text("mine")
    (saves / "quick.save").symlink_to(tmp_path / "diary")
    Typist(base_game("hunt")).do("save", "load")
    assert (tmp_path / "diary").read_text() == "mine"


def test_text_mode_goes_on_after_a_load_that_is_refused(saves):
    typist = Typist(base_game("hunt"))
    frame = typist.do("save", "burn on", "wait 30", "left 5").frame
    (saves / "quick.save").write_bytes((saves / "quick.save").read_bytes()[:-1])
    assert typist.refused("load") == "cannot load `quick`: it is cut short"
    assert typist.do("look").frame == frame


def test_a_save_that_fails_leaves_the_earlier_one_and_no_litter(saves, monkeypatch):
    typist = Typist(base_game("hunt"))
    typist.do("save", "wait 5")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in typist.refused("save")
    assert typist.do("load").status == "-- ok tick:0 day:1" and len(list(saves.iterdir())) == 1


def test_a_game_that_is_killed_while_saving_leaves_the_earlier_save_whole(saves):
    typist = Typist(base_game("hunt"))
    typist.do("save")
    earlier = sha256((saves / "quick.save").read_bytes()).digest()
    dies = "import os, engine.cli; os.fsync = lambda _: os.kill(os.getpid(), 9); engine.cli.main(['--agent'])"
    run = subprocess.run([sys.executable, "-c", dies], input=b"wait 3\nsave\n", capture_output=True)
    assert run.returncode == -signal.SIGKILL and len(list(saves.iterdir())) == 2
    assert sha256((saves / "quick.save").read_bytes()).digest() == earlier
    assert "The Hunt" in typist.do("load").text

"""A save that cannot be trusted is refused with the cause, and the running game goes on."""

import os
import signal
import subprocess
import sys
from functools import cache, reduce
from hashlib import sha256
from operator import getitem

import pytest
from msgspec import msgpack

import engine
from components.seat import Tally
from content.bundles import BASE_FOLDER
from content.defs.ships import DesignPrototype
from engine.core.saves.envelope import seal, unseal
from engine.core.saves.migrations import migrate
from engine.core.wires import PANES
from engine.fronts.text.notes import Entry
from tests.saves.keep import KEPT
from tests.support import base_game, player, scenario_text, ship
from tests.text.typist import Typist

SCENE = scenario_text(player(), ship("other", at=(500.0, 0.0, 0.0)))


@pytest.fixture(scope="module")
def docking():
    """Nothing is ever loaded into it."""
    return engine.Game("docking")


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
    assert "newer format (99, from Voidhelm 3.1.4)" in refusal(game, b"VOIDHELM-SAVE 99 3.1.4\n" + rest)


@pytest.mark.parametrize(("old", "new"), [(b"tally", b"tolly"), (b"footing", b"fooling"), (b"<f8", b"<q8")])
def test_a_body_that_makes_no_sense_is_refused_even_with_a_good_checksum(old, new):
    game = engine.Game("hunt")
    body = unseal(game.save()).body
    assert old in body and "cannot read" in refusal(game, seal(body.replace(old, new)))


def spoiled(data, path, value):
    """The save, sealed anew, with one value of its state or footing changed."""
    body = msgpack.decode(unseal(data).body)
    body["state"] = msgpack.decode(body["state"])
    reduce(getitem, path[:-1], body)[path[-1]] = value
    return seal(msgpack.encode(body | {"state": msgpack.encode(body["state"])}))


@cache
def kept(name):
    """In the present format."""
    body, format, _ = unseal((KEPT / f"{name}-format-1.save").read_bytes())
    return seal(migrate(body, format))


def first(component, *path):
    return "state", component, 0, 1, *path


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (first("body", "position", 0), float("nan"), "`Body.position` is out of range"),
        (first("helm", "rcs_idle_s"), float("inf"), "`Helm.rcs_idle_s` is out of range"),
        (first("controls", "pane"), len(PANES), "`Controls.pane` is out of range"),
        (first("dice", "rng", "state"), -1, "`Rng.state` is out of range"),
        (first("body", "rotation"), [0.0] * 4, "is no rotation"),
        (("state", "helm"), [], "has `Ship` and no `Helm`"),
        (("state", "free"), [], "either free or docked"),
        (("state", "clock", 0, 0), 2, "`Clock` is on an entity"),
        (first("serials", "last"), 1, "is on no entity"),
        (first("body", "carrier"), 3, "a docked pair"),
        (first("mission", "scenario"), None, "no scenario"),
        (first("script", "chains"), {"lost": {"path": [9], "started_tick": 0}}, "cannot read"),
        (first("fleet", "flown"), 99, "a seat flies no ship of its own"),
        (first("fleet", "ships"), [99], "a fleet is not its seat's ships"),
        (first("crew", "keys"), {}, "a key is missing"),
        (first("hull", "hp"), [1.0], "not those of its design"),
        (first("weapons", "turrets", 0, "part"), 0, "a part that its design lacks"),
        (first("weapons", "turrets", 0, "cooldowns_s"), [], "muzzles"),
        (first("weapons", "bays", 0, "magazine", "delay_s"), 0.0, "cannot be reloaded"),
        (first("handling", "groups"), [], "engine groups"),
        (first("missile", "target"), 99, "a target is not in the world"),
        (first("missile", "bay"), 0, "does not fit its bay"),
        (first("radar", "fine_part"), 999, "a section that is not there"),
        (first("rounds", "table"), ["<i4", [1], bytes(4)], "wrong shape"),
        (first("rock", "span"), 9, "wrong shape"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_state_that_no_run_can_reach_is_refused_even_with_a_good_checksum(docking, path, value, cause):
    assert cause in refusal(docking, spoiled(kept("arsenal"), path, value))


def test_the_content_that_a_save_carries_is_linted(docking):
    body = unseal(kept("arsenal")).body
    assert "`radius` must be" in refusal(docking, seal(body.replace(b"radius: 28,", b"radius:9e9,")))


def test_a_save_cannot_change_what_a_design_key_means_to_the_running_game():
    key = engine.Game("hunt").core.sim.catalog.design_key(DesignPrototype("block_hauler"))
    catalog = (game := engine.Game("hunt")).core.sim.catalog
    data = spoiled(spoiled(game.save(), ("footing", "designs", key), "block_picket"), ("state", "helm"), [])
    refusal(game, data)
    assert catalog.design_source(key) == DesignPrototype("block_hauler")


@pytest.mark.parametrize(
    "order",
    [
        {"do": "rcs", "direction": "sideways", "ticks": 1},
        {"do": ["burn"], "ship": 7},
        {"do": "turn", "ship": "player", "right_deg": float("nan")},
        {"do": "repair", "section": "\x1b[2J"},
    ],
)
def test_text_mode_refuses_a_saved_order_that_no_verb_made(order):
    typist = Typist(base_game("hunt"))
    typist.console.notes.orders = [order]
    typist.console.notes.unread = ["shell cheats enable", "quit", "wait 5", "burn sideways"]
    typist.console.save("quick")
    block = typist.do("load", "left 5", "wait 1")
    assert "refused" in block.events[0] and "\x1b" not in block.text and not typist.console.leaving
    assert typist.game.tick == 1 and not typist.console.seat.one(Tally).cheated


def test_a_saved_log_cannot_send_the_terminal_an_escape():
    typist = Typist(base_game("hunt"))
    typist.console.notes.log.recent = [Entry(0, "\x1b[2J")]
    typist.console.save("quick")
    assert "\x1b" not in typist.do("load").text


def test_a_save_from_other_content_is_refused_naming_what_differs(tmp_path):
    data = engine.Game(ron=SCENE).save()
    assert "the scenario `test`, from a scenario file, is not loaded" in refusal(engine.Game("hunt"), data)
    moved = engine.Game(ron=SCENE.replace("500.0", "501.0"))
    assert "the scenario `test`, from a scenario file, has changed" in refusal(moved, data)
    drive = (BASE_FOLDER / "sections" / "basic_controller_section.content.ron").read_text()
    tuned = engine.Game(
        ron=SCENE, mods=[mod(tmp_path, "tuned", drive.replace("Flight Computer", "Fright Computer"))]
    )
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

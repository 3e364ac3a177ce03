import json
import pickle
import shutil
import struct
import subprocess
import sys
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from content.archives import LARGEST_ZIP_BYTES, MOST_ZIP_ENTRIES
from content.catalog import load_catalog
from content.errors import ContentError
from content.ron.parser import LARGEST_FILE_BYTES
from engine import Game
from engine.fronts.content_tools import main
from tests.content.pieces import findings, ship, spawn, start, write_mod

MOD = {"m.bundle.ron": '(content: ["in/a.content.ron"])', "in/a.content.ron": '[Scenario((id: "a"))]'}


@pytest.fixture
def mod(tmp_path):
    mission = start(spawn("player", ship(pilot="Player(())")), sky="self://art/sky.png")
    folder = write_mod(tmp_path, "m", mission, manifest='resources: ["art/sky.png", "./art/sky.png"]')
    (folder / "art").mkdir()
    for name in ("art/sky.png", "README.md", "secret.txt"):
        (folder / name).write_text(name)
    return folder


@pytest.fixture
def packed(mod, tmp_path):
    assert main(["pack", str(mod), "--out", str(tmp_path / "any name.zip")]) == 0
    return tmp_path / "any name.zip"


def zipped(tmp_path, entries, method=ZIP_DEFLATED):
    with ZipFile(tmp_path / "m.zip", "w", method) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return tmp_path / "m.zip"


def refusal(path):
    with pytest.raises(ContentError) as caught:
        load_catalog(path)
    return str(caught.value)


def claiming(path, size_bytes):
    """Its last entry says that it unpacks to this much."""
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, size_bytes)
    path.write_bytes(data)
    return path


def test_a_zip_holds_what_the_manifest_lists_and_is_the_same_mod(mod, packed, tmp_path):
    assert ZipFile(packed).namelist() == ["README.md", "art/sky.png", "m.bundle.ron", "test.content.ron"]
    catalog = pickle.loads(pickle.dumps(load_catalog(None, [packed])))
    assert catalog.content_hash == load_catalog(None, [mod]).content_hash and findings(packed) == []
    assert catalog.asset_path("dep://m/art/sky.png").read_text() == "art/sky.png"
    assert catalog.asset_path("dep://m/../any name.zip") is None
    assert Game("test", mods=[packed]).state_hash == Game(file=mod).state_hash
    (mod / "README.md").touch()
    main(["pack", str(mod), "--out", str(tmp_path / "again.zip")])
    assert (tmp_path / "again.zip").read_bytes() == packed.read_bytes()


def test_a_zip_can_be_installed(packed, installed):
    installed.mkdir(parents=True)
    shutil.copy(packed, installed)
    assert "test" in load_catalog().scenarios


def test_a_run_keeps_the_zip_and_replays_without_the_original(packed, tmp_path):
    def bench(*words):
        command = [sys.executable, "-m", "engine", "bench", *map(str, words)]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    run = tmp_path / "run"
    played = bench("play", "test", "--mod", packed, "--agent", "baseline", "--ticks", 30, "--out", run)
    assert json.loads((run / "score.json").read_text())["ticks"] >= 30, played.stderr
    packed.unlink()
    assert bench("replay", run).returncode == 0


@pytest.mark.parametrize("spoil", ["test.content.ron", "art/sky.png"])
def test_a_mod_with_an_error_or_a_missing_file_is_not_packed(mod, tmp_path, capsys, spoil):
    (mod / spoil).unlink()
    assert main(["pack", str(mod), "--out", str(tmp_path / "m.zip")]) == 1
    assert spoil in capsys.readouterr().err and not (tmp_path / "m.zip").exists()


@pytest.mark.parametrize("form", ["m/{}", "./{}", "m\\{}"])
def test_a_folder_that_another_tool_zipped_loads(tmp_path, form):
    entries = {form.format(name.replace("/", form[1])): text for name, text in MOD.items()}
    assert "a" in load_catalog(zipped(tmp_path, entries | {"__MACOSX/._m.bundle.ron": "\0"})).scenarios


def test_a_fault_names_its_place_in_the_zip(tmp_path):
    path = zipped(tmp_path, MOD | {"in/a.content.ron": "[\n Scenari(())]"})
    assert refusal(path).startswith(f"{path}/in/a.content.ron:2:2: error")


@pytest.mark.parametrize("name", ["../x", "/x", "a/../../x", "C:/x", "..\\x", "a/C:x"])
def test_an_entry_that_leads_outside_is_refused(tmp_path, name):
    assert "leads outside the mod" in refusal(zipped(tmp_path, MOD | {name: ""}))


def test_other_unsafe_or_damaged_zips_are_refused_by_name(tmp_path):
    link = ZipInfo("link")
    link.external_attr = 0o120777 << 16
    assert "is a link" in refusal(zipped(tmp_path, MOD | {link: "m.bundle.ron"}))
    assert "is there twice" in refusal(zipped(tmp_path, MOD | {"./m.bundle.ron": ""}))
    assert "otherwise than by deflate" in refusal(zipped(tmp_path, MOD, ZIP_BZIP2))
    assert "needs exactly one" in refusal(zipped(tmp_path, MOD | {"n.bundle.ron": ""}))
    path = zipped(tmp_path, MOD)
    whole = path.read_bytes()
    for at in range(0, len(whole), 3):
        for data in (whole[:at], whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]):
            path.write_bytes(data)
            assert findings(path) or "a" in load_catalog(path).scenarios


def test_a_zip_past_a_limit_is_refused(tmp_path):
    many = {str(number): "" for number in range(MOST_ZIP_ENTRIES - 1)}
    assert "at most 4096 entries" in refusal(zipped(tmp_path, MOD | many))
    assert "at most 256 MiB" in refusal(claiming(zipped(tmp_path, MOD), LARGEST_ZIP_BYTES))
    bomb = MOD | {"in/a.content.ron": " " * (LARGEST_FILE_BYTES + 1)}
    assert "limit of 4 MiB" in refusal(zipped(tmp_path, bomb))
    assert "damaged" in refusal(claiming(zipped(tmp_path, bomb), 10))

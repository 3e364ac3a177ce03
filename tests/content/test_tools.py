import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from content.catalog import load_catalog
from engine.fronts.content_tools import main
from tests.content.pieces import catalog_ship, placed, ship, spawn, start, station, write, write_mod

DOCS = Path(__file__).resolve().parents[2] / "docs"
BOAT = catalog_ship(placed("a", "(0, 0, 0)"))


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = main([str(word) for word in words])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run


def test_lint_reports_every_finding_with_its_line_and_a_suggestion(run):
    path = write(Path(), start(spawn("a", ship("block_cuter")), 'TimerCancel((key: "t"))'))
    status, text = run("lint", path)
    lines = text.splitlines()
    assert status == 1
    assert re.fullmatch(
        r"test.content.ron:2:\d+: error: unknown ship design `block_cuter` \[unknown-design\]", lines[0]
    )
    assert lines[1][lines[2].index("^") :].startswith('"block_cuter"')
    assert lines[3] == "    hint: did you mean `block_cutter`?"
    assert lines[-1] == "1 error, 1 warning"


def test_lint_passes_with_warnings_alone_and_speaks_json(run):
    status, text = run("lint", "--json", write(Path(), start('TimerCancel((key: "t"))')))
    (record,) = json.loads(text)
    assert status == 0
    assert [record[key] for key in ("file", "line", "column", "level", "rule")] == [
        "test.content.ron",
        2,
        58,
        "warning",
        "unknown-key",
    ]


@pytest.mark.parametrize("words", [["gone.content.ron"], ["."], ["x.content.ron", "--mod", "gone"]])
def test_lint_fails_in_json_too_when_there_is_nothing_to_read(run, words):
    status, text = run("lint", "--json", *words)
    assert (status, json.loads(text)[0]["level"]) == (1, "error")


def test_lint_takes_a_mods_file_as_part_of_its_mod(run):
    mod = write_mod(Path(), "m", start(spawn("a", ship("mine"))))
    write(mod / "ships", BOAT)
    (mod / "m.bundle.ron").write_text('(content: ["test.content.ron", "ships/test.content.ron"])')
    assert run("lint", mod / "test.content.ron") == (0, "0 errors, 0 warnings\n")


def test_mods_linted_together_may_depend_on_each_other(run):
    user = write_mod(Path("all"), "a", start(spawn("a", ship("mine"))), needs=["b"])
    write_mod(Path("all"), "b", BOAT)
    assert run("lint", "all") == (0, "0 errors, 0 warnings\n")
    assert "`b` is not installed" in run("lint", user)[1]


@pytest.mark.parametrize(("name", "id"), [("rescue", "rescue"), ('mods/Caf\u00e9 "9" $x', "cafe_9_x")])
def test_a_new_mod_lints_clean_and_loads(run, name, id):
    assert run("new", name)[0] == 0
    assert run("lint", name) == (0, "0 errors, 0 warnings\n")
    scenario = load_catalog(Path(name)).default_scenario
    assert (scenario.id, scenario.name) == (id, Path(name).name)


def test_the_baseline_pilot_wins_a_new_mod_at_once(run, tmp_path):
    run("new", "rescue")
    play = ["bench", "play", "rescue", "--agent", "baseline", "--seed", "7", "--out", "run"]
    subprocess.run([sys.executable, "-m", "engine", *play], check=True, capture_output=True)
    assert json.loads((tmp_path / "run" / "score.json").read_text())["outcome"] == "victory"


def test_a_reader_that_stops_early_causes_no_traceback():
    command = [sys.executable, "-m", "engine", "content", "reference"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as tool:
        tool.stdout.close()
        assert tool.stderr.read() == b""


@pytest.mark.parametrize("name", ["taken", "taken/notes", "hunt", "base", "!!"])
def test_new_overwrites_and_shadows_nothing(run, tmp_path, name):
    write(Path("taken"), name="notes")
    assert run("new", name)[0] == 1
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["notes", "taken"]


def test_list_shows_where_each_item_comes_from_as_plain_text(run, installed):
    write_mod(installed, "m", start().replace('"T"', r'"\x1b[31mred"'))
    write_mod(installed, "torn", "(")
    status, text = run("list")
    assert status == 0 and "\x1b" not in text
    for row in (
        r"hunt +base +Chapter",
        r"test +m +Chapter +\\x1b\[31mred",
        r"torn +switched off",
        "block_gunship",
    ):
        assert re.search(row, text)


def test_show_gives_a_ships_figures_as_the_simulation_has_them(run):
    status, text = run("show", "block_gunship")
    assert status == 0
    assert float(re.search(r"acceleration +([\d.]+)", text)[1]) == pytest.approx(80, abs=1)
    assert float(re.search(r"mass +([\d.]+)", text)[1]) == pytest.approx(71.75, abs=0.5)
    assert int(re.search(r"at most (\d+) deg/s", text)[1]) == pytest.approx(68, rel=0.05)
    assert "4400 kg" in text
    assert text.count("100 rounds/s of 4 Kinetic to 2000 m") == 6


def test_show_takes_every_id_and_a_file(run):
    base = load_catalog()
    for id in (*base.scenarios, *base.ships, *base.stations, *base.sections, *base.campaigns, *base.items):
        status, text = run("show", id)
        assert (status, id in text) == (0, True)
    assert "none: it has no controller" in run("show", write(Path(), BOAT))[1]


def rows(text):
    return {" ".join(line.split()) for line in text.splitlines()}


def test_show_gives_a_stations_services_stock_and_hull(run):
    status, text = run("show", write(Path(), station()))
    assert status == 0 and "acceleration" not in text
    assert rows(text) >= {
        "Station post, from test.content.ron: post",
        "offers Trade, Storage",
        "purse 900 credits",
        "locker 2500 kg",
        "Rations 7",
        "size 10 x 10 x 30 m (width, height, length)",
        "hold 100 kg",
        "dock docking_port_section",
    }


def test_show_names_the_design_of_a_scenarios_station(run):
    path = write(Path(), station(), start(spawn("a", 'Station((design: Prototype("post")))')))
    assert "a post, side Neutral at (0, 0, 0) OnStart" in rows(run("show", path)[1])


def test_show_gives_an_items_figures(run):
    assert rows(run("show", "AlloyPlate")[1]) >= {
        "category Parts",
        "mass 30 kg",
        "ask 90 credits",
        "bid 68 credits",
        "refined from 2 IronOre, 1 CarbonOre and 30 credits",
    }
    assert run("preview", "Rations") == (
        1,
        "`Rations` is no ship, station or scenario, and only those are drawn\n",
    )


@pytest.mark.parametrize("tool", ["show", "preview"])
def test_a_station_with_an_error_is_refused(run, tool):
    status, text = run(tool, write(Path(), station().replace("docking_port", "light_hull")))
    assert (status, "a station needs a `Docking` section" in text) == (1, True)


@pytest.mark.parametrize("tool", ["show", "preview"])
def test_an_unknown_or_unbuildable_target_is_explained(run, tool):
    assert run(tool, "block_gunshp") == (1, "no file or id `block_gunshp`: did you mean `block_gunship`?\n")
    status, text = run(tool, write(Path(), catalog_ship()))
    assert (status, "needs at least one section" in text) == (1, True)


def test_the_reference_page_is_current(run):
    page = (DOCS / "content-reference.md").read_text(encoding="utf-8")
    assert run("reference")[1] == page, "run: voidhelm content reference > docs/content-reference.md"
    anchors = {title.lower() for title in re.findall(r"^#+ (\w+)$", page, re.MULTILINE)}
    assert set(re.findall(r"\]\(#(\w+)\)", page)) <= anchors


def test_the_catalog_page_names_every_stock_section_and_ship():
    page, base = (DOCS / "catalog.md").read_text(encoding="utf-8"), load_catalog()
    assert [id for id in (*base.sections, *base.ships) if f"`{id}`" not in page] == []

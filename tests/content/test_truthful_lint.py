"""Short and unusual spellings load, and a finding names the real cause in the author's own file."""

import pytest

from components.sectors import Native, OpenWorld
from content.bundles import BASE_FOLDER
from content.catalog import load_catalog
from content.errors import ContentError
from content.lint import check_start
from engine import Game
from engine.core.saves.manifest import used_item
from systems.script.gauges import gauge_rows
from tests.content.pieces import (
    findings,
    load,
    on,
    planet,
    rock,
    scatter,
    scenario,
    section,
    ship,
    spawn,
    start,
    write,
    write_mod,
)
from tests.support import scene

FULL = """[Scenario((id: "s", name: "s", description: "", cubemap: "dep://base/textures/cubemap.png",
  watches: [(variable: "v", query: Entity((filter: (id: "a"), property: Speed)))],
  events: [(name: OnStart, actions: [
    SpawnScenarioObject((base: (id: "a", name: "a", position: (0, 255, 5), rotation: (0, 0, 0, 1)),
      kind: Spaceship((design: Prototype(id: "block_cutter"), controller: Player(()), credits: 7986)))),
    SetCameraAnchor((anchor: "a", offset: (1, 2, 3), look_at: Point((4, 5, 6)), blend: Some((seconds: 1)))),
  ])]))]"""
UNWRAPPED = """// A comment may come first.
#![enable(implicit_some, unwrap_variant_newtypes)]
[Scenario(id: "s", watches: [(variable: "v", query: Entity(filter: (id: "a"), property: Speed))],
  events: [(name: OnStart, actions: [
    SpawnScenarioObject(base: (id: "a", position: (0, 255, 5)),
      kind: Spaceship(design: Prototype(id: "block_cutter"), controller: Player(), credits: 7986)),
    SetCameraAnchor(anchor: "a", offset: (1, 2, 3), look_at: Point(4, 5, 6), blend: Some(seconds: 1)),
  ])])]"""
ME = spawn("me", ship(pilot="Player(())"))


def read(tmp_path, text):
    (tmp_path / "a.content.ron").write_text(text)
    return load_catalog(tmp_path / "a.content.ron")


@pytest.mark.parametrize(
    "text",
    [
        UNWRAPPED,
        FULL.replace("(0, 255, 5)", "(0_f64, 0xFFu8, 5.0f32)").replace("7986", "0x1f32"),
        FULL.replace("base: (", "base: Base(").replace("(0, 0, 0, 1)", "Quat(0, 0, 0, 1)"),
        FULL.replace("Player(())", "Player(Config())").replace("(1, 2, 3)", "Vec3(1, 2, 3)"),
    ],
)
def test_each_spelling_means_the_same(tmp_path, text):
    assert read(tmp_path, text).default_scenario == read(tmp_path, FULL).default_scenario


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("rotation: (0, 0, 0, 1)", "rotaton: (0, 1, 0, 0)", "did you mean `rotation`"),
        ("(0, 0, 0, 1)", "AxisAngle(0, 1, 0, 90)", "expected 4 numbers"),
        ("base: (", "base: Prototype(", "no name before them"),
        ("7986", "5.0u8", "is not a number"),
        ("Player(())", "Player()", "double parentheses"),
        ("design: Prototype(id: ", "hull: Prototype(", "too old.*tens of metres"),
        ("Player(())", "Player((infinite_ammo: true))", "too old.*SetInfiniteAmmo.*tens of metres"),
    ],
)
def test_what_only_looks_like_one_is_refused(tmp_path, old, new, words):
    with pytest.raises(ContentError, match=f"(?s){words}"):
        read(tmp_path, FULL.replace(old, new))


def test_an_old_rock_is_too_old_and_nothing_else(tmp_path):
    assert [f.rule for f in findings(write(tmp_path, start(spawn("a", rock("impact_sound: None")))))] == [
        "too-old"
    ]


def test_a_save_does_not_notice_that_a_default_is_now_left_out(tmp_path):
    assert used_item(read(tmp_path, UNWRAPPED), "scenario", "s") == used_item(
        read(tmp_path, FULL), "scenario", "s"
    )


@pytest.mark.parametrize(
    ("event", "kind", "words"),
    [
        ("OnDocked", ship("block_hauler"), "`it` has no docking port, so it can never dock"),
        ("OnTraded", planet(), "`it` has no docking port"),
        ("OnPickedUp", ship(), "`it` has no cargo intake"),
        ("OnMined", planet(), "`it` is not a rock"),
        ("OnOrbitLap", rock(), "`it` does not pull"),
        ("OnDefeated", rock(), "`it` is not a ship"),
        ("OnDocked", ship("light_freighter"), None),
        ("OnPickedUp", ship("block_line_warship"), None),
        ("OnOrbitLap", planet(), None),
    ],
)
def test_an_event_that_its_object_cannot_have_is_named(tmp_path, event, kind, words):
    text = scenario(on("OnStart", spawn("it", kind)), on(event, filters='Entity((id: "it"))'))
    found = [(f.rule, words and words in f.message) for f in findings(write(tmp_path, text))]
    assert found == [("never-passes", True)] * bool(words)


def test_of_two_replacements_the_one_that_breaks_a_stock_ship_is_blamed_when_it_starts(tmp_path):
    sound = (BASE_FOLDER / "sections/basic_controller_section.content.ron").read_text().strip()
    broken = section(id="basic_thruster_section")
    mod = write_mod(tmp_path, "m", sound[sound.index("Section((") : -1].rstrip(",\n"), broken)
    with pytest.raises(ContentError) as caught:
        check_start(load_catalog(None, [mod]), "hunt")
    (finding,) = caught.value.findings
    assert finding.at.source.text[finding.at.offset :].startswith(broken)


@pytest.mark.parametrize(("test", "count"), [('id_prefix: "s_"', 4), ('id: "s_"', 4), ('id: "s_1"', 1)])
def test_a_filter_matches_a_wave(test, count):
    wave = [scatter(ship()), spawn("s_boss", ship(), "(0, 900, 0)"), spawn("other", ship(), "(900, 0, 0)")]
    counting = on(
        "OnCreditsChanged", 'VariableSet((key: "n", expression: "n + 1"))', filters=f"Entity(({test}))"
    )
    pay = [f'GrantCredits((ship: "{id}", amount: 1))' for id in ("s_0", "s_1", "s_2", "s_boss", "other")]
    shown = 'VariableSet((key: "n", expression: 0)), HudReadout((slot: "n", variable: "n", format: Integer))'
    assert gauge_rows(scene(*wave, *pay, shown, events=counting).run(1).sim) == [("", str(count))]


def test_a_prefix_that_nothing_has_is_named(tmp_path):
    def rules(test):
        text = scenario(
            on("OnStart", scatter(rock(), 'asteroid_kinds: [("ice", 1)]')), on("OnDestroyed", filters=test)
        )
        return check_start(load(tmp_path, text), "test")

    assert rules('Entity((id: "s_")), Entity((id_prefix: "s"))') == []
    assert "no object's id starts with `foe_`" in rules('Entity((id_prefix: "foe_"))')[0]


def test_a_readout_is_right_before_its_variable_has_been_set():
    writes = [
        'VariableSet((key: "all", expression: 60))',
        'VariableSet((key: "left", expression: "all - elapsed"))',
    ]
    never = on("OnUpdate", 'VariableSet((key: "left", expression: 5))', filters='Expression("elapsed > 9")')
    play = scene(
        ME,
        'HudReadout((slot: "c", variable: "left", format: Time))',
        events=f"{on('OnUpdate', *writes)}, {never}",
    )
    before = play.game.state_hash
    assert gauge_rows(play.sim) == [("", "01:00.0")] and play.game.state_hash == before


def test_a_scenarios_own_open_world_is_generated_from_the_runs_seed_or_the_one_given():
    text = f"[{start(ME, extra='role: OpenWorld,')}]"
    assert Game(ron=text).core.sim.query(Native)
    sim = Game(ron=text, world_seed=5).core.sim
    assert sim.one(OpenWorld).seed == 5 and sim.find("me")

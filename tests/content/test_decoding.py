from typing import get_args

import pytest

from content.bundles import BASE_FOLDER
from content.catalog import load_catalog
from content.defs import expressions as x
from content.defs.actions import Action
from content.defs.events import Event
from content.defs.ships import AI, Authored, Unpiloted
from content.errors import ContentError
from tests.content.pieces import (
    findings,
    first_action,
    load,
    on,
    planet,
    rock,
    scenario,
    section,
    ship,
    spawn,
    start,
    write,
)


def kind_of(folder, text):
    return first_action(folder, spawn("a", text)).kind


ROLE_WITH_STEPS = """StartRole((id: "r", name: "", about: "", lore: "", hull: "raider", kit: (credits: 0),
    jobs: Trade, goal: (title: "", steps: [])))"""


def test_the_language_has_all_its_events_and_actions():
    assert (len(Event), len(get_args(Action))) == (51, 63)


def test_numbers_become_floats_and_rotations_unit_length(tmp_path):
    text = (
        'CreateScenarioArea((id: "a", name: "", position: (1, -0.0, 3), rotation: (0, 3, 0, 4), radius: 2))'
    )
    area = first_action(tmp_path, text)
    assert repr((area.position, area.rotation, area.radius)) == "((1.0, 0.0, 3.0), (0.0, 0.6, 0.0, 0.8), 2.0)"


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        (planet("mass: 900.0"), planet("mass: Some(900), invulnerable: true")),
        (planet("mass: 4000"), planet("mass: None")),
        (rock('kind: "ice"'), rock('material: "ice", mass: None, invulnerable: false')),
        (ship(pilot='AI((orbit: Some(Authored("w"))))'), ship(pilot='AI((orbit: "w", sensor_range: None))')),
        (
            ship(extra="inventory: {PdcRound: 9, Rations: 1}"),
            ship(extra='inventory: {"Rations": 1, "PdcRound": 9}'),
        ),
        (ship(pilot="None"), ship(pilot="r#None", extra="lootable: false, credits: 0")),
        (ship(pilot="Player(())"), ship(pilot="Player((speed_cap: None))")),
    ],
)
def test_other_spellings_give_the_same_content(tmp_path, usual, other):
    first, second = (load(tmp_path, start(spawn("a", kind))) for kind in (usual, other))
    assert first.default_scenario == second.default_scenario
    assert first.content_hash == second.content_hash
    assert not second.warnings


def test_defaults_are_applied_when_decoding(tmp_path):
    assert kind_of(tmp_path, planet(radius=49)).mass is None
    assert kind_of(tmp_path, planet()).surface_radius_m == pytest.approx(106)
    assert kind_of(tmp_path, ship(pilot="None")).controller == Unpiloted()
    pilot = kind_of(tmp_path, ship(pilot='AI((orbit: "w", pd_range: Some(9)))')).controller
    assert pilot == AI(orbit=Authored("w"), pd_range=9.0, engage_range=4000.0)
    assert kind_of(tmp_path, rock(f'kind: "ice", seed: {2**64 - 1}')).seed == 2**64 - 1
    part = load(tmp_path, section(base="damage_effects: ([Sparks]), collider: None")).sections["part"]
    assert (part.base.damage_effects, part.base.collider.box) == (("Sparks",), (1, 1, 1))


def test_speed_caps_load_with_a_warning_and_do_nothing(tmp_path):
    player = spawn("a", ship(pilot="Player((speed_cap: Some(5)))"))
    catalog = load(
        tmp_path, start(player, 'SetSpeedCap((id: "a", cap: Some(9)))', 'SetSpeedCap((id: "a", cap: None))')
    )
    assert len(catalog.default_scenario.events[0].actions) == 1
    assert ["speed limit" in warning for warning in catalog.warnings] == [True, True]


def shown(node):
    match node:
        case x.Binary():
            return f"({shown(node.left)} {node.op} {shown(node.right)})"
        case x.Unary():
            return f"({node.op} {shown(node.operand)})"
        case x.Query():
            return f"{node.kind}<{','.join([*node.ids, *filter(None, [node.item])])}>"
    return node.name if isinstance(node, x.Name) else repr(node.value)


def expression(folder, text):
    return first_action(folder, f'VariableSet((key: "k", expression: {text}))').expression


A, B, C = (f'Name("{name}")' for name in "abc")


@pytest.mark.parametrize(
    ("text", "grouped"),
    [
        ('"a - b - c"', "((a - b) - c)"),
        (f"Subtract(Factor({A}), Subtract(Factor({B}), Term(Factor({C}))))", "(a - (b - c))"),
        (f'Term(Divide({A}, Multiply(Parens("b + 1"), Factor({C}))))', "(a / ((b + 1.0) * c))"),
        ('"a - 2 * -b / -1_000.5e1"', "(a - ((2.0 * (- b)) / -10005.0))"),
        ('"not a == 1 or b and not c"', "((not (a == 1.0)) or (b and (not c)))"),
        ('"elapsed >= 30 and speed(p) < .5"', "((elapsed<> >= 30.0) and (speed<p> < 0.5))"),
        ("\"distance(a, 'b-2') + cargo(a, IronOre)\"", "(distance<a,b-2> + cargo<a,IronOre>)"),
        ("\"(a != 'x y') == true\"", "((a != 'x y') == True)"),
        ('Term(Factor(Query(Entity((filter: (id: "p"), property: Speed)))))', "speed<p>"),
        ("Term(Factor(Query(Scenario((property: Elapsed)))))", "elapsed<>"),
        ('Add(Factor(Literal(String("s"))), Term(Factor(Literal(Boolean(false)))))', "('s' + False)"),
    ],
)
def test_trees_and_infix_decode_to_one_form(tmp_path, text, grouped):
    assert shown(expression(tmp_path, text)) == grouped


def test_a_condition_may_be_a_tree_or_a_string(tmp_path):
    forms = (f'(LessThan(Term(Factor({A})), "2"))', '"a < 2"', '("a < 2")')
    handler = on("OnUpdate", filters=", ".join(f"Expression({form})" for form in forms))
    filters = load(tmp_path, scenario(handler)).default_scenario.events[0].filters
    assert [shown(test.condition) for test in filters] == ["(a < 2.0)"] * 3


def timer(seconds):
    return start(f'TimerStart((key: "t", seconds: {seconds}))')


@pytest.mark.parametrize(
    ("item", "points_at", "says"),
    [
        (start('Objectiv((id: "a"))'), "Objectiv", "did you mean `Objective`"),
        (start("releasecamera(())"), "releasecamera", "Letter case matters"),
        (scenario(on("Onstart")), "Onstart", "did you mean `OnStart`"),
        (scenario(on('"OnStart"')), '"OnStart"', "leave out the quotes"),
        (start('TimerCancel(key: "t")'), "TimerCancel", "needs double parentheses"),
        (start("ReleaseCamera"), "ReleaseCamera", "write `ReleaseCamera(())`"),
        (start(spawn("a", ship('Prototype((id: "x"))'))), "Prototype", "single parentheses"),
        (start(spawn("a", ship(pilot="AI((leash: Some(1, 2)))"))), "Some", "double parentheses"),
        (start('Objective((id: "a", mesage: "m"))'), "mesage", "did you mean `message`"),
        (start('Objective((id: "a"))'), "Objective", "lacks `message`"),
        (start('Objective((id: "a", id: "b", message: ""))'), 'id: "b"', "given twice"),
        (start('Objective((id: a, message: ""))'), "a,", 'write `"a"`'),
        (start(extra="thumbnale: None,"), "thumbnale", "did you mean `thumbnail`"),
        (start(spawn("a", rock('kind: "ice", sed: 1'))), "sed", "did you mean `seed`"),
        (start(spawn("a", rock(), at="(1, 2)")), "(1, 2)", "(x, y, z)"),
        (start(spawn("a", rock(), at="(1, NaN, 3)")), "NaN", "finite"),
        (start(spawn("a", rock(), at=f"(1, 2, {'9' * 400})")), "(1, 2, 9", "finite"),
        (start(spawn("a", planet("mass: 1e13"))), "1e13", "at most 1e+12"),
        (start(spawn("a", planet(f"mass: 0x{'f' * 5000}"))), "0xf", "at most 1e+12"),
        (start(spawn("a", rock(f'kind: "ice", seed: {2**64}'))), "1844", "from 0 to"),
        (start(spawn("a", rock()).replace("(0, 0, 0, 1)", "(0, 0, 0, 0)")), "(0, 0, 0, 0)", "all zeros"),
        (start(spawn("a", ship(extra="credits: 1.5"))), "1.5", "whole number"),
        (start(spawn("a", ship(extra="lootable: True"))), "True", "did you mean `true`"),
        (start(spawn("a", ship(extra='inventory: {Torpedo: 1, "Torpedo": 2}'))), '"Torpedo": 2', "twice"),
        (start(f'DebugMessage((message: "{"x" * 10_001}"))'), '"xxx', "at most 10000"),
        (timer("Number(5.0)"), "Number", 'such as `"5"`'),
        (timer("wait"), "wait", 'write `"wait"`'),
        (start(spawn("a", rock(), at="[1, 2, 3]")), "[1, 2", "not `[ ]`"),
        (start(spawn("a", rock(), at="(1, 2, -4,000)")), "(1, 2", "no comma in it"),
        (start(spawn("a", rock()).replace("(0, 0, 0, 1)", "(0, 90, 0)")), "(0, 90", "not angles"),
        (timer('"a = 1"'), "= 1", "write `==`"),
        (timer('"1 < a < 3"'), "< 3", "do not chain"),
        (timer('"sped(a)"'), "sped", "did you mean `speed`"),
        (timer('"distance(a)"'), "distance", "distance(id, id)"),
        (timer('"2 * (a"'), '"))', "needs `)`"),
        (timer('"1e999"'), "1e999", "finite"),
        (timer(f'"{"(" * 300}"'), '"(((', "at most 256"),
        (start(spawn("a", ship('Prototype("x")'))), "Prototype", "too old"),
        (start(spawn("a", 'Spaceship((hull: Prototype("x"), controller: None))')), "hull", "too old"),
        (start("StoryMessage(())"), "StoryMessage", "too old"),
        (start(extra="hidden: true,"), "hidden", "too old"),
        ("Impact(())", "Impact", "too old"),
        ("MusicTrack(())", "MusicTrack", "too new"),
        ("Recipe(())", "Recipe", "too new"),
        ("Consumable(())", "Consumable", "too new"),
        ("Encounter(())", "Encounter", "too new"),
        (start('PlaySound((sound: "base/s.wav", category: Music))'), "category", "too new"),
        (ROLE_WITH_STEPS, "steps", "too new"),
    ],
    ids=lambda value: value[:24],
)
def test_a_wrong_value_is_named_and_placed(tmp_path, item, points_at, says):
    with pytest.raises(ContentError) as caught:
        load(tmp_path, item)
    (finding,) = caught.value.findings
    assert says in f"{finding.message} {finding.hint}"
    assert finding.at.source.text.startswith(points_at, finding.at.offset)


def test_an_unknown_field_elsewhere_only_warns(tmp_path):
    items = (
        start(spawn("a", ship(pilot="AI((leesh: 5))"))),
        section(base="weight: 1"),
        'Style((id: "s", any: [1]))',
    )
    first, second = load(tmp_path, *items).warnings
    assert "did you mean `leash`" in first
    assert "has no field `weight`" in second


def test_one_run_finds_every_fault_without_echoes(tmp_path):
    broken_spawn = spawn("a", rock("kind: 5"))
    uses = 'DespawnScenarioObject((id: "a")), DespawnScenarioObject((id: "b"))'
    found = findings(write(tmp_path, start(broken_spawn, "Nope(())", uses)))
    assert [finding.rule for finding in found] == ["wrong-type", "unknown-name", "unknown-object"]
    assert "`b`" in found[2].message


def test_the_deepest_content_allowed_stays_within_the_stack(tmp_path):
    def nested(parentheses):
        inner = f'Expression("{"(" * parentheses}1{" + 1" * 60} > 0{")" * parentheses}")'
        return scenario(on("OnDocked", filters="Conditional(Not(" * 60 + inner + "))" * 60))

    assert findings(write(tmp_path, nested(60))) == []
    assert load(tmp_path, nested(60)).content_hash
    assert [finding.rule for finding in findings(write(tmp_path, nested(65)))] == ["limit"]


def test_a_flood_of_errors_is_cut_short(tmp_path):
    with pytest.raises(ContentError, match="gave up after 200 errors"):
        load(tmp_path, *["1"] * 5000)


def test_definitions_know_their_place(tmp_path):
    handler = load(tmp_path, start('TimerCancel((key: "t"))')).default_scenario.events[0]
    assert str(handler.at) == f"{tmp_path / 'test.content.ron'}:2:1"
    assert (handler.actions[0].at.column, handler.actions[0].where("key").column) == (40, 58)


def test_how_a_file_is_saved_changes_nothing(tmp_path):
    text = (
        (BASE_FOLDER / "scenarios" / "hunt.content.ron").read_text().replace('"The Hunt"', '"Th\u00e9\nHunt"')
    )
    forms = [
        text,
        "\ufeff" + text.replace("\n", "\r\n"),
        text.replace("\n", "\r"),
        "/* c */" + text.replace("  ", "\t"),
    ]
    catalogs = []
    for number, form in enumerate(forms):
        path = tmp_path / f"r\u00e9pertoire {number}.content.ron"
        path.write_bytes(form.encode())
        catalogs.append(load_catalog(path))
    assert all(catalog.default_scenario == catalogs[0].default_scenario for catalog in catalogs)
    assert len({catalog.content_hash for catalog in catalogs}) == 1
    raiders = [catalog.default_scenario.events[0].actions[2].kind.design for catalog in catalogs]
    assert len({catalog.design_key(raider) for catalog, raider in zip(catalogs, raiders, strict=True)}) == 1
    (tmp_path / "moved").write_text(text.replace("-2600", "-2601"))
    assert load_catalog(tmp_path / "moved").content_hash != catalogs[0].content_hash


def test_items_come_in_the_games_order_with_their_prices():
    assert [(item.id, item.mass_g, item.ask_cr, item.bid_cr) for item in load_catalog().items.values()][
        :4
    ] == [
        ("HullPlate", 10_000, 40, 30),
        ("PdcRound", 200, 4, 3),
        ("RailSlug", 20_000, 40, 30),
        ("Torpedo", 150_000, 400, 300),
    ]


@pytest.mark.parametrize("constant", ["60", "0.5", "true", "false"])
def test_a_constant_expression_needs_no_quotes(tmp_path, constant):
    bare, quoted = (
        first_action(tmp_path, f'VariableSet((key: "k", expression: {text}))').expression
        for text in (constant, f'"{constant}"')
    )
    assert (bare, type(bare.value)) == (quoted, type(quoted.value))

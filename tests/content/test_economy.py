"""Items, recipes, stations, roles and the rest of formats 0.16 to 0.18: how they load, and what lint says."""

import pytest

from content.catalog import load_catalog
from content.defs.items import Item
from content.item_rules import cheapest_cr
from content.lint.ships import FLIGHT_BUTTONS
from content.recipes import recipe_of, strip_parts
from engine.core.wires import WIRES
from tests.content.pieces import (
    catalog_ship,
    findings,
    load,
    on,
    placed,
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
from tests.content.test_base import assert_working_faces_clear

PLAYER = spawn("p", ship(pilot="Player(())"))
NEW_GAME, SEEDED = "world: Generated((seed: None)),", "world: Generated((seed: 1)),"
BOUNDED = "world: Generated((seed: 1, bounds: (position: (0, 0, 0), radius: 900))),"
PAR = "(ask: 1, bid: 1)"
BRIDGE = placed("b", "(0, 0, 0)", "basic_controller_section")
COLLAR = placed("c", "(0, 0, -1)", "docking_port_section")
DRIVE = placed("d", "(0, 0, 1)", "basic_thruster_section")
COLLAPSES = "integrity: (collapse_threshold: 0.5)"
NEW_HULLS = (
    *("mining_tug", "salvage_hauler", "light_freighter", "freighter_derelict", "interceptor", "raider"),
    *("patrol_picket", "training_picket", "line_warship", "debris_plate"),
)


def item(id="gem", ask=10, bid=5, category="Parts", mass=1000, extra=""):
    figures = f"category: {category}, mass_g: {mass}, ask_cr: {ask}, bid_cr: {bid}, {extra}"
    return f'Item((id: "{id}", name: "N", about: "A", {figures}))'


def refine(inputs, fee=0):
    return f"refine: (inputs: [{inputs}], fee_cr: {fee})"


def recipe(parts='"FrameSpar": 4', share=0.5):
    return section(base=f"build: (credits: 1, parts: {{{parts}}}, strip_yield: {share})")


def design(services="Trade", extra="", parts=(BRIDGE, COLLAR), hull=COLLAPSES):
    return f"(hull: (sections: [{', '.join(parts)}], {hull}), services: [{services}], {extra})"


def station(*words, **options):
    return f'Station((id: "s", name: "S", about: "", design: {design(*words, **options)}))'


def moving(velocity, source=None):
    source = source or f"Inline({design()})"
    return f"Station((design: {source}, allegiance: Neutral, derelict: false, initial_velocity: {velocity}))"


def in_well(velocity):
    return start(spawn("w", planet("mass: 4000", 300)), spawn("s", moving(velocity), "(1000, 0, 0)"))


def role(hull="raider", stock="", goal="KillList(hulls: 1)"):
    kit = f'kit: (credits: 1, stock: {{{stock}}}), jobs: Trade, goal: (title: "", kind: {goal})'
    return f'StartRole((id: "r", name: "", about: "", lore: "", hull: "{hull}", {kit}))'


def prices(unkept=PAR, share=3, rules=""):
    scarcity = f"scarcity: (starved: {PAR}, glut: {PAR}, glut_share: {share}, unkept: {unkept})"
    times = "restock: (recovery_seconds: 9), jobs: (offer_seconds: 9)"
    return f"PriceTable((clamp: (min: 0.5, max: 2), {scarcity}, {times}, clusters: [], roles: [{rules}]))"


def reads(event, expression):
    return scenario(on(event, f'VariableSet((key: "v", expression: {expression}))'))


GRANT = 'GrantCredits((ship: "$id", amount: -5))'
JOB = 'PostJob((station: "$id", key: "k", item: "Rations", count: 1, reward_cr: 1))'
RULE = f"(role: Civilian, category: Food, factor: {PAR}),"
PROFILE = """TradeProfile((id: "t", generated: [(role: Armored, weight: 1)],
    trades: [(item: "Rations", side: Sell, quantity: 5, limit_cr: 3)],
    jobs: [Procure(item: "Medkit", count: 1, reward_cr: 9)]))"""
ERRORS = [
    ("unknown-item", start(spawn("a", ship(extra="inventory: {Torpedos: 1}")))),
    ("unknown-item", start(PLAYER, 'VariableSet((key: "v", expression: "cargo(p, Ore)"))')),
    ("unknown-item", start(PLAYER, 'GiveItems((ship: "p", item: "Ore", count: 1))')),
    ("unknown-item", item(extra=refine('("Ore", 1)'))),
    ("unknown-item", recipe('"Ore": 1')),
    ("unknown-item", role(stock='"Ore": 1')),
    ("bid-over-ask", item(bid=11)),
    ("bid-over-ask", prices("(ask: 1, bid: 1.1)")),
    ("prints-money", item(ask=99, bid=35, extra=refine('("IronOre", 2)', 2))),
    ("prints-money", item("IronOre", 1, 1, "Raw")),
    # Alloy's ask is 90, but refining it costs 70.
    ("prints-money", item(ask=99, bid=80, extra=refine('("AlloyPlate", 1)'))),
    ("refine", item(extra=refine('("gem", 1)'))),
    ("zero-count", item(extra=refine('("IronOre", 0)'))),
    ("zero-count", start(PLAYER, 'GrantCredits((ship: "p", amount: 0))')),
    ("out-of-range", item(mass=0)),
    ("out-of-range", item(extra="price_lot: 0")),
    ("out-of-range", prices("(ask: 3, bid: 1)")),
    ("out-of-range", prices(share=1)),
    ("item-category", item("Rations")),
    ("repeated-item", f"{item()}, {item()}"),
    ("repeated-item", f"{prices()}, {prices()}"),
    ("repeated-rule", prices(rules=RULE * 2)),
    ("recipe", recipe('"IronOre": 1')),
    ("station-hull", station(parts=(BRIDGE,))),
    ("station-hull", station(parts=(BRIDGE, COLLAR, DRIVE))),
    ("station-hull", station(hull="")),
    ("station-services", station("")),
    ("station-services", station("Storage")),
    ("station-services", station("Refit")),
    ("unknown-prototype", station("Refit", 'builds: ["wing"]')),
    ("over-capacity", station(extra='stock: {"Rations": 1}')),
    ("over-capacity", role(stock='"Torpedo": 99')),
    ("unknown-design", start(spawn("s", moving("(0, 0, 0)", 'Prototype("none")')))),
    ("station-orbit", start(spawn("s", moving("(1, 0, 0)")))),
    ("station-orbit", in_well("(0, 0, 0)")),
    ("station-orbit", in_well("(63, 0, 0)")),
    ("limit", start(scatter(moving("(0, 0, 0)"), count=1001))),
    ("role-hull", role("training_picket")),
    ("role-hull", role("line_warship")),
    ("open-world", start(extra=SEEDED)),
    ("open-world", start(PLAYER, extra=f"role: Lesson, {NEW_GAME}")),
    ("start-role", start('SpawnStartRole((id: "p"))', extra=SEEDED)),
    ("void-world", scenario(on("OnDocked", JOB))),
    ("void-world", scenario(on("OnSectorEntered"))),
    ("void-world", reads("OnStart", "Term(Factor(Query(Scenario((property: Sector)))))")),
    ("job-key", scenario(on("OnStart", PLAYER), on("OnDocked", JOB.replace('"k"', '"K"')), extra=SEEDED)),
    ("event-field", reads("OnMined", '"event.price_cr"')),
    ("event-field", reads("OnSwapped", 'Term(Factor(Event("parts")))')),
    ("event-field", scenario(extra='watches: [(variable: "v", query: "event.id")],')),
    ("binding", start(GRANT)),
    ("binding", scenario(on("OnMined", f'Sequence((key: "k", steps: [(actions: [{GRANT}])]))'))),
    ("unknown-object", start('GrantCredits((ship: "nobody", amount: 1))')),
    ("unknown-objective", start('ObjectiveChipHold((id: "o"))')),
]
WARNINGS = [
    ("not-played", PROFILE),
    ("not-played", start(PLAYER, 'SetTradeProfile((ship: "p", profile: None))')),
    ("not-played", scenario(on("OnEscortHired"))),
    ("old-goal", role(goal="OwnYard")),
    ("old-goal", role(goal="MiningEmpire(jobs: 3)")),
    ("station-services", station("Trade, Trade")),
    ("role-hull", catalog_ship(*(placed(f"c{z}", f"(0, 0, {z})") for z in range(4)), id="raider")),
    ("bounds", start(PLAYER, extra=BOUNDED)),
    ("slash-in-id", start(spawn("a/b", rock()))),
    ("out-of-range", start(spawn("a", rock('kind: "ice", lock_signature: 0')))),
    (
        "flight-button",
        start(spawn("p", ship("block_picket", 'Player((input_mapping: {"pdc": [Mouse(Right)]}))'))),
    ),
]
CLEAN = [
    item(ask=99, bid=34, extra=refine('("IronOre", 2)', 2)),
    *(recipe(share=1), station(), role(), prices(rules=RULE), in_well("(0, 0, 63)")),
    start('SpawnStartRole((id: "p"))', 'RefillAmmo((id: "p", section: "pdc"))', extra=NEW_GAME),
    scenario(on("OnStart", PLAYER), on("OnResume", PLAYER), on("OnTraded", GRANT), extra=NEW_GAME),
    scenario(on("OnStart", PLAYER), on("OnJobDone", filters='Entity((id: "station#k"))'), extra=SEEDED),
    start(spawn("s", moving("(0, 0, 0)")), 'SetAllegiance((id: "s", allegiance: Enemy))'),
]


def tripped(folder, text):
    return {(finding.level, finding.rule) for finding in findings(write(folder, text))}


@pytest.mark.parametrize(("rule", "text"), ERRORS, ids=[rule for rule, _ in ERRORS])
def test_each_error_is_found_and_nothing_else(tmp_path, rule, text):
    assert tripped(tmp_path, text) == {("error", rule)}


@pytest.mark.parametrize(("rule", "text"), WARNINGS, ids=[rule for rule, _ in WARNINGS])
def test_each_warning_is_found_and_nothing_else(tmp_path, rule, text):
    assert tripped(tmp_path, text) == {("warning", rule)}


@pytest.mark.parametrize("text", CLEAN, ids=range(len(CLEAN)))
def test_near_misses_are_clean(tmp_path, text):
    assert tripped(tmp_path, text) == set()


def test_a_recipe_that_yields_more_than_it_takes_prints_money(tmp_path):
    assert ("error", "prints-money") in tripped(tmp_path, recipe(share=2))


def test_an_unknown_item_is_placed_and_its_spelling_mended(tmp_path):
    text = start(spawn("a", ship(extra="inventory: {Rations: 1, Torpedos: 1}")))
    (finding,) = findings(write(tmp_path, text))
    assert finding.at.source.text.startswith("Torpedos", finding.at.offset) and "`Torpedo`" in finding.hint


def test_the_buttons_that_lint_warns_of_do_fly_the_ship():
    assert {key for wire in WIRES.values() if wire.context == "flight" for key in wire.keys} >= FLIGHT_BUTTONS


def test_a_mod_redefines_only_the_items_of_what_it_depends_on(tmp_path):
    owner = write_mod(tmp_path, "owner", item(), item("Rations", 9, 1, "Food"))
    between = write_mod(tmp_path, "between", needs=["owner"])
    heir = write_mod(tmp_path, "heir", item(ask=77), needs=["between"])
    cook = write_mod(tmp_path, "cook", item("Rations", 11, 1, "Food"))
    items = load_catalog(None, [heir, between, owner, cook], installed=False).items
    assert (items["gem"].ask_cr, items["Rations"].ask_cr) == (77, 11)
    stranger = write_mod(tmp_path, "stranger", item())
    catalog = load_catalog(None, [owner, between, stranger, cook], installed=False)
    assert {mod.id for mod in catalog.switched_off} == {"owner", "between", "stranger"}
    assert "gem" not in catalog.items and "also defines the item `gem`" in catalog.warnings[0]


def test_a_mod_with_a_bad_item_is_switched_off(tmp_path):
    catalog = load_catalog(None, [write_mod(tmp_path, "mint", item(bid=11))], installed=False)
    assert "gem" not in catalog.items and "over its ask" in catalog.warnings[0]


def test_a_lot_is_bought_rounding_up_and_sold_rounding_down():
    rounds = Item("r", "R", "R", "Ammo", 200, ask_cr=10, bid_cr=7, price_lot=100)
    assert [(rounds.cost_cr(n), rounds.worth_cr(n)) for n in (1, 100, 101)] == [(1, 0), (10, 7), (11, 7)]


def test_no_stock_item_can_be_had_for_less_than_it_sells():
    items = load_catalog(installed=False).items
    costs = cheapest_cr(items)
    assert costs["AlloyPlate"] == 70 and all(costs[id] > each.bid_cr for id, each in items.items())


def test_a_section_with_no_recipe_has_that_of_its_id_or_its_kind(tmp_path):
    sections = load(tmp_path, section(), section(id="reinforced_hull_section")).sections
    plain, strong = (
        recipe_of(sections[id].base, sections[id].kind) for id in ("part", "reinforced_hull_section")
    )
    assert (plain.credits, strong.credits) == (80, 160)
    assert strip_parts(strong) == {"FrameSpar": 1, "SectionPanel": 3}
    assert strip_parts(strong, 0.5) == {"SectionPanel": 1}


@pytest.mark.parametrize("id", NEW_HULLS)
def test_a_hull_has_its_working_faces_clear(id):
    assert_working_faces_clear(load_catalog(installed=False).ship_design(id))


@pytest.mark.parametrize("name", ["items.content.ron", "stations.content.ron", "example"])
def test_novas_later_files_have_no_lint_error(corpus, name):
    assert [
        str(each) for each in findings(corpus.with_name("nova-0.18") / name) if each.level == "error"
    ] == []

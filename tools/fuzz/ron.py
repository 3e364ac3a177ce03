"""A content file: read, decoded and linted; and if it may start, flown for a moment and saved."""

import re
from functools import cache
from random import Random
from zlib import crc32

from content.bundles import BASE_FOLDER
from content.catalog import Catalog, gather
from content.defs.actions import Action
from content.defs.node import Node
from content.defs.scenario import Handler
from content.defs.shapes import fields_of, shape_of
from content.errors import ContentError
from content.lint import check_bundle, check_start
from engine.core.game import CoreGame
from engine.core.inputs import Button, Key
from engine.core.session import begin
from engine.core.snapshot import snapshot
from engine.screens.entry import screens_of
from systems.seats import Seat
from tools.fuzz.authoring import arena, node_classes, write
from tools.fuzz.oracle import check_message, check_played, scratch_file, stock

BRIEF_TICKS = 4
LONG_TICKS = 130
"""Time for turrets to rise and fire. One input in eight gets it."""
NUMBERS = (
    *("0", "-1", "1", "2", "0.001", "1e-6", "1e-320", "32", "256", "1000", "2000", "4096"),
    *("1e4", "1e6", "-1e6", "1e7", "1e9", "1e12", "-1e12", "1000000000000", "1e13", "inf", "NaN", "0x10"),
)
ODDITIES = (
    *("()", "[]", "{}", '""', "None", "Some(None)", "Some", "(1, 2, 3)", "A(b: 1)", "(())", '"\\u{1b}"'),
    *("(", ")", "[", "]", ",", ":", '"', "/*", "//", 'r#"', "#![x]", "\u201c", "{1: 2}", ""),
)
NUMBER = re.compile(r"(?<![\w.])-?\d[\d.]*(?:e-?\d+)?")
STRING = re.compile(r'"[^"\n]*"')
NAME = re.compile(r"\b[A-Z]\w+")
LEAF = re.compile(r'"[^"\n]*"|[\w.-]+|\([^()]*\)|[^\w\s]')
STRUCT = re.compile(r"\b([A-Z]\w+)\(\(")
ACTIONS, EVENTS = re.compile(r"actions: \["), re.compile(r"\]\)\),\n")


@cache
def _classes() -> dict[str, list[type[Node]]]:
    """By spelling. A section's kind and its patch share one."""
    classes: dict[str, list[type[Node]]] = {}
    for cls in node_classes():
        if cls.__struct_fields__:
            classes.setdefault(cls.spelling(), []).append(cls)
    return classes


def seeds() -> list[bytes]:
    catalog, rng = stock().sim.catalog, Random(0)
    texts = [path.read_text() for path in sorted(BASE_FOLDER.glob("scenarios/*.ron"))]
    designs = {name: catalog.ship_design(name).sections for name in catalog.ships}
    for name in catalog.sections:
        carriers = [ship for ship, parts in designs.items() if any(each.prototype == name for each in parts)]
        flown = min(carriers, key=lambda ship: len(designs[ship]), default="block_picket")
        text = catalog.sections.stock_text(name) or ""
        texts.append(arena(flown=flown, items=text[text.index("[Section") + 1 : text.rindex("]")]))
    picket = catalog.ships.stock_text("block_picket") or ""
    texts.append(arena(items=picket[picket.index("[Ship") + 1 : picket.rindex("]")]))
    for path in (
        path for kind in ("stations", "roles", "economy") for path in BASE_FOLDER.glob(f"{kind}/*.ron")
    ):
        texts.append(arena(items=path.read_text().partition("\n[")[2].rpartition("]")[0]))
    texts += [arena(f"(name: OnUpdate, actions: [{write(shape_of(Action), rng)}])") for _ in range(24)]
    return [text.encode() for text in texts]


def _replacement(text: str, rng: Random) -> tuple[re.Pattern[str], str]:
    """What to look for, and what to put in the place of one match. `$` stands for the match."""
    roll = rng.random()
    if roll < 0.4:
        return NUMBER, rng.choice(NUMBERS)
    if roll < 0.48:
        return STRING, rng.choice(STRING.findall(text) or ['""'])
    if roll < 0.54:
        return NAME, rng.choice(NAME.findall(text) + list(_classes()))
    if roll < 0.64:
        return LEAF, rng.choice(ODDITIES)
    if roll < 0.8:
        return ACTIONS, f"${write(shape_of(Action), rng)}, "
    if roll < 0.88:
        return EVENTS, f", {write(shape_of(Handler), rng)}$"
    name = rng.choice([name for name in STRUCT.findall(text) if name in _classes()] or ["AI"])
    field, shape = rng.choice(list(fields_of(rng.choice(_classes()[name])).items()))
    return re.compile(rf"\b{name}\(\("), f"${field}: {write(shape, rng, field)}, "


def mutate(data: bytes, rng: Random) -> bytes:
    text = data.decode(errors="replace")
    pattern, new = _replacement(text, rng)
    if not (found := list(pattern.finditer(text))):
        return data + new.encode()
    spot = rng.choice(found)
    return (text[: spot.start()] + new.replace("$", spot[0]) + text[spot.end() :]).encode()


def _fly(catalog: Catalog, scenario: str, ticks: int) -> None:
    game = CoreGame(catalog, 7, screens=screens_of)
    begin(game.sim, scenario)
    game.step([Button("flight.main_drive"), Button("targeting.combat_stance")])
    game.step([Button("targeting.radar_hold")])
    game.step([Key(keys[0]) for keys in Seat(game.sim, 0).keys.values()])
    for _ in range(ticks):
        game.step()
    snapshot(game, lean=False)
    check_played(game)


def run(data: bytes) -> bool:
    with scratch_file("fuzzed.content.ron", data) as path:
        catalog, bundle = gather(path, (), installed=False)
        assert bundle is not None
        # Linting a replaced part lints all the base content again, which is slow and finds nothing more.
        replaces = catalog.sections.replaced or catalog.ships.replaced
        for fault in (*bundle.faults, *(() if replaces else check_bundle(catalog, bundle))):
            check_message(str(ContentError(fault)))
        if bundle.errors or catalog.default_scenario is None:
            return False
        try:
            check_start(catalog, catalog.default_scenario.id)
        except ContentError as error:
            check_message(str(error))
            return False
        _fly(catalog, catalog.default_scenario.id, BRIEF_TICKS if crc32(data) % 8 else LONG_TICKS)
    return True

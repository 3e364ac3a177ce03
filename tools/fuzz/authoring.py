"""Writes random content that the schema allows, with numbers that favour the ends of their ranges."""

from enum import StrEnum
from random import Random
from typing import Any, get_args, get_origin

from components.items import CORE_ITEMS
from content.defs.expressions import Binary, Query
from content.defs.node import LARGEST, Bounds, Fielded, Mark, Node, Positional
from content.defs.shapes import Shape, fields_of, required_fields, shape_of
from content.defs.ships import DesignPrototype

CAST = ("player", "foe", "hulk", "stone", "world", "mark")
KEYS = ("n", "flag", "word")
QUERIES = (
    *("elapsed", "speed(player)", "health(foe)", "credits(hulk)"),
    *("distance(player, mark)", "cargo(player, PdcRound)"),
)
ATOMS = ("0", "1", "0.5", "1e12", "1e-300", "1_000", "n", "flag", "word", "true", "'a'", *QUERIES)
OPERATORS = ("+", "-", "*", "/", "==", "!=", "<", "<=", ">", ">=", "and", "or")
DEEPEST = 7
# Strings that lint looks up, by the name of their field.
NAMES = {
    "kind": ("rock", "ice", "plain"),
    "asteroid_kinds": ("rock", "metal"),
    "verb": ("GOTO", "RCS"),
    "section": ("railgun", "bay"),
    "section_patches": ("bridge", "pdc", "main_drive"),
    "scenario_id": ("arena", "docking"),
    "muzzles": ("main",),
}
MARKED = {
    Mark.QUATERNION: ("(0, 0, 0, 1)", "(0, 1, 0, 0)", "(1, 1, 1, 1)", "(1e12, 0, 0, 1e-9)"),
    Mark.ASSET: ('"dep://base/a.png"',),
    Mark.OBJECT_ID: tuple(f'"{name}"' for name in CAST),
    Mark.KEY: tuple(f'"{name}"' for name in KEYS),
    Mark.IDENTIFIER: ("KeyW", "Left", "Tab"),
    Mark.SEED: ("0", "7", str(2**64 - 1)),
}


def infix(rng: Random, depth: int = 3) -> str:
    roll = rng.random()
    if depth == 0 or roll < 0.25:
        return rng.choice(ATOMS)
    if roll < 0.35:
        return f"({rng.choice(('-', 'not '))}{infix(rng, depth - 1)})"
    return f"({infix(rng, depth - 1)} {rng.choice(OPERATORS)} {infix(rng, depth - 1)})"


def _number(rng: Random, bounds: Bounds) -> float:
    usual = rng.choice((0.0, 0.01, 0.5, 1.0, 3.0, 40.0, 900.0, 1e5, -1.0, -700.0))
    return min(max(usual, bounds.low), bounds.high) if rng.random() < 0.75 else rng.choice(bounds)


def write(shape: Shape, rng: Random, field: str = "", depth: int = 0) -> str:
    """RON for a field of this name and shape."""
    for mark in shape.marks:
        if isinstance(mark, Mark) and mark in MARKED:
            return rng.choice(MARKED[mark])
    if Binary in shape.choices or shape.choices == (Query,):
        return f'"{infix(rng) if Binary in shape.choices else rng.choice(QUERIES)}"'
    kind: Any = DesignPrototype if DesignPrototype in shape.choices else rng.choice(shape.choices)
    bounds = next((mark for mark in shape.marks if isinstance(mark, Bounds)), Bounds(-LARGEST, LARGEST))
    if kind in (float, int):
        return repr(_number(rng, bounds)) if kind is float else str(abs(int(_number(rng, bounds))))
    if Mark.ITEM in shape.marks:
        return f'"{rng.choice(list(CORE_ITEMS))}"'
    if kind in (bool, str):
        return rng.choice(("true", "false")) if kind is bool else f'"{rng.choice(NAMES.get(field, KEYS))}"'
    if get_origin(kind) is not None:
        return _container(kind, shape, rng, field, depth)
    if issubclass(kind, StrEnum):
        return str(rng.choice(list(kind)))
    return _node(kind, rng, depth + 1, variant=len(shape.choices) > 1 or issubclass(kind, Fielded))


def _container(kind: Any, shape: Shape, rng: Random, field: str, depth: int) -> str:
    parts = [shape_of(part) for part in get_args(kind) if part is not ...]
    if get_origin(kind) is dict:
        key = write(parts[0], rng, field)
        return f"{{{key}: {write(parts[1], rng, field, depth)}}}"
    if get_args(kind)[-1] is ...:
        count = rng.randint(1, 2) if depth < DEEPEST else 0
        return f"[{', '.join(write(parts[0], rng, field, depth) for _ in range(count))}]"
    bounded = (part._replace(marks=part.marks + shape.marks) for part in parts)
    return f"({', '.join(write(part, rng, field, depth) for part in bounded)})"


def _node(cls: type[Node], rng: Random, depth: int, *, variant: bool) -> str:
    given = {
        name: write(shape, rng, name, depth)
        for name, shape in fields_of(cls).items()
        if name in required_fields(cls) or rng.random() < 0.4
    }
    if cls is DesignPrototype:
        given["id"] = '"block_picket"'
    if issubclass(cls, Positional):
        return cls.spelling() + (f"({', '.join(given.values())})" if given else "")
    inside = f"({', '.join(f'{name}: {text}' for name, text in given.items())})"
    return inside if not variant else cls.spelling() + (inside if issubclass(cls, Fielded) else f"({inside})")


def _spawn(id: str, at: str, kind: str) -> str:
    base = f'(id: "{id}", name: "{id}", position: {at}, rotation: (0, 0, 0, 1))'
    return f"SpawnScenarioObject((base: {base}, kind: {kind}))"


def _ship(design: str, pilot: str) -> str:
    return f"Spaceship((design: {design}, controller: {pilot}))"


def arena(*handlers: str, flown: str = "block_picket", items: str = "") -> str:
    """A scenario in which every name of `CAST` and `KEYS` means something."""
    placed = (
        f'(id: "{id}", position: {at}, rotation: (0, 0, 0, 1), source: Prototype(id: "{prototype}_section"))'
        for id, at, prototype in (
            ("bridge", "(0, 0, 0)", "basic_controller"),
            ("main_drive", "(0, 0, 1)", "basic_thruster"),
            ("bay", "(1, 0, -0.5)", "torpedo"),
            ("railgun", "(0, 0, -2)", "railgun_lance"),
        )
    )
    colour = "Srgba((red: 1, green: 1, blue: 1, alpha: 1))"
    opening = (
        _spawn("player", "(0, 0, 0)", _ship(f'Prototype(id: "{flown}")', "Player(())")),
        _spawn("foe", "(200, 0, -900)", _ship('Prototype(id: "block_picket")', "AI(())")),
        _spawn("hulk", "(-300, 0, 0)", _ship(f"Inline((sections: [{', '.join(placed)}]))", "None")),
        _spawn("stone", "(0, 0, -300)", 'Asteroid((radius: 10, kind: "rock", texture: "dep://base/a.png"))'),
        _spawn("world", "(0, -2500, 0)", "Planet((radius: 600, planet_type: Volcanic, seed: 1, mass: 9000))"),
        _spawn("mark", "(0, 50, 0)", f'Beacon((label: "M", radius: 20, color: {colour}, area_radius: 90))'),
        'VariableSet((key: "n", expression: 1))',
        'VariableSet((key: "flag", expression: true))',
        'VariableSet((key: "word", expression: "\'w\'"))',
    )
    events = ",\n".join((f"(name: OnStart, actions: [{', '.join(opening)}])", *handlers))
    head = 'id: "arena", name: "Arena", description: "", cubemap: "dep://base/a.png"'
    return f"[Scenario(({head}, events: [\n{events}])),\n{items}]"


def node_classes(root: type[Node] = Node) -> list[type[Node]]:
    return [each for cls in root.__subclasses__() for each in (cls, *node_classes(cls))]

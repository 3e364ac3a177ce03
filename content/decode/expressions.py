"""Decodes the tree spelling of expressions, and hands strings to the infix parser."""

from collections.abc import Callable

from content.decode import scalars
from content.decode.infix import parse_infix
from content.decode.reader import Reader, arguments, unwrapped, variant_name
from content.defs.expressions import Binary, BinaryOp, Expr, Literal, Name, Query, QueryKind
from content.errors import quote, suggest
from content.ron.lexer import Value

# The variants that may stand at each level of the tree, and the levels of their arguments.
_LEVELS: dict[str, dict[str, tuple[str, ...]]] = {
    "condition": dict.fromkeys(("LessThan", "GreaterThan", "Equal"), ("expression", "expression")),
    "expression": {"Term": ("term",), "Add": ("term", "expression"), "Subtract": ("term", "expression")},
    "term": {"Factor": ("factor",), "Multiply": ("factor", "term"), "Divide": ("factor", "term")},
    "factor": {
        "Literal": ("literal",),
        "Name": ("name",),
        "Query": ("query",),
        "Parens": ("expression",),
        "Event": ("field",),
    },
    "literal": {"Number": ("number",), "String": ("string",), "Boolean": ("boolean",)},
}
_OPERATORS = {
    "LessThan": BinaryOp.LESS,
    "GreaterThan": BinaryOp.GREATER,
    "Equal": BinaryOp.EQUAL,
    "Add": BinaryOp.ADD,
    "Subtract": BinaryOp.SUBTRACT,
    "Multiply": BinaryOp.MULTIPLY,
    "Divide": BinaryOp.DIVIDE,
}
_OF_SCENARIO = {"Elapsed": QueryKind.ELAPSED, "Sector": QueryKind.SECTOR}
_OF_ENTITY = {"Speed": QueryKind.SPEED, "Credits": QueryKind.CREDITS, "Items": QueryKind.CARGO}
_LITERALS: dict[str, Callable[[Reader, Value], float | str | bool]] = {
    "number": scalars.number,
    "string": scalars.string,
    "boolean": scalars.boolean,
}


def condition(reader: Reader, value: Value) -> Expr:
    return _tree(reader, unwrapped(value), "condition")


def expression(reader: Reader, value: Value) -> Expr:
    return _tree(reader, value, "expression")


def _tree(reader: Reader, value: Value, level: str) -> Expr:
    if value.type == "STRING" and level in ("condition", "expression"):
        return parse_infix(reader, value)
    if level == "expression" and value.type == "NUMBER":
        return _tree(reader, value, "number")
    if level == "expression" and value.type == "NAME" and value.value in ("true", "false"):
        return _tree(reader, value, "boolean")
    if value.type == "NAME" and level in ("condition", "expression") and value.value not in _LEVELS[level]:
        raise reader.mismatch(value, "an expression", scalars.quoted(value))
    if level == "query":
        return query(reader, value)
    if level == "field":
        return reader.placed(Query(QueryKind.EVENT, field=scalars.string(reader, value)), value.offset)
    if level == "name":
        return reader.placed(Name(scalars.string(reader, value)), value.offset)
    if level in _LITERALS:
        return reader.placed(Literal(_LITERALS[level](reader, value)), value.offset)
    name, variants = variant_name(value), _LEVELS[level]
    if name not in variants:
        if value.type in ("NUMBER", "NAME") or any(name in other for other in _LEVELS.values()):
            wanted = " or ".join(map(quote, variants))
            raise reader.mismatch(
                value, wanted, 'or write the whole expression as a string, such as `"5"` or `"n + 1"`'
            )
        raise scalars.unknown_variant(reader, value, variants)
    parts, levels = arguments(value), variants[name]
    if parts is None or len(parts) != len(levels):
        raise reader.refuse("parentheses", value.offset, f"this is written `{name}({', '.join(levels)})`")
    operands = [_tree(reader, part, inner) for part, inner in zip(parts, levels, strict=True)]
    if name not in _OPERATORS:
        return operands[0]
    return reader.placed(Binary(_OPERATORS[name], operands[0], operands[1]), value.offset)


def query(reader: Reader, value: Value) -> Query:
    if value.type == "STRING":
        parsed = parse_infix(reader, value)
        if not isinstance(parsed, Query):
            raise reader.mismatch(value, "one query", 'such as `"elapsed"` or `"speed(player)"`')
        return parsed
    if value.name not in ("Scenario", "Entity"):
        raise scalars.unknown_variant(reader, value, ("Scenario", "Entity"))
    inner = value.value[0] if value.type == "TUPLE" and len(value.value) == 1 else value
    if value.name == "Scenario":
        form = "Scenario((property: Elapsed))"
        kind = _property(reader, _field(reader, inner, "property", form), _OF_SCENARIO)
        return reader.placed(Query(kind), value.offset)
    form = 'Entity((filter: (id: ".."), property: Speed))'
    asked = _field(reader, inner, "property", form)
    kind, item = _property(reader, asked, _OF_ENTITY), None
    if kind is QueryKind.CARGO:
        if asked.type != "TUPLE" or len(asked.value) != 1:
            raise reader.refuse("parentheses", asked.offset, 'this is written `Items("IronOre")`')
        item = scalars.item_id(reader, asked.value[0])
    target = _field(reader, _field(reader, inner, "filter", form), "id", form)
    return reader.placed(Query(kind, (scalars.string(reader, target),), item), value.offset)


def _field(reader: Reader, value: Value, name: str, form: str) -> Value:
    pairs = (
        value.value
        if value.type == "STRUCT" and (reader.unwraps or value.name not in ("Scenario", "Entity"))
        else []
    )
    found: list[Value] = [field for key, field in pairs if key.value == name]
    if len(found) != 1:
        raise reader.refuse("wrong-type", value.offset, f"this query is written `{form}`")
    return found[0]


def _property(reader: Reader, value: Value, kinds: dict[str, QueryKind]) -> QueryKind:
    name = "Items" if value.name == "Items" else scalars.identifier(reader, value)
    if name not in kinds:
        raise reader.refuse(
            "unknown-name", value.offset, f"unknown property {quote(name)}", suggest(name, kinds)
        )
    return kinds[name]

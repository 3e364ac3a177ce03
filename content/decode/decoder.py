"""Builds a decoder for any annotation in `content.defs`: options, lists, maps, structs and variants."""

from collections.abc import Callable
from enum import StrEnum
from functools import cache, partial
from typing import Any, get_args, get_origin

from components.items import item_rank
from content.decode import expressions, scalars, versions
from content.decode.reader import Reader, Refused, arguments, unwrapped, variant_name
from content.defs.actions import SpawnScenarioObject
from content.defs.economy import KillList
from content.defs.events import Conditional
from content.defs.expressions import Binary, Query
from content.defs.node import Fielded, ItemId, Mark, Node, Positional, SameAs
from content.defs.scenario import Scenario, Unchecked
from content.defs.shapes import Shape, fields_of, required_fields, shape_of
from content.defs.ships import Authored
from content.errors import Edit, Fix, nearest, quote, suggest
from content.ron.lexer import Value
from content.ron.pieces import outer_brackets

Decoder = Callable[[Reader, Value], Any]

# What an option decodes to when it is `None`: the field then keeps its default.
_ABSENT = object()
_BY_MARK: dict[object, Decoder] = {
    Mark.QUATERNION: scalars.quaternion,
    Mark.ASSET: scalars.asset,
    Mark.IDENTIFIER: scalars.identifier,
    Mark.ITEM: scalars.item_id,
    Mark.SIGNED: scalars.signed,
    Mark.SEED: scalars.seed,
    Mark.CONDITION: expressions.condition,
}
_BY_TYPE: dict[object, Decoder] = {
    float: scalars.number,
    int: scalars.whole,
    bool: scalars.boolean,
    str: scalars.string,
    Query: expressions.query,
}
# Items, actions and filters stand alone, so one that is refused is left out and lint can read the rest.
_SEPARABLE = frozenset({Scenario, SpawnScenarioObject, Conditional})


def decode(reader: Reader, value: Value, annotation: Any) -> Any:
    """The value as that type, or `None` if nothing can be made of it. The reader holds any findings."""
    try:
        return _decoder(shape_of(annotation))(reader, value)
    except Refused:
        return None


@cache
def _decoder(shape: Shape) -> Decoder:
    if shape.optional:
        marks = tuple(mark for mark in shape.marks if mark is not Mark.OPTION)
        inner = _decoder(Shape(shape.choices, marks, optional=False, clearable=False))
        if shape.clearable:
            inner = partial(_option, inner=inner, none=None)
        return partial(_option, inner=inner, none=_ABSENT)
    for mark in shape.marks:
        if mark in _BY_MARK:
            return _BY_MARK[mark]
    if Binary in shape.choices:
        return expressions.expression
    if len(shape.choices) > 1:
        return partial(_variant, classes={cls.spelling(): cls for cls in shape.choices})
    kind = shape.choices[0]
    if kind in _BY_TYPE:
        return _BY_TYPE[kind]
    if get_origin(kind) is not None:
        return _container(kind)
    if issubclass(kind, StrEnum):
        return partial(scalars.member, members={member.value: member for member in kind})
    if issubclass(kind, Fielded):
        return partial(_variant, classes={kind.spelling(): kind})
    return partial(_plain_struct, cls=kind)


def _container(kind: Any) -> Decoder:
    parts = get_args(kind)
    if get_origin(kind) is dict:
        return partial(_map, of_items=parts[0] == ItemId, inner=_decoder(shape_of(parts[1])))
    if parts[-1] is ...:
        element = shape_of(parts[0])
        return partial(_list, inner=_decoder(element), separable=not _SEPARABLE.isdisjoint(element.choices))
    shapes = [shape_of(part) for part in parts]
    if all(shape.choices == (float,) for shape in shapes):
        return partial(scalars.vector, size=len(parts))
    return partial(_tuple, inners=[_decoder(shape) for shape in shapes])


def _option(reader: Reader, value: Value, inner: Decoder, none: object) -> Any:
    if value.type == "NAME" and value.value == "None":
        return none
    if value.name == "Some":
        return inner(reader, _only_argument(reader, value))
    name = variant_name(value)
    if name.lower() in ("some", "none") and name != "Some":
        raise scalars.unknown_variant(reader, value, ("Some", "None"))
    return inner(reader, value)


def _only_argument(reader: Reader, value: Value) -> Value:
    if value.type == "TUPLE" and len(value.value) == 1:
        argument: Value = value.value[0]
        return argument
    if value.name and reader.unwraps:
        return Value(value.type, value.offset, value.value)
    name, text = variant_name(value), reader.source.text
    if value.name:
        opener, closer = outer_brackets(text, value.offset)
        edits = [Edit(opener, opener, "("), Edit(closer, closer, ")")]
    else:
        edits = [Edit(value.offset + len(name), value.offset + len(name), "(())")]
    hint = Fix(f"write `{name}(({'..' if value.name and value.value else ''}))`", *edits)
    raise reader.refuse("parentheses", value.offset, f"`{name}` needs double parentheses here", hint)


def _list(reader: Reader, value: Value, inner: Decoder, separable: bool) -> tuple[Any, ...]:
    listed = unwrapped(value)
    if listed.type != "LIST":
        raise reader.mismatch(value, "a list", "" if value.name == "Some" else "put it in `[ ]`")
    decoded, whole, known = [], True, reader.elements
    for element in listed.value:
        if known and id(element) in known:
            decoded.append(known[id(element)])
            continue
        if separable and versions.drops_action(reader, element):
            continue
        try:
            decoded.append(inner(reader, element))
            if known is not None:
                known[id(element)] = decoded[-1]
        except Refused:
            whole = False
            if separable:
                reader.lose(element)
    if not whole and not separable:
        raise Refused
    return tuple(decoded)


def _tuple(reader: Reader, value: Value, inners: list[Decoder]) -> tuple[Any, ...]:
    parts = arguments(value)
    if parts is None or value.name or len(parts) != len(inners):
        raise reader.mismatch(value, f"{len(inners)} values in parentheses")
    return tuple(inner(reader, part) for inner, part in zip(inners, parts, strict=True))


def _map(reader: Reader, value: Value, of_items: bool, inner: Decoder) -> dict[Any, Any]:
    if value.type != "MAP":
        raise reader.mismatch(value, "a map, as in `{key: value}`")
    decoded: dict[Any, Any] = {}
    for key, entry in value.value:
        name = key.value if key.type in ("KEY", "NAME") else scalars.string(reader, key)
        if name in decoded:
            raise reader.refuse("repeated-field", key.offset, f"the key {quote(name)} is given twice")
        decoded[name] = inner(reader, entry)
    return {item: decoded[item] for item in sorted(decoded, key=item_rank)} if of_items else decoded


def _variant(reader: Reader, value: Value, classes: dict[str, type[Node]]) -> Any:
    name = variant_name(value)
    cls = classes.get(name)
    if cls is None:
        if value.type == "STRING" and classes.get("Authored") is Authored:
            return reader.placed(Authored(scalars.string(reader, value)), value.offset)
        if KillList in classes.values() and versions.drops_goal(reader, value):
            return _ABSENT
        raise scalars.unknown_variant(reader, value, classes)
    if issubclass(cls, Positional):
        return _positional(reader, value, cls)
    if not issubclass(cls, Fielded):
        return _struct(reader, _fields(reader, _only_argument(reader, value), cls), cls, value.offset)
    if value.type == "STRUCT" or (value.type == "TUPLE" and not value.value):
        return _struct(reader, value.value, cls, value.offset)
    first = value.value[0].type if value.type == "TUPLE" else ""
    if name == "Prototype" and first == "STRING":
        raise versions.too_old(reader, value.offset, 'Prototype("id")', 'write `Prototype(id: "..")`')
    fault = "takes single parentheses, not double" if first == "STRUCT" else "takes named fields"
    hint = f"write `{name}({cls.__struct_fields__[0]}: ..)`"
    raise reader.refuse("parentheses", value.offset, f"`{name}` {fault}", hint)


def _positional(reader: Reader, value: Value, cls: type[Node]) -> Node:
    decoders, parts = _field_decoders(cls), arguments(value)
    if len(decoders) == 1 and value.name and reader.unwraps:
        parts = [_only_argument(reader, value)]
    if value.type == "STRUCT" and [key.value for key, _ in value.value] == [*decoders]:
        edits = (Edit(key.offset, part.offset, "") for key, part in value.value)
        hint = Fix("leave out " + " and ".join(f"`{name}:`" for name in decoders), *edits)
        raise reader.refuse(
            "parentheses", value.offset, f"this `{cls.spelling()}` takes no field names", hint
        )
    if parts is None or len(parts) != len(decoders):
        inside = ", ".join("(x, y, z)" if name == "position" else name for name in decoders)
        form = f"{cls.spelling()}({inside})" if decoders else cls.spelling()
        raise reader.refuse("parentheses", value.offset, f"this is written `{form}`")
    fields = [inner(reader, part) for inner, part in zip(decoders.values(), parts, strict=True)]
    offsets = {name: part.offset for name, part in zip(decoders, parts, strict=True)}
    return reader.placed(cls(*fields), value.offset, offsets)


def _plain_struct(reader: Reader, value: Value, cls: type[Node]) -> Node:
    return _struct(reader, _fields(reader, value, cls), cls, value.offset)


def _fields(reader: Reader, value: Value, cls: type[Node]) -> list[tuple[Value, Value]]:
    # RON lets a struct be written under its type's name, and each program has its own names for them.
    is_variant = value.name in _variant_names() and value.name not in (cls.__name__, cls.spelling())
    if not is_variant and (value.type == "STRUCT" or (value.type == "TUPLE" and not value.value)):
        pairs: list[tuple[Value, Value]] = value.value
        return pairs
    wanted = f"`({cls.__struct_fields__[0]}: ..)`" if cls.__struct_fields__ else "`()`"
    if value.name and value.name != "Some":
        raise reader.mismatch(
            value, wanted, "these fields stand in plain parentheses, with no name before them"
        )
    extra = unwrapped(value).type == "STRUCT"
    raise reader.mismatch(value, wanted, "there is one pair of parentheses too many" if extra else "")


@cache
def _variant_names() -> frozenset[str]:
    """Those that stand directly before fields or values, and so could be taken for a struct's name."""
    classes = [*Fielded.__subclasses__(), *Positional.__subclasses__()]
    return frozenset({"Some", *(cls.spelling() for cls in classes)})


@cache
def _field_decoders(cls: type[Node]) -> dict[str, Decoder]:
    # A definition may hold its own kind, so each field's decoder is looked up only when the class is met.
    return {name: _decoder(shape) for name, shape in fields_of(cls).items()}


def _struct(reader: Reader, pairs: list[tuple[Value, Value]], cls: type[Node], offset: int) -> Node:
    decoders = _field_decoders(cls)
    fields: dict[str, Any] = {}
    offsets: dict[str, int] = {}
    unknown: list[tuple[Value, Value]] = []
    whole = True
    for key, value in pairs:
        name = key.value if key.value in decoders else dict(cls.ALIASES).get(key.value)
        if name is None:
            unknown.append((key, value))
            continue
        try:
            if name in offsets:
                raise reader.refuse("repeated-field", key.offset, f"the field `{name}` is given twice")
            offsets[name] = value.offset
            if (decoded := decoders[name](reader, value)) is not _ABSENT:
                fields[name] = decoded
        except Refused:
            whole = False
    missing = [name for name in required_fields(cls) if name not in offsets]
    if unknown and not issubclass(cls, Unchecked):
        wanting = missing + [name for name, _ in cls.IMPLIED if name not in offsets]
        whole = _judge_unknown_fields(reader, cls, unknown, wanting) and whole
        missing = [name for name in missing if name in wanting]
    if missing:
        names = ", ".join(map(quote, missing))
        raise reader.refuse("missing-field", offset, f"`{cls.spelling()}` lacks {names}", "it has no default")
    if not whole:
        raise Refused
    for name, implied in cls.IMPLIED:
        if name not in fields:
            fields[name] = fields[implied.field] if isinstance(implied, SameAs) else implied
    return reader.placed(cls(**fields), offset, offsets)


def _judge_unknown_fields(
    reader: Reader, cls: type[Node], unknown: list[tuple[Value, Value]], missing: list[str]
) -> bool:
    """Whether the struct is usable. A missing field that one of these was meant to be leaves `missing`."""
    usable = True
    for key, value in unknown:
        try:
            if key.value in cls.IGNORED or versions.takes_foreign_field(reader, cls.__name__, key, value):
                continue
        except Refused:
            missing.clear()
            usable = False
            continue
        meant = nearest(key.value, missing) if missing else None
        if not (meant or cls.STRICT or reader.heeds_warnings):
            continue
        message = f"`{cls.spelling()}` has no field {quote(key.value)}"
        hint = suggest(key.value, [meant] if meant else cls.__struct_fields__)
        if meant:
            missing.remove(meant)
            usable = False
        if meant or cls.STRICT:
            reader.refuse("unknown-field", key.offset, message, hint)
        else:
            reader.warn("unknown-field", key.offset, f"{message}, so it is ignored", hint)
    return usable

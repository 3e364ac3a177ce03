"""The shape of all that a save stores, as lines of text, and the record of it in `shape.txt`.

`python -m tests.saves.shape` brings the record up to date. It refuses a change that would break or misread
an earlier save, unless a step has been added to the migrations since.
"""

import sys
from pathlib import Path

from msgspec import inspect

from bench.gym.states import Saved
from components.items import CORE_ITEMS
from components.registry import COMPONENTS
from content.defs.node import Node
from engine.core.saves import SaveBody
from engine.core.saves.manifest import KINDS
from engine.core.saves.migrations import STEPS
from engine.fronts.text.notes import Notes

RECORD = Path(__file__).with_name("shape.txt")
STEP_COUNT = "migration steps: "
REQUIRED = " is required"
RECORDS = (inspect.StructType, inspect.DataclassType, inspect.NamedTupleType)


def _lines(path, kind):
    """Names no class: a value is known by the path to it, and a definition by its spelling in RON."""
    if isinstance(kind, inspect.Metadata):
        yield from _lines(path, kind.type)
    elif isinstance(kind, inspect.UnionType):
        for each in kind.types:
            yield from _lines(path, each)
    elif isinstance(kind, RECORDS):
        yield from _record_lines(path, kind)
    elif isinstance(kind, inspect.EnumType):
        yield from (f"{path}: {each.value!r}" for each in kind.cls)
    elif isinstance(kind, inspect.LiteralType):
        yield from (f"{path}: {value!r}" for value in kind.values)
    elif isinstance(kind, inspect.DictType):
        yield from _lines(f"{path}{{key}}", kind.key_type)
        yield from _lines(f"{path}{{}}", kind.value_type)
    elif isinstance(kind, inspect.CollectionType):
        yield from _lines(f"{path}[]", kind.item_type)
    elif isinstance(kind, inspect.TupleType) and all(map(_is_plain, kind.item_types)):
        yield f"{path}: ({', '.join(map(_name, kind.item_types))})"
    elif isinstance(kind, inspect.TupleType):
        for index, each in enumerate(kind.item_types):
            yield from _lines(f"{path}[{index}]", each)
    else:
        yield f"{path}: {_name(kind)}"


def _is_plain(kind):
    return isinstance(kind, inspect.FloatType | inspect.IntType | inspect.StrType | inspect.BoolType)


def _name(kind):
    return (
        "array" if isinstance(kind, inspect.CustomType) else type(kind).__name__.removesuffix("Type").lower()
    )


def _record_lines(path, kind):
    if tag := getattr(kind, "tag", None):
        yield f"{path}: {tag}"
        path = f"{path}<{tag}>"
    yield f"{path}: record"
    by_position = isinstance(kind, inspect.NamedTupleType) or getattr(kind, "array_like", False)
    for index, field in enumerate(kind.fields):
        inside = f"{path}.{index}:{field.encode_name}" if by_position else f"{path}.{field.encode_name}"
        if field.required:
            yield inside + REQUIRED
        yield from _lines(inside, field.type)


def _content_lines(kind, met):
    """A save holds a definition as RON, or as a digest of its spellings and its fields' names."""
    if isinstance(kind, inspect.StructType) and issubclass(kind.cls, Node) and kind.cls not in met:
        met.add(kind.cls)
        yield f"content {kind.tag}"
        yield from (f"content {kind.tag}.{field.name}" for field in kind.fields)
        inner = [field.type for field in kind.fields]
    elif isinstance(kind, inspect.EnumType):
        yield from (f"content {each.value!r}" for each in kind.cls)
        inner = []
    else:
        inner = [getattr(kind, name, None) for name in ("type", "item_type", "key_type", "value_type")]
        inner += [*getattr(kind, "types", ()), *getattr(kind, "item_types", ())]
    for each in filter(None, inner):
        yield from _content_lines(each, met)


def shape():
    roots = {**COMPONENTS, "save": SaveBody, "text notes": Notes, "gym state": Saved}
    lines, met = {f"content {id!r}" for id in CORE_ITEMS}, set()
    for path, kind in roots.items():
        lines.update(_lines(path, inspect.type_info(kind)))
    for kind in KINDS.values():
        lines.update(_content_lines(inspect.type_info(kind), met))
    return {*lines, f"{STEP_COUNT}{sum(map(len, STEPS.values()))}"}


def breaks(before, now):
    """The changes that an earlier save cannot take: a name or type gone, or a new field with no default."""
    if {line for line in now - before if line.startswith(STEP_COUNT)}:
        return []
    # A string takes every value that an enum in its place had.
    widened = {line for line in before if f"{line.partition(': ')[0]}: str" in now and line.endswith("'")}
    gone = [f"gone: {line}" for line in before - now - widened if not line.endswith(REQUIRED)]
    demanded = [
        f"new: {line}"
        for line in now - before
        if line.endswith(REQUIRED) and f"{line.rpartition('.')[0]}: record" in before
    ]
    return sorted(gone + demanded)


def recorded():
    return set(RECORD.read_text().splitlines())


if __name__ == "__main__":
    if found := breaks(recorded(), shape()):
        sys.exit("\n".join(["This needs a step in engine/core/saves/migrations.py:", *found]))
    RECORD.write_text("".join(f"{line}\n" for line in sorted(shape())))
